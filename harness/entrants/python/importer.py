"""Running users' files as a package of their own, so that two entries' `helpers` stay apart."""

import builtins
import functools
import importlib
import importlib.util
import itertools
import linecache
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, cast

import cloudpickle

from harness.entrants.python import global_chance, own_games, user_code
from harness.entrants.python.code_text import sha256
from harness.entrants.python.imports import MAX_BYTES, is_installed, parse
from harness.entrants.python.user_files import UserFiles
from harness.errors import InputError
from harness.inputs.text import read_text

PACKAGE_PREFIX = "_mnk_user_"
_LOCK = threading.RLock()
_importers: dict[str, "Importer"] = {}
_copies = itertools.count()
_unwanted: list["Importer"] = []


class Importer:
    """One copy of the files as modules. The package mirrors their folders, from the `base` down."""

    def __init__(self, files: UserFiles, package: str) -> None:
        self._files, self._package = files, package
        names, folders = _layout(files.base, tuple(files.sources))
        self._names, self._folders = names, dict(folders)
        self._sources = {name: file for file, name in names.items()}
        self._modules: list[ModuleType] = []
        self._added_to_path: list[str] = []
        self._path_before: list[str] | None = None  # while a file loads
        self._found_later: dict[str, str] = {}
        _importers[package] = self
        if _Finder not in sys.meta_path:
            sys.meta_path.insert(0, _Finder)

    @staticmethod
    def shared(files: UserFiles) -> "Importer":
        """The copy in which each version of the files runs once in a process."""
        package = PACKAGE_PREFIX + files.version
        with _LOCK:
            return _importers.get(package) or Importer(files, package)

    @staticmethod
    def fresh(files: UserFiles) -> "Importer":
        """A copy in which nothing has run yet. Call `end` when it is no longer used."""
        with _LOCK:
            while _unwanted:
                _unwanted.pop()._forget()
            return Importer(files, f"{PACKAGE_PREFIX}{files.version}_{next(_copies)}")

    def end(self) -> None:
        """The collector may call this anywhere, so the modules go when the next copy is made."""
        _unwanted.append(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Importer.shared, (self._files,)

    def module(self, file: Path) -> ModuleType:
        name = f"{self._package}.{self._names[file]}"
        with _LOCK:
            if name in sys.modules:
                return sys.modules[name]
            with global_chance.global_generators_lent(), self._watching_the_path():
                # A table drawn at import must come out the same in every worker.
                global_chance.seed_global_generators(0)
                with _explaining_failures(file.name):
                    return importlib.import_module(name)

    def find_spec(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        inner = name.partition(".")[2]
        if inner in self._sources or inner in self._folders:
            spec = ModuleSpec(name, cast(Any, self))
            if inner in self._folders:
                spec.submodule_search_locations = [str(self._folders[inner])]
            return spec
        on_disk = PathFinder.find_spec(name, path)
        if on_disk and on_disk.origin and on_disk.origin.endswith(".py"):
            on_disk.loader = cast(Any, self)
        elif on_disk and not on_disk.origin:
            on_disk.submodule_search_locations = list(on_disk.submodule_search_locations or ())
            on_disk.loader = cast(Any, self)
        return on_disk

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        self._modules.append(module)
        if module.__name__ == self._package:  # no other process could import it by that name
            cloudpickle.register_pickle_by_value(module)
        on_disk = module.__spec__ and module.__spec__.origin
        file = Path(on_disk) if on_disk else self._sources.get(module.__name__.partition(".")[2])
        if file is None:
            return
        source = read_text(file, MAX_BYTES) if on_disk else self._files.sources[file]
        code, lines = _compiled(source, file, file == self._files.cut)
        module.__file__ = str(file)
        linecache.cache[str(file)] = (len(source), None, lines, str(file))
        prompt = own_games.Prompt()
        statement = functools.partial(self._import, self._files.homes.get(file, {}))
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": statement, "input": prompt}
        with prompt.refusing():
            exec(code, vars(module))

    def _import(
        self,
        homes: dict[str, Path | None],
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Any = (),
        level: int = 0,
    ) -> Any:
        top = name.partition(".")[0]
        package = None if level else self._package_of(top, homes)
        if package is None:
            if top not in sys.modules:
                self._put_own_folder_last()
            found = builtins.__import__(name, globals, locals, fromlist, level)
            is_importlib = found is importlib
            return _Importlib(functools.partial(self._by_name, homes)) if is_importlib else found
        found = builtins.__import__(f"{package}.{name}", globals, locals, fromlist)
        return found if fromlist else sys.modules[f"{package}.{top}"]

    def _by_name(self, homes: dict[str, Path | None], name: str, package: Any = None) -> ModuleType:
        own = not name.startswith(".") and self._package_of(name.partition(".")[0], homes)
        return importlib.import_module(f"{own}.{name}" if own else name, package)

    def _package_of(self, name: str, homes: dict[str, Path | None]) -> str | None:
        """Our package that holds the module, or None if it isn't the user's."""
        if name in homes:
            home = homes[name]
            return self._mounted(home, name) if home else None
        if name not in self._found_later:
            if name.startswith(PACKAGE_PREFIX) or is_installed(name):
                return None
            home = next((it for it in self._own_path() if _holds_source(it, name)), None)
            if home is None:
                return None
            self._found_later[name] = self._mounted(home, name)
        return self._found_later[name]

    def _own_path(self) -> list[Path]:
        """The folders that it has put on `sys.path`, or that lie in its own, and then its own."""
        files, added = self._files, [*self._newly_on_the_path(), *self._added_to_path]
        own = [it.parent for it in (files.entry, files.glue) if it]
        inside = (it for it in sys.path if own[0] in Path(it).absolute().parents)
        folders = [Path(it).resolve() for it in (*added, *inside)]
        folders += filter(None, [own[0], files.root, *own[1:]])
        return [it for it in folders if not {"site-packages", "dist-packages"} & set(it.parts)]

    def _mounted(self, folder: Path, name: str) -> str:
        """The package that stands for a folder, from which `name` is about to be imported."""
        if folder.is_relative_to(self._files.base):
            inner, parents = _folder_and_parents(self._files.base, folder)
        else:
            inner = f"_outside_{sha256(ascii(folder))[:12]}"
            parents = {inner: folder}
        if inner not in self._folders:
            self._folders |= parents
        package = f"{self._package}.{inner}".rstrip(".")
        is_new_package = f"{package}.{name}" not in sys.modules and (folder / name).is_dir()
        if is_new_package and str(folder) not in sys.path:
            sys.path.append(str(folder))  # for a library that imports by name, as pickle does
        return package

    def _put_own_folder_last(self) -> None:
        """If it has put that first on `sys.path`, a neighbour's file may hide a library."""
        entry = self._files.entry
        own = [
            it for it in self._newly_on_the_path() if entry and Path(it).resolve() == entry.parent
        ]
        if own:
            sys.path.sort(key=own.__contains__)

    def _newly_on_the_path(self) -> list[str]:
        before = self._path_before
        return [] if before is None else list(Counter(sys.path) - Counter(before))

    @contextmanager
    def _watching_the_path(self) -> Iterator[None]:
        """What a file adds to `sys.path` goes to its end, once, where it hides no one's modules."""
        before = self._path_before = list(sys.path)
        try:
            yield
        finally:
            added, self._path_before = self._newly_on_the_path(), None
            self._added_to_path += added
            sys.path[:] = before + [it for it in added if it not in before]

    def _forget(self) -> None:
        del _importers[self._package]
        if self._modules:
            cloudpickle.unregister_pickle_by_value(self._modules[0])
        for module in self._modules:
            sys.modules.pop(module.__spec__.name if module.__spec__ else "", None)
            vars(module).clear()  # or a large table waits for the collector of cycles


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, *_: object) -> ModuleSpec | None:
        importer = _importers.get(name.partition(".")[0])
        return importer.find_spec(name, path) if importer else None


class _Importlib:
    """What a user's file gets for `importlib`, so that it finds its own modules by name too."""

    def __init__(self, import_module: Callable[..., ModuleType]) -> None:
        self.import_module = import_module

    def __getattr__(self, name: str) -> Any:
        return getattr(importlib, name)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Importlib, (self.import_module,)


@contextmanager
def _explaining_failures(name: str) -> Iterator[None]:
    try:
        yield
    except own_games.AskedForInput as error:
        reason = f"called input() when it was loaded{user_code.where_raised(error)}"
        raise InputError(f"{name} {reason}\n  {own_games.ADVICE}") from None
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(f"{name} was being loaded. {own_games.ADVICE}")
        raise
    except user_code.FAILURES as error:
        reason = user_code.describe_failure(error, "when it was loaded")
        if isinstance(error, SystemExit):
            reason += f"\n  {own_games.ADVICE}"
        raise InputError(f"{name} {reason}") from None


@functools.lru_cache(maxsize=1024)
def _compiled(source: str, file: Path, only_definitions: bool) -> tuple[CodeType, list[str]]:
    tree = parse(source, file, only_definitions=only_definitions)
    return compile(tree, str(file), "exec", dont_inherit=True), source.splitlines(keepends=True)


@functools.lru_cache(maxsize=1024)
def _layout(base: Path, files: tuple[Path, ...]) -> tuple[dict[Path, str], dict[str, Path]]:
    """Each file's name as a module, and the folders by their names as packages."""
    names, folders = {}, dict[str, Path]()
    for file in files:
        package, parents = _folder_and_parents(base, file.parent)
        name = f"{package}.{file.stem.replace('.', '_')}".removeprefix(".")
        names[file] = name.removesuffix(".__init__")
        folders |= parents
    return names, folders


@functools.lru_cache(maxsize=1024)
def _folder_and_parents(base: Path, folder: Path) -> tuple[str, dict[str, Path]]:
    """Its name as a package, and it and all the folders above it by theirs."""
    below = folder.relative_to(base)
    names = {
        ".".join(part.replace(".", "_") for part in it.parts): base / it
        for it in (below, *below.parents)
    }
    return next(iter(names)), names


def _holds_source(folder: Path, name: str) -> bool:
    """Compiled extensions can't be loaded twice, so they are left to Python."""
    is_package = (folder / name).is_dir() and any((folder / name).glob("*.py"))
    if is_package and not (folder / name / "__init__.py").is_file():
        # As in Python, any real module comes before a mere folder.
        is_package = not getattr(importlib.util.find_spec(name), "origin", None)
    return is_package or (folder / f"{name}.py").is_file()
