"""manifest.json: which run a folder holds."""

import json
import os
from dataclasses import asdict, dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from harness.entrants.limits import Limits
from harness.errors import InputError, command
from harness.files import write_atomically
from harness.inputs.text import read_text
from harness.inputs.values import shown
from harness.inputs.yaml_text import one_line
from harness.tournament.config.bars import Bars, stored_bars
from harness.tournament.config.limit_settings import stored_limits
from harness.tournament.config.plan import Plan
from harness.tournament.config.reading import Config
from harness.tournament.config.study_settings import Method
from harness.tournament.config.sweeps import Sweeps
from harness.tournament.storage.withdrawal import Withdrawal
from harness.version import __version__

NAME = "manifest.json"
FORMAT = "mnk-harness results"
FORMAT_VERSION = 2
_MAX_BYTES = 50_000_000
_STUDIES = ("tune", "randomness")


class DamagedManifest(InputError):
    """It may be ours, but it can't be read."""


@dataclass
class _StoredSpec:
    use: str


@dataclass(frozen=True)
class Manifest:
    """`command` is run, tune, randomness or discover. `config_folder` leads to the user's files.

    `code` has each strategy's share of `user_files`; version 1 lacks it. The strategies in
    `unrepeatable` were seen to use chance that the seed doesn't fix. Those in `withdrawn` are
    still in `config`, but have no games. `method` is a tuning's search; version 1 lacks it, and
    knew only grids and TPE. A tuning that `holds_out` may keep half of its openings for the
    confirmation; one stored without that goes on with the whole list.
    """

    command: str
    config: dict[str, Any]
    user_files: dict[str, str]
    config_name: str | None
    config_folder: str
    complete: bool = False
    package_version: str = __version__
    format_version: int = FORMAT_VERSION
    code: dict[str, dict[str, str]] = field(default_factory=dict)
    unrepeatable: list[str] = field(default_factory=list)
    has_lost_games: bool = False  # it was complete, and its tables still are
    withdrawn: dict[str, Withdrawal] = field(default_factory=dict)
    sweeps: Sweeps = field(default_factory=dict)
    method: Method | None = None
    holds_out: bool = False

    @classmethod
    def of(cls, command: str, config: Config, out: Path | None) -> "Manifest":
        plain = {k: v for k, v in config.plain().items() if k not in _STUDIES or k == command}
        try:
            folder = os.path.relpath(config.folder.resolve(), (out or Path()).resolve())
        except ValueError:  # another drive
            folder = str(config.folder.resolve())
        name = config.path.name if config.path else None
        as_stored = json.loads(json.dumps(plain))
        code = {name: spec.hashes for name, spec in config.strategies.items()}
        code |= {name: each.hashes for name, each in config.unloaded.items()}
        files = {file: sha for hashes in code.values() for file, sha in hashes.items()}
        unloaded = {name: Withdrawal.at_loading(it.reason) for name, it in config.unloaded.items()}
        folder = Path(folder).as_posix()
        manifest = cls(command, as_stored, files, name, folder, code=code, withdrawn=unloaded)
        method = config.tune.method if config.tune and command == "tune" else None
        return replace(manifest, sweeps=config.sweeps, method=method, holds_out=bool(method))

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        from pydantic import ValidationError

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
        whole, strategies = _validators()
        try:
            # Pydantic's JSON has no lone surrogates, which a file name that isn't UTF-8 needs.
            text = json.dumps(data, ensure_ascii=False)
            whole.validate_json(text.encode(errors="replace"), strict=True)
            manifest: Manifest = whole.validate_python(data)
            strategies.validate_python(manifest.config.get("strategies"))
            _ = manifest.full_plan
            stored_limits(manifest.config)
            stored_bars(manifest.config)
        except ValidationError as error:
            first = error.errors()[0]
            reason = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
            raise DamagedManifest(f"{path} is damaged: {reason}") from None
        except (TypeError, KeyError, InputError) as error:
            reason = f"its config lacks {error}" if isinstance(error, KeyError) else str(error)
            raise DamagedManifest(f"{path} is damaged: {reason}") from None
        return manifest

    @classmethod
    def amend(cls, folder: Path, **changes: Any) -> None:
        replace(cls.read(folder), **changes).write(folder)

    def write(self, folder: Path) -> None:
        data = {"format": FORMAT, "format_version": self.format_version} | asdict(self)
        write_atomically(folder / NAME, json.dumps(data, indent=2) + "\n", durable=True)

    @cached_property
    def full_plan(self) -> Plan:
        return Plan.from_plain(self.config)

    @property
    def plan(self) -> Plan:
        """Without the entries that are withdrawn."""
        return self.full_plan.without(self.withdrawn)

    @property
    def leaves_too_few(self) -> bool:
        """Whether the withdrawals have left no two entries that meet."""
        return bool(self.withdrawn) and all(a == b for a, b in self.plan.meetings)

    @property
    def can_resume(self) -> bool:
        """A discovery doesn't store the state of its learning."""
        return self.command != "discover"

    @property
    def limits(self) -> Limits:
        return stored_limits(self.config)

    @property
    def bars(self) -> Bars:
        return stored_bars(self.config)

    def continued_by(self, new: "Manifest") -> "Manifest":
        """`new`, with what this run has found out about the entries that are still the same."""
        outdated = self.outdated_by(new)
        kept = {
            name: each.forgetting(outdated)
            for name, each in self.withdrawn.items()
            if name not in outdated
        }
        unrepeatable = [name for name in self.unrepeatable if name not in outdated]
        withdrawn = kept | new.withdrawn
        new = replace(new, method=self.method, holds_out=self.holds_out)
        return replace(new, unrepeatable=unrepeatable, withdrawn=withdrawn)

    def outdated_by(self, new: "Manifest") -> dict[str, list[str]]:
        """The entries that `new` changes or lacks, each with what happened to it."""
        found = {
            name: self._changes_to(name, new)
            if name in new.config["strategies"]
            else [f"the strategy {name!r} is gone"]
            for name in self.config["strategies"]
        }
        return {name: changes for name, changes in found.items() if changes}

    def conflicts_with(self, new: "Manifest", update: bool = False) -> list[str]:
        """What `new` changes that would make the stored games wrong or leave them out.

        An `update` drops the games of outdated entries, so those are no conflict.
        """
        if self.command != new.command:
            return [f"it was written by {command(self.command)}"]
        may_grow = ("games", "boards", "self_play", "gauntlet") if self.command == "run" else ()
        skip = ("strategies", "openings", "require", *may_grow)
        found = _differences(self.config, new.config, skip)
        found += _changes_to_openings(self.config["openings"], new.config["openings"])
        outdated = self.outdated_by(new)
        if not update:
            found += [change for changes in outdated.values() for change in changes]
        before, after = self.plan.without(outdated), new.full_plan
        if may_grow:
            if after.games < before.games:
                found.append(f"games was {before.games:,} and is now {after.games:,}")
            found += [f"the board {b} is gone" for b in before.boards if b not in after.boards]
            dropped = set(map(frozenset, before.meetings)) - set(map(frozenset, after.meetings))
            if dropped and not found:
                found.append("`gauntlet` or `self_play` now leaves out pairings that were played")
        elif added := set(after.names) - set(self.config["strategies"]):
            found.append(f"it didn't have {', '.join(sorted(added))}")
        return list(dict.fromkeys(found))

    def _loads(self, name: str) -> bool:
        return not (name in self.withdrawn and self.withdrawn[name].is_at_loading)

    def _changes_to(self, name: str, new: "Manifest") -> list[str]:
        """How a strategy that both have differs in `new`."""
        was, now = self.config["strategies"][name], new.config["strategies"][name]
        options = _differences(was, now)[: 1 if was["use"] != now["use"] else None]
        if self._loads(name) != new._loads(name):
            options = ["it loads now" if new._loads(name) else new.withdrawn[name].reason]
        # Version 1 kept one hash for all objects of a name, such as lambdas: the last one's.
        hashes = new.code[name] if self.code else {it: new.user_files[it] for it in new.code[name]}
        files = self.changed_files(name, hashes)
        return [f"the strategy {name!r} changed: {change}" for change in options] + [
            f"the strategy {name!r} changed" if file.startswith("<") else f"{file} changed"
            for file in files
        ]

    def changed_files(self, name: str, hashes: dict[str, str]) -> list[str]:
        """Those of a strategy's files, as they are now, that aren't as they were."""
        if name in self.code:
            return [file for file, sha in hashes.items() if self.code[name].get(file) != sha]
        return [file for file, sha in hashes.items() if self.user_files.get(file, sha) != sha]


def _changes_to_openings(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    """A list may be a whole book, so only its first change is spelt out."""
    if old == new:
        return []
    both = zip(old.get("moves", []), new.get("moves", []), strict=False)
    for number, (was, now) in enumerate(both, start=1):
        if was != now:
            return [
                f"of the openings, number {number} was {one_line(was)} and is now {one_line(now)}"
            ]
    was, now = (
        f"a list of {len(it['moves']):,}" if "moves" in it else one_line(it) for it in (old, new)
    )
    return [f"openings was {was} and is now {now}"]


def _differences(old: dict[str, Any], new: dict[str, Any], skip: tuple[str, ...] = ()) -> list[str]:
    return [
        f"{key} was {one_line(old.get(key))} and is now {one_line(new.get(key))}"
        for key in old | new
        if key not in skip and old.get(key) != new.get(key)
    ]


@cache
def _validators() -> tuple[Any, Any]:
    """For a manifest and for its strategies. Making them takes far longer than using them."""
    from pydantic import TypeAdapter

    return TypeAdapter(Manifest), TypeAdapter(dict[str, _StoredSpec])
