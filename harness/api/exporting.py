"""Writing a run's games for other programs to read."""

from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from harness.api.reviewing import read_entry_name, read_run_board, stored_run
from harness.errors import Faults, InputError, argument, command, warn
from harness.files import PathLike, writing
from harness.inputs.values import Range, Whole, either, listing, read_name, read_whole
from harness.reporting import game_records
from harness.reporting.game_records import FORMATS, MAX_PSQ_FILES, Export, Seating
from harness.tournament.storage.stored_strategies import StoredRun

if TYPE_CHECKING:
    from harness.api.results import Results


def export(
    results: "PathLike | Results",
    *,
    format: str,
    out: PathLike,
    board: object = None,
    x: str | None = None,
    o: str | None = None,
    games: Whole | None = None,
    force: bool = False,
) -> Export:
    """Write the games of a folder or of Results as one "sgf" file, or a folder of "psq" files.

    `board`, `x` and `o` select games, and `games` keeps the first so many for each board, X and O.
    `force` replaces an earlier export.
    """
    run, path, faults = stored_run(results), Path(out), Faults()
    most = run.manifest.plan.pairs
    with faults.at(argument("format")):
        format = read_name(format, FORMATS, "format")
    with faults.at(argument("games")):
        most = most if games is None else min(most, read_whole(games, Range(low=1)))
    faults.raise_any()
    seatings = _selected(run, board, x, o)
    planned = most * len(seatings)
    if format == "psq" and planned > MAX_PSQ_FILES:
        fewer = either([argument(name) for name in ("games", "board", "x", "o")])
        raise InputError(
            f"that would be {planned:,} files, and the limit is {MAX_PSQ_FILES:,}. "
            f"Choose fewer with {fewer}, or use {argument('format', 'sgf')}"
        )
    records = game_records.read_records(run.store, seatings, most)
    resume = command("run", resume=True)
    if (first := next(records, None)) is None:
        raise InputError(f"none of those games is stored. {resume} plays them")
    write = game_records.write_sgf if format == "sgf" else game_records.write_psq
    with writing(path):
        written = write(chain([first], records), path, force)
    if written < planned:
        warn(f"only {written:,} of those {planned:,} games are stored. {resume} plays all")
    if others := list(dict.fromkeys(str(on) for on, _, _ in seatings if on.k != 5 or on.gravity)):
        warn(f"other programs will take the games on {listing(others)} for Gomoku's five in a row")
    return Export(path, format, written)


def _selected(run: StoredRun, board: object, x: str | None, o: str | None) -> list[Seating]:
    on = None if board is None else read_run_board(run, board)
    x, o = (None if name is None else read_entry_name(name, run) for name in (x, o))
    seatings = [
        (pairing.board, first, second)
        for pairing in run.manifest.plan.pairings
        for first, second in pairing.seatings
        if on in (None, pairing.board) and x in (None, first) and o in (None, second)
    ]
    if not seatings:
        raise InputError(f"{x} and {o} didn't meet in this run" if x and o else "it has no games")
    return seatings
