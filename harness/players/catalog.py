"""Finding the object that a spec's `use` names: installed, in a file, or given in Python."""

import functools
import hashlib
import inspect
import re
from dataclasses import dataclass
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from harness.errors import InputError, warn
from harness.inputs.values import read_name
from harness.players import user_code
from harness.players.definitions import Preset
from harness.players.scorer import Indifferent
from harness.players.user_files import UserFile

ENTRY_POINT_GROUP = "mnk_harness.strategies"
_OUR_DISTRIBUTION = "mnk-harness"
_MAX_PRESET_CHAIN = 20


@functools.cache
def installed() -> dict[str, Any]:
    """Every installed strategy by name, ours first.

    An entry point names one strategy, or a module whose `__all__` lists several.
    """
    found: dict[str, Any] = {}
    entries = entry_points(group=ENTRY_POINT_GROUP)
    for entry in sorted(entries, key=lambda entry: not entry.module.startswith("mnk_strategies")):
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

    def hashes(self) -> dict[str, str]:
        """A SHA-256 for each piece of the user's code."""
        if self.file is not None:
            folder = Path(self.use.rpartition(":")[0]).parent
            return {(folder / name).as_posix(): sha for name, sha in self.file.hashes().items()}
        if self.given is None:
            return {}
        text = re.sub(r" at 0x[0-9a-fA-F]+", "", _describe_code(self.given))
        return {f"<Python object {self.use}>": hashlib.sha256(text.encode()).hexdigest()}


def user_path(text: str, folder: Path) -> Path:
    """A path from a config, which lies in `folder`. Windows' backslashes work everywhere."""
    path = Path(text.replace("\\", "/"))
    return folder / (Path.home().joinpath(*path.parts[1:]) if path.parts[:1] == ("~",) else path)


def _name_of(strategy: Any) -> str:
    named = getattr(strategy, "func", strategy)
    return str(getattr(named, "__name__", type(named).__name__)).strip("<>")


def _describe_code(thing: Any, depth: int = 0) -> str:
    """Text that changes when a Python object's code or settings do, as far as can be seen."""
    thing = inspect.unwrap(thing) if callable(thing) else thing
    if depth > 3:
        return type(thing).__name__
    if inspect.iscode(thing):
        parts: list[Any] = [thing.co_code, thing.co_names, *thing.co_consts]
    elif inspect.isfunction(thing):
        cells = [cell.cell_contents for cell in thing.__closure__ or ()]
        used = [thing.__globals__.get(name) for name in thing.__code__.co_names]
        settings = [each for each in used if isinstance(each, int | float | str | tuple)]
        helpers = [each for each in used if inspect.isfunction(each)]
        numbers = [each for each in cells if not isinstance(each, list | dict | set)]
        parts = [thing.__code__, thing.__defaults__, *numbers, *settings, *helpers]
    elif isinstance(thing, functools.partial):
        parts = [thing.func, thing.args, thing.keywords]
    elif inspect.isclass(thing):
        parts = [member for member in vars(thing).values() if inspect.isfunction(member)]
    elif depth == 0:
        parts = [type(thing), *getattr(thing, "__dict__", {}).values()]
    else:
        return repr(sorted(map(repr, thing)) if isinstance(thing, set | frozenset) else thing)
    return repr([_describe_code(part, depth + 1) for part in parts])
