"""Whether code with an `as` misreads its board, though it may never fail.

Missed wins prove nothing, since it may be weak. Taking them under another `as` does.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from harness.entrants.adapters.advice import USUAL_SIGNS, typed
from harness.entrants.adapters.form import ANSWERS, VIEWS, Form
from harness.entrants.exam.puzzles import Puzzle, puzzles
from harness.entrants.limits import Limits
from harness.entrants.processes.hosts import Guest
from harness.entrants.python.user_scorer import UserScorer
from harness.entrants.spec import Spec
from harness.errors import InputError, RunError
from harness.game import Board
from harness.inputs.values import listing
from harness.kernels import Array
from harness.kernels.clock import working_seconds

_LEAST_GAIN = 3  # puzzles; as many as one side fails if the marks are swapped
_GAINS_FOR_A_LOSS = 4
_LEAST_SHARE_OF_WINS = 0.75
_ROUNDS_TO_CONFIRM = 4
_DISPLACED = {"marks": ("sides",), "sides": ("marks", "view")}


def misreading(spec: Spec, board: Board, seconds: float) -> str | None:
    """The evidence that the entry misreads the board, if there is any within about that time.

    A copy is tried in a host that plays no games. All entries share it, which saves their starts.
    """
    if not (spec.form and puzzles(board)):
        return None
    limits = Limits(start_time=seconds, max_memory=spec.limits.max_memory)
    copy = replace(spec.prepared(board), limits=Limits())
    work = partial(_evidence, copy, puzzles(board), seconds)
    with suppress(InputError):  # it hung or crashed, or can't be sent
        return Guest(__name__, limits, spec.objects).run(work)
    return None


def _evidence(spec: Spec, asked: Sequence[Puzzle], seconds: float) -> str | None:
    assert spec.form
    end, form = working_seconds() + seconds, spec.form
    wins = np.array([puzzle.kind != "block" for puzzle in asked])
    solved = partial(_solved, spec, asked, end)
    given = solved({})
    if given[wins].all():
        return None
    tried = [(change, solved(change)) for change in _changes(form)]
    tried = [(change, other) for change, other in tried if _is_better(other, given, wins)]
    if not tried:
        return None
    change, other = max(tried, key=lambda it: it[1].sum())
    # The best of many may have been lucky, so both are asked again with other seeds.
    rounds, solved = range(1, _ROUNDS_TO_CONFIRM + 1), partial(_solved, spec, asked, end + seconds)
    given, other = (np.array([solved(it, seed) for seed in rounds]) for it in ({}, change))
    if working_seconds() > end + seconds or not _is_better(other, given, wins):
        return None
    if form.role == "evaluation" and not _prizes_a_win(_changed(spec, change), asked, wins):
        return None
    before, after = (f"{it.sum(axis=1).mean():.0f}" for it in (given, other))
    return (
        f"solves {before} of {len(asked)} positions on {asked[0].position.board} with a win or a "
        f"block, but {after} if `as` has {_described(change, form)}"
    )


def _described(change: dict[str, Any], form: Form) -> str:
    ((key, value),) = change.items()
    words = f"`{key}: {typed(value)}`"
    if displaced := [f"`{it}`" for it in _DISPLACED.get(key, ()) if getattr(form, it)]:
        words += f" in place of {listing(displaced)}"
    if form.role == "evaluation" and (key == "view" or set(value) == set(form.signs(0))):
        words += ". Its value may be negated: a high one must favour the side that `view` names"
    return words


def _is_better(other: Array, given: Array, wins: Array) -> bool:
    """other, given: (puzzles,) or (rounds, puzzles) bool; wins: (puzzles,) bool"""
    gained, lost = (other & ~given).mean() * len(wins), (given & ~other).mean() * len(wins)
    takes_wins = other[..., wins].mean() >= _LEAST_SHARE_OF_WINS
    return bool(takes_wins and round(gained, 6) >= max(_LEAST_GAIN, _GAINS_FOR_A_LOSS * lost))


def _prizes_a_win(spec: Spec, asked: Sequence[Puzzle], wins: Array) -> bool:
    """A negated count of open twos takes wins too, but values them like any other board."""
    with closing(spec.scorer(asked[0].position.board)) as scorer:
        values = np.array([puzzle.scores_of(scorer).max() for puzzle in asked])
    return bool(wins.all() or np.median(values[wins]) > np.median(values[~wins]))


def _solved(
    spec: Spec, asked: Sequence[Puzzle], end: float, change: dict[str, Any], seed: int = 0
) -> Array:
    """(puzzles,) bool. A changed form is dropped once it fails, or misses more than it solves."""
    solved = np.zeros(len(asked), bool)
    if working_seconds() > end:
        return solved
    with (
        suppress(InputError),
        closing(_changed(spec, change).scorer(asked[0].position.board)) as it,
    ):
        if isinstance(it, UserScorer):
            it.seed_always()
        for number, puzzle in enumerate(asked):
            try:
                solved[number] = puzzle.is_solved_by(it, seed * len(asked) + number)
            except RunError:
                if change:
                    return np.zeros_like(solved)
            if working_seconds() > end or (change and 2 * solved.sum() < number):
                break
    return solved


def _changed(spec: Spec, change: dict[str, Any]) -> Spec:
    """Without a search, which would find the wins for an evaluation that is blind to them."""
    assert spec.form
    displaced: dict[str, Any] = {old: None for key in change for old in _DISPLACED.get(key, ())}
    form = replace(spec.form, compiled=False, **(displaced | change))
    searching = {name: it.default for name, it in spec.declared.items() if it.goes_to == "search"}
    options = spec.options | searching
    return replace(spec, origin=replace(spec.origin, form=form), form=form, options=options)


def _changes(form: Form) -> Iterator[dict[str, Any]]:
    """Other values for one key of the form, the least surprising first."""
    yield from ({"answer": it} for it in ANSWERS if form.answer not in (None, it))
    own = form.marks or form.sides
    keys = ["sides", "marks"] if form.sides else ["marks", "sides"]
    views = [{"view": it} for it in VIEWS if form.role == "evaluation" and it != form.view]
    # With `sides`, another view would be right at odd depths only.
    yield from [] if form.sides else views
    if own:
        # A bot that misread its empty cells would fail, and be told so.
        usual = [it for it in USUAL_SIGNS if form.role == "evaluation" or it[2] == own[2]]
        if form.board == "text":
            usual = [it for it in usual if isinstance(it[2], str) and it[2]]
        for (one, other, empty), key in product(dict.fromkeys([own, *usual]), keys):
            for signs in [(one, other, empty), (other, one, empty)]:
                if (key, signs) != (keys[0], own):
                    yield {key: signs}
    yield from views if form.sides else []
