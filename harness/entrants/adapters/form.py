"""The value of `as`: what a user's code is given, and what its answer means."""

import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from harness.entrants.adapters import connectx
from harness.errors import InputError
from harness.game import Board
from harness.inputs.values import (
    Section,
    Unquoted,
    read_list,
    read_name,
    read_switch,
    read_untyped,
    shown,
)

ROLES = ("bot", "evaluation")
BOARDS = ("position", "rows", "flat", "array", "text", "connectx")
ANSWERS = ("cell", "index", "xy", "column")
VIEWS = ("player", "x", "mover")
STATES = ("game", "none")
LOADS = ("all", "definitions")
_KEYS = (
    *("role", "board", "marks", "sides", "answer", "view", "compiled"),
    *("state", "via", "load", "root"),
)
_SHORT_FORMS: dict[str, dict[str, Any]] = {role: {"role": role} for role in ROLES} | {
    "cs50": {"role": "bot", "board": "rows", "marks": ["X", "O", None]},
    "connectx": {"role": "bot", "board": "connectx"},
}

Sign = str | int | float | None

_OWN_SIGNS: dict[str, tuple[Sign, ...]] = {"position": ("x", "o", None), "connectx": connectx.MARKS}
_USUAL_ANSWERS = {"position": "cell", "connectx": "column"}


@dataclass(frozen=True)
class Form:
    """A board without signs of its own has `marks` (X, O, empty) or `sides` (own, other, empty).

    Only a bot has an `answer`, and a `state` unless that is to be found out. Only an evaluation
    has a `view`, and may leave it to its signature. `via` is `file.py:function`, or a function.
    """

    role: str
    board: str
    marks: tuple[Sign, ...] | None
    sides: tuple[Sign, ...] | None
    answer: str | None
    view: str | None
    compiled: bool
    state: str | None = None
    via: str | Callable[..., Any] | None = None
    load: str | None = None
    root: str | None = None

    @classmethod
    def parse(cls, value: object) -> "Form":
        """Check a value of `as`, and fill in its defaults. This loads no code."""
        if isinstance(value, str):
            value = _SHORT_FORMS[read_name(value, _SHORT_FORMS, "kind of code")]
        if not isinstance(value, Mapping):
            example = "bot, evaluation, cs50, connectx or {role: bot, board: rows}"
            raise InputError(f"expected {example}, not {shown(value)}")
        section = Section(value, _KEYS, "key of `as`:")
        role = section.read("role", "", read_name, ROLES, "role")
        board = section.read("board", "position", read_name, BOARDS, "kind of board")
        marks = section.read("marks", None, _read_signs, board, "X, O")
        sides = section.read("sides", None, _read_signs, board, "its own mark, the other's")
        answer = section.read("answer", None, read_name, ANSWERS, "kind of answer")
        view = section.read("view", None, read_name, VIEWS, "view")
        compiled = section.read("compiled", False, read_switch)
        state = section.read("state", None, _read_state)
        via = section.read("via", None, _read_via)
        load = section.read("load", "all", read_name, LOADS, "way to load")
        root = section.read("root", None, _read_root)
        if "role" not in section.given:
            section.add("add `role: bot` if it returns a move, or `role: evaluation` for a value")
        section.raise_any()
        if marks and sides:
            section.add("give `marks` or `sides`, not both")
        if (marks or sides) and board in _OWN_SIGNS:
            section.add(f"a `{board}` has marks of its own; add `board: rows`, flat, array or text")
        if board == "connectx" and role != "bot":
            section.add("a ConnectX agent is a bot; an evaluation takes `board: flat`", "board")
        if answer and role != "bot":
            section.add("this is for a bot; an evaluation returns a value", "answer")
        if state and role != "bot":
            section.add("this is for a bot; an evaluation follows no game", "state")
        if view and role != "evaluation":
            section.add("this is for an evaluation; a bot returns a move", "view")
        if compiled and (role, board) != ("evaluation", "array"):
            section.add("this needs `role: evaluation` and `board: array`", "compiled")
        elif compiled and not all(sign in range(-128, 128) for sign in marks or sides or ()):
            section.add("its array is int8, so the signs are whole, from -128 to 127", "compiled")
        section.raise_any()
        if board == "array" and not marks:
            sides = sides or (1, -1, 0)
        elif board not in _OWN_SIGNS and not sides:
            marks = marks or ("X", "O", "." if board == "text" else " ")
        if role == "bot":
            answer = answer or _USUAL_ANSWERS.get(board, "index")
        cut = None if load == "all" else load
        return cls(role, board, marks, sides, answer, view, compiled, state, via, cut, root)

    def plain(self, moved: Callable[[str], str] = str) -> dict[str, Any]:
        """As a config writes it, which can't spell a function. `moved` rewrites its paths."""
        path, _, function = self.via.rpartition(":") if isinstance(self.via, str) else ("", "", "")
        paths = {
            "via": path and f"{moved(path)}:{function}",
            "root": self.root and moved(self.root),
        }
        return {
            key: list(value) if isinstance(value, tuple) else value
            for key, value in (vars(self) | paths).items()
            if value
        }

    def on(self, board: Board) -> "Form":
        """Without gravity a Kaggle agent plays Kaggle's tic-tac-toe, and returns an index."""
        is_tictactoe = (self.board, self.answer) == ("connectx", "column") and not board.gravity
        return replace(self, answer="index") if is_tictactoe else self

    def signs(self, side: int) -> tuple[Sign, ...]:
        """What stands for X, O and an empty cell when the strategy plays X (0) or O (1)."""
        if self.sides:
            return self.sides[side], self.sides[1 - side], self.sides[2]
        return self.marks or _OWN_SIGNS[self.board]


def _read_state(value: object) -> str | None:
    return None if value is None else read_name(value, STATES, "kind of state")


def _read_via(value: Any) -> str | Callable[..., Any]:
    if callable(value):
        glue: Callable[..., Any] = value
        return glue
    path, _, function = (it.strip() for it in str(value).rpartition(":"))
    if not (path.lower().endswith(".py") and function):
        raise InputError(f"expected a file and a function, as in glue.py:seat, not {shown(value)}")
    return f"{path}:{function}"


def _read_root(value: object) -> str:
    if not isinstance(value, str | os.PathLike) or not str(value).strip():
        raise InputError(f"expected the path of a folder, not {shown(value)}")
    return str(value).strip()


def _read_signs(value: object, board: str, first_two: str) -> tuple[Sign, ...]:
    signs = read_list(value, _read_sign)
    if len(signs) != 3:
        raise InputError(
            f'expected three signs, for {first_two} and an empty cell, as in [X, O, " "] or '
            "[1, -1, 0]. A space needs its quotes"
        )
    if board == "text":
        if any(sign is None or len(str(sign)) != 1 for sign in signs):
            raise InputError("in `text` each sign is one character")
        signs = [str(sign) for sign in signs]
    if len(set(signs)) < 3:
        raise InputError("the three signs must differ")
    return tuple(signs)


def _read_sign(value: object) -> Sign:
    sign = None if isinstance(value, Unquoted) and value == "None" else read_untyped(value)
    if sign is None or isinstance(sign, str | int):
        return sign
    if isinstance(sign, float) and math.isfinite(sign):
        return sign
    raise InputError(f"a sign is text, a number or null, not {shown(value)}")
