"""A shard's games as Parquet: a row for each game, the two games of a pair side by side."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from harness.game import Games
from harness.game.batch import DRAW, FAULT_KINDS, RESULT_NAMES
from harness.kernels import Array, kernel
from harness.players.activity import Activity, Forfeits
from harness.tournament.config.plan import Conditions, Pairing, Plan
from harness.tournament.storage.folder import GAMES
from harness.tournament.storage.shard_store import ShardStore, match_key

END_NAMES = ("line", "full", *FAULT_KINDS[1:])
_COLUMNS = ["board", "x", "o", "game", "result", "moves", "end", "length"]
_CLOCKS_KEY = "mnk-harness clocks"
# Under a key of their own, since an earlier release can't read clocks with more fields.
_EFFORT_KEY = "mnk-harness effort"
_EFFORT = ("processor_seconds", "longest_move", "searches", "total_depth")
# Columns that can't hold nulls are quicker to write.
_MOVES = pa.list_(pa.field("element", pa.int16(), nullable=False))


class GameStore:
    """A run's games. Without a folder they stay in memory."""

    def __init__(self, out: Path | None, repair: bool = False) -> None:
        self.out = out
        self._shards = ShardStore(out and out / GAMES, ".parquet", repair)

    def put(self, pairing: Pairing, pairs: range, data: bytes) -> None:
        self._shards.put(match_key(*pairing), pairs, data)

    def get(self, pairing: Pairing, within: range) -> Iterator[tuple[range, bytes]]:
        return self._shards.get(match_key(*pairing), within)

    def delete(self, pairing: Pairing) -> None:
        self._shards.delete(match_key(*pairing))

    def migrate(self, plan: Plan) -> None:
        """Write the shards of format 1 again, so that all have the same columns."""
        for pairing in plan.pairings:
            for pairs, data in self.get(pairing, range(plan.pairs)):
                if (current := _migrated(pairing, plan.conditions, pairs, data)) is not data:
                    self.put(pairing, pairs, current)

    def first_games(self, pairing: Pairing, most: int) -> list[Games]:
        """Each seating's games from the first on, up to `most` or to a gap."""
        whole = [Games.blank(pairing.board, most) for _ in pairing.seatings]
        count = 0
        for pairs, data in self.get(pairing, range(most)):
            if pairs.start == count:
                count = min(pairs.stop, most)
                for games, part in zip(whole, decode(pairing, data)[0], strict=True):
                    games[pairs.start : count] = part[: count - pairs.start]
        return [games[:count] for games in whole]

    def holds_more_than(self, plan: Plan) -> bool:
        planned = {match_key(*pairing) for pairing in plan.pairings}
        reaches = self._shards.reaches()
        return any(key not in planned or last > plan.pairs for key, last in reaches.items())

    def frame(self, plan: Plan) -> Any:
        """Every game as one DataFrame, in the config's order."""
        import pandas as pd

        files = [
            _migrated(pairing, plan.conditions, pairs, data)
            for pairing in plan.pairings
            for pairs, data in self.get(pairing, range(plan.pairs))
        ]
        if not files:
            return pd.DataFrame(columns=_COLUMNS)
        tables = [pq.ParquetFile(pa.BufferReader(data)).read() for data in files]
        return pa.concat_tables(tables).to_pandas()


def encode(
    pairing: Pairing,
    conditions: Conditions,
    start: int,
    seatings: Sequence[Games],
    activity: dict[str, Activity],
) -> bytes:
    """The file for the pairs from number `start` (from 0) on."""
    pairs, seats = len(seatings[0]), len(seatings)
    numbers = np.repeat(np.arange(start, start + pairs, dtype=np.int32), seats)
    seat = np.tile(np.arange(seats, dtype=np.int8), pairs)
    results = np.column_stack([games.results for games in seatings]).ravel()
    offsets = np.zeros(pairs * seats + 1, np.int32)
    offsets[1:] = lengths = np.column_stack([games.lengths for games in seatings]).ravel()
    np.cumsum(offsets, out=offsets)
    cells = np.empty(offsets[-1] + pairing.board.cells, np.int16)
    _flatten(seatings[0].moves, seatings[-1].moves, offsets, seats, cells)
    columns = {
        "board": _coded([str(pairing.board)], np.zeros_like(seat)),
        "x": _coded([x for x, _ in pairing.seatings], seat),
        "o": _coded([o for _, o in pairing.seatings], seat),
        "game": _wrapped(numbers + 1),
        "result": _coded(RESULT_NAMES, results),
        "moves": pa.ListArray.from_arrays(
            _wrapped(offsets), _wrapped(cells[: offsets[-1]]), _MOVES
        ),
    }
    if conditions.series > 1:
        columns["series"] = _wrapped(numbers // conditions.unit_pairs + 1)
    columns["end"] = _coded(END_NAMES, np.column_stack(list(map(ends_of, seatings))).ravel())
    columns["length"] = _wrapped(lengths)
    schema = pa.schema(pa.field(name, each.type, nullable=False) for name, each in columns.items())
    table, file = pa.table(columns, schema), pa.BufferOutputStream()
    with pq.ParquetWriter(
        file,
        table.schema,
        store_schema=False,  # so that names read back as plain text, not as categories
        write_statistics=False,
        write_batch_size=1 << 14,
        use_dictionary=["board", "x", "o", "result", "moves.list.element", "end", "length"],
        column_encoding=dict.fromkeys(["game", "series"], "DELTA_BINARY_PACKED"),
    ) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata(_as_metadata(activity))
    return bytes(file.getvalue())


def decode(pairing: Pairing, data: bytes) -> tuple[list[Games], dict[str, Activity]]:
    """Each seating's games, and the time that they took."""
    coded = ["result", "end"] if _has_ends(data) else ["result"]
    file = pq.ParquetFile(pa.BufferReader(data), read_dictionary=coded)
    table = file.read([*coded, "moves"], use_threads=False)
    moves = table["moves"].combine_chunks()
    games = Games.blank(pairing.board, len(table))
    games.results[:] = _codes(table["result"], RESULT_NAMES)
    if "end" in coded:
        games.faults[:] = np.maximum(_codes(table["end"], END_NAMES) - 1, 0)
    games.lengths[:] = np.diff(moves.offsets.to_numpy())
    games.moves[np.arange(pairing.board.cells) < games.lengths[:, None]] = (
        moves.values.to_numpy() - 1
    )
    seats = len(pairing.seatings)
    seatings = [games[np.arange(seat, len(games), seats)] for seat in range(seats)]
    return seatings, _activity_in(file.metadata.metadata)


def ends_of(games: Games) -> Array:
    """(games,) int8: how each game ended, from END_NAMES."""
    return np.where(games.faults, games.faults + np.int8(1), games.results == DRAW)


def _as_metadata(activity: dict[str, Activity]) -> dict[str, str]:
    clocks = {name: asdict(done) for name, done in activity.items()}
    effort = {name: {key: done.pop(key) for key in _EFFORT} for name, done in clocks.items()}
    return {_CLOCKS_KEY: json.dumps(clocks), _EFFORT_KEY: json.dumps(effort)}


def _activity_in(metadata: dict[bytes, bytes]) -> dict[str, Activity]:
    clocks = json.loads(metadata[_CLOCKS_KEY.encode()])
    effort = json.loads(metadata.get(_EFFORT_KEY.encode(), "{}"))
    for name, done in clocks.items():
        done["forfeits"] = {kind: Forfeits(*it) for kind, it in done.get("forfeits", {}).items()}
        done |= effort.get(name, {"processor_seconds": math.nan})
    return {name: Activity(**done) for name, done in clocks.items()}


def _has_ends(data: bytes) -> bool:
    return "end" in pq.read_metadata(pa.BufferReader(data)).schema.names


def _migrated(pairing: Pairing, conditions: Conditions, pairs: range, data: bytes) -> bytes:
    if _has_ends(data):
        return data
    return encode(pairing, conditions, pairs.start, *decode(pairing, data))


def _codes(column: Any, texts: Sequence[str]) -> Array:
    """(rows,) int8: the place in `texts` of each row's."""
    column = column.combine_chunks()
    places = np.array([texts.index(text) for text in column.dictionary.to_pylist()], np.int8)
    return np.asarray(places.take(column.indices.to_numpy()))


def _wrapped(numbers: Array) -> Any:
    """An Arrow array over the same memory. `pa.array` would import pandas in every worker."""
    kind = pa.from_numpy_dtype(numbers.dtype)
    return pa.Array.from_buffers(kind, len(numbers), [None, pa.py_buffer(numbers)])


def _coded(texts: Sequence[str], codes: Array) -> Any:
    encoded = [text.encode() for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    dictionary = pa.Array.from_buffers(pa.string(), len(texts), buffers)
    return pa.DictionaryArray.from_arrays(_wrapped(codes), dictionary, safe=False)


@kernel
def _flatten(first: Array, last: Array, offsets: Array, seats: int, cells: Array) -> None:
    """Copy the seatings' moves, each (pairs, cells), to their places in `cells`, counting from 1.

    A whole row is copied, and the next overwrites its surplus: a game's length can't be predicted.
    """
    for pair in range(len(first)):
        for seat in range(seats):
            moves, start = last if seat else first, offsets[pair * seats + seat]
            for ply in range(moves.shape[1]):
                cells[np.uint32(start + ply)] = moves[pair, ply] + 1
