"""Finding the object that a spec's `use` names: installed, in a file, or given in Python."""

import functools
import re
from dataclasses import dataclass
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from harness.entrants.definitions import Preset
from harness.entrants.python import user_code
from harness.entrants.python.user_files import UserFile
from harness.errors import InputError, warn
from harness.game.json_data import JsonData
from harness.inputs.values import printable, read_name
from harness.players.scorer import Indifferent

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


@dataclass(frozen=True, eq=False)
class Origin:
    """Where a strategy comes from, in a form that another process can load it from.

    `use` is its name in a config. It lives in `file`, or is `given`, or else is installed.
    """

    use: str
    file: UserFile | None = None
    given: Any = None

    @classmethod
    def find(cls, use: Any, folder: Path) -> "Origin":
        if not isinstance(use, str):
            name = next((name for name, known in installed().items() if known is use), None)
            return cls(name) if name else cls(_name_of(use), given=use)
        use = str(use).strip()
        path, colon, attribute = use.rpartition(":")
        if colon and path.strip().lower().endswith(".py"):
            file = UserFile.read(user_path(path.strip(), folder))
            origin = cls(f"{path.strip()}:{attribute.strip()}", file)
            origin.load()
            return origin
        if use.lower().endswith(".py"):
            raise InputError(f"name the function too, as in {use}:my_function")
        named = re.fullmatch(r"(\w{1,100})[.:](\w+)", use, re.ASCII)
        if named and (folder / f"{named[1]}.py").is_file():
            raise InputError(f"write {use!r} as {named[1]}.py:{named[2]}")
        if "," in use and use not in installed():
            raise InputError(f"several strategies go in brackets: [{printable(use[:200])}]")
        return cls(read_name(use, installed(), "strategy"))

    def load(self) -> Any:
        if self.file is None:
            return installed()[self.use] if self.given is None else self.given
        module, attribute = self.file.module(), self.use.rpartition(":")[2]
        if not hasattr(module, attribute):
            defined = [
                name
                for name, value in vars(module).items()
                if isinstance(value, Preset) or getattr(value, "__module__", "") == module.__name__
            ]
            attribute = read_name(attribute, defined, f"function in {self.file.path.name}:")
        return getattr(module, attribute)

    def resolve(self) -> tuple[Any, dict[str, Any]]:
        """The strategy under any presets, and the defaults that they set."""
        strategy, defaults = self.load(), dict[str, Any]()
        for _ in range(_MAX_PRESET_CHAIN):
            if not isinstance(strategy, Preset):
                return strategy, defaults
            defaults, base = strategy.defaults | defaults, strategy.base
            if isinstance(base, str):
                base = installed()[read_name(base, installed(), "strategy")]
            strategy = Indifferent if base is None else base
        raise InputError(f"the preset {self.use} is built on itself")


def user_path(text: str, folder: Path) -> Path:
    """A path from a config, which lies in `folder`. Windows' backslashes work everywhere."""
    path = Path(text.replace("\\", "/"))
    return folder / (Path.home().joinpath(*path.parts[1:]) if path.parts[:1] == ("~",) else path)


def _name_of(strategy: Any) -> str:
    named = getattr(strategy, "func", strategy)
    return str(getattr(named, "__name__", type(named).__name__)).strip("<>")
