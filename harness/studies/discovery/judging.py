"""Playing a table against the shipped heuristics, to choose one and to judge it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from harness.entrants.identity import Entrant
from harness.entrants.loading import load_spec
from harness.entrants.spec import Spec
from harness.game import Board
from harness.game.openings import most_random_plies
from harness.kernels import Array
from harness.stats.intervals import Estimate
from harness.studies.discovery.centring import centred
from harness.studies.discovery.self_play import RULES
from harness.studies.discovery.table import Table
from harness.studies.games import StudyGames
from harness.tournament.config.reading import Config
from harness.tournament.matches.outcomes import half_points
from harness.tournament.matches.shards import Match

OPPONENTS = ("shapes", "exponential")
HOW_ALL_PLAY: dict[str, Any] = {"depth": 2, "rules": RULES}
SIDES = ("shapes", "their_shapes")
_RANDOM_PLIES = 4
_FEWEST_FRESH_GAMES, _MOST_FRESH_GAMES = 200, 2000

# The options of `shapes` with which it plays by a table.
Options = dict[str, Any]


def judging_config(board: Board, games: int, seed: int) -> Config:
    """Its `games` are the verdict's for each opponent, and are fewer after a short learning."""
    return Config.load(
        {
            "seed": seed,
            "games": min(max(games, _FEWEST_FRESH_GAMES), _MOST_FRESH_GAMES),
            "boards": [str(board)],
            "openings": {"random_plies": min(_RANDOM_PLIES, most_random_plies(board))},
            "strategies": {name: {"use": name} | HOW_ALL_PLAY for name in OPPONENTS},
        }
    )


def options_of(table: Table) -> Options:
    options = HOW_ALL_PLAY | table.options()
    return options | {side: centred(options[side]) for side in SIDES}


def spec_of(options: Options) -> Spec:
    return load_spec({"use": "shapes"} | options)


def keeping(options: Options, shapes: Sequence[str]) -> Options:
    """The table with only these shapes."""
    return options | {side: {shape: options[side][shape] for shape in shapes} for side in SIDES}


def pair_scores(outcomes: Array) -> Array:
    """(opponents, pairs) -> (pairs,). The opponents share their openings, so a unit spans them."""
    return np.asarray(half_points(outcomes).mean(axis=(0, 2)) / 2)


def score_fields(outcomes: Array) -> dict[str, Any]:
    """The mean score of (opponents, pairs) outcomes, as columns."""
    estimate = Estimate.of(pair_scores(outcomes), 2 * outcomes.shape[1])
    low, high = estimate.interval()
    games = 2 * outcomes.size
    return {"games": games, "score": estimate.mean, "score_low": low, "score_high": high}


@dataclass(frozen=True)
class Judge:
    """The `choosing` pairs follow the `fresh` ones, so no opening's number is in both."""

    config: Config
    games: StudyGames

    @property
    def fresh(self) -> range:
        return range(self.config.plan.pairs)

    @property
    def choosing(self) -> range:
        return range(len(self.fresh), len(self.fresh) * 6 // 5)

    def outcomes(self, options: Options, pairs: range) -> Array:
        """(opponents, pairs), with the table as the first strategy."""
        plan, found = self.config.plan, Entrant("found", spec_of(options))
        matches = [
            Match(plan.boards[0], found, Entrant(name, spec), plan.conditions)
            for name, spec in self.config.strategies.items()
        ]
        return np.array(self.games.outcomes([(match, pairs) for match in matches]))
