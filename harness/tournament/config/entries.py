"""A config's `strategies`: naming each, and loading it."""

import json
import os
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from harness.entrants.limits import Limits
from harness.entrants.loading import load_spec
from harness.entrants.processes.hosts import LoadFailure
from harness.entrants.spec import Spec
from harness.errors import Faults, InputError, Where, about
from harness.game import Board
from harness.inputs.values import canonical, encodable, read_list, read_own_name, shown
from harness.tournament.config import sweeps
from harness.tournament.config.globs import as_mapping, expanded, files_entered

MAX_STRATEGIES = 200
MAX_NAME_LENGTH = 200
_MOST_AT_ONCE = 4

T = TypeVar("T")
R = TypeVar("R")


class Unloaded(NamedTuple):
    """An entry whose code doesn't load. `plain` is as the config has it, without defaults."""

    plain: dict[str, Any]
    reason: str
    printed: str
    hashes: dict[str, str]


class _Entry(NamedTuple):
    """`name` is None where the config gives none. `group` is the name of its glob.

    `point` has its swept values, which are yet to be added to its name.
    """

    where: Where
    name: str | None
    value: Any
    group: str | None = None
    point: dict[str, Any] | None = None


@dataclass
class Entries:
    """All the `names`, and what became of each. `groups` has those of each glob and sweep."""

    names: list[str] = field(default_factory=list)
    specs: dict[str, Spec] = field(default_factory=dict)
    unloaded: dict[str, Unloaded] = field(default_factory=dict)
    groups: dict[str, list[str]] = field(default_factory=dict)
    swept: sweeps.Sweeps = field(default_factory=dict)

    @classmethod
    def read(
        cls, value: Any, folder: Path, boards: list[Board], limits: Limits, faults: Faults
    ) -> "Entries":
        read, listed = cls(), _listed(value)
        entries = _with_globs_expanded(listed, folder, faults)
        if len(entries) <= MAX_STRATEGIES:
            entries = _with_sweeps_expanded(entries, folder, limits, faults)
        if len(entries) > MAX_STRATEGIES >= len(listed):
            faults.add(f"its globs and sweeps make more than {MAX_STRATEGIES}", "strategies")
            return read
        if not listed or len(entries) > MAX_STRATEGIES:
            example = "as in `strategies: [random, two_ply]`"
            faults.add(f"list from 1 to {MAX_STRATEGIES} strategies, {example}", "strategies")
            return read

        files = files_entered((it.value for it in entries), folder)
        load = partial(_load, folder=folder, boards=boards, limits=limits, files=files)
        loaded = a_few_at_a_time(load, entries) if limits.supervises else map(load, entries)
        for entry, spec in zip(entries, loaded, strict=True):
            with faults.at("strategies", *entry.where):
                read._add(entry, spec, limits)
        return read

    def named(self, value: object) -> list[str]:
        """The strategies in a list, where a glob's or sweep's name stands for all of its own."""
        known = list(dict.fromkeys([*self.names, *self.groups]))
        chosen = read_list([] if value is None else value, read_own_name, known)
        return [
            it for name in chosen for it in ([name] if name in self.names else self.groups[name])
        ]

    def _add(self, entry: _Entry, spec: Spec | InputError, limits: Limits) -> None:
        name, groups = entry.name, [entry.group]
        if entry.point is not None:
            point = sweeps.as_read(entry.point, spec if isinstance(spec, Spec) else None)
            name, groups = f"{name}{sweeps.name_ending(point)}", [entry.group, name]
            if name in self.names:
                raise InputError(f"{shown(name)} comes twice; list each value once")
            self.swept.setdefault(str(entry.group or entry.name), {})[name] = point
        if isinstance(spec, LoadFailure) and limits.forfeits:
            plain = _plain(entry.value)
            name = encodable(plain["use"]) if name is None else name
            self.unloaded[name] = Unloaded(plain, str(spec), spec.printed, dict(spec.hashes))
        elif isinstance(spec, Spec):
            name = spec.name if name is None else name
            self.specs[name] = spec
        if name is not None:
            self.names.append(_new_name(name, self.names))
            for group in dict.fromkeys(filter(None, groups)):
                self.groups.setdefault(group, []).append(name)
        if isinstance(spec, InputError) and name not in self.unloaded:
            raise spec


def a_few_at_a_time(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`map`, for work that waits for a process of its own."""
    with ThreadPoolExecutor(min(_MOST_AT_ONCE, os.cpu_count() or 1)) as threads:
        yield from threads.map(work, items)


def _load(
    entry: _Entry, folder: Path, boards: list[Board], limits: Limits, files: frozenset[Path]
) -> Spec | InputError:
    try:
        spec = load_spec(entry.value, folder, limits, boards if limits.supervises else (), files)
        with about(spec.name) if entry.name is None else nullcontext():
            for board in boards:
                spec.check(board)
    except InputError as error:
        return error
    return spec


def _listed(value: Any) -> list[_Entry]:
    def named(where: Where, name: object, entry: Any) -> _Entry:
        return _Entry((*where, str(name)), str(name), str(name) if entry is None else entry)

    if isinstance(value, Mapping):
        return [named((), name, entry) for name, entry in value.items()]
    entries = []
    for index, item in enumerate([] if value is None else read_list(value, lambda item: item)):
        keys = list(item) if isinstance(item, Mapping) else []
        if len(keys) == 1 and canonical(str(keys[0])) != "use":
            entries.append(named((index,), keys[0], item[keys[0]]))
        else:
            entries.append(_Entry((index,), None, item))
    return entries


def _with_globs_expanded(listed: list[_Entry], folder: Path, faults: Faults) -> list[_Entry]:
    entries = []
    for entry in listed:
        with faults.at("strategies", *entry.where):
            files = expanded(entry.value, folder)
            entries += [
                _Entry(entry.where, name[:MAX_NAME_LENGTH], value, entry.name)
                for name, value in files
            ] or [entry]
    # A student's random.py must not clash with the teacher's `random`.
    uses = Counter(str(it.value) if it.name is None else it.name for it in entries)
    return [
        it._replace(name=f"{it.group}/{it.name}") if it.group and uses[str(it.name)] > 1 else it
        for it in entries
    ]


def _with_sweeps_expanded(
    listed: list[_Entry], folder: Path, limits: Limits, faults: Faults
) -> list[_Entry]:
    """It stops as soon as there are too many."""
    files = files_entered((it.value for it in listed), folder)
    load = partial(load_spec, folder=folder, limits=limits, entries=files)
    entries: list[_Entry] = []
    for entry in listed:
        with faults.at("strategies", *entry.where):
            entries += [
                entry._replace(
                    name=entry.name or encodable(_plain(value)["use"]), value=value, point=point
                )
                for point, value in sweeps.combinations(entry.value, load, MAX_STRATEGIES)
            ] or [entry]
        if len(entries) > MAX_STRATEGIES:
            break
    return entries


def _plain(value: Any) -> dict[str, Any]:
    def name_of(thing: object) -> str:
        return str(getattr(thing, "__name__", type(thing).__name__))

    plain = json.loads(json.dumps(as_mapping(value), default=name_of, skipkeys=True))
    return dict(plain, use=str(plain["use"]))


def _new_name(name: str, taken: list[str]) -> str:
    if not name.strip() or len(name) > MAX_NAME_LENGTH:
        raise InputError(f"a name has 1 to {MAX_NAME_LENGTH} characters; write `name: strategy`")
    if any(unicodedata.category(sign) in ("Cc", "Cs") for sign in name):
        raise InputError(f"the name {shown(name)} holds a control character")
    if name in taken:
        raise InputError(f"{shown(name)} is listed twice; give each a name, as in `name: strategy`")
    return name
