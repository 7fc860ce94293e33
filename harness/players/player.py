"""A strategy at work on one board, and the one step from its scores to its moves."""

from dataclasses import replace

import numpy as np

from harness.entrants.spec import Spec
from harness.errors import InputError, RunError, warn
from harness.game import streams
from harness.game.batch import Batch, Games
from harness.game.board import Board
from harness.kernels.arrays import Array
from harness.players import choice
from harness.players import tactics as rules
from harness.players.memory.file import MemoryFile
from harness.players.memory.learned_ties import PositionResults
from harness.players.position_cache import PositionCache
from harness.players.scorer import Indifferent, Memory, Scorer, Scores


class Player:
    """Chooses moves for whole batches: epsilon, then rules, scores, temperature and ties.

    A learner plays from its starting memory, unchanged, until `begin_series` is called.
    The constructor raises InputError if the strategy can't play on the board.
    """

    def __init__(self, spec: Spec, board: Board, name: str | None = None) -> None:
        self.spec, self.board, self.name = spec, board, name or spec.name
        self.scorer: Scorer = spec.make_scorer(board)
        self.rules: list[str] = spec.options["rules"]
        self.doubt: str | None = None
        self._epsilon: float = spec.options["epsilon"]
        self._temperature: float = spec.options["temperature"]
        self._tie_order = _tie_order(spec.options["ties"], board)
        self._tie_results = PositionResults(board) if spec.options["ties"] == "learned" else None
        self._memories: list[Memory] = [m for m in (self.scorer.memory, self._tie_results) if m]
        self._cache = PositionCache(board)
        self._is_learning = False
        self._load_memories(np.zeros(1, np.uint64))

    def choose(self, batch: Batch) -> Array:
        """(games,) uint16: a cell for each game, drawn with the game's own random numbers."""
        batch = self._in_series(batch)
        shortlist = self._cached_shortlist(batch)
        if self._temperature:
            cells = choice.draw_weighted(shortlist, batch.keys, batch.ply)
        else:
            cells = choice.draw_evenly(self._by_memory(batch, shortlist), batch.keys, batch.ply)
        if self._epsilon:
            chance = streams.fractions(streams.draws(batch.keys, batch.ply, streams.FOR_EPSILON))
            slips = choice.draw_evenly(batch.free, batch.keys, batch.ply, streams.FOR_SLIP)
            cells = np.where(chance < self._epsilon, slips, cells)
        return cells

    def probabilities(self, batch: Batch) -> Array:
        """(games, cells): how likely `choose` is to play each cell.

        They are the strategy's true probabilities only if `scorer.steady` holds *after* the
        call, because a user's function is found out when it first uses chance. Otherwise they
        follow from one sample of its scores.
        """
        batch, cells = self._in_series(batch), self.board.cells
        weights = self._shortlist(batch)
        if not self._temperature:
            weights = choice.evenly(self._by_memory(batch, weights), cells)
        if self._epsilon:
            weights = (1 - self._epsilon) * weights + self._epsilon * choice.evenly(
                batch.free, cells
            )
        return weights

    def scores(self, batch: Batch) -> Scores:
        """The exact score of every free cell, whatever the rules say."""
        return self._score(self._in_series(batch), batch.free, exact=True)

    def begin_series(self, keys: Array) -> None:
        """Start one series for each random key. From now on `batch.ids` number the series."""
        if self.spec.learns:
            self._is_learning = True
            self._load_memories(keys)

    def learn(self, games: Games, side: int) -> None:
        """Take in one finished game for each series, played as `side` (0 for X, 1 for O)."""
        for memory in self._memories if self._is_learning else ():
            try:
                memory.learn(games, side)
            except RunError as error:
                raise self._failure(error) from None

    def memory_file(self, name: str = "") -> MemoryFile:
        """What the first series has learned, ready to be written."""
        return MemoryFile(name, self.board, {each.kind: each.dump() for each in self._memories})

    def _cached_shortlist(self, batch: Batch) -> Array:
        if isinstance(self.scorer, Indifferent) and not self.rules:
            return self._shortlist(batch)
        if self.scorer.steady and not (self._is_learning and self.scorer.learns):
            shortlist = self._cache.look_up(batch, self._shortlist)
            if self.scorer.steady:  # it may just have been caught using chance
                return shortlist
        return self._shortlist(batch)

    def _shortlist(self, batch: Batch) -> Array:
        """What is left to draw from: cell sets, or above temperature 0 (games, cells) weights."""
        cells = rules.candidates(batch, self.rules)
        if self._temperature:
            return choice.softmax(cells, self._score(batch, cells, exact=True), self._temperature)
        if not isinstance(self.scorer, Indifferent):
            cells = choice.best_of(cells, self._score(batch, cells, exact=False))
        return cells if self._tie_order is None else choice.most_preferred(cells, self._tie_order)

    def _by_memory(self, batch: Batch, tied: Array) -> Array:
        if self._tie_results is None:
            return tied
        return choice.best_of(tied, self._tie_results.mean_results(batch, tied))

    def _score(self, batch: Batch, candidates: Array, exact: bool) -> Scores:
        try:
            scores = self.scorer.score(batch, candidates, exact)
        except RunError as error:
            raise self._failure(error) from None
        if self.scorer.doubt and not self.doubt:
            self.doubt = f"the strategy {self.name!r} {self.scorer.doubt}"
            warn(self.doubt)
        return scores

    def _failure(self, error: RunError) -> RunError:
        return RunError(f"the strategy {self.name!r} {error}")

    def _in_series(self, batch: Batch) -> Batch:
        """The batch with ids that index the memories; a frozen memory serves every game."""
        if self._is_learning or not self._memories:
            return batch
        return replace(batch, ids=np.zeros_like(batch.ids))

    def _load_memories(self, keys: Array) -> None:
        file: MemoryFile | None = self.spec.options["memory"]
        if file is None:
            for memory in self._memories:
                memory.begin(keys, None)
            return
        if file.board != self.board:
            raise InputError(f"{file.name} is a memory for {file.board}, not for {self.board}")
        needed = [memory.kind for memory in self._memories]
        if set(needed) != set(file.memories):
            held = " and ".join(file.memories)
            raise InputError(f"{file.name} is a memory of {held}, not of {' and '.join(needed)}")
        for memory in self._memories:
            try:
                memory.begin(keys, file.memories[memory.kind])
            except InputError as error:
                raise InputError(f"{file.name}: the memory is damaged: {error}") from None


def _tie_order(ties: str | list[int], board: Board) -> Array | None:
    """(cells,) in order of preference, or None where chance or the memory decides."""
    cells = np.arange(board.cells, dtype=np.uint16)
    if isinstance(ties, str):
        return {"first": cells, "last": cells[::-1].copy()}.get(ties)
    if ties and max(ties) > board.cells:
        raise InputError(f"`ties` names cell {max(ties)}, but {board} has {board.cells} cells")
    listed = np.array(ties, np.uint16) - np.uint16(1)
    return np.concatenate([listed, np.setdiff1d(cells, listed)])
