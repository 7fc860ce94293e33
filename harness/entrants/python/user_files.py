"""A user's Python file as a value, so that it can be hashed and sent to other machines."""

import ast
import builtins
import hashlib
import linecache
import sys
import threading
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from harness.entrants.python import global_chance, user_code
from harness.errors import InputError
from harness.inputs.text import read_text

MAX_BYTES = 10_000_000
_IMPORT_LOCK = threading.RLock()


@dataclass(frozen=True)
class UserFile:
    """A file's source, with that of the files beside it which it imports, by file name."""

    path: Path
    sources: dict[str, str]

    @classmethod
    def read(cls, path: Path) -> "UserFile":
        sources: dict[str, str] = {}
        waiting = [path]
        while waiting:
            file = waiting.pop()
            if file.name not in sources:
                sources[file.name] = read_text(file, MAX_BYTES)
                names = _imported_names(sources[file.name], file)
                waiting += filter(Path.is_file, (path.with_name(f"{name}.py") for name in names))
        return cls(path.absolute(), sources)

    def module(self) -> ModuleType:
        """The file as a module. Each version of it runs once in a process."""
        with _IMPORT_LOCK, global_chance.global_generators_lent():
            # A table drawn at import must come out the same in every worker.
            global_chance.seed_global_generators(0)
            try:
                return self._import(self.path.name)
            except user_code.FAILURES as error:
                reason = user_code.describe_failure(error, "when it was loaded")
                raise InputError(f"{self.path.name} {reason}") from None

    def _import(self, file_name: str) -> ModuleType:
        version = hashlib.sha256(repr((self.path.parent, self.sources)).encode()).hexdigest()
        name = f"_mnk_user_{version[:12]}_{file_name.removesuffix('.py')}"
        if name in sys.modules:
            return sys.modules[name]
        file, source = str(self.path.with_name(file_name)), self.sources[file_name]
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = file
        module.__dict__["__builtins__"] = vars(builtins) | {"__import__": self._import_statement}
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
        try:
            exec(compile(source, file, "exec", dont_inherit=True), module.__dict__)
        except BaseException:
            del sys.modules[name]
            raise
        return module

    def _import_statement(self, name: str, *arguments: Any, **keywords: Any) -> ModuleType:
        """`import` inside the user's files: their neighbours come from `sources`."""
        if f"{name}.py" in self.sources:
            return self._import(f"{name}.py")
        folder = self.path.parent
        if (folder / name.partition(".")[0]).is_dir() and str(folder) not in sys.path:
            sys.path.append(str(folder))
        return builtins.__import__(name, *arguments, **keywords)


def _imported_names(source: str, path: Path) -> set[str]:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError) as error:
        line, text = getattr(error, "lineno", None) or 1, getattr(error, "text", None) or ""
        reason = getattr(error, "msg", error)
        raise InputError(f"{path}, line {line}: {reason}: {text.strip()}") from None
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.add(node.module)
    return names
