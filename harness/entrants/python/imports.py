"""Reading a user's file, and those of the user's that its `import` statements name."""

import ast
import importlib
import importlib.util
import os
import symtable
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from harness.entrants.python import user_code
from harness.errors import InputError
from harness.inputs.text import read_text

MAX_BYTES = 10_000_000


class _Import(NamedTuple):
    """`parts` may end in a name that is no module. `level` counts its leading dots."""

    parts: list[str]
    level: int
    always_runs: bool


@dataclass
class Reader:
    """Gathers `sources`, and for each the folder in which each name that it imports lies.

    That is None for a library's name. `entries` are the files that a config enters. `cut` is the
    file that runs only as far as its last definition.
    """

    entries: Collection[Path]
    cut: Path | None = None
    sources: dict[Path, str] = field(default_factory=dict)
    homes: dict[Path, dict[str, Path | None]] = field(default_factory=dict)

    def read(self, file: Path, root: Path | None, others: Collection[Path] = ()) -> list[Path]:
        """Returns the folders from which its imports start. `others` are searched last."""
        folder, found = file.parent, dict(self.sources)
        starts = [root, folder] if root else [folder, default_root(file)]
        if not root:
            # Only a file that can't run otherwise is taken as a part of its package.
            self._gather([file], [folder, *others])
            new = [it for it in self.sources if it not in found]
            if starts[1] == folder or not any(self._needs(it, *starts) for it in new):
                return [folder]
            self.sources, root = found, starts[1]
        packages = [it / "__init__.py" for it in file.parents if root in it.parents]
        self._gather([*filter(Path.is_file, packages), file], [*starts, *others])
        return starts

    def _gather(self, waiting: list[Path], starts: list[Path]) -> None:
        new = []
        while waiting:
            if (file := waiting.pop()) not in self.sources:
                self.sources[file] = read_text(_as_shown(file), MAX_BYTES)
                waiting += self._imported_by(file, starts)
                new.append(file)
        # `__import__` may ask for what only another file's statement names.
        known = {name: home for file in new for name, home in self.homes[file].items()}
        self.homes |= {file: known | self.homes[file] for file in new}

    def _imported_by(self, file: Path, starts: list[Path]) -> Iterator[Path]:
        """In the order of its statements, on which the stored hash of an entry depends."""
        tree = self._tree(file)
        homes = self.homes[file] = self._homes_for(file, tree, starts)
        for parts, level, _ in _imports_in(tree):
            home = _up(file, level) if level else homes.get(parts[0])
            if home and any(home.is_relative_to(start) for start in starts):
                yield from _files_of(parts, home)

    def _homes_for(
        self, file: Path, tree: ast.Module, starts: list[Path]
    ) -> dict[str, Path | None]:
        """A name's home is the first of the folders that account for most of what is imported."""
        by_name, homes = defaultdict(list), dict[str, Path | None]()
        for parts, level, _ in _imports_in(tree):
            if not level:
                by_name[parts[0]].append(parts)
        for name, modules in by_name.items():
            fit = [it for it in starts if self._may_hold(it, name, file, tree)]
            depths = {it: max(_depth(module, it) for module in modules) for it in fit}
            if any(depths.values()):
                homes[name] = max(depths, key=depths.__getitem__)
            elif is_installed(name):
                homes[name] = None
        return homes

    def _may_hold(self, folder: Path, name: str, importer: Path, tree: ast.Module) -> bool:
        """A library wins over a folder of its name, and over a file that isn't what is wanted."""
        if not is_installed(name):
            return True
        file = folder / f"{name}.py"
        if file == importer or not file.is_file():
            return False
        own = _defined_in(file)
        wanted = set(_taken_from(name, tree, own))
        if file in self.entries:
            return bool(_lacking(name, wanted & own))
        return bool(wanted) and (wanted <= own or bool(_lacking(name, wanted)))

    def _needs(self, file: Path, folder: Path, root: Path) -> bool:
        """Whether an import that is sure to run reaches beyond the folder, for the root."""
        for parts, level, always_runs in _imports_in(self._tree(file)):
            if level:
                start = _up(file, level)
                reaches = start in folder.parents or (start == folder and not _depth(parts, start))
            else:
                is_deeper = _depth(parts, root) > _depth(parts, folder)
                reaches = is_deeper and not is_installed(parts[0])
            if reaches and always_runs:
                return True
        return False

    def _tree(self, file: Path) -> ast.Module:
        return parse(self.sources[file], file, only_definitions=file == self.cut)


def parse(source: str, file: Path, *, only_definitions: bool = False) -> ast.Module:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError) as error:
        line, text = getattr(error, "lineno", None) or 1, getattr(error, "text", None) or ""
        reason = getattr(error, "msg", error)
        raise InputError(f"{_as_shown(file)}, line {line}: {reason}: {text.strip()}") from None
    definitions = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
    while only_definitions and tree.body and not isinstance(tree.body[-1], definitions):
        tree.body.pop()
    return tree


def default_root(file: Path) -> Path:
    """The folder above its topmost package."""
    return next((it for it in file.parents if not (it / "__init__.py").is_file()), file.parent)


def is_installed(name: str) -> bool:
    with suppress(ImportError, ValueError):
        origin = getattr(importlib.util.find_spec(name), "origin", None) or ""
        return origin in ("built-in", "frozen") or user_code.is_library_file(origin)
    return False


def _as_shown(file: Path) -> Path:
    return file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file


def _up(file: Path, level: int) -> Path:
    return file.parents[min(level, len(file.parents)) - 1]


def _imports_in(tree: ast.Module) -> Iterator[_Import]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (_Import(it.name.split("."), 0, node in tree.body) for it in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = node.module.split(".") if node.module else []
            for alias in node.names:
                yield _Import([*base, alias.name], node.level, node in tree.body)


def _files_of(module: list[str], folder: Path) -> list[Path]:
    """The folder's files that importing it runs."""
    stems = ["/".join(module[: count + 1]) for count in range(len(module))]
    files = (folder / (stem + ending) for stem in stems for ending in (".py", "/__init__.py"))
    return list(filter(os.path.isfile, files))


def _depth(module: list[str], folder: Path) -> int:
    """How many parts of the name the folder accounts for."""
    stems = (it.relative_to(folder).parts for it in _files_of(module, folder))
    return max((len(parts) - (parts[-1] == "__init__.py") for parts in stems), default=0)


def _defined_in(file: Path) -> set[str]:
    with suppress(InputError, SyntaxError, ValueError):
        table = symtable.symtable(read_text(file, MAX_BYTES), file.name, "exec")
        return {it.get_name() for it in table.get_symbols() if it.is_assigned()}
    return set()


def _taken_from(module: str, tree: ast.Module, on_offer: set[str]) -> Iterator[str]:
    """The names that a file takes from the module. A `*` takes those on offer that it uses."""
    nodes = list(ast.walk(tree))
    imported = (alias for it in nodes if isinstance(it, ast.Import) for alias in it.names)
    aliases = {it.asname or module for it in imported if it.name == module}
    for node in nodes:
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in aliases:
            yield node.attr
        elif isinstance(node, ast.ImportFrom) and (node.module, node.level) == (module, 0):
            if node.names[0].name == "*":
                yield from on_offer & {it.id for it in nodes if isinstance(it, ast.Name)}
            else:
                yield from (alias.name for alias in node.names)


def _lacking(library: str, names: set[str]) -> set[str]:
    with suppress(ImportError):
        return {name for name in names if not hasattr(importlib.import_module(library), name)}
    return names
