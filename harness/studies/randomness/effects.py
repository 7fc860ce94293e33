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
from harness.studies.games import StudyGames, unless_it_forfeits
from harness.studies.randomness.subjects import LEARNER, RANDOM_TIES, Subject, drawn_ranks
from harness.studies.randomness.tie_orders import score_orders
from harness.tournament.config.plan import Conditions, Plan
from harness.tournament.config.study_settings import RandomnessSettings
from harness.tournament.matches.outcomes import in_order_played
from harness.tournament.matches.shards import Match

_MOST_CELLS_FOR_EXACT = 16
_EXACT_POSITIONS = (10_000, 400_000)  # by how fast the strategies are guessed to be
_EXACT_SECONDS = 2.0
_DEFAULT_SERIES = 100
_SINGLE_ORDERS = 12  # played only to show how far orders range
_UNITS_FOR_EACH_SINGLE = 6  # each gets one in so many of the pairs or series

Change = float | Estimate  # a float is exact


@dataclass(frozen=True)
class Effect:
    """A variant's score against an opponent, and `baseline`, the mean over all fixed tie orders.

    `singles` are the scores of some single orders. `over_ties` is what an epsilon adds to random
    ties. Against the learner, `by_length` has the difference over a series' first so many games.
    """

    subject: Subject
    variant: str
    opponent: str
    score: float
    baseline: float
    singles: Array
    difference: Change
    over_ties: Change | None
    by_length: dict[int, Estimate] = field(default_factory=dict)


def measure_effects(
    subjects: Sequence[Subject], plan: Plan, settings: RandomnessSettings, games: StudyGames
) -> list[Effect]:
    """An effect for each subject, opponent and variant; the best response only where exact."""
    cases = []
    for subject in subjects:
        for opponent in subject.opponents:
            exact = list(_computed_effects(subject, opponent, plan))
            # The variants come in order of growing chance, so those left over are the later ones.
            left = list(subject.variants)[len(exact) :]
            matches = _matches(subject, opponent, left, plan, settings)
            cases.append((subject, opponent, exact, left, matches))
    outcomes = iter(games.outcomes([each for *_, matches in cases for each in matches]))
    effects = []
    for subject, opponent, exact, left, matches in cases:
        points = [in_order_played(next(outcomes), it.conditions.unit_pairs) for it, _ in matches]
        effects += exact
        if points:
            effects += _simulated_effects(subject, opponent, left, points)
    return effects


def units_against(
    opponent: str, plan: Plan, settings: RandomnessSettings
) -> tuple[Conditions, int]:
    """The conditions of a match against the opponent, and how many pairs or series it has."""
    if opponent != LEARNER:
        return replace(plan.conditions, series=1), plan.pairs
    series = plan.conditions.series if plan.conditions.series > 1 else _DEFAULT_SERIES
    count = settings.series_count or max(2, plan.games // series)
    return replace(plan.conditions, series=series), count


def _computed_effects(subject: Subject, opponent: str, plan: Plan) -> Iterator[Effect]:
    """Without playing: every score is exact, though the orders may be a sample."""
    board, openings = subject.board, plan.conditions.openings
    if board.cells > _MOST_CELLS_FOR_EXACT or opponent == LEARNER:
        return
    spec = subject.opponents[opponent]
    # It stops when it is over budget, or if the opponent samples.
    with (
        spec.player(board) if spec else nullcontext() as other,
        suppress(InputError),
        unless_it_forfeits(spec, subject.baseline),
    ):
        with subject.variants[RANDOM_TIES].player(board) as player:
            budget, seed = _budget(player, other), plan.conditions.seed
            orders = score_orders(player, other, openings, budget, seed, plan.pairs)
        baseline, scores = float(orders.scores.mean()), {}
        for variant, version in subject.variants.items():
            with version.player(board) as player:
                scores[variant] = score = _exact_score(player, other, openings)
            lead = _less(score, orders.mean) if orders.mean else score - baseline
            over_ties = None if variant == RANDOM_TIES else score - scores[RANDOM_TIES]
            yield Effect(
                subject, variant, opponent, score, baseline, orders.scores, lead, over_ties
            )


def _less(score: float, baseline: Estimate) -> Estimate:
    least, most = baseline.bounds
    return replace(baseline, mean=score - baseline.mean, bounds=(score - most, score - least))


def _budget(player: Player, opponent: Player | None) -> int:
    slowest = max(each.scorer.seconds_per_move() for each in (player, opponent or player))
    return int(np.clip(_EXACT_SECONDS / slowest, *_EXACT_POSITIONS))


def _exact_score(player: Player, opponent: Player | None, openings: Openings) -> float:
    """The mean of both sides' expected scores; with no opponent, against the best response."""
    budget = _budget(player, opponent)
    if opponent is None:
        return sum(worst_case_score(player, side, openings, budget) for side in (0, 1)) / 2
    as_x = exact_odds(player, opponent, openings, budget)
    as_o = exact_odds(opponent, player, openings, budget)
    return (as_x.x_wins + as_o.o_wins + (as_x.draws + as_o.draws) / 2) / 2


def _matches(
    subject: Subject, opponent: str, variants: list[str], plan: Plan, settings: RandomnessSettings
) -> list[tuple[Match, range]]:
    """The matches of single orders, the baseline, random ties and each epsilon, in that order.

    All share openings and random numbers.
    """
    spec: Spec | None = subject.opponents[opponent]
    if spec is None or not variants:
        return []
    conditions, units = units_against(opponent, plan, settings)
    ranks = drawn_ranks(subject.board, conditions.seed, range(_SINGLE_ORDERS))
    few = max(2, units // _UNITS_FOR_EACH_SINGLE)
    versions = [(subject.in_order(each), few) for each in ranks] + [(subject.baseline, units)]
    versions += [(subject.variants[variant], units) for variant in _with_random_ties(variants)]
    other = Entrant(f"against {opponent}", spec)
    return [
        (
            Match(subject.board, Entrant("subject", version), other, conditions),
            range(count * conditions.unit_pairs),
        )
        for version, count in versions
    ]


def _with_random_ties(variants: list[str]) -> list[str]:
    return list(dict.fromkeys([RANDOM_TIES, *variants]))


def _lead(own: Array, other: Array) -> Estimate:
    """From two versions' half points, (units, games).

    A rare order may turn all of a unit's games, for one version, so a unit counts as one game.
    """
    scores, others = own.mean(axis=1) / 2, other.mean(axis=1) / 2
    lead = Estimate.of(scores - others, len(scores), bounds=(-1.0, 1.0))
    score, rival = float(scores.mean()), float(others.mean())
    return replace(lead, rare=(max(score, 1 - rival), max(1 - score, rival)))


def _simulated_effects(
    subject: Subject, opponent: str, variants: list[str], points: list[Array]
) -> Iterator[Effect]:
    """`points` has the subject's half points in each match, (units, games in a unit)."""
    singles = np.array([each.mean() / 2 for each in points[:_SINGLE_ORDERS]])
    fixed, *rest = points[_SINGLE_ORDERS:]
    varied = dict(zip(_with_random_ties(variants), rest, strict=True))
    length = fixed.shape[1]
    steps = [n * 10**power for power in range(6) for n in (1, 2, 5)]
    lengths = [*(n for n in steps if n % 2 == 0 and n < length), length]
    for variant in variants:
        own = varied[variant]
        by_length = {games: _lead(own[:, :games], fixed[:, :games]) for games in lengths}
        yield Effect(
            subject,
            variant,
            opponent,
            score=float(own.mean()) / 2,
            baseline=float(fixed.mean()) / 2,
            singles=singles,
            difference=by_length[length],
            over_ties=None if variant == RANDOM_TIES else _lead(own, varied[RANDOM_TIES]),
            by_length=by_length if opponent == LEARNER else {},
        )
