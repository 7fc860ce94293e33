"""Finding the object that a spec's `use` names: installed, in a file, or given in Python."""

import functools
import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from harness.entrants.adapters.adapted import Adapted
from harness.entrants.adapters.form import Form
from harness.entrants.definitions import LineHeuristic, Preset
from harness.entrants.kinds.program import Program
from harness.entrants.python import user_code
from harness.entrants.python.code_text import describe_code, sha256
from harness.entrants.python.methods import Method, public_methods
from harness.entrants.python.user_files import UserFile
from harness.errors import InputError, warn
from harness.files import user_path
from harness.game.json_data import JsonData
from harness.inputs.values import printable, read_name
from harness.players.scorer import Indifferent, Scorer

ENTRY_POINT_GROUP = "mnk_harness.strategies"
_OUR_DISTRIBUTION = "mnk-harness"
_MAX_PRESET_CHAIN = 20


@dataclass(frozen=True)
class Listing(JsonData):
    """An installed strategy. `options` are its own, and the shared ones that it presets."""

    name: str
    description: str
    options: dict[str, Any]


@functools.cache
def installed() -> dict[str, Any]:
    """Every installed strategy by name, ours first.

    An entry point names one strategy, or a module whose `__all__` lists several.
    """
    found: dict[str, Any] = {}
    entries = entry_points(group=ENTRY_POINT_GROUP)
    for entry in sorted(entries, key=lambda it: not it.dist or it.dist.name != _OUR_DISTRIBUTION):
        try:
            loaded = entry.load()
            members = {entry.name: loaded}
            if isinstance(loaded, ModuleType):
                members = {name: getattr(loaded, name) for name in loaded.__all__}
        except user_code.FAILURES as error:
            warn(f"{entry.value} {user_code.describe_failure(error, 'when it was loaded')}")
            continue
        for name, strategy in members.items():
            if found.setdefault(name, strategy) is not strategy:
                warn(f"{entry.value} also defines the strategy {name!r}; that one is ignored")
    if not found:
        raise InputError(f"no strategies are installed; install {_OUR_DISTRIBUTION} with pip")
    return found


def _by_name() -> dict[str, Any]:
    """`program` isn't listed with the installed strategies, since it can't play as it is."""
    return installed() | {"program": installed().get("program", Program)}


@dataclass(frozen=True, eq=False)
class Origin:
    """Where a strategy comes from, in a form that another process can load it from.

    `use` is its name in a config. It lives in `file`, or is `given`, or else is installed.
    `form` is the spec's `as`.
    """

    use: str
    file: UserFile | None = None
    given: Any = None
    form: Form | None = None

    @classmethod
    def find(cls, use: Any, folder: Path, form: Form | None = None) -> "Origin":
        if not isinstance(use, str):
            name = _installed_name(use)
            return cls(name, form=form) if name else cls(_name_of(use), given=use, form=form)
        use = str(use).strip()
        if path := file_in(use):
            attribute = use.rpartition(":")[2].strip()
            file = UserFile.read(user_path(path, folder), attribute.partition(".")[0])
            origin = cls(f"{path}:{attribute}", file, form=form)
            origin.load()
            return origin
        if use.lower().endswith(".py"):
            raise InputError(f"name the function too, as in {use}:my_function")
        named = re.fullmatch(r"(\w{1,100})[.:](\w+)", use, re.ASCII)
        if named and (folder / f"{named[1]}.py").is_file():
            raise InputError(f"write {use!r} as {named[1]}.py:{named[2]}")
        if "," in use and use not in installed():
            raise InputError(f"several strategies go in brackets: [{printable(use[:200])}]")
        return cls(read_name(use, _by_name(), "strategy"), form=form)

    @property
    def is_users(self) -> bool:
        return self.file is not None or self.given is not None

    @functools.cached_property
    def hashes(self) -> dict[str, str]:
        """A SHA-256 for each of its files, or for the object."""
        if self.file is not None:
            folder, sources = Path(self.use.rpartition(":")[0]).parent, self.file.sources
            return {(folder / name).as_posix(): sha256(text) for name, text in sources.items()}
        if self.given is not None:
            return {object_label(self.use): sha256(describe_code(self.given))}
        return {}

    def plain(self, moved: Callable[[str], str]) -> str:
        path, _, attribute = self.use.rpartition(":")
        return self.use if self.file is None else f"{moved(path)}:{attribute}"

    def load(self) -> Any:
        if self.file is None:
            return _by_name()[self.use] if self.given is None else self.given
        module = self.file.module()
        attribute, dot, method = self.use.rpartition(":")[2].partition(".")
        if not hasattr(module, attribute):
            defined = [
                name
                for name, value in vars(module).items()
                if isinstance(value, Preset) or getattr(value, "__module__", "") == module.__name__
            ]
            attribute = read_name(attribute, defined, f"function in {self.file.path.name}:")
        found = getattr(module, attribute)
        return _method_of(found, attribute, method) if dot else found

    def resolve(self) -> tuple[Any, dict[str, Any]]:
        """The strategy under any presets, and the defaults that they set."""
        strategy, defaults = self.load(), dict[str, Any]()
        if self.form is not None:
            is_scorer = inspect.isclass(strategy) and issubclass(strategy, Scorer)
            if is_scorer or isinstance(strategy, Preset | LineHeuristic):
                raise InputError(f"{self.use} is a strategy already, so it takes no `as`")
            return Adapted(strategy, self.form), defaults
        for _ in range(_MAX_PRESET_CHAIN):
            if not isinstance(strategy, Preset):
                return strategy, defaults
            defaults, base = strategy.defaults | defaults, strategy.base
            if isinstance(base, str):
                base = installed()[read_name(base, installed(), "strategy")]
            strategy = Indifferent if base is None else base
        raise InputError(f"the preset {self.use} is built on itself")


def file_in(use: Any) -> str | None:
    """The path in a `use` such as `mine.py:corners`."""
    path = use.rpartition(":")[0].strip() if isinstance(use, str) else ""
    return path if path.lower().endswith(".py") else None


def names_users_python(use: Any) -> bool:
    return bool(file_in(use)) if isinstance(use, str) else _installed_name(use) is None


def object_label(use: str) -> str:
    """What stands for a file's name where a strategy was given as a Python object."""
    return f"<Python object {use}>"


def _installed_name(strategy: Any) -> str | None:
    return next((name for name, known in installed().items() if known is strategy), None)


def _method_of(owner: Any, owner_name: str, name: str) -> Any:
    """`Class.method`, or the method of an instance that the file has made."""
    if not hasattr(owner, name):
        name = read_name(name, public_methods(owner), f"method of {owner_name}:")
    found, stored = getattr(owner, name), inspect.getattr_static(owner, name, None)
    needs_instance = inspect.isclass(owner) and not isinstance(stored, staticmethod | classmethod)
    if not (needs_instance and callable(found)):
        return found
    method = Method(owner, name)
    return Adapted(method, found.form) if isinstance(found, Adapted) else method


def _name_of(strategy: Any) -> str:
    named = getattr(strategy, "func", strategy)
    return str(getattr(named, "__name__", type(named).__name__)).strip("<>")
