"""Files that start a game of their own when they are loaded."""

import ast
import builtins
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

ADVICE = 'Put the code that starts its own game under `if __name__ == "__main__":`'
_GAME_CALLS = re.compile(
    r"(main|play|run|start|game)_?(game|loop)?|(play_?)?tic_?tac_?toe", re.IGNORECASE
)


class AskedForInput(BaseException):
    """No Exception, since a prompt's loop often catches those and asks again."""


def line_starting_a_game(source: str) -> int | None:
    """The first unguarded statement that looks like `main()` or an endless loop."""
    for statement in ast.parse(source).body:
        match statement:
            case ast.Expr(ast.Call(ast.Name(name) | ast.Attribute(attr=name))):
                if _GAME_CALLS.fullmatch(name):
                    return statement.lineno
            case ast.While(ast.Constant(value)) if value:
                if not any(isinstance(node, ast.Break) for node in ast.walk(statement)):
                    return statement.lineno
    return None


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
