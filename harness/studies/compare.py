"""Playing two strategies until a sequential test knows whether the first is stronger."""

from dataclasses import dataclass, field, replace

import numpy as np

from harness.entrants.chance import meet_without_chance
from harness.errors import argument
from harness.game.json_data import JsonData
from harness.kernels import Array
from harness.kernels.clock import working_seconds
from harness.progress import progress_bar
from harness.stats.intervals import Estimate, expected_score
from harness.stats.sprt import Sprt
from harness.studies.duel_faults import DuelFaults, forfeits_by_pair
from harness.tournament.matches.outcomes import half_points
from harness.tournament.matches.runner import MatchRunner
from harness.tournament.matches.shards import Match
from harness.tournament.results.comparison import Counts
from harness.tournament.results.findings.short_books import Book, quoted
from harness.tournament.results.findings.thinking_time import clock_note

_SECONDS_A_BATCH = 0.25
_MOST_PAIRS_A_BATCH = 8192
_ALPHA_FOR_WEAKER = 0.0005  # strict, because the test stops when A is doing badly


@dataclass(frozen=True)
class Duel(JsonData):
    """A sequential test's outcome, from a's side.

    `decision` is "H1", "H0" or "undecided". `pentanomial` counts the pairs in which a took 0, ½,
    1, 1½ and 2 points. The test ends when `llr` leaves `bounds`. `findings` are sentences on how
    far the verdict reaches, if the games repeated a list of openings, and on `forfeits`, which
    counts each side's. `passed` says that the decision is H1. `score_low` and `score_high` are a
    95% interval that doesn't allow for the test's choice of when to stop. `for_book_only` marks
    an H1 that doesn't hold with the opening as the unit.
    """

    a: str
    b: str
    board: str
    decision: str
    verdict: str
    games: int
    wins: int
    draws: int
    losses: int
    score: float
    pentanomial: list[int]
    llr: float
    bounds: tuple[float, float]
    elo0: float
    elo1: float
    findings: list[str] = field(default_factory=list)
    score_low: float = 0.0
    score_high: float = 1.0
    forfeits: dict[str, int] = field(default_factory=dict)
    for_book_only: bool = False
    alpha: float = 0.05
    beta: float = 0.05

    json_extras = ("passed",)

    @property
    def passed(self) -> bool:
        return self.decision == "H1"


def play_duel(
    match: Match, runner: MatchRunner, test: Sprt, max_pairs: int, progress: bool
) -> Duel:
    a, b = match.first, match.second
    lines = len(match.conditions.openings.moves)
    match = _without_duplicates(match)
    openings = match.conditions.openings
    listed = len(openings.moves)

    def lack_chance() -> bool:
        return meet_without_chance(a.spec, b.spec, match.board, openings)

    repeats, ran_out = listed <= 1 and lack_chance(), False
    max_pairs = 1 if repeats else max_pairs
    by_half_points, played, size = np.zeros(3, np.int64), 0, 1
    batches, faults = [], DuelFaults(match)
    with progress_bar(progress and not repeats, None, "games", fleeting=True) as bar:
        while test.decision == "undecided" and played < max_pairs:
            # A second pass through the list is new evidence only if somebody uses chance.
            if played == listed > 1 and (ran_out := lack_chance()):
                break
            stop = min(listed, max_pairs) if played < listed else max_pairs
            began, pairs = working_seconds(), range(played, stop)[: max(size, runner.size())]
            finished = runner.play([(match, pairs)], forfeits_by_pair)
            shards = sorted(finished, key=lambda done: done[0].pairs.start)
            for _, result in shards:
                faults.add(result)
            batches.append(np.concatenate([result.outcomes for _, result in shards]))
            points = half_points(batches[-1])
            test.add(points.sum(axis=1))
            counted = sum(test.pentanomial) - played
            by_half_points += np.bincount(points[:counted].ravel(), minlength=3)
            played += counted
            if working_seconds() - began < _SECONDS_A_BATCH:
                size = min(2 * size, _MOST_PAIRS_A_BATCH)
            score = Counts(*by_half_points[::-1].tolist()).score
            bar.set_postfix_str(f"{score:.1%} so far", refresh=False)
            bar.update(2 * counted)
    counts = Counts(*by_half_points[::-1].tolist())
    decision, verdict = test.decision, _verdict(a.name, b.name, test, counts.games)
    if repeats:
        decision = "undecided"
        verdict = (
            "Neither side uses chance, so they would repeat the same two games, and no test can "
            f"decide from those. Add random openings, as in {argument('random_plies', 2)}."
        )
    elif ran_out:
        verdict = (
            f"Neither side uses chance, so the {listed:,} openings give only {counts.games:,} "
            f"different games, which can't tell {test.elo0:g} Elo from {test.elo1:g}. List more "
            f"openings, or use {argument('random_plies')}."
        )
    forfeits = faults.counts(played)
    if decision == "H1" and forfeits[b.name] and sum(forfeits.values()) == counts.games:
        decision = "undecided"
        verdict = (
            f"{b.name} played no game to its end, so these games show nothing about {a.name}. "
            "Mend the fault below, and compare again."
        )
    book, findings, for_book_only = Book(openings, match.board, lines), [], False
    outcomes = np.concatenate(batches)[:played]
    if book.repeats_within(played):
        by_opening = book.estimate(outcomes)
        findings.append(_book_finding(book, by_opening, test, a.name, b.name))
        for_book_only = decision == "H1" and not _shows_h1(by_opening, test)
    if decision != "undecided":
        findings += _no_room_for_skill(half_points(outcomes))
    options = {each.name: each.spec.options for each in (a, b)}
    score_low, score_high = _estimate(test).interval()
    return Duel(
        *(a.name, b.name, str(match.board), decision, verdict, counts.games, *counts),
        score=counts.score,
        pentanomial=list(test.pentanomial),
        **{
            name: getattr(test, name) for name in ("llr", "bounds", "elo0", "elo1", "alpha", "beta")
        },
        findings=findings + faults.findings(played) + clock_note(options),
        score_low=score_low,
        score_high=score_high,
        forfeits=forfeits,
        for_book_only=for_book_only,
    )


def _no_room_for_skill(points: Array) -> list[str]:
    """points: (pairs, 2), the first strategy's half points as X and as O."""
    causes = {(2, 0): "The first mover won every game", (1, 1): "Every game was drawn"}
    remedy = f"Try more random openings, as in {argument('random_plies', 4)}, or another board"
    return [
        f"{cause}, so these games can't show who is stronger. {remedy}."
        for result, cause in causes.items()
        if (points == result).all()
    ]


def _shows_h1(estimate: Estimate, test: Sprt) -> bool:
    return estimate.interval()[0] > expected_score(test.elo0)


def _book_finding(book: Book, estimate: Estimate, test: Sprt, a: str, b: str) -> str:
    scope = f"Note that {book.scope('the verdict is')}"
    if estimate.units == 1:
        return scope
    score = f"{scope} With the opening as the unit, {a} scores {quoted(estimate)}"
    _, high = estimate.interval()
    if test.decision == "undecided":
        return f"{score}."
    if test.decision == "H1":
        claim = "the verdict" if test.elo0 else "its lead"
        holds = _shows_h1(estimate, test)
    elif _is_plainly_weaker(test):
        claim, holds = f"the lead of {b}", high < min(0.5, expected_score(test.elo1))
    else:
        claim, holds = "the verdict", high < expected_score(test.elo1)
    if holds:
        return f"{score}, and {claim} holds."
    remedy = f"List more openings, or use {argument('random_plies')}"
    return f"{score}, and {claim} doesn't hold. {remedy}."


def _without_duplicates(match: Match) -> Match:
    """Without chance, an opening that is listed twice would count the same games twice."""
    openings = match.conditions.openings
    distinct = replace(openings, moves=tuple(dict.fromkeys(openings.cells(match.board))))
    return replace(match, conditions=replace(match.conditions, openings=distinct))


def _estimate(test: Sprt) -> Estimate:
    scores = np.repeat(np.linspace(0, 1, 5), test.pentanomial)
    return Estimate.of(scores, 2 * len(scores))


def _is_plainly_weaker(test: Sprt) -> bool:
    return _estimate(test).interval(_ALPHA_FOR_WEAKER)[1] < 0.5


def _verdict(a: str, b: str, test: Sprt, games: int) -> str:
    if test.decision == "H1":
        claim = f"more than {test.elo0:g} Elo stronger than" if test.elo0 else "stronger than"
        if test.elo0 < 0:
            claim = f"not as much as {-test.elo0:g} Elo weaker than"
        return f"{a} is {claim} {b}."
    if test.decision == "H0" and _is_plainly_weaker(test):
        return f"{a} is weaker than {b}."
    if test.decision == "H0":
        return (
            f"{a} is not {test.elo1:g} Elo stronger than {b}. That doesn't show that they are "
            f"equal, nor that {a} is weaker."
        )
    return (
        f"Undecided: {games:,} games can't tell a lead of {test.elo0:g} Elo from one of "
        f"{test.elo1:g}. Raise "
        f"{argument('max_games')}, or set {argument('elo0')} and {argument('elo1')} further apart."
    )
