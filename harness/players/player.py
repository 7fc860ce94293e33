"""A strategy at work on one board, and the one step from its scores to its moves."""

import weakref
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace

import numpy as np

from harness.errors import InputError, RunError, warn
from harness.game import Batch, Board, Games, streams
from harness.game.cells import TypedCell, read_cell
from harness.kernels import Array
from harness.kernels.clock import processor_seconds, working_seconds
from harness.players import choice, tactics
from harness.players.activity import Activity
from harness.players.memory.file import MemoryFile
from harness.players.memory.learned_ties import LearnedTies
from harness.players.position_cache import PositionCache
from harness.players.scorer import Indifferent, Memory, Scorer
from harness.search.scores import Scores

# As `ties`: a fixed order, drawn afresh for each pair or series. Only a referee can deal the
# orders, so this is for the study of randomness, and no config can ask for it.
DEALT_ORDER = "dealt order"
_MOST_FAILURES_KEPT = 20_000


@dataclass(frozen=True)
class SharedOptions:
    """The options that every strategy has."""

    epsilon: float
    rules: list[str]
    temperature: float
    ties: str | list[TypedCell]
    memory: MemoryFile | None
    learn: bool


class Player(AbstractContextManager["Player"]):
    """Chooses moves for whole batches: epsilon, then rules, scores, temperature and ties.

    A learner plays from its starting memory, unchanged, until `begin_series` is called.
    `Spec.player` makes one. Use it in a `with` block; one that is dropped closes then.
    """

    def __init__(self, name: str, scorer: Scorer, options: SharedOptions) -> None:
        self.close = weakref.finalize(self, scorer.close)
        self.name, self.scorer, self.options = name, scorer, options
        self.board = board = scorer.board
        self.warning: str | None = None
        self.activity = Activity()
        self._tie_order = _tie_order(options.ties, board)
        self.order_keys = np.zeros(0, np.uint64)  # with DEALT_ORDER, one for each of `batch.ids`
        self._tie_results = LearnedTies(board) if options.ties == "learned" else None
        self._memories: list[Memory] = [m for m in (scorer.memory, self._tie_results) if m]
        self.learns = options.learn and bool(self._memories)
        self._cache = PositionCache(board)
        self._is_learning = False
        self._failures: list[RunError] = []  # numbered from 1 in a shortlist's last column
        self.faults: dict[int, RunError] = {}
        self._load_memories(np.zeros(1, np.uint64))

    def __exit__(self, *_: object) -> None:
        self.close()

    def choose(self, batch: Batch) -> Array:
        """(games,) uint16: a cell for each game, drawn with the game's own random numbers.

        If the scorer may forfeit, `faults` then has the rows whose cell means nothing.
        """
        ids, batch = batch.ids, self._in_series(batch)
        shortlist, self.faults = self._shortlist_and_faults(batch)
        if self.options.temperature:
            cells = choice.draw_weighted(shortlist, batch.keys, batch.ply)
        elif self.options.ties == DEALT_ORDER:
            cells = choice.first_in_own_order(shortlist, self.order_keys[ids])
        else:
            cells = choice.draw_evenly(self._by_memory(batch, shortlist), batch.keys, batch.ply)
        if self.options.epsilon:
            chance = streams.fractions(streams.draws(batch.keys, batch.ply, streams.FOR_EPSILON))
            at_random = choice.draw_evenly(
                batch.legal, batch.keys, batch.ply, streams.FOR_RANDOM_MOVE
            )
            cells = np.where(chance < self.options.epsilon, at_random, cells)
        blurred = bool(self.options.epsilon or self.options.temperature)
        self.activity.used_chance |= blurred or self.scorer.uses_chance
        return cells

    def probabilities(self, batch: Batch) -> Array:
        """(games, cells): how likely `choose` is to play each cell.

        They are the strategy's true probabilities unless `scorer.uses_chance` holds *after* the
        call, because a user's function is found out when it first uses chance. Otherwise they
        follow from one sample of its scores.
        """
        batch, cells = self._in_series(batch), self.board.cells
        weights, faults = self._shortlist_and_faults(batch)
        self._raise_any(faults)
        if not self.options.temperature:
            weights = choice.evenly(self._by_memory(batch, weights), cells)
        if self.options.epsilon:
            weights = (1 - self.options.epsilon) * weights + self.options.epsilon * choice.evenly(
                batch.legal, cells
            )
        return weights

    def scores(self, batch: Batch, candidates: Array | None = None, exact: bool = True) -> Scores:
        """By default, the exact score of every legal move, whatever its `rules` name."""
        cells = batch.legal if candidates is None else candidates
        scores = self._score(self._in_series(batch), cells, exact)
        self._raise_any(self.scorer.faults)
        return scores

    def begin_series(self, keys: Array) -> None:
        """Start one series for each random key. From now on `batch.ids` number the series."""
        if self.learns:
            self._is_learning = True
            self._load_memories(keys)

    def learn(self, games: Games, side: int) -> None:
        """Take in one finished game for each series, played as `side` (0 for X, 1 for O)."""
        for memory in self._memories if self._is_learning else ():
            try:
                memory.learn(games, side)
            except RunError as error:
                raise self._failure(error) from None

    def memory_file(self) -> MemoryFile:
        """What the first series has learned, ready to be written."""
        return MemoryFile("", self.board, {each.kind: each.dump() for each in self._memories})

    def _shortlist_and_faults(self, batch: Batch) -> tuple[Array, dict[int, RunError]]:
        if len(self._failures) > _MOST_FAILURES_KEPT:
            self._failures.clear()
            self._cache.clear()
        shortlist = self._cached_shortlist(batch)
        if not self.scorer.may_forfeit:
            return shortlist, {}
        failures = shortlist[:, -1]
        rows = np.flatnonzero(failures).tolist()
        faults = {row: self._failures[int(failures[row]) - 1] for row in rows}
        return np.ascontiguousarray(shortlist[:, :-1]), faults

    def _cached_shortlist(self, batch: Batch) -> Array:
        is_trivial = isinstance(self.scorer, Indifferent) and not self.options.rules
        is_changing = self.scorer.depends_on_history or (self._is_learning and self.scorer.learns)
        if not (is_trivial or is_changing or self.scorer.uses_chance):
            shortlist = self._cache.look_up(batch, self._work_out)
            if not self.scorer.uses_chance:  # it may just have been caught using chance
                return shortlist
        return self._work_out(batch)

    def _work_out(self, batch: Batch) -> Array:
        began, used_before = working_seconds(), processor_seconds()
        shortlist = self._shortlist(batch)
        self._note_work(len(batch), working_seconds() - began, processor_seconds() - used_before)
        if not self.scorer.may_forfeit:
            return shortlist
        failures = np.zeros(len(batch), shortlist.dtype)  # so that the cache keeps them too
        for row, error in self.scorer.faults.items():
            self._failures.append(error)
            failures[row] = len(self._failures)
        return np.column_stack([shortlist, failures])

    def _note_work(self, positions: int, seconds: float, used_here: float) -> None:
        done = self.activity
        used, longest_move = self.scorer.take_process_time() or (used_here, 0.0)
        done.positions += positions
        done.position_seconds += max(0.0, seconds)
        done.processor_seconds += used
        done.longest_move = max(done.longest_move, longest_move)
        if (depths := self.scorer.depths) is not None:
            done.searches += int(np.count_nonzero(depths))
            done.total_depth += int(depths.sum())

    def _raise_any(self, faults: dict[int, RunError]) -> None:
        for error in faults.values():
            raise self._failure(error)

    def _shortlist(self, batch: Batch) -> Array:
        """What is left to draw from: cell sets, or above temperature 0 (games, cells) weights."""
        cells = tactics.candidates(batch, self.options.rules)
        if self.options.temperature:
            return choice.softmax(
                cells, self._score(batch, cells, exact=True), self.options.temperature
            )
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
            raise RunError(f"{self._failure(error)}{self.scorer.advice()}") from None
        except KeyboardInterrupt as interrupt:
            interrupt.add_note(f"The strategy {self.name!r} was choosing a move.")
            raise
        if self.scorer.warning and not self.warning:
            self.warning = f"the strategy {self.name!r} {self.scorer.warning}"
            warn(self.warning)
        return scores

    def _failure(self, error: RunError) -> RunError:
        return RunError(f"the strategy {self.name!r} {error}")

    def _in_series(self, batch: Batch) -> Batch:
        """The batch with ids that index the memories; a frozen memory serves every game."""
        if self._is_learning or not self._memories:
            return batch
        return replace(batch, ids=np.zeros_like(batch.ids))

    def _load_memories(self, keys: Array) -> None:
        file = self.options.memory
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


def _tie_order(ties: str | list[TypedCell], board: Board) -> Array | None:
    """(cells,) in order of preference, or None where chance or the memory decides."""
    cells = np.arange(board.cells, dtype=np.uint16)
    if isinstance(ties, str):
        return {"first": cells, "last": cells[::-1].copy()}.get(ties)
    named: dict[int, TypedCell] = {}
    for typed in ties:
        if isinstance(typed, int) and typed > board.cells:
            raise InputError(f"`ties` names cell {typed}, but {board} has {board.cells} cells")
        try:
            cell = read_cell(typed, board)
        except InputError as error:
            raise InputError(f"`ties`: {error}") from None
        if named.setdefault(cell, typed) != typed:
            raise InputError(f"`ties` names one cell of {board} twice: {named[cell]} and {typed}")
    listed = np.array(list(named), np.uint16) - np.uint16(1)
    return np.concatenate([listed, np.setdiff1d(cells, listed)])
