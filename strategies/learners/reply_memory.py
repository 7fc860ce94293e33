"""The opponent model's memory: the replies that it has met, and what came of them."""

from typing import Any

import numpy as np

from harness.errors import InputError
from harness.game import Batch, Board, Games, Position
from harness.game.geometry import geometry
from harness.inputs.values import shown
from harness.kernels import Array
from harness.kernels.key_index import ABSENT, KeyIndex, grown
from harness.players.memory.file import is_count
from harness.players.memory.position_keys import (
    LOADED,
    key_positions,
    key_width,
    keys_in_games,
    loaded_keys,
)
from harness.players.scorer import Memory

from . import reply_tree
from .reply_tree import END, EXCHANGE, EXHAUSTED, MOST_TIMES, NO_REPLY

# A game that wasn't won is never replayed, so its tail would only take up room.
_NEW_POSITIONS_WITHOUT_A_WIN = 3


class ReplyMemory(Memory):
    """Each series' tree of play, as `reply_tree` describes it.

    What was loaded from a file is kept once. A series copies a position when it first learns there.
    """

    kind = "opponent_model"

    def __init__(self, board: Board) -> None:
        self._board = board
        self._notes = reply_tree.MoveNotes.blank(board.cells)
        self.begin(np.zeros(1, np.uint64), None)

    def begin(self, keys: Array, saved: Any) -> None:
        lists = {} if saved is None else self._read(saved)
        self._index = KeyIndex(key_width(self._board))
        self._index.add(loaded_keys(self._board, list(lists)))
        self._loaded_sizes = np.array([len(each) for each in lists.values()], np.int64)
        self._heads, self._exchanges = np.zeros(len(lists), np.int32), np.zeros(1, EXCHANGE)
        self._used = 1
        flat = np.array([exchange for each in lists.values() for exchange in each], EXCHANGE)
        self._store_lists(np.arange(len(lists)), self._loaded_sizes, flat)

    def advice(self, batch: Batch, candidates: Array) -> Array:
        """(games, words): the candidates that the memory favours; all, where it knows nothing."""
        keys = np.column_stack([batch.ids, batch.crosses, batch.noughts])
        cells, tree = candidates.copy(), (self._heads, self._exchanges, self._notes)
        reply_tree.advise(batch.lines, batch.side, keys, self._find(keys), *tree, cells)
        return cells

    def learn(self, games: Games, side: int) -> None:
        moves, lengths = np.ascontiguousarray(games.moves), np.ascontiguousarray(games.lengths)
        outcomes = (games.results.astype(np.int64) - 1) * (-1 if side else 1)
        own_moves = (lengths.astype(np.int64) + 1 - side) // 2
        keys = keys_in_games(self._board, games, side, after=False)

        found, kept = self._find(keys), np.empty_like(own_moves)
        most_new = _NEW_POSITIONS_WITHOUT_A_WIN
        reply_tree.keep_prefixes(found == ABSENT, own_moves, outcomes, most_new, kept)
        rows = _ranges(own_moves.cumsum() - own_moves, kept)
        keys = keys[rows]
        entries = self._own_entries(keys, found[rows])

        self._exchanges = grown(self._exchanges, self._used + len(keys))
        record = (moves, lengths, outcomes, side, kept, keys, entries)
        tree = (self._heads, self._exchanges, self._used, self._notes)
        self._used = reply_tree.back_up(geometry(self._board), *record, *tree)

    def dump(self) -> Any:
        keys = self._index.keys[: len(self._index)]
        entries = np.flatnonzero((keys[:, 0] == 0) | (keys[:, 0] == LOADED))
        # A series' own entry comes after the loaded one, and so replaces it.
        heads = dict(zip(key_positions(self._board, keys[entries]), entries, strict=True))
        return {"positions": {str(at): self._written(self._heads[n]) for at, n in heads.items()}}

    def _find(self, keys: Array) -> Array:
        """Each key's entry in its own series, or else among the loaded ones, or ABSENT."""
        entries = self._index.find(keys)
        if len(self._loaded_sizes):
            missing = keys[entries == ABSENT]
            missing[:, 0] = LOADED
            entries[entries == ABSENT] = self._index.find(missing)
        return entries

    def _own_entries(self, keys: Array, found: Array) -> Array:
        """Each key's entry in its own series, which starts as a copy of any loaded one."""
        entries, _ = self._index.add(keys)
        self._heads = grown(self._heads, len(self._index))
        copies = np.flatnonzero((found != ABSENT) & (found != entries))
        if len(copies):
            sizes = self._loaded_sizes[found[copies]]
            originals = self._exchanges[_ranges(self._heads[found[copies]], sizes)]
            self._store_lists(entries[copies], sizes, originals)
        return entries

    def _store_lists(self, entries: Array, sizes: Array, flat: Array) -> None:
        """Give each entry a list of the next `size` exchanges, which stay side by side."""
        start, self._used = self._used, self._used + len(flat)
        flat["next"] = np.arange(start, self._used) + 1
        flat["next"][sizes.cumsum() - 1] = END
        self._exchanges = grown(self._exchanges, self._used)
        self._exchanges[start : self._used] = flat
        self._heads[entries] = start + sizes.cumsum() - sizes

    def _written(self, at: int) -> list[list[Any]]:
        written = []
        while at != END:
            at, times, losses, value, move, reply, distance = self._exchanges[at].item()
            answer = None if reply == NO_REPLY else reply + 1
            onward = None if distance == EXHAUSTED else distance
            written.append([move + 1, answer, times, losses, value, onward])
        return written

    def _read(self, saved: Any) -> dict[Position, list[tuple[Any, ...]]]:
        entries = saved.get("positions") if isinstance(saved, dict) else None
        if not isinstance(entries, dict):
            raise InputError("`positions` is missing")
        lists = {}
        for text, written in entries.items():
            position = Position.parse(text, self._board)
            if position in lists:
                raise InputError(f"{position} is listed twice")
            if not isinstance(written, list) or not written:
                raise InputError(f"{position} has {shown(written)}, not a list of exchanges")
            lists[position] = [_read_exchange(position, each) for each in written]
        return lists


def _read_exchange(position: Position, written: Any) -> tuple[Any, ...]:
    """An EXCHANGE's fields."""
    fault = f"{position} has {shown(written)}, not [move, reply, times, losses, value, distance]"
    if not isinstance(written, list) or len(written) != 6:
        raise InputError(fault)
    move, reply, times, losses, value, distance = written
    distance = EXHAUSTED if distance is None else distance
    if not (
        all(map(is_count, (move, reply or 0, times, losses, distance)))
        and max(1, losses) <= times <= MOST_TIMES
        and distance <= EXHAUSTED
        and type(value) in (int, float)
        and -1 <= value <= 1
    ):
        raise InputError(fault)
    after = position.play(move)
    if reply is not None:
        after.play(reply)
    return END, times, losses, value, move - 1, NO_REPLY if reply is None else reply - 1, distance


def _ranges(starts: Array, sizes: Array) -> Array:
    """The numbers from each start on, `size` of each, one run after another."""
    numbers: Array = np.repeat(starts - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum())
    return numbers
