"""A results folder: who may write to it, and what a run may replace there."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from harness.errors import InputError, RunError
from harness.files import UNFINISHED_SUFFIX, writing
from harness.tournament.storage import exact_file, manifest
from harness.tournament.storage.manifest import DamagedManifest, Manifest
from harness.tournament.storage.shard_store import SHARD_NAME

GAMES = "games.parquet"
STUDY_GAMES = "outcomes"
_LOCK = ".lock"

# A folder and a command -> the files there that the command's report writes.
ReportFiles = Callable[[Path, str], list[Path]]


@contextmanager
def locked(out: Path) -> Iterator[None]:
    """Keep other runs out of the folder. The system lifts the lock when its holder dies."""
    lock = FileLock(out / _LOCK, timeout=0)
    try:
        out.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(
            f"another run is writing to {out}; wait, or choose another --out"
        ) from None
    except (OSError, ValueError) as error:
        reason = "it is a file" if out.is_file() else getattr(error, "strerror", error)
        raise InputError(f"can't write results to {out}: {reason}") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def claimed(
    out: Path | None, new: Manifest, resume: bool, force: bool, report_files: ReportFiles
) -> Iterator[None]:
    """Make the folder this run's for the block, and mark the run complete if the block ends well.

    Raises InputError, with nothing changed, if the folder holds something else.
    """
    if out is None:
        yield
        return
    with locked(out):
        _make_room(out, new, resume, force, report_files)
        new.write(out)
        hint = f"The finished games are in {out}; add --resume to carry on."
        try:
            yield
        except KeyboardInterrupt as interrupt:
            interrupt.add_note(hint)
            raise
        except RunError as error:
            if _shards(out):
                error.add_note(hint)
            raise
        replace(new, complete=True).write(out)


def _make_room(
    out: Path, new: Manifest, resume: bool, force: bool, report_files: ReportFiles
) -> None:
    exact = list(out.glob(exact_file.NAME))
    if not (out / manifest.NAME).exists():
        in_the_way = [*report_files(out, new.command), *exact, *out.glob(GAMES)]
        if in_the_way:
            raise InputError(
                f"{in_the_way[0]} is in the way, and without a {manifest.NAME} nothing shows that "
                "a run wrote it. Move it, or choose another --out"
            )
        return
    try:
        old = Manifest.read(out)
    except DamagedManifest as error:
        if not (force and _shards(out)):
            remedy = "Add --force to start again" if _shards(out) else "Choose another --out"
            raise InputError(f"{error}. {remedy}") from None
        old = new
    stale = [path for path in out.rglob(f".*{UNFINISHED_SUFFIX}") if path.is_file()]
    if force or not (old.complete or _shards(out)):
        stale += report_files(out, old.command) + exact + _shards(out)
    else:
        _check_continues(out, old, new, resume)
    for path in stale:
        with writing(path):
            path.unlink()
    for emptied in {out / GAMES, out / STUDY_GAMES, *(path.parent for path in stale)}:
        with suppress(OSError):  # it may hold the user's own files
            emptied.rmdir()


def _check_continues(out: Path, old: Manifest, new: Manifest, resume: bool) -> None:
    if conflicts := old.conflicts_with(new):
        raise InputError(
            f"{out} holds a different run: {'; '.join(conflicts)}. "
            "Add --force to replace it, or choose another --out"
        )
    if not resume and not old.complete:
        raise InputError(
            f"{out} holds an unfinished run. Add --resume to carry on, or --force to start again"
        )
    if not resume and new.plan.total_games > old.plan.total_games:
        raise InputError(
            f"{out} holds a smaller run ({old.plan.total_games:,} of these "
            f"{new.plan.total_games:,} games). Add --resume to play only what is new, or --force "
            "to start again"
        )


def _shards(out: Path) -> list[Path]:
    paths = [*(out / GAMES).glob("*"), *(out / STUDY_GAMES).glob("*")]
    return [path for path in paths if SHARD_NAME.fullmatch(path.name)]
