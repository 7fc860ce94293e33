"""manifest.json: which run a folder holds."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from harness.errors import InputError
from harness.files import write_atomically
from harness.inputs.text import read_text
from harness.inputs.values import shown
from harness.inputs.yaml_text import one_line
from harness.tournament.config.plan import Plan
from harness.tournament.config.reading import Config
from harness.version import __version__

NAME = "manifest.json"
FORMAT = "mnk-harness results"
FORMAT_VERSION = 2
_MAX_BYTES = 50_000_000
_STUDIES = ("tune", "randomness")


class DamagedManifest(InputError):
    """It may be ours, but it can't be read."""


@dataclass(frozen=True)
class Manifest:
    """`command` is run, tune or randomness. `config_folder` leads from here to the user's files."""

    command: str
    config: dict[str, Any]
    user_files: dict[str, str]
    config_name: str | None
    config_folder: str
    complete: bool = False
    package_version: str = __version__
    format_version: int = FORMAT_VERSION

    @classmethod
    def of(cls, command: str, config: Config, out: Path | None) -> "Manifest":
        plain = {k: v for k, v in config.plain().items() if k not in _STUDIES or k == command}
        try:
            folder = os.path.relpath(config.folder.resolve(), (out or Path()).resolve())
        except ValueError:  # another drive
            folder = str(config.folder.resolve())
        name = config.path.name if config.path else None
        as_stored = json.loads(json.dumps(plain))
        return cls(command, as_stored, config.user_files(), name, Path(folder).as_posix())

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        path = folder / NAME
        if not path.is_file():
            raise InputError(f"{folder} holds no results: it has no {NAME}")
        try:
            data = json.loads(read_text(path, _MAX_BYTES))
        except (ValueError, RecursionError):
            raise DamagedManifest(f"{path} is damaged: it isn't JSON") from None
        if not isinstance(data, dict) or data.pop("format", None) != FORMAT:
            raise InputError(f"{path} wasn't written by mnk-harness; choose another folder")
        if (version := data.get("format_version")) not in range(1, FORMAT_VERSION + 1):
            raise InputError(
                f"{path} has format version {shown(version)}, and this release reads up to "
                f"{FORMAT_VERSION}. If a newer mnk-harness wrote it, upgrade"
            )
        try:
            manifest = cls(**{key: data[key] for key in cls.__dataclass_fields__})
            Plan.from_plain(manifest.config)
        except (TypeError, KeyError, ValueError) as error:
            raise DamagedManifest(f"{path} is damaged: {error!r}") from None
        return manifest

    def write(self, folder: Path) -> None:
        data = {"format": FORMAT, "format_version": self.format_version} | asdict(self)
        write_atomically(folder / NAME, json.dumps(data, indent=2) + "\n")

    @property
    def plan(self) -> Plan:
        return Plan.from_plain(self.config)

    def conflicts_with(self, new: "Manifest") -> list[str]:
        """What `new` changes that would make the stored games wrong or leave them out."""
        if self.command != new.command:
            return [f"it was written by `mnk {self.command}`"]
        may_grow = ("games", "boards", "self_play", "gauntlet") if self.command == "run" else ()
        found = _differences(self.config, new.config, skip=("strategies", *may_grow))
        for name, spec in self.config["strategies"].items():
            if name not in new.config["strategies"]:
                found.append(f"the strategy {name!r} is gone")
            else:
                now = new.config["strategies"][name]
                changes = _differences(spec, now)[: 1 if spec["use"] != now["use"] else None]
                found += [f"the strategy {name!r} changed: {change}" for change in changes]
        found += [
            f"{name} changed"
            for name, sha in self.user_files.items()
            if new.user_files.get(name, sha) != sha
        ]
        before, after = self.plan, new.plan
        if may_grow:
            if after.games < before.games:
                found.append(f"games was {before.games:,} and is now {after.games:,}")
            found += [f"the board {b} is gone" for b in before.boards if b not in after.boards]
            dropped = set(map(frozenset, before.meetings)) - set(map(frozenset, after.meetings))
            if dropped and not found:
                found.append("`gauntlet` or `self_play` now leaves out pairings that were played")
        elif added := set(after.names) - set(before.names):
            found.append(f"it didn't have {', '.join(sorted(added))}")
        return found


def _differences(old: dict[str, Any], new: dict[str, Any], skip: tuple[str, ...] = ()) -> list[str]:
    return [
        f"{key} was {one_line(old.get(key))} and is now {one_line(new.get(key))}"
        for key in old | new
        if key not in skip and old.get(key) != new.get(key)
    ]
