"""What can be said about a config before it is played: its length, and what looks unintended."""

import math
import time
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from harness.entrants.budgets import names_of_limits
from harness.entrants.chance import meet_without_chance
from harness.entrants.exam.misreading import misreading
from harness.entrants.exam.trial import Tactics, Trial, try_out
from harness.entrants.limits import Limits
from harness.entrants.options import TUNED_FOR
from harness.entrants.processes import hosts
from harness.entrants.spec import Spec
from harness.errors import RunError, command
from harness.game import Board, Openings
from harness.game.board import unwinnable_note
from harness.game.json_data import JsonData
from harness.inputs.values import listing
from harness.tournament.config.entries import a_few_at_a_time
from harness.tournament.config.reading import Config
from harness.tournament.config.state_notes import state_found_notes

_LONG_RUN_SECONDS = 3600
_PROBING_SECONDS = 1.0
_PAIRINGS_NAMED = 4
_HASTY_SECONDS_EACH = 1.0
_HASTY_SECONDS_IN_ALL = 4.0


@dataclass(frozen=True)
class Check(JsonData):
    """A sound config's size. `games` is the number that `mnk run` would play in all.

    `failing` names the entries that didn't load, or failed when they were tried, and
    `passed` says that there are none.
    """

    boards: list[str]
    strategies: list[str]
    pairings: int
    games: int
    warnings: list[str]
    config: dict[str, Any]
    failing: list[str]
    tactics: list[Tactics] = field(default_factory=list)

    json_extras = ("passed",)

    @property
    def passed(self) -> bool:
        return not self.failing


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
    found += state_found_notes(config)
    found += capped_budget_notes(config.strategies)
    meetings = plan.meetings
    for name, spec in config.strategies.items():
        games = plan.games * max(1, sum(name in meeting for meeting in meetings))
        for board in plan.boards:
            found += entry_notes(name, spec, board, games)
    return found


def trials(config: Config) -> dict[str, Trial]:
    """How each entry does in a few positions."""
    specs, boards = config.strategies, list(config.plan.boards)
    found = a_few_at_a_time(lambda name: try_out(name, specs[name], boards, config.limits), specs)
    return dict(zip(specs, found, strict=True))


def misreading_notes(config: Config, failing: Container[str]) -> list[str]:
    """A warning for each entry that does far better with another `as`."""
    # A failure comes with a suggestion already, unless the entry has glue.
    specs = config.strategies.items()
    names = [name for name, it in specs if name not in failing or (it.form and it.form.via)]
    return list(_misreadings(config, names, config.limits.start_time).values())


def hasty_misreading_notes(config: Config) -> list[str]:
    """One warning for them all, from as many entries as can be tried without delaying a run."""
    end = time.monotonic() + _HASTY_SECONDS_IN_ALL
    found = _misreadings(config, list(config.strategies), _HASTY_SECONDS_EACH, end)
    if not found:
        return []
    first, *others = found
    more = f". So may {listing(map(repr, others), 4)}: see {command('check')}" if others else ""
    return [found[first] + more]


@hosts.kept()
def _misreadings(
    config: Config, names: list[str], seconds_each: float, end: float = math.inf
) -> dict[str, str]:
    def evidence(name: str) -> str | None:
        spec, board = config.strategies[name], config.plan.boards[0]
        return misreading(spec, board, seconds_each) if time.monotonic() < end else None

    found = zip(names, a_few_at_a_time(evidence, names), strict=True)
    return {name: f"{name!r} may misread its board: it {it}" for name, it in found if it}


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
        suspects = [(a, b) for a, b in plan.meetings if a != b and {a, b} <= fixed.keys()]
        named = [
            f"{a} v {b}"
            for a, b in (suspects if plan.is_widespread(len(suspects)) else ())
            if _meet_without_chance(fixed[a], fixed[b], board, openings)
        ]
        if plan.is_widespread(len(named)):
            yield (
                f"on {board}, {listing(named, _PAIRINGS_NAMED)} can play only {enough:,} "
                "different games, since neither side uses chance, so more games add nothing. "
                + ("List more openings" if enough > 2 else remedy)
            )


def _meet_without_chance(a: Spec, b: Spec, board: Board, openings: Openings) -> bool:
    with suppress(RunError):
        return meet_without_chance(a, b, board, openings)
    return False


def capped_budget_notes(strategies: Mapping[str, Spec]) -> list[str]:
    """One for all the entries whose budget meets a depth that the user didn't give."""
    names = []
    for name, spec in strategies.items():
        limits = {kind: spec.options[it] for kind, it in names_of_limits(spec.declared).items()}
        has_budget = limits.get("work") or limits.get("time")
        if has_budget and limits.get("depth") and "depth" not in spec.changed:
            names.append(repr(name))
    note = (
        "the budget of {} may go unused, because its search stops at a built-in depth. "
        "Add `depth: none` to search as deep as the budget allows"
    )
    return [note.format(listing(names))] if names else []


def entry_notes(name: str, spec: Spec, board: Board, games: int) -> Iterator[str]:
    """What looks unintended in one entry's playing so many games on the board."""
    if (seconds := games * seconds_per_game(spec, board)) > _LONG_RUN_SECONDS:
        yield (
            f"{name!r} on {board} may take a long time: {_duration(seconds)} on one core, by a "
            "rough guess. Lower its depth or its budget, or play fewer games"
        )
    own = spec.options["tuned_for"] if spec.option("tuned_for") == TUNED_FOR else None
    if own and own != str(board):
        yield (
            f"{name!r} has weights for {own}, but plays on {board}, where it may be far weaker. "
            f"Play on {own}, or give it `tuned_for: none` if you mean to"
        )


def _duration(seconds: float) -> str:
    hours = seconds / 3600
    if hours > 24 * 730:
        return "years"
    return f"{hours / 24:,.0f} days" if hours > 48 else f"{max(hours, 2):.0f} hours"
