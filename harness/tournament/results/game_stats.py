"""The totals that stand in for a pairing's games, so that memory doesn't grow with them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from harness.analysis.blunders import find_blunders
from harness.entrants.chance import units_without_chance
from harness.game import Games
from harness.game.batch import O_WINS, X_WINS
from harness.game.streams import game_keys
from harness.kernels import Array, kernel
from harness.kernels.hashing import GOLDEN, mix
from harness.players.activity import Activity
from harness.solver.tablebase import has_tablebase
from harness.tournament.config.plan import Conditions, Pairing

DISTINCT_GAMES_CAP = 1_000_000
PAIRS_CHECKED_FOR_BLUNDERS = 10_000


class Example(NamedTuple):
    """A game won with a line by the side `result`, after an `opening` of that many moves.

    `number` counts from 1 within its seating. Unless it `may_be_blameless`, the loser is known to
    have blundered in it.
    """

    may_be_blameless: bool
    number: int
    x: str
    o: str
    moves: list[int]
    opening: int
    result: str


@dataclass
class GameStats:
    """Totals over some pairs of one pairing. They add up the same in any order.

    lengths: (seatings, cells + 1) how many games took each number of moves
    first_moves: (seatings, cells) how often X's first move of its own was each cell
    game_hashes: for each seating, the distinct ones, up to DISTINCT_GAMES_CAP
    first_units: for the hash of a pair or series, the first unit (from 0) that had it. Only
        enough are kept to tell whether chance had a part
    examples: for X's name and the winning side, the earliest game that the loser blundered in,
        or else the earliest
    blunders: for each strategy, (moves that gave up game value, moves checked)
    """

    lengths: Array
    first_moves: Array
    game_hashes: list[Array]
    first_units: dict[int, int]
    activity: dict[str, Activity]
    examples: dict[tuple[str, str], Example] = field(default_factory=dict)
    blunders: dict[str, Array] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        pairing: Pairing,
        conditions: Conditions,
        start: int,
        seatings: Sequence[Games],
        activity: dict[str, Activity],
    ) -> "GameStats":
        """The stats of the pairs from number `start` (from 0) on."""
        cells = pairing.board.cells
        opened = conditions.openings.lengths(start, len(seatings[0]))
        lengths = np.zeros((len(seatings), cells + 1), np.int64)
        first_moves = np.zeros((len(seatings), cells), np.int64)
        hashes = np.empty((len(seatings), len(opened)), np.uint64)
        for seat, games in enumerate(seatings):
            _survey(
                games.moves, games.lengths, opened, lengths[seat], first_moves[seat], hashes[seat]
            )
        distinct = list(map(_distinct, hashes))
        first_units = _first_units(hashes, conditions, start)
        stats = cls(lengths, first_moves, distinct, first_units, activity)
        checked = max(0, PAIRS_CHECKED_FOR_BLUNDERS - start)
        for (x, o), games in zip(pairing.seatings, seatings, strict=True):
            blundered = np.zeros((2, len(games)), bool)
            if checked and has_tablebase(pairing.board):
                blundered[:, :checked] = stats._count_blunders(
                    pairing, (x, o), games[:checked], opened[:checked]
                )
            for side, result, erred in (("x", X_WINS, blundered[1]), ("o", O_WINS, blundered[0])):
                won = (games.results == result) & (games.faults == 0)
                blamed = won & erred
                row = int(np.argmax(blamed if blamed.any() else won))
                if won[row]:
                    game = (start + row + 1, x, o, games.cells_of(row), int(opened[row]), side)
                    stats._keep_earliest(Example(not erred[row], *game))
        return stats

    def add(self, other: "GameStats", conditions: Conditions) -> None:
        self.lengths += other.lengths
        self.first_moves += other.first_moves
        self.game_hashes = [
            own if len(own) == DISTINCT_GAMES_CAP else _distinct(np.concatenate([own, others]))
            for own, others in zip(self.game_hashes, other.game_hashes, strict=True)
        ]
        if len(self.first_units) <= units_without_chance(conditions.openings, conditions.series):
            for key, unit in other.first_units.items():
                self.first_units[key] = min(unit, self.first_units.get(key, unit))
        for example in other.examples.values():
            self._keep_earliest(example)
        for name, counts in other.blunders.items():
            self.blunders[name] = self.blunders.get(name, 0) + counts
        for name, done in other.activity.items():
            self.activity.setdefault(name, Activity()).add(done)

    def _keep_earliest(self, example: Example) -> None:
        key = example.x, example.result
        self.examples[key] = min(example, self.examples.get(key, example))

    def _count_blunders(
        self, pairing: Pairing, names: tuple[str, str], games: Games, opened: Array
    ) -> list[Array]:
        """For X and for O, (games,): whether it blundered."""
        plies = np.arange(pairing.board.cells)
        chosen = (plies >= opened[:, None]) & (plies < games.lengths[:, None])
        blundered = find_blunders(pairing.board, games) & chosen
        for side, name in enumerate(names):
            counts = np.array([blundered[:, side::2].sum(), chosen[:, side::2].sum()])
            self.blunders[name] = self.blunders.get(name, 0) + counts
        return [np.any(blundered[:, side::2], axis=1) for side in (0, 1)]


def _distinct(hashes: Array) -> Array:
    ordered = np.sort(hashes)
    return ordered.compress(np.append(True, ordered[1:] != ordered[:-1]))[:DISTINCT_GAMES_CAP]


def _first_units(hashes: Array, conditions: Conditions, start: int) -> dict[int, int]:
    by_unit = hashes.T.reshape(-1, conditions.unit_pairs * len(hashes))
    weights = game_keys(0, np.arange(by_unit.shape[1]) + 1) | np.uint64(1)
    enough = units_without_chance(conditions.openings, conditions.series) + 1
    keys, units = np.unique(by_unit[: 8 * enough] @ weights, return_index=True)
    if len(keys) < enough:
        keys, units = np.unique(by_unit @ weights, return_index=True)
    units += start // conditions.unit_pairs
    return dict(zip(keys[:enough].tolist(), units[:enough].tolist(), strict=True))


@kernel
def _survey(
    moves: Array, lengths: Array, opened: Array, by_length: Array, first_moves: Array, hashes: Array
) -> None:
    """Count lengths and X's first own moves, and hash each game.

    moves: (games, cells); lengths, opened, hashes: (games,); by_length: (cells + 1,);
    first_moves: (cells,)
    """
    for game in range(len(moves)):
        by_length[lengths[game]] += 1
        first_own_ply = opened[game] + opened[game] % 2
        if first_own_ply < lengths[game]:
            first_moves[moves[game, first_own_ply]] += 1
        bits = np.uint64(0)
        for ply in range(lengths[game]):
            bits = (bits + np.uint64(moves[game, ply] + 1)) * GOLDEN
            bits ^= bits >> np.uint64(29)
        hashes[game] = mix(bits)
