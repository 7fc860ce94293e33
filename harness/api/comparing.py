"""Comparing two strategies with a sequential test."""

from typing import Any

from harness.entrants.identity import Entrant
from harness.entrants.limits import Limits, read_time_limit
from harness.entrants.loading import load_spec
from harness.entrants.processes import hosts
from harness.errors import Faults, argument, command, warn
from harness.files import PathLike
from harness.game import Board, Openings
from harness.game.board import unwinnable_note
from harness.inputs.values import Range, Real, Whole, read_real, read_whole
from harness.stats.sprt import Sprt
from harness.studies.compare import Duel, play_duel
from harness.tournament.config.forecast import capped_budget_notes, entry_notes
from harness.tournament.config.limit_settings import read_faults
from harness.tournament.config.plan import MAX_GAMES, Conditions
from harness.tournament.matches.runner import MatchRunner
from harness.tournament.matches.shards import Match

_ELO = Range(-1000, 1000)
_ERROR_RATE = Range(above=0, high=0.49)


@hosts.kept()
def compare(
    a: Any,
    b: Any,
    *,
    board: object = "3x3",
    random_plies: Whole = 0,
    radius: Whole | None = None,
    openings: PathLike | None = None,
    shuffle: bool = False,
    elo0: Real = 0,
    elo1: Real = 10,
    alpha: Real = 0.05,
    beta: Real = 0.05,
    max_games: Whole = 200_000,
    seed: Whole = 0,
    jobs: Whole | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    faults: str = "stop",
    move_time: Real | None = None,
) -> Duel:
    """Play pairs of games until they show whether `a` is stronger than `b`.

    The `decision` is "H1" if `a` leads by `elo1` or more, and "H0" if it leads by `elo0` or less.
    `alpha` is the accepted chance of a wrong "H1", and `beta` that of a wrong "H0".

    Each pair opens with `random_plies` random moves, within `radius` of the middle. Or it opens
    with the next line of the file `openings`, which `shuffle` reorders. `jobs` and `scheduler` work
    as in `run`, and `faults` and `move_time` as in a config.
    """
    problems, test, on = Faults(), Sprt(), Board.parse(board)
    for name, value, allowed in [
        ("elo0", elo0, _ELO),
        ("elo1", elo1, _ELO),
        ("alpha", alpha, _ERROR_RATE),
        ("beta", beta, _ERROR_RATE),
    ]:
        with problems.at(argument(name)):
            setattr(test, name, read_real(value, allowed))
    if test.elo0 >= test.elo1:
        problems.add(
            f"{argument('elo1')} ({test.elo1:g}) must be above {argument('elo0')} ({test.elo0:g})"
        )
    with problems.at(argument("max_games")):
        max_pairs = read_whole(max_games, Range(2, MAX_GAMES)) // 2
    whole_seed = 0
    with problems.at(argument("seed")):
        whole_seed = read_whole(seed)
    with problems.at():
        starts = Openings.of_flags(on, random_plies, radius, openings, shuffle, whole_seed)
    with problems.at(argument("faults")):
        faults = read_faults(faults)
    with problems.at(argument("move_time")):
        seconds = read_time_limit(move_time)
    problems.raise_any()
    limits = Limits(faults=faults, move_time=seconds)
    one, other = load_spec(a, limits=limits), load_spec(b, limits=limits)
    first = Entrant(one.name, one)
    # Names tell the two games of a pair apart.
    second = Entrant(f"{other.name} (second)" if one.name == other.name else other.name, other)
    specs = {first.name: one, second.name: other}
    notes = [unwinnable_note(on), *capped_budget_notes(specs)]
    for entrant in (first, second):
        notes += entry_notes(entrant.name, entrant.spec, on, games=100)
        if entrant.spec.learns:
            notes.append(f"{entrant.name} can't learn here; {command('run')} with `series` lets it")
    for note in filter(None, notes):
        warn(note)
    match = Match(on, first, second, Conditions(whole_seed, starts))
    with MatchRunner(jobs, scheduler) as runner:
        return play_duel(match, runner, test, max_pairs, progress)
