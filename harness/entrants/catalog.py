"""Finding the object that a spec's `use` names: installed, in a file, or given in Python."""

import functools
import glob
import inspect
import os
import re
import weakref
from collections.abc import Callable, Collection
from dataclasses import dataclass
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from harness.entrants.adapters import connectx
from harness.entrants.adapters.adapted import Adapted
from harness.entrants.adapters.form import Form
from harness.entrants.definitions import LineHeuristic, Preset
from harness.entrants.kinds.program import Program
from harness.entrants.python import user_code
from harness.entrants.python.code_text import describe_code, sha256
from harness.entrants.python.importer import Importer
from harness.entrants.python.imports import MAX_BYTES, parse
from harness.entrants.python.methods import Method, public_methods
from harness.entrants.python.user_files import UserFiles, located
from harness.errors import InputError, warn
from harness.files import user_path
from harness.game.json_data import JsonData
from harness.inputs.text import read_text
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

    `use` is its name in a config. It lives in a file, or is `given`, or else is installed.
    `form` is the spec's `as`. `files` has its own and its glue's.
    """

    use: str
    files: UserFiles | None = None
    given: Any = None
    form: Form | None = None

    @classmethod
    def find(
        cls, use: Any, folder: Path, form: Form | None = None, entries: Collection[Path] = ()
    ) -> "Origin":
        """`entries` are the files that are entered beside it."""
        files = _read_files(file_in(use), folder, form, entries)
        if not isinstance(use, str):
            name = _installed_name(use)
            origin = cls(name or _name_of(use), files, None if name else use, form)
        elif path := file_in(use):
            origin = cls(":".join(filter(None, (path, _attribute_in(use)))), files, form=form)
        else:
            return cls(cls._installed(str(use).strip(), folder), files, form=form)
        loaded = origin.load()
        if form is None and isinstance(loaded, Adapted) and isinstance(loaded.form.via, str):
            return cls.find(use, folder, loaded.form, entries)  # a decorator has named a file
        return origin

    @staticmethod
    def _installed(use: str, folder: Path) -> str:
        named = re.fullmatch(r"(\w{1,100})[.:](\w+)", use, re.ASCII)
        if named and (folder / f"{named[1]}.py").is_file():
            raise InputError(f"write {use!r} as {named[1]}.py:{named[2]}")
        if "," in use and use not in installed():
            raise InputError(f"several strategies go in brackets: [{printable(use[:200])}]")
        return read_name(use, _by_name(), "strategy")

    @property
    def is_users(self) -> bool:
        return self.files is not None or self.given is not None

    @property
    def objects(self) -> list[Any]:
        """What was given in Python: the strategy, and its glue."""
        via = getattr(self.form, "via", None) or getattr(self.given, "via", None)
        is_glued = isinstance(self.given, Adapted) or self.form is not None
        return [self.given, via] if is_glued and callable(via) else [self.given]

    @functools.cached_property
    def hashes(self) -> dict[str, str]:
        """A SHA-256 for each of its files and objects."""
        hashes = {}
        if self.files is not None:
            named = self.files.entry or self.files.glue
            typed = Path(file_in(self.use) or file_in(self.form and self.form.via) or "").parent
            for file, text in self.files.sources.items():
                way = Path(os.path.relpath(file, named and named.parent))
                label = os.path.normpath(typed / way) if ".." in way.parts else typed / way
                hashes[Path(label).as_posix()] = sha256(text)
        given, *glue = self.objects
        if given is not None:
            code = given.code if glue and isinstance(given, Adapted) else given
            hashes[object_label(self.use)] = sha256(describe_code(code))
        return hashes | {object_label("via"): sha256(describe_code(it)) for it in glue}

    def plain(self, moved: Callable[[str], str]) -> str:
        path = file_in(self.use) if self.files else None
        return moved(path) + self.use.removeprefix(path) if path else self.use

    def load(self, importer: Importer | None = None) -> Any:
        """What `use` names, from the importer's copy of the files or else the shared one."""
        if not (self.files and self.files.entry):
            return _by_name()[self.use] if self.given is None else self.given
        module = (importer or Importer.shared(self.files)).module(self.files.entry)
        if name := _attribute_in(self.use):
            return _member(module, name)
        found = module if self.form and self.form.via else connectx.agent_in(module)
        if found is None:
            raise InputError(f"{self.files.entry.name} has no function to be the agent")
        return found

    def resolve(self, importer: Importer | None = None) -> tuple[Any, dict[str, Any]]:
        """The strategy under any presets, and the defaults that they set."""
        strategy, defaults = self._under_presets(self.load(importer))
        if self.form is None and not isinstance(strategy, Adapted):
            return strategy, defaults
        adapted = Adapted(strategy, self.form or strategy.form, self._glue(importer))
        if self.files and self.files.entry:
            adapted.remake = functools.partial(self._afresh, self.files)
        return adapted, defaults

    def _afresh(self, files: UserFiles) -> Adapted:
        importer = Importer.fresh(files)
        try:
            fresh: Adapted = self.resolve(importer)[0]
        except BaseException:
            importer.end()
            raise
        weakref.finalize(fresh, importer.end)
        return fresh

    def _glue(self, importer: Importer | None) -> Any:
        if not (self.form and self.files and self.files.glue):
            return None
        module = (importer or Importer.shared(self.files)).module(self.files.glue)
        return _member(module, _attribute_in(str(self.form.via)))

    def _under_presets(self, strategy: Any) -> tuple[Any, dict[str, Any]]:
        is_scorer = inspect.isclass(strategy) and issubclass(strategy, Scorer)
        if self.form and (is_scorer or isinstance(strategy, Preset | LineHeuristic)):
            raise InputError(f"{self.use} is a strategy already, so it takes no `as`")
        defaults: dict[str, Any] = {}
        for _ in range(_MAX_PRESET_CHAIN):
            if not isinstance(strategy, Preset):
                return strategy, defaults
            defaults, base = strategy.defaults | defaults, strategy.base
            if isinstance(base, str):
                base = installed()[read_name(base, installed(), "strategy")]
            strategy = Indifferent if base is None else base
        raise InputError(f"the preset {self.use} is built on itself")


def file_in(use: Any) -> str | None:
    """The path in a `use` such as `mine.py:corners` or `mine.py`."""
    paths = (use.rpartition(":")[0].strip(), use.strip()) if isinstance(use, str) else ()
    return next((path for path in paths if path.lower().endswith(".py")), None)


def _attribute_in(use: str) -> str:
    return "" if file_in(use) == use.strip() else use.rpartition(":")[2].strip()


def check_names(use: Any, folder: Path, form: Form | None) -> None:
    """Raises InputError for what is no entry's fault, but the config's. This runs no code."""
    path = file_in(use)
    if path and not _attribute_in(use) and not (form and (form.via or form.board == "connectx")):
        raise InputError(
            f"name the function too, as in {path}:my_function. For a Kaggle submission, add "
            "`as: connectx` instead"
        )
    if form and not path and (form.load or form.root):
        raise InputError("`load` and `root` are for code that `use` names by its file")
    if form and path and form.root:
        _root_of(user_path(path, folder), form.root, folder)
    if form and (glue := file_in(form.via)):
        parse(read_text(user_path(glue, folder), MAX_BYTES), user_path(glue, folder))


def _read_files(
    path: str | None, folder: Path, form: Form | None, entries: Collection[Path]
) -> UserFiles | None:
    entry, glue = (it and user_path(it, folder) for it in (path, file_in(form and form.via)))
    if not (entry or glue):
        return None
    root = _root_of(entry, form.root, folder) if entry and form and form.root else None
    return UserFiles.read(entry or None, glue or None, root, bool(form and form.load), entries)


def _root_of(entry: Path, root: str, folder: Path) -> Path:
    """With a `*`, it is the folder around the entry that matches."""
    path = user_path(root, folder)
    if "*" in root:
        matches = glob.glob(str(user_path(root, Path())), root_dir=folder)  # noqa: PTH207
        around = ((folder / it).resolve() for it in matches)
        path = next((it for it in around if it in located(entry).parents), path)
    if not os.path.isdir(path):  # noqa: PTH112
        raise InputError(f"`root` names no folder{' around it' * ('*' in root)}: {printable(root)}")
    return path


def names_users_python(use: Any) -> bool:
    return bool(file_in(use)) if isinstance(use, str) else _installed_name(use) is None


def object_label(use: str) -> str:
    """What stands for a file's name where a strategy was given as a Python object."""
    return f"<Python object {use}>"


def _installed_name(strategy: Any) -> str | None:
    return next((name for name, known in installed().items() if known is strategy), None)


def _member(module: ModuleType, name: str) -> Any:
    attribute, dot, method = name.partition(".")
    if not hasattr(module, attribute):
        defined = [
            name
            for name, value in vars(module).items()
            if isinstance(value, Preset) or getattr(value, "__module__", "") == module.__name__
        ]
        file = Path(str(module.__file__)).name
        attribute = read_name(attribute, defined, f"function in {file}:")
    found = getattr(module, attribute)
    return _method_of(found, attribute, method) if dot else found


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
