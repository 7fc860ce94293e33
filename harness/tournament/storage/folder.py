"""A results folder: who may write to it, and what a run may replace there."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout

from harness.errors import InputError, RunError, argument
from harness.files import UNFINISHED_SUFFIX, write_atomically, writing
from harness.tournament.storage import exact_file, logs, manifest
from harness.tournament.storage.manifest import DamagedManifest, Manifest
from harness.tournament.storage.shard_store import SHARD_NAME, match_key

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
        raise InputError(f"another run is writing to {out}; wait, or {_go_elsewhere()}") from None
    except (OSError, ValueError) as error:
        reason = "it is a file" if out.is_file() else getattr(error, "strerror", error)
        raise InputError(f"can't write results to {out}: {reason}") from None
    try:
        yield
    finally:
        lock.release()


def _go_elsewhere() -> str:
    return f"choose another {argument('out')}"


class DifferentRun(InputError):
    """The folder's games aren't those that the config would play."""

    @classmethod
    def because(cls, out: Path, *reasons: str, can_update: bool = False) -> "DifferentRun":
        remedy = f"Add {argument('force', True)} to replace it, or {_go_elsewhere()}"
        if can_update:
            remedy += (
                f". With {argument('update', True)}, only the changed entries' games are replaced"
            )
        return cls(f"{out} holds a different run: {'; '.join(reasons)}. {remedy}")


@dataclass(frozen=True)
class Claim:
    """A command's wish to write to a folder. `inputs` are the files that it was given.

    An `update` resumes too, and first drops the games of the entries that changed or are gone.
    `before_dropping` is called just before that, and before the grades of other bars are dropped.
    """

    out: Path
    manifest: Manifest
    resume: bool
    force: bool
    report_files: ReportFiles
    inputs: Collection[Path]
    update: bool
    before_dropping: Callable[[Path], None]


@contextmanager
def claimed(claim: Claim) -> Iterator[Manifest]:
    """Make the folder this run's for the block, and mark the run complete if the block ends well.

    Raises InputError, with nothing changed, if the folder holds something else.
    """
    out, path = claim.out, claim.out / manifest.NAME
    with locked(out):
        before = path.read_bytes() if path.is_file() else None
        current = _make_room(claim)
        current.write(out)
        hint = f"The finished games are in {out}; add {argument('resume', True)} to carry on."
        try:
            yield current
        except DifferentRun:
            path.unlink() if before is None else write_atomically(path, before, durable=True)
            raise
        except KeyboardInterrupt as interrupt:
            if current.can_resume:
                interrupt.add_note(hint)
            raise
        except RunError as error:
            if current.can_resume and _shards(out):
                error.add_note(hint)
            raise
        Manifest.amend(out, complete=True)


def _make_room(claim: Claim) -> Manifest:
    """Remove what the run replaces, and return its manifest."""
    out, new, shards = claim.out, claim.manifest, _shards(claim.out)
    old = _old_manifest(claim)
    commands = {new.command, old.command} if old else {new.command}
    written = [path for command in commands for path in claim.report_files(out, command)]
    written += out.glob(exact_file.NAME)
    for path in written:
        if any(path.samefile(given) for given in claim.inputs if given.exists()):
            raise InputError(f"this run would replace its own input, {path}; {_go_elsewhere()}")
    if not (old or shards):
        for path in [*written, *out.glob(GAMES)]:
            raise InputError(
                f"{path} is in the way, and without a {manifest.NAME} nothing shows that a run "
                f"wrote it. Move it, or {_go_elsewhere()}"
            )
    stale = {path for path in out.rglob(f".*{UNFINISHED_SUFFIX}") if path.is_file()}
    is_empty = old and not (old.complete or shards or (old.withdrawn and claim.resume))
    if claim.force or is_empty:
        stale |= {
            *claim.report_files(out, (old or new).command),
            *out.glob(exact_file.NAME),
            *shards,
            *_logs_of((old or new).config["strategies"], out),
        }
    elif old:
        new = old.continued_by(new)
        _check_continues(old, new, claim)
        if outdated := old.outdated_by(claim.manifest):
            claim.before_dropping(out)
            stale |= _outdated_files(old, outdated, out)
        if old.bars != new.bars:
            claim.before_dropping(out)
            stale |= {path for path in written if path.stem == "requirements"}
    for path in stale:
        with writing(path):
            path.unlink()
    for emptied in {out / GAMES, out / STUDY_GAMES, *(path.parent for path in stale)}:
        with suppress(OSError):  # it may hold the user's own files
            emptied.rmdir()
    return new


def _old_manifest(claim: Claim) -> Manifest | None:
    """None if there is none, or if it is damaged and the flags say what to do with the games."""
    path, problem = claim.out / manifest.NAME, None
    try:
        if path.exists():
            return Manifest.read(claim.out)
    except DamagedManifest as error:
        problem = error
    if _shards(claim.out) and not (claim.resume or claim.force):
        raise InputError(
            f"{problem or f'{path} is missing'}, but the games are there. If they are this "
            f"config's, add {argument('resume', True)} to check and keep them; "
            f"{argument('force', True)} deletes them"
        )
    if problem and not _shards(claim.out):
        raise InputError(f"{problem}. Delete it, or {_go_elsewhere()}")
    return None


def _check_continues(old: Manifest, new: Manifest, claim: Claim) -> None:
    out, resume = claim.out, claim.resume
    carry_on, restart = argument("resume", True), argument("force", True)
    if conflicts := old.conflicts_with(new, claim.update):
        stored = old.plan.games
        as_many = replace(new, config=new.config | {"games": old.config["games"]})
        if not old.conflicts_with(as_many, claim.update):
            raise DifferentRun(
                f"{out} holds this run with another number of games: {conflicts[0]}. Add "
                f"{argument('games', stored)} to keep them, or {restart} to start again"
            )
        can_update = new.command == "run" and not old.conflicts_with(new, update=True)
        raise DifferentRun.because(out, *conflicts, can_update=can_update)
    if not resume and not old.complete:
        either = f"{carry_on} to carry on, or " if new.can_resume else ""
        raise InputError(f"{out} holds an unfinished run. Add {either}{restart} to start again")
    if not resume and new.plan.total_games > old.plan.total_games:
        raise InputError(
            f"{out} holds a smaller run ({old.plan.total_games:,} of these "
            f"{new.plan.total_games:,} games). Add {carry_on} to play only what is new, or "
            f"{restart} to start again"
        )


def _outdated_files(old: Manifest, names: Collection[str], out: Path) -> set[Path]:
    keys = {match_key(*it) for it in old.full_plan.pairings if any(map(it.has, names))}
    shards = [path for path in _shards(out) if SHARD_NAME.findall(path.name)[0][0] in keys]
    return {*shards, *_logs_of(names, out), *out.glob(exact_file.NAME)}


def _logs_of(names: Collection[str], out: Path) -> list[Path]:
    return [path for name in names if (path := logs.log_path(out, name)).is_file()]


def _shards(out: Path) -> list[Path]:
    paths = [*(out / GAMES).glob("*"), *(out / STUDY_GAMES).glob("*")]
    return [path for path in paths if SHARD_NAME.fullmatch(path.name)]
