"""Guessing a function's `as` from its source. A guess goes into a message, and is never used."""

import ast
import json
import linecache
import re
from collections import Counter
from contextlib import suppress
from itertools import product
from typing import Any

from harness.entrants.adapters.form import Form, Sign
from harness.entrants.python.signatures import signature_of
from harness.entrants.python.user_code import innermost
from harness.game import Position

_EVALUATION_NAMES = re.compile(r"eval|heuristi|score|value|utility", re.IGNORECASE)
_MOVE_NAMES = re.compile(r"move|choose|play|action", re.IGNORECASE)
_SIDE_NAMES = re.compile(r"player|mark|letter|symbol|side|piece|sign|colou?r|turn|^(me|ai)$", re.I)
_OWN_NAMES = ("computer", "comp", "ai", "bot", "player")
_OTHER_NAMES = ("human", "opponent", "player")
_EMPTY_SIGNS = (" ", "_", "-", ".", "")


def likely_line(function: Any, role: str | None = None) -> str:
    """Such as `as: {role: bot, board: rows}`, in backquotes."""
    keys = _likely_keys(function, role)
    for name in ("cs50", "connectx"):
        if Form.parse(keys) == Form.parse(name):
            return f"`as: {name}`"
    if list(keys) == ["role"]:
        return f"`as: {keys['role']}`"
    line = "`as: {" + ", ".join(f"{key}: {_typed(value)}" for key, value in keys.items()) + "}`"
    if "sides" in keys:  # swapped, these would play badly and raise nothing
        return f"{line}. Check the `sides`: its own mark, the other's, and an empty cell"
    return line


def on_misfit(function: Any) -> str:
    """What to add to the message that a function can't take its arguments."""
    with suppress(TypeError, ValueError):
        if not signature_of(function).parameters:
            return (
                ", but takes nothing. If it reads a board of its own, enter a function "
                "that takes a board, copies it there and calls this one"
            )
    return f". If it takes a board, add {likely_line(function)}"


def expects_a_side(function: Any) -> bool:
    """Whether its second parameter is named for a player, and not for a move."""
    names = _parameters(function)[1:2]
    return any(_SIDE_NAMES.search(name) and "move" not in name.lower() for name in names)


def after_failure(function: Any, error: BaseException, form: Form | None = None) -> str:
    """A further line for the message, if the function seems to expect another kind of board."""
    if not isinstance(error, TypeError | AttributeError | IndexError | KeyError | ValueError):
        return ""
    if form is None:
        misused = re.search(r"'(Position|Move)'", str(error)) and not _reads_a_position(function)
        if not (misused or expects_a_side(function) or _is_connectx_agent(function)):
            return ""
        line = likely_line(function)
        return f"\n  It was called with (position, move). If it takes a board, try {line}"
    if form.board == "flat" and isinstance(error, IndexError) and _counts_from_one(function):
        return (
            "\n  If its board has an unused first item, enter a function that calls it with "
            '[" ", *board], and set `answer: cell`'
        )
    if _likely_keys(function, form.role).get("board", "position") == form.board:
        return ""
    line = likely_line(function, form.role)
    return f"\n  It was given `board: {form.board}`. If it expects another, try {line}"


def about_signs(function: Any, form: Form) -> str:
    """A further sentence for a bot that named no free cell, if it may not know the signs."""
    likely = Form.parse(_likely_keys(function, form.role))
    if {"position", "connectx"} & {form.board, likely.board} or set(likely.signs(0)) == set(
        form.signs(0)
    ):
        return ""
    given = _typed(list(form.signs(0)))
    return f". Its board held {given}; if it expects others, try {likely_line(function, form.role)}"


def _likely_keys(function: Any, role: str | None) -> dict[str, Any]:
    if role != "evaluation" and _is_connectx_agent(function):
        return {"role": "bot", "board": "connectx"}
    name = getattr(innermost(function), "__name__", "")
    evaluates = _EVALUATION_NAMES.search(name) and not _MOVE_NAMES.search(name)
    keys: dict[str, Any] = {"role": role or ("evaluation" if evaluates else "bot")}
    own, file = _syntax(function)
    if own and not _reads_a_position(function):
        keys["board"] = _likely_board(own) or _likely_board(file) or "flat"
        keys |= _likely_signs(file, is_told=len(_parameters(function)) > 1)
        if (sides := _named_sides(function)) and not expects_a_side(function):
            empty = (keys.pop("marks", None) or keys["sides"])[2]
            empty = 0 if isinstance(sides[0], int) else empty
            keys["sides"] = [*sides, empty] if empty not in sides else [1, -1, 0]
    if keys["role"] == "evaluation" and "sides" not in keys and not expects_a_side(function):
        keys["view"] = "x"
    return keys


def _is_connectx_agent(function: Any) -> bool:
    return _parameters(function)[:1] in (["obs"], ["observation"])


def _likely_board(nodes: list[ast.AST]) -> str | None:
    lookups = [node for node in nodes if isinstance(node, ast.Subscript)]
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    if attributes & {"shape", "argwhere", "flatten", "ravel", "diagonal", "trace", "sum"}:
        return "array"
    if any(isinstance(node.value, ast.Subscript) for node in lookups):
        return "rows"
    targets = [node.target for node in nodes if isinstance(node, ast.For | ast.comprehension)]
    if any(isinstance(name, ast.Name) and name.id == "row" for name in targets):
        return "rows"
    return None


def _likely_signs(nodes: list[ast.AST], is_told: bool) -> dict[str, list[Sign]]:
    """From the constants that the file compares with, assigns or puts in lists."""
    holders = (node for node in nodes if isinstance(node, ast.Compare | ast.Assign | ast.List))
    parts = [part for node in holders for part in ast.iter_child_nodes(node)]
    parts += [each for part in parts if isinstance(part, ast.Tuple) for each in part.elts]
    seen = Counter(part.value for part in parts if isinstance(part, ast.Constant))
    empty: Sign = max(_EMPTY_SIGNS, key=lambda sign: seen[sign])
    for x, o in ("XO", "xo"):
        if seen[x] or seen[o] or (seen[empty] and not seen[x.lower()]):
            return {"marks": [x, o, empty if seen[empty] else None if seen[None] else " "]}
    if seen[2] and not any(ast.unparse(it) == "-1" for it in parts if isinstance(it, ast.UnaryOp)):
        return {"marks" if is_told else "sides": [1, 2, 0]}
    return {"sides": [1, -1, 0]}


def _named_sides(function: Any) -> list[Sign]:
    """The two marks of a file that always plays one side, as in `COMPUTER, HUMAN = "O", "X"`."""
    variables = getattr(innermost(function), "__globals__", {})
    signs = {
        name.lower(): value
        for name, value in variables.items()
        if type(value) is int or (isinstance(value, str) and len(value) == 1)
    }
    for own, other in product(_OWN_NAMES, _OTHER_NAMES):
        if own in signs and other in signs and signs[own] != signs[other]:
            return [signs[own], signs[other]]
    return []


def _counts_from_one(function: Any) -> bool:
    """Whether its file speaks of a 3x3 board as cells 1 to 9 of a list of ten."""
    nodes = (node for node in _syntax(function)[1] if isinstance(node, ast.Call | ast.Subscript))
    return any(re.fullmatch(r"range\((1, )?10\)|\w+\[9\]", ast.unparse(node)) for node in nodes)


def _reads_a_position(function: Any) -> bool:
    first = _parameters(function)[:1]
    return first == ["position"] or any(
        isinstance(node, ast.Attribute)
        and [getattr(node.value, "id", None)] == first
        and (hasattr(Position, node.attr) or node.attr == "board")
        for node in _syntax(function)[0]
    )


def _syntax(function: Any) -> tuple[list[ast.AST], list[ast.AST]]:
    """The nodes of the function and of its file, or none where there is no source."""
    code = getattr(innermost(function), "__code__", None)
    with suppress(SyntaxError, ValueError):
        file = list(
            ast.walk(ast.parse("".join(linecache.getlines(code.co_filename) if code else "")))
        )
        for node in file:
            if code and isinstance(node, ast.FunctionDef | ast.Lambda):
                first = [*getattr(node, "decorator_list", []), node][0]
                if first.lineno == code.co_firstlineno:
                    return list(ast.walk(node)), file
    return [], []


def _parameters(function: Any) -> list[str]:
    with suppress(TypeError, ValueError):
        return list(signature_of(function).parameters)
    return []


def _typed(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_typed, value))}]"
    return value if isinstance(value, str) and value.isalpha() else json.dumps(value)
