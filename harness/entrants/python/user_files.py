"""A user's Python file as a value, so that it can be hashed and sent to other machines."""

import ast
import builtins
import hashlib
import importlib
import importlib.util
import linecache
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any, cast

from harness.entrants.python import global_chance, own_games, user_code
from harness.errors import InputError
from harness.inputs.text import read_text

PACKAGE_PREFIX = "_mnk_user_"
MAX_BYTES = 10_000_000
_IMPORT_LOCK = threading.RLock()


@dataclass(frozen=True)
class UserFile:
    """A file's source and that of all it imports from its folder, by path within the folder."""

    path: Path
    sources: dict[str, str]

    @classmethod
    def read(cls, path: Path, entry: str) -> "UserFile":
        """`entry` is the function or class that is wanted from it."""
        sources: dict[str, str] = {}
        waiting = [path.name]
        while waiting:
            name = waiting.pop()
            if name not in sources:
                sources[name] = read_text(path.parent / name, MAX_BYTES)
                for module in _imported_modules(sources[name], path.parent, name):
                    if not _is_an_entry_in_the_way(module[0], path.parent, entry):
                        waiting += _files_of(module, path.parent)
        return cls(path.absolute(), sources)

    def module(self) -> ModuleType:
        """The file as a module. Each version of it runs once in a process."""
        with _IMPORT_LOCK, global_chance.global_generators_lent():
            # A table drawn at import must come out the same in every worker.
            global_chance.seed_global_generators(0)
            importer = _Importer(self)
            if importer.package not in sys.modules:
                sys.meta_path.insert(0, importer)
            try:
                return importlib.import_module(f"{importer.package}.{importer.main}")
            except own_games.AskedForInput as error:
                reason = f"called input() when it was loaded{user_code.where_raised(error)}"
                raise InputError(f"{self.path.name} {reason}\n  {own_games.ADVICE}") from None
            except KeyboardInterrupt as interrupt:
                interrupt.add_note(f"{self.path.name} was being loaded. {own_games.ADVICE}")
                raise
            except user_code.FAILURES as error:
                reason = user_code.describe_failure(error, "when it was loaded")
                if isinstance(error, SystemExit):
                    reason += f"\n  {own_games.ADVICE}"
                raise InputError(f"{self.path.name} {reason}") from None


class _Importer:
    """Serves the sources as a package of their own, so that two folders' `helpers` stay apart."""

    def __init__(self, file: UserFile) -> None:
        self._folder, self._sources = file.path.parent, file.sources
        version = hashlib.sha256(repr((file.path, file.sources)).encode()).hexdigest()
        self.package, self.main = PACKAGE_PREFIX + version[:12], file.path.stem.replace(".", "_")
        self._files = {_module_name(name): name for name in file.sources}
        self._files[self.main] = file.path.name
        self._folders = {_module_name(up) for it in file.sources for up in Path(it).parents}

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        package, _dot, inner = name.partition(".")
        if package != self.package or not (inner in self._files or inner in self._folders):
            return None
        spec = ModuleSpec(name, cast(Any, self))
        if inner in self._folders:
            spec.submodule_search_locations = [str(self._folder.joinpath(*inner.split(".")))]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = self._files.get(module.__name__.partition(".")[2])
        if name is not None:
            file, source = str(self._folder / name), self._sources[name]
            module.__file__ = file
            prompt = own_games.Prompt()
            replaced = {"__import__": self._import_statement, "input": prompt}
            vars(module)["__builtins__"] = vars(builtins) | replaced
            linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
            with prompt.refusing():
                exec(compile(source, file, "exec", dont_inherit=True), vars(module))

    def _import_statement(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        if (
            level
            or (top == self.main and _is_installed(top))
            or not (top in self._files or top in self._folders)
        ):
            return builtins.__import__(name, globals, locals, fromlist, level)
        if top in self._folders and str(self._folder) not in sys.path:
            sys.path.append(str(self._folder))  # for what the package imports by `importlib`
        found = builtins.__import__(f"{self.package}.{name}", globals, locals, fromlist)
        return found if fromlist else sys.modules[f"{self.package}.{top}"]


def _module_name(path: str | Path) -> str:
    return ".".join(Path(path).parts).removesuffix(".py").removesuffix(".__init__")


def _imported_modules(source: str, folder: Path, name: str) -> Iterator[list[str]]:
    """The parts of each name that may be a module, from the top of the folder."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError) as error:
        line, text = getattr(error, "lineno", None) or 1, getattr(error, "text", None) or ""
        reason = getattr(error, "msg", error)
        raise InputError(f"{folder / name}, line {line}: {reason}: {text.strip()}") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = [*Path(name).parts[: -node.level], *filter(None, (node.module or "").split("."))]
            yield from ([*base, alias.name] for alias in node.names)


def _files_of(module: list[str], folder: Path) -> list[str]:
    """The folder's files that importing it runs. An installed package wins over a subfolder."""
    if not (folder / f"{module[0]}.py").is_file() and _is_installed(module[0]):
        return []
    stems = ["/".join(module[: count + 1]) for count in range(len(module))]
    names = [stem + ending for stem in stems for ending in (".py", "/__init__.py")]
    return [name for name in names if (folder / name).is_file()]


def _is_an_entry_in_the_way(module: str, folder: Path, entry: str) -> bool:
    """A student's random.py, which defines the same function, isn't what its neighbours import."""
    path, definition = folder / f"{module}.py", rf"^(def|class) +{re.escape(entry)}\b"
    is_shadow = path.is_file() and _is_installed(module)
    return is_shadow and bool(re.search(definition.encode(), path.read_bytes(), re.MULTILINE))


def _is_installed(name: str) -> bool:
    with suppress(ImportError, ValueError):
        origin = getattr(importlib.util.find_spec(name), "origin", None) or ""
        return origin in ("built-in", "frozen") or user_code.is_library_file(origin)
    return False
