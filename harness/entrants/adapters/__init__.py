"""Bots and evaluations: code that was written for another program, entered with `as`."""
