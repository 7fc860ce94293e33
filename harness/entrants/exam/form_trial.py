"""Trying a user's code under each usual `as`, in a host that `advice` then throws away."""

import _thread
import faulthandler
import math
import pickle
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import Any

from harness.entrants.adapters.adapted import Adapted
from harness.entrants.adapters.advice import TRIAL_LIMITS, USUAL_SIGNS, Findings
from harness.entrants.adapters.bot_scorer import BotScorer
from harness.entrants.adapters.form import Form
from harness.entrants.exam.puzzles import puzzles
from harness.entrants.kinds.evaluation import EvaluationScorer
from harness.errors import InputError, RunError
from harness.game import Board
from harness.players.scorer import Indifferent

# In processor seconds. On a wrong board a bot may look for a free cell for ever, so every form
# first gets little time for a move, and those that overran it then get more.
_SECONDS_A_MOVE = (0.02, 1.0)
_SECONDS_IN_ALL = 3.0
_READINGS = {
    "bot": [{"answer": answer} for answer in ("index", "cell", "column", "xy")],
    "evaluation": [{}, {"view": "x"}, {"view": "mover"}],
}
# Any number is a legal value, so an evaluation must show that it sees the board.
_PUZZLES_TO_SOLVE_ONE = 4


class _Overtime(BaseException):
    """No Exception, so that the user's code is unlikely to catch it."""


class _Trial:
    def __init__(self, code: Any, options: dict[str, Any]) -> None:
        self._code, self._options = code, options
        self._end = time.process_time() + _SECONDS_IN_ALL
        self._move_ends = math.inf
        signal.signal(signal.SIGINT, self._stop_if_late)
        threading.Thread(target=_keep_interrupting, daemon=True).start()

    def findings(self, board: Board, role: str, given: Form | None) -> Findings:
        solved: dict[Form, int] = {}
        total = len(puzzles(board))
        waiting = [[given]] if given else []
        waiting += _usual_forms(role)
        for seconds in _SECONDS_A_MOVE:
            if total not in solved.values():
                waiting = [it for it in waiting if not self._try_forms(it, board, seconds, solved)]
        return Findings(board, total, solved, is_complete=not waiting)

    def _try_forms(
        self, forms: list[Form], board: Board, seconds: float, solved: dict[Form, int]
    ) -> bool:
        """Add those that never fail to `solved`. False if time ran out."""
        try:
            for form in forms:
                with suppress(InputError, RunError):
                    if form not in solved:
                        solved[form] = self._count_solved(form, board, seconds)
        except _Overtime:
            return False
        finally:
            self._move_ends = math.inf
        return True

    def _count_solved(self, form: Form, board: Board, seconds: float) -> int:
        if time.process_time() > self._end:
            raise _Overtime
        make_scorer = BotScorer if form.role == "bot" else EvaluationScorer
        scorer = make_scorer(board, Adapted(self._code, form), self._options)
        scorer.seed_always()
        count = 0
        for asked, puzzle in enumerate(puzzles(board), start=1):
            self._move_ends = min(time.process_time() + seconds, self._end)
            count += puzzle.is_solved_by(scorer)
            if form.role == "evaluation" and asked == _PUZZLES_TO_SOLVE_ONE and not count:
                raise RunError("it seems blind")
        return count

    def _stop_if_late(self, *_: object) -> None:
        if time.process_time() > self._move_ends:
            self._move_ends = time.process_time() + _SECONDS_A_MOVE[0]  # in case it is caught
            raise _Overtime


def _keep_interrupting() -> None:
    """Unlike an interval timer, this works on Windows too."""
    while True:
        time.sleep(0.005)
        _thread.interrupt_main()


def _usual_forms(role: str) -> Iterator[list[Form]]:
    """The commonest first, in groups that give the code the same board."""
    if role == "bot":
        yield [Form.parse("connectx")]
    givens: list[dict[str, Any]] = [{"board": "position"}]
    for (one, other, empty), kind in product(USUAL_SIGNS, ("rows", "flat", "array", "text")):
        givens.append({"board": kind, "marks": [one, other, empty]})
        givens.append({"board": kind, "sides": [one, other, empty]})
        givens.append({"board": kind, "sides": [other, one, empty]})
    for given in givens:
        forms = []
        for reading in _READINGS[role]:
            with suppress(InputError):  # such as None in a text
                if not ("sides" in given and "view" in reading):
                    forms.append(Form.parse({"role": role} | given | reading))
        yield forms


def findings(request: bytes) -> Findings:
    """For the first board and role with which some form works."""
    faulthandler.dump_traceback_later(TRIAL_LIMITS.start_time, exit=True)  # for code that sleeps
    code, options, boards, given = pickle.loads(request)
    for puzzle in puzzles(boards[0])[:1]:  # loading kernels isn't the user's time
        puzzle.is_solved_by(Indifferent(boards[0]))
    trial, is_complete = _Trial(code, options), True
    for board, role in product(boards, [given.role] if given else _READINGS):
        found = trial.findings(board, role, given)
        is_complete &= found.is_complete
        if found.solved:
            break
    return found._replace(is_complete=is_complete)
