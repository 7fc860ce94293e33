"""A config's strategies as their files now have them, for a server that outlives an edit."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from harness.entrants.identity import Entrant
from harness.entrants.spec import Spec
from harness.errors import InputError, RunError, warn
from harness.files import user_path
from harness.tournament.config.reading import Config

_Stamps = dict[Path, tuple[int, int] | None]


class LiveConfig:
    """`strategies` has the latest version of each that loaded. An unchanged one keeps its Spec."""

    def __init__(self, path: Path) -> None:
        self.strategies: dict[str, Spec] = {}
        self._path = path
        self._stamps: _Stamps = {}
        self._failure: str | None = None
        self._load()
        for failure in self._config.load_failures:
            warn(failure)

    def refresh(self) -> None:
        """After a failure it always tries, since the mend may be in a file that is new."""
        if self._failure or self._has_changed(self._stamps):
            try:
                self._load()
            except InputError as error:
                self._failure = str(error)

    def check(self, name: str) -> None:
        """Raise RunError if the strategy's files no longer load."""
        if unloaded := self._config.unloaded.get(name):
            raise RunError(f"{name!r} doesn't load: {unloaded.reason}")
        spec = self.strategies.get(name)
        if self._failure and self._has_changed(self._files(spec.hashes if spec else ())):
            raise RunError(self._failure)

    def _load(self) -> None:
        before = _stamps_of(self._stamps)  # so that an edit during the load is seen next time
        self._config = config = Config.load(self._path)
        strategies = {name: old for name, old in self.strategies.items() if name in config.unloaded}
        for name, spec in config.strategies.items():
            old = self.strategies.get(name, spec)
            strategies[name] = old if _identity(old) == _identity(spec) else spec
        self.strategies, self._failure = strategies, None
        hashes = [spec.hashes for spec in strategies.values()]
        hashes += [each.hashes for each in config.unloaded.values()]
        files = self._files(name for each in hashes for name in each)
        self._stamps = {file: before.get(file, now) for file, now in _stamps_of(files).items()}

    def _files(self, names: Iterable[str]) -> list[Path]:
        return [self._path, *(user_path(name, self._path.parent) for name in names)]

    def _has_changed(self, files: Iterable[Path]) -> bool:
        return any(self._stamps[file] != now for file, now in _stamps_of(files).items())


def _identity(spec: Spec) -> object:
    return Entrant("", spec).fingerprint, spec.limits


def _stamps_of(files: Iterable[Path]) -> _Stamps:
    stamps: _Stamps = dict.fromkeys(files)
    for file in stamps:
        with suppress(OSError):
            status = file.stat()
            stamps[file] = status.st_mtime_ns, status.st_size
    return stamps
