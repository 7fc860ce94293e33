"""Files that start a game of their own when they are loaded."""

import builtins
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

ADVICE = (
    'Put the code that starts its own game under `if __name__ == "__main__":`, '
    "or add `load: definitions` to `as`"
)


class AskedForInput(BaseException):
    """No Exception, since a prompt's loop often catches those and asks again."""


class Prompt:
    """The `input` of a user's file, which refuses while the file loads."""

    def __init__(self) -> None:
        self._is_refusing = False
        self._refusal: AskedForInput | None = None

    def __call__(self, *question: object) -> str:
        if not self._is_refusing:
            return builtins.input(*question)
        self._refusal = self._refusal or AskedForInput()
        # A bare `except:` catches even this, so it is raised again from the handler's first line.
        sys.settrace(lambda *_: None)
        frame: FrameType | None = sys._getframe(1)
        while frame and frame.f_builtins.get("input") is self:
            frame.f_trace, frame = self._raise_again, frame.f_back
        raise self._refusal

    @contextmanager
    def refusing(self) -> Iterator[None]:
        self._is_refusing, tracer = True, sys.gettrace()
        try:
            yield
        finally:
            self._is_refusing = False
            if self._refusal:
                sys.settrace(tracer)
                raise self._refusal

    def _raise_again(self, frame: FrameType, event: str, argument: object) -> Any:
        if event == "line" and self._refusal:
            raise self._refusal
        return self._raise_again
