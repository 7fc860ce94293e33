"""What can be said about a config before it is played: its length, and what looks unintended."""

from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from harness.entrants.chance import meet_without_chance
from harness.entrants.limits import Limits
from harness.entrants.spec import Spec
from harness.entrants.trial import try_out
from harness.errors import RunError
from harness.game import Board, Openings
from harness.game.board import unwinnable_note
from harness.game.json_data import JsonData
from harness.inputs.values import listing
from harness.tournament.config.entries import a_few_at_a_time
from harness.tournament.config.reading import Config

_LONG_RUN_SECONDS = 3600
_PROBING_SECONDS = 1.0
_PAIRINGS_NAMED = 4


@dataclass(frozen=True)
class Check(JsonData):
    """A sound config's size. `games` is the number that `mnk run` would play in all.

    `failing` names the entries that didn't load, or failed when they were tried.
    """

    boards: list[str]
    strategies: list[str]
    pairings: int
    games: int
    warnings: list[str]
    config: dict[str, Any]
    failing: list[str]


def seconds_per_game(spec: Spec, board: Board) -> float:
    """A rough guess at one side's thinking in one game, right to within a factor of ten or so."""
    plies = min(board.cells, 3 * board.k**2)
    return spec.seconds_per_move(board) * plies / 2


def cautions(config: Config) -> list[str]:
    """What is legal in the config, but probably not what its author meant."""
    plan, series = config.plan, config.plan.conditions.series
    found = [note for board in plan.boards if (note := unwinnable_note(board))]
    if plan.games != config.games_asked:
        whole = f"whole series of {series}" if series > 1 else "whole pairs"
        found.append(f"games: {config.games_asked:,} is rounded up to {plan.games:,}, for {whole}")
    # A tuning goes on down the list for its fresh games.
    if (listed := len(plan.conditions.openings.moves)) > plan.pairs and not config.tune:
        found.append(
            f"games: {plan.games:,} plays only the first {plan.pairs:,} of the {listed:,} "
            f"openings; {2 * listed:,} plays them all"
        )
    has_programs = any(spec.is_program for spec in config.strategies.values())
    in_force = Limits(start_time=config.limits.start_time) if has_programs else Limits()
    if not config.limits.supervises and config.limits != in_force:
        found.append(
            "`max_faults`, `start_time` and `max_memory` do nothing without `faults: forfeit` or "
            "a `move_time`"
        )
    if series == 1:
        found += [
            f"{name!r} can't learn with `series: 1`, because its memory is wiped after every "
            "game. Set `series: 100`, or `learn: false` to play it as it is"
            for name, spec in config.strategies.items()
            if spec.learns
        ]
    meetings = plan.meetings
    for name, spec in config.strategies.items():
        games = plan.games * max(1, sum(name in meeting for meeting in meetings))
        for board in plan.boards:
            if note := slowness_note(name, spec, board, games):
                found.append(note)
    return found


def trial_failures(config: Config) -> dict[str, list[str]]:
    """For each user's entry that fails in a few positions, what went wrong."""
    boards = list(config.plan.boards)
    found = a_few_at_a_time(
        lambda spec: try_out(spec, boards, config.limits),
        config.strategies.values(),
    )
    return {name: what for name, what in zip(config.strategies, found, strict=True) if what}


def repetition_notes(config: Config, failing: Container[str]) -> Iterator[str]:
    """The pairings that have no chance in them, found by playing those that are quick enough."""
    plan, openings = config.plan, config.plan.conditions.openings
    remedy = "Add openings, as in `openings: {random_plies: 2}`"
    for board in () if openings.are_random else plan.boards:
        enough = 2 * max(1, openings.count(board))
        if plan.games <= enough:
            continue
        fixed = {
            name: spec
            for name, spec in config.strategies.items()
            if not (spec.learns or name in failing)
            and enough * seconds_per_game(spec, board) < _PROBING_SECONDS
            and _meet_without_chance(spec, spec, board, openings)
        }
        found = (
            f"{a} v {b}"
            for a, b in plan.meetings
            if a != b and {a, b} <= fixed.keys()
            if _meet_without_chance(fixed[a], fixed[b], board, openings)
        )
        if named := list(islice(found, _PAIRINGS_NAMED + 1)):
            if len(named) > _PAIRINGS_NAMED:
                named[-1] = "others"
            yield (
                f"on {board}, {listing(named)} can play only {enough:,} different games, since "
                "neither side uses chance, so more games add nothing. "
                + ("List more openings" if enough > 2 else remedy)
            )


def _meet_without_chance(a: Spec, b: Spec, board: Board, openings: Openings) -> bool:
    with suppress(RunError):
        return meet_without_chance(a, b, board, openings)
    return False


def slowness_note(name: str, spec: Spec, board: Board, games: int) -> str | None:
    seconds = games * seconds_per_game(spec, board)
    if seconds <= _LONG_RUN_SECONDS:
        return None
    return (
        f"{name!r} on {board} may take a long time: {_duration(seconds)} on one core, by a rough "
        "guess. Lower its depth or its budget, or play fewer games"
    )


def _duration(seconds: float) -> str:
    hours = seconds / 3600
    if hours > 24 * 730:
        return "years"
    return f"{hours / 24:,.0f} days" if hours > 48 else f"{max(hours, 2):.0f} hours"
