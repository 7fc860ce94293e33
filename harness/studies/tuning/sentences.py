"""A tuning's verdict and warnings, put into sentences."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from harness.errors import argument
from harness.inputs.values import describe_value
from harness.stats.intervals import Estimate
from harness.studies.tuning.confirmation import Confirmation
from harness.studies.tuning.search import Found
from harness.studies.tuning.trials import TrialRunner

LEAD_WORTH_A_WORD = 0.02


def verdict_of(
    runner: TrialRunner,
    found: Found,
    confirmed: Confirmation,
    rivals: list[Estimate],
    any_beaten: bool,
    only_repeats: bool,
) -> str:
    """`rivals` are the leads over the leader of the trials that can't be told from it."""
    led, began = describe_values(found.leader.values), describe_values(runner.start.values)
    gained = f"{led} beats the starting {began}"
    if any(each.generation for each in found.trials):
        led, began = "another set of values", "the starting values"
        gained = "The tuned values beat the starting ones"
    if confirmed.low > 0:
        return f"{gained}: {confirmed}."
    if found.leader is runner.start and only_repeats:
        return f"No gain: nothing tried beats the starting values. Keep {began}."
    if found.leader is runner.start:
        return f"{_start_led(runner, rivals, any_beaten)} Keep {began}."
    if not confirmed.games:
        return (
            f"No gain confirmed: {led} led the search, but the book of {runner.book.size:,} "
            f"openings is too short to confirm it on any that the search never saw. A fresh run "
            f"({argument('force', True)}) keeps half of them for that. Keep {began}."
        )
    scored = f"No gain confirmed: {led} led the search, but scored {confirmed}."
    if confirmed.high > LEAD_WORTH_A_WORD and not only_repeats:
        scored += f" {_too_few(runner, bool(confirmed.openings))}"
    return f"{scored} Keep {began}."


def _start_led(runner: TrialRunner, rivals: list[Estimate], any_beaten: bool) -> str:
    ends = [end for each in rivals for end in each.interval()]
    if (most := max(ends, default=0.0)) > LEAD_WORTH_A_WORD:
        openings = runner.book.search.openings_of(range(runner.rounds))
        advice = _too_few(runner, len(np.unique(openings)) < openings.size)
        if runner.start.estimate.mean + most > 1:  # a bound past a perfect score says nothing
            return f"No gain shown. {advice}"
        bound = f"a value tried may be up to {100 * most:.1f} points better"
        return f"No gain shown, but {bound}. {advice}"
    if ends and not any_beaten and min(ends) >= -LEAD_WORTH_A_WORD:
        return (
            "No gain: the curve is flat, with every value tried within "
            f"{100 * LEAD_WORTH_A_WORD:.0f} points of the start."
        )
    return "No gain: nothing tried beats the starting values."


def _too_few(runner: TrialRunner, openings_repeat: bool) -> str:
    if openings_repeat:
        return (
            f"With {runner.book.size:,} different openings (mirror images and transpositions "
            "count as one), the book is too short to tell: list more, or use `random_plies`."
        )
    return "The games were too few to tell: raise `games`."


def warnings_of(only_repeats: bool, too_few_to_evolve: bool) -> Iterator[str]:
    if only_repeats:
        yield (
            "Nobody uses chance, so every trial repeated the same few games and no gain can be "
            "confirmed. Add `openings: {random_plies: 2}`."
        )
    if too_few_to_evolve:
        yield (
            "There were too few trials to improve so many parameters step by step, so the tuner "
            "only sampled the ranges. Many short trials find more, as with `games: 100` and "
            "`trials: 800`."
        )


def describe_values(values: dict[str, Any]) -> str:
    return ", ".join(f"{name} {describe_value(value)}" for name, value in values.items())
