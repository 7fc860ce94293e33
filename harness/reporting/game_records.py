"""Stored games in the formats of Gomoku programs: an SGF collection, or a folder of PSQ files."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_letters
from typing import NamedTuple

from harness.errors import InputError, argument
from harness.files import write_atomically, writing
from harness.game import Board
from harness.game.batch import RESULT_NAMES
from harness.game.board import BOARD_TEXT
from harness.game.json_data import JsonData
from harness.inputs.values import printable
from harness.tournament.config.plan import Pairing
from harness.tournament.storage import game_files
from harness.version import __version__

FORMATS = ("sgf", "psq")
MAX_PSQ_FILES = 100_000
_PSQ_NAME = re.compile(rf"\d{{6}}_{BOARD_TEXT}_.+_vs_.+_game\d+(_forfeit)?\.psq")
_LONGEST_IN_FILE_NAME = 20  # two names, at up to four bytes a letter, must fit in 255

Seating = tuple[Board, str, str]


@dataclass(frozen=True)
class Export(JsonData):
    out: Path
    format: str
    games: int


class Record(NamedTuple):
    """One game. `moves` has each stone's column and row, from 0 at the top left."""

    board: Board
    x: str
    o: str
    game: int
    moves: list[tuple[int, int]]
    result: str
    end: str

    @property
    def is_forfeit(self) -> bool:
        return self.end not in ("line", "full")


def read_records(
    store: game_files.GameStore, seatings: Sequence[Seating], most: int
) -> Iterator[Record]:
    """Each seating's games up to number `most`, with one shard in memory at a time."""
    for board, x, o in seatings:
        pairing = Pairing.of(board, x, o)
        places = [(cell % board.width, cell // board.width) for cell in range(board.cells)]
        for pairs, data in store.get(pairing, range(most)):
            stored = game_files.decode(pairing, data)[0][pairing.seatings.index((x, o))]
            games = stored[: most - pairs.start]
            for row, end in enumerate(game_files.ends_of(games).tolist()):
                moves = [places[cell - 1] for cell in games.cells_of(row)]
                ending = (RESULT_NAMES[games.results[row]], game_files.END_NAMES[end])
                yield Record(board, x, o, pairs.start + row + 1, moves, *ending)


def write_sgf(records: Iterable[Record], path: Path, force: bool) -> int:
    """Returns the number of games."""
    if path.is_dir():
        raise InputError(f"{argument('out')}: {path} is a folder, but SGF goes into one file")
    if path.exists() and not force:
        raise InputError(f"{path} exists already. {argument('force', True)} replaces it")
    count = 0

    def trees() -> Iterator[bytes]:
        nonlocal count
        for record in records:
            count += 1
            yield _sgf_tree(record).encode()

    write_atomically(path, trees())
    return count


def write_psq(records: Iterable[Record], folder: Path, force: bool) -> int:
    """Returns the number of games. Files that no export wrote are left alone."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{argument('out')}: {folder} is a file, but PSQ needs a folder")
    stale = {path for path in folder.glob("*.psq") if _PSQ_NAME.fullmatch(path.name)}
    if stale and not force:
        raise InputError(f"{folder} holds an earlier export. {argument('force', True)} replaces it")
    count = 0
    for count, record in enumerate(records, 1):
        path = folder / _psq_name(count, record)
        stale.discard(path)
        write_atomically(path, _psq_text(record))
    for path in stale:
        with writing(path):
            path.unlink()
    return count


def _sgf_tree(record: Record) -> str:
    width, height = record.board.width, record.board.height
    forfeit = f", forfeited: {record.end}" if record.is_forfeit else ""
    root = {
        "FF": "4",
        "GM": "4",
        "CA": "UTF-8",
        "AP": f"mnk-harness:{__version__}",
        "SZ": str(width) if width == height else f"{width}:{height}",
        "PB": record.x,
        "PW": record.o,
        "RE": _sgf_result(record),
        "GC": f"Game {record.game} on {record.board}{forfeit}",
    }
    properties = "".join(f"{name}[{_sgf_text(value)}]" for name, value in root.items())
    moves = "".join(
        f";{'BW'[ply % 2]}[{ascii_letters[column]}{ascii_letters[row]}]"
        for ply, (column, row) in enumerate(record.moves)
    )
    return f"(;{properties}{moves})\n"


def _sgf_result(record: Record) -> str:
    if record.result == "draw":
        return "0"
    how = {"line": "1", "timeout": "T"}.get(record.end, "F")
    return f"{'B' if record.result == 'x' else 'W'}+{how}"


def _sgf_text(text: str) -> str:
    return _one_line(text).replace("\\", "\\\\").replace("]", "\\]")


def _psq_text(record: Record) -> str:
    header = f"Piskvorky {record.board.width}x{record.board.height}, 11:11, 0"
    moves = [f"{column + 1},{row + 1},0" for column, row in record.moves]
    # Nothing marks the end of the moves, so Piskvork takes a name's leading number for a column.
    names = [re.sub(r"^(?=\s*[-+0-9])", "_", _one_line(it)) for it in (record.x, record.o)]
    return "\n".join([header, *moves, *names, "-1", ""])


def _psq_name(number: int, record: Record) -> str:
    x, o = (re.sub(r"[^\w-]+", "_", name)[:_LONGEST_IN_FILE_NAME] for name in (record.x, record.o))
    forfeit = "_forfeit" if record.is_forfeit else ""
    return f"{number:06}_{record.board}_{x}_vs_{o}_game{record.game}{forfeit}.psq"


def _one_line(text: str) -> str:
    return printable(" ".join(text.splitlines()))
