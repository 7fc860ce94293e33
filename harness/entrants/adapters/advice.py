"""Suggesting an `as` for code that has failed, by trying it. The suggestion is never used unasked.

The code is tried in a host of its own. There it can't print, prompt, hang or change its state.
"""

import importlib
import json
import uuid
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

from harness.entrants.adapters.form import Form, Sign
from harness.entrants.limits import Limits
from harness.entrants.processes.hosts import Guest, LoadFailure
from harness.entrants.python.pickling import pack
from harness.entrants.python.signatures import signature_of
from harness.game import Board
from harness.kernels import clock

# What code raises when it is given a board that it doesn't expect.
MISREADINGS = (TypeError, AttributeError, LookupError, ValueError)
USUAL_SIGNS: list[tuple[Sign, ...]] = [
    ("X", "O", " "),
    (1, -1, 0),
    (1, 2, 0),
    *(("X", "O", empty) for empty in (None, ".", "-", "_", "")),
    *(("x", "o", empty) for empty in (" ", None, ".", "-", "_", "")),
]
_USUAL_BOARDS = ("3x3", "connect4", "15x15x5")
TRIAL_LIMITS = Limits(start_time=20, max_memory=4000)


class Findings(NamedTuple):
    """`solved` has the forms with which the code never failed, the commonest first."""

    board: Board
    puzzles: int
    solved: dict[Form, int]
    is_complete: bool

    def best(self) -> list[Form]:
        """The forms that solve most, if that is at least half: far more than luck does."""
        most = max(*self.solved.values(), self.puzzles / 2, 1)
        return [form for form, count in self.solved.items() if count == most]


def on_misfit(declaration: Any, code: Any) -> str:
    """What to add to the message that the code, so declared, can't take its arguments."""
    with suppress(TypeError, ValueError):
        if not signature_of(declaration).parameters:
            return (
                ", but takes nothing. If it reads a board of its own, enter a function "
                "that takes a board, copies it there and calls this one"
            )
    return f". Code that takes a board needs `as`{suggestion(code)}"


def suggestion(
    code: Any,
    board: Board | None = None,
    given: Form | None = None,
    options: dict[str, Any] | None = None,
) -> str:
    """A further line for a message. It is empty if the `given` form does as well as any."""
    if given and given.via:
        return ""  # its glue was written for the form that it has
    kept: dict[str, Any] = {key: getattr(given, key, None) for key in ("state", "load", "root")}
    given = given and replace(given, state=None, load=None, root=None)
    boards = [board] if board else [Board.parse(name) for name in _USUAL_BOARDS]
    try:
        request = pack((code, options or {}, boards, given), [getattr(code, "func", code)])
    except Exception:  # it holds something that can't be sent, such as an open file
        request = None
    found = _findings(request) if request else None
    if found is None:
        return "\n  It couldn't be tried with other forms of `as`"
    best = found.best()
    forms = best or list(found.solved)
    if given in forms or not found.puzzles:
        return ""
    places = found.board if forms else ", ".join(map(str, boards))
    tried = f"\n  Tried on positions of {places} with a win or a block, it"
    cut_short = "" if found.is_complete else ". Some forms ran out of time"
    if not forms:
        return f"{tried} worked with none of the usual forms of `as`{cut_short}"
    line, count = (
        _typed_form(replace(forms[0], **kept)),
        f"{found.solved[forms[0]]} of {found.puzzles}",
    )
    if not best:
        return (
            f"{tried} ran with {line}, but found only {count} moves. No form found half, so "
            f"check this one against the code{cut_short}"
        )
    # A pair is read alike under most values of `answer`.
    rivals = [form for form in best if replace(form, answer=best[0].answer) != best[0]]
    tie = f". Others did as well, such as {_typed_form(rivals[0])}" if rivals else ""
    return f"{tried} did best with {line}, and found {count} moves{tie}{cut_short}"


@lru_cache(maxsize=16)
def _findings(request: bytes) -> Findings | None:
    guest = Guest(uuid.uuid4(), TRIAL_LIMITS, [])
    try:
        with clock.paused():
            return guest.run(partial(_try_forms, request))
    except (LoadFailure, OSError):
        return None
    finally:
        guest.dismiss()


def _try_forms(request: bytes) -> Findings:
    """The trial is imported by name, since it needs the scorers that ask for this advice."""
    found: Findings = importlib.import_module("harness.entrants.exam.form_trial").findings(request)
    return found


def _typed_form(form: Form) -> str:
    """As briefly as a config can say it, in backquotes."""
    for name in ("bot", "cs50", "connectx"):
        if form == Form.parse(name):
            return f"`as: {name}`"
    usual = Form.parse({"role": form.role, "board": form.board}).plain()
    keys = [
        f"{key}: {typed(value)}"
        for key, value in form.plain().items()
        if key in ("role", "board") or value != usual.get(key)
    ]
    return "`as: {" + ", ".join(keys) + "}`"


def typed(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(typed, value))}]"
    return value if isinstance(value, str) and value.isalpha() else json.dumps(value)
