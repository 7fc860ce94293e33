raise NotImplementedError("to do")
