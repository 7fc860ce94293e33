"""From a config's value to a Spec.

Only `_declare` runs the user's code. Under supervision it does so in a host, and all else is read
here, from what the strategy has declared.
"""

import hashlib
import inspect
import pickle
import uuid
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Number
from pathlib import Path
from typing import Any

from harness.entrants import budgets, kinds, paths
from harness.entrants.adapters.adapted import Adapted
from harness.entrants.adapters.form import Form
from harness.entrants.catalog import Origin, check_names, file_in, names_users_python
from harness.entrants.definitions import Preset
from harness.entrants.limits import Limits
from harness.entrants.options import ANY_OTHER, REQUIRED, Option, with_shared_options
from harness.entrants.processes import hosts
from harness.entrants.processes.hosts import Guest, LoadFailure
from harness.entrants.python.pickling import pack
from harness.entrants.spec import Spec
from harness.errors import Faults, InputError, about
from harness.files import user_path
from harness.game import Board
from harness.inputs.values import canonical, read_keys, read_real, shown
from harness.inputs.yaml_text import Document

_NO_LIMITS = Limits()


@hosts.kept()
def load_spec(
    value: Any,
    folder: Path = Path(),
    limits: Limits = _NO_LIMITS,
    boards: Sequence[Board] = (),
    entries: Collection[Path] = (),
) -> Spec:
    """Read `two_ply`, `mine.py:corners`, `{use: ..., option: ...}` or a Python object.

    Paths are relative to `folder`, and it is checked on the `boards`. Under supervision, any
    fault of an entry with the user's code in it is a LoadFailure. `entries` are the files that are
    entered beside it, which it doesn't import in place of a library.
    """
    loader = _Loader(folder, limits, entries)
    try:
        spec = loader.load(value)
        for board in boards:
            spec.check(board)
    except InputError as error:
        if not (limits.supervises and loader.users_code):
            raise
        failure = LoadFailure(*error.faults)
        failure.printed = error.printed if isinstance(error, LoadFailure) else loader.printed
        failure.hashes = loader.readable_hashes()
        raise failure from None
    return spec


def with_options(spec: Spec, given: Mapping[str, Any], folder: Path = Path()) -> Spec:
    """The spec with some options changed. A key may be a dotted path."""
    return _Loader(folder, spec.limits).with_options(spec, given)


def with_defaults(use: Any) -> Spec:
    """A strategy with nothing changed, even if it has an option that needs a value."""
    check_names(use, Path(), None)
    return _declare(use, Path(), None, ())


def look_up(spec: Spec, path: str, folder: Path = Path()) -> tuple[str, Any]:
    """A dotted path's proper spelling, and the plain value there."""
    return paths.look_up(spec, path, _Loader(folder, spec.limits).name_of)


def _declare(use: Any, folder: Path, form: Form | None, entries: Collection[Path]) -> Spec:
    origin = Origin.find(use, folder, form, entries)
    strategy, preset_defaults = origin.resolve()
    loaded, kind = origin.load(), kinds.kind_of(strategy)
    declared = with_shared_options(kind.options(strategy))
    spec = Spec(
        origin=origin,
        kind=kind.name,
        doc=loaded.doc if isinstance(loaded, Preset) else inspect.getdoc(loaded) or "",
        form=strategy.form if isinstance(strategy, Adapted) else None,
        has_memory=kind.learns(strategy),
        declared=declared,
        options={name: option.default for name, option in declared.items() if name != ANY_OTHER},
    )
    strategies_inside = {
        name: option.default
        for name, option in declared.items()
        if option.names in ("strategy", "line weights") and option.default is not REQUIRED
    }
    spec = _Loader(folder, _NO_LIMITS).changed(spec, strategies_inside | preset_defaults)
    return replace(spec, changed=())


def _declare_in_a_host(
    use: Any, folder: Path, form: Form | None, entries: Collection[Path]
) -> Spec:
    spec = _declare(use, folder, form, entries)
    _ = spec.hashes  # each origin keeps its own, since the harness can't look into the objects
    for name, value in spec.options.items():
        if value is spec.declared[name].default and not _can_leave_the_host(value):
            spec.options[name] = stand_in = _LeftInTheHost(repr(value))
            spec.declared[name] = replace(spec.declared[name], default=stand_in)
    return spec


def _can_leave_the_host(default: Any) -> bool:
    if isinstance(default, list | tuple | Mapping):
        with suppress(Exception):  # whatever pickling raises for something inside it
            pickle.loads(pack(default, sealed=True))
            return True
    return default is REQUIRED or isinstance(default, str | Number | None)


@dataclass(frozen=True)
class _LeftInTheHost:
    """Stands for a default that is no data, and may not survive pickling, such as a lock."""

    text: str

    def __repr__(self) -> str:
        return self.text


def _advice_on_missing(spec: Spec) -> str:
    return kinds.named(spec.kind).advice_on_missing(spec.origin.resolve()[0])


@dataclass
class _Loader:
    """`users_code` has each `use` so far that isn't installed, whether or not it loaded.

    `printed` is the output of the last that didn't.
    """

    folder: Path
    limits: Limits
    entries: Collection[Path] = ()
    users_code: list[Any] = field(default_factory=list)
    printed: str = ""

    def load(self, value: Any) -> Spec:
        value = getattr(value, "_spec", value)  # what harness.heuristic returned
        if isinstance(value, Spec):
            return self._limited(value)
        if isinstance(value, str) and (value.lstrip().startswith("{") or "use:" in value[:6]):
            document = Document(value)
            with document.locating_faults():
                return self._load_mapping(document.value)
        if value is None or isinstance(value, list | int | float):
            example = "two_ply, mine.py:corners or {use: exponential, factor: 3}"
            raise InputError(f"expected a strategy such as {example}, not {shown(value)}")
        return self._load_mapping(value if isinstance(value, Mapping) else {"use": value})

    def name_of(self, value: Any) -> str:
        return self.load(value).name

    def with_options(self, spec: Spec, given: Mapping[str, Any]) -> Spec:
        spec = self._limited(self.changed(spec, given))
        for name, value in spec.options.items():
            if value is REQUIRED:
                advice = spec.ask(_advice_on_missing)
                raise InputError(f"{spec.origin.use} needs a value for {name!r}{advice}")
        if not spec.is_learner and (spec.options["memory"] or not spec.options["learn"]):
            raise InputError(
                f"`memory` and `learn` are for learners, and {spec.origin.use} isn't one"
            )
        seconds, limit = spec.time_budget, spec.limits.move_time
        if seconds and limit and seconds >= limit and spec.is_users:
            raise InputError(
                f"`time` is {seconds:g} s, so its moves would overrun the `move_time` of "
                f"{limit:g} s. Keep `time` to half of `move_time` or less"
            )
        return spec

    def changed(self, spec: Spec, given: Mapping[str, Any]) -> Spec:
        """Whole options are read first, and then the paths into them."""
        faults, options = Faults(), dict(spec.options)
        whole = {key: value for key, value in given.items() if "." not in str(key)}
        known = list(options)
        if ANY_OTHER in spec.declared:
            known += [key for key in whole if isinstance(key, str)]
        plausible = budgets.without_unknown_budgets(whole, known, spec.origin.use, faults)
        named = read_keys(plausible, known, f"option of {spec.origin.use}:", faults)
        for name, value in named.items():
            with faults.at(name):
                options[name] = self._read(spec.option(name), value)
        inside: dict[str, dict[str, Any]] = defaultdict(dict)
        for path in (key for key in given if key not in whole):
            with faults.at(str(path)):
                step = paths.first_step(spec, str(path))
                inside[step.name][step.rest] = given[path]
        for name, changes in inside.items():
            with faults.at(name):
                if isinstance(value := options.get(name), Spec):
                    value = self.with_options(value, changes)
                else:
                    value = paths.with_entries(value, changes, self.name_of)
                options[name] = self._read(spec.option(name), value)
        faults.raise_any()
        options = kinds.named(spec.kind).reconciled(options)
        changed = tuple(dict.fromkeys([*spec.changed, *named, *inside]))
        options = budgets.reconciled(spec.declared, spec.options, options, changed)
        return replace(spec, options=options, changed=changed, known_state=None, known_facts=None)

    def readable_hashes(self) -> dict[str, str]:
        hashes = {}
        for name in filter(None, map(file_in, self.users_code)):
            with suppress(OSError, ValueError):
                hashes[name] = hashlib.sha256(user_path(name, self.folder).read_bytes()).hexdigest()
        return hashes

    def _load_mapping(self, mapping: Any) -> Spec:
        given = dict(mapping) if isinstance(mapping, Mapping) else {}
        use_key = next((key for key in given if canonical(str(key)) == "use"), None)
        if given.get(use_key) is None:
            raise InputError("say which strategy with `use`, as in {use: exponential, factor: 3}")
        use, form = given.pop(use_key), None
        is_nested = isinstance(getattr(use, "_spec", use), Spec | Mapping)
        if not is_nested and (names_users_python(use) or canonical(str(use)) == "program"):
            self.users_code.append(use)
        for key in [key for key in given if canonical(str(key)) == "as"][:1]:
            with about(key):
                form = Form.parse(given.pop(key))
        if is_nested and form is not None:
            raise InputError("`as` goes beside the `use` that names the function")
        return self.with_options(self.load(use) if is_nested else self._declared(use, form), given)

    def _declared(self, use: Any, form: Form | None) -> Spec:
        try:
            check_names(use, self.folder, form)
        except InputError:
            self.users_code.clear()  # no entry is withdrawn for this
            raise
        via = form and form.via
        self.users_code += [via] if via else []
        if not (self.limits.supervises and (via or names_users_python(use))):
            return _declare(use, self.folder, form, self.entries)
        entry = uuid.uuid4()
        try:
            spec = Guest(entry, self.limits, [use, via]).run(
                partial(_declare_in_a_host, use, self.folder, form, self.entries)
            )
        except LoadFailure as failure:
            self.printed = failure.printed
            raise
        return replace(spec, entry=entry)

    def _limited(self, spec: Spec) -> Spec:
        """A built-in strategy keeps the limits too, in case it is later given a user's part."""
        if spec.is_users:
            self.users_code.append(spec)
        return spec if spec.limits == self.limits else replace(spec, limits=self.limits)

    def _read(self, option: Option, value: Any) -> Any:
        match option.names:
            case "file":
                return option.read(value, self.folder)
            case "strategy":
                return self._part(value)
            case "line weights":
                return self._line_weights(value)
        return option.read(value)

    def _part(self, value: Any) -> Spec:
        """A strategy inside another plays in that one's process, and so needs no limits."""
        return replace(self.load(value), limits=_NO_LIMITS)

    def _line_weights(self, value: Any) -> dict[Spec, float]:
        if not isinstance(value, Mapping) or not value:
            raise InputError(
                "expected line heuristics with weights, as in {will_win: 100, available: 1}"
            )
        faults, weights = Faults(), dict[Spec, float]()
        for key, weight in value.items():
            with faults.at(key.name if isinstance(key, Spec) else str(key)):
                part = self._part(key)
                if part.kind != "line" or part.options["depth"] != 1:
                    raise InputError(f"{part.name} isn't a plain line heuristic")
                if any(part.name == other.name and part.origin.given is None for other in weights):
                    raise InputError(f"{part.name} is given twice")
                weights[part] = read_real(weight)
        faults.raise_any()
        return weights
