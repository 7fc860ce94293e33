"""Measuring what each kind of chance does to a subject's score: exactly, or else by playing."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace

import numpy as np

from harness.analysis.best_response import worst_case_score
from harness.analysis.odds import exact_odds
from harness.entrants.identity import Entrant
from harness.entrants.spec import Spec
from harness.errors import InputError
from harness.game import Openings
from harness.kernels import Array
from harness.players.player import Player
from harness.stats.intervals import Estimate
from harness.studies.games import StudyGames
from harness.studies.randomness.subjects import LEARNER, TIE_ORDERS, Subject
from harness.tournament.config.plan import Conditions, Plan
from harness.tournament.config.study_settings import RandomnessSettings
from harness.tournament.matches.outcomes import in_order_played
from harness.tournament.matches.shards import Match

_MOST_CELLS_FOR_EXACT = 16
_EXACT_POSITIONS = (10_000, 400_000)  # by how fast the strategies are guessed to be
_EXACT_SECONDS = 2.0
_DEFAULT_SERIES = 100


@dataclass(frozen=True)
class Effect:
    """A variant's score against an opponent, beside those of the eight fixed tie orders.

    `difference` is None where the scores are exact. Against the learner, `by_length` has the
    difference over the first so many games of a series.
    """

    subject: Subject
    variant: str
    opponent: str
    score: float
    baselines: list[float]
    difference: Estimate | None = None
    by_length: dict[int, Estimate] = field(default_factory=dict)


def measure_effects(
    subjects: Sequence[Subject], plan: Plan, settings: RandomnessSettings, games: StudyGames
) -> list[Effect]:
    """An effect for each subject, opponent and variant; the best response only where exact."""
    cases = [(subject, opponent) for subject in subjects for opponent in subject.opponents]
    exact = [list(_exact_effects(*case, plan.conditions.openings)) for case in cases]
    # The variants come in order of growing chance, so those left over are the later ones.
    left = [list(case[0].variants)[len(known) :] for case, known in zip(cases, exact, strict=True)]
    matches = [
        _matches(*case, rest, plan, settings) for case, rest in zip(cases, left, strict=True)
    ]
    outcomes = iter(games.outcomes([each for case in matches for each in case]))
    effects = []
    for case, known, rest, played in zip(cases, exact, left, matches, strict=True):
        points = [_points_by_unit(next(outcomes), match.conditions) for match, _ in played]
        effects += known
        if points:
            effects += _simulated_effects(*case, rest, points)
    return effects


def _exact_effects(subject: Subject, opponent: str, openings: Openings) -> Iterator[Effect]:
    if subject.board.cells > _MOST_CELLS_FOR_EXACT or opponent == LEARNER:
        return
    spec = subject.opponents[opponent]
    # It stops when it is over budget, or if the opponent samples.
    with spec.player(subject.board) if spec else nullcontext() as other, suppress(InputError):

        def score(version: Spec) -> float:
            with version.player(subject.board) as player:
                return _exact_score(player, other, openings)

        baselines = list(map(score, subject.baselines))
        for variant, version in subject.variants.items():
            yield Effect(subject, variant, opponent, score(version), baselines)


def _exact_score(player: Player, opponent: Player | None, openings: Openings) -> float:
    """The mean of both sides' expected scores; with no opponent, against the best response."""
    slowest = max(each.scorer.seconds_per_move() for each in (player, opponent or player))
    budget = int(np.clip(_EXACT_SECONDS / slowest, *_EXACT_POSITIONS))
    if opponent is None:
        return sum(worst_case_score(player, side, openings, budget) for side in (0, 1)) / 2
    as_x = exact_odds(player, opponent, openings, budget)
    as_o = exact_odds(opponent, player, openings, budget)
    return (as_x.x_wins + as_o.o_wins + (as_x.draws + as_o.draws) / 2) / 2


def _matches(
    subject: Subject, opponent: str, variants: list[str], plan: Plan, settings: RandomnessSettings
) -> list[tuple[Match, range]]:
    """The baselines' matches, then the variants'. All share openings and random numbers."""
    spec: Spec | None = subject.opponents[opponent]
    if spec is None or not variants:
        return []
    conditions, pairs = replace(plan.conditions, series=1), plan.pairs
    if opponent == LEARNER:
        series = plan.conditions.series if plan.conditions.series > 1 else _DEFAULT_SERIES
        count = settings.series_count or max(2, plan.games // series)
        conditions, pairs = replace(conditions, series=series), count * series // 2
    versions = subject.baselines + [subject.variants[variant] for variant in variants]
    other = Entrant(f"against {opponent}", spec)
    return [
        (Match(subject.board, Entrant("subject", version), other, conditions), range(pairs))
        for version in versions
    ]


def _points_by_unit(outcomes: Array, conditions: Conditions) -> Array:
    """(units, games in a unit): the subject's half points."""
    return in_order_played(outcomes, conditions.unit_pairs)


def _lead(own: Array, baseline: Array) -> Estimate:
    """From each unit's scores, (units,). A rare turn changes the variant's, or one tie order's."""
    lead = Estimate.of(own - baseline, 2 * len(own), bounds=(-1.0, 1.0))
    score, fixed = float(own.mean()), float(baseline.mean())
    return replace(lead, rooms=(score + (1 - fixed) / TIE_ORDERS, 1 - score + fixed / TIE_ORDERS))


def _simulated_effects(
    subject: Subject, opponent: str, variants: list[str], points: list[Array]
) -> Iterator[Effect]:
    fixed, varied = points[: len(subject.baselines)], points[len(subject.baselines) :]
    baselines, baseline = [float(each.mean()) / 2 for each in fixed], np.mean(fixed, axis=0)
    length = baseline.shape[1]
    lengths = [
        n for power in range(6) for n in (10**power, 2 * 10**power, 5 * 10**power) if n % 2 == 0
    ]
    for variant, own in zip(variants, varied, strict=True):
        by_length = {
            games: _lead(own[:, :games].mean(axis=1) / 2, baseline[:, :games].mean(axis=1) / 2)
            for games in [*(n for n in lengths if n < length), length]
        }
        curve = by_length if opponent == LEARNER else {}
        yield Effect(
            subject, variant, opponent, float(own.mean()) / 2, baselines, by_length[length], curve
        )
