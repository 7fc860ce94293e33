"""The value of `as`: what a user's code is given, and what its answer means."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from harness.entrants.adapters import connectx
from harness.errors import InputError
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
_KEYS = ("role", "board", "marks", "sides", "answer", "view", "compiled")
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

    Only a bot has an `answer`. Only an evaluation has a `view`, and may leave it to its signature.
    """

    role: str
    board: str
    marks: tuple[Sign, ...] | None
    sides: tuple[Sign, ...] | None
    answer: str | None
    view: str | None
    compiled: bool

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
        return cls(role, board, marks, sides, answer, view, compiled)

    def plain(self) -> dict[str, Any]:
        """As a config writes it."""
        return {
            key: list(value) if isinstance(value, tuple) else value
            for key, value in asdict(self).items()
            if value
        }

    def signs(self, side: int) -> tuple[Sign, ...]:
        """What stands for X, O and an empty cell when the strategy plays X (0) or O (1)."""
        if self.sides:
            return self.sides[side], self.sides[1 - side], self.sides[2]
        return self.marks or _OWN_SIGNS[self.board]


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
