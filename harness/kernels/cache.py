"""Where kernels' machine code is kept, and when it is stale."""

import hashlib
import re
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import caching
from numba.core.runtime import rtsys

from harness import progress

_PACKAGE = Path(__file__).resolve().parent.parent


def cache_of(function: Callable[..., Any]) -> Any:
    """With nowhere to write, each process compiles for itself."""
    source = Path(function.__code__.co_filename).resolve()
    is_ours = _PACKAGE in source.parents
    top = source.parents[function.__module__.count(".") - 1 - is_ours]
    folder = _folder_for(top)
    return _KernelCache(function, folder) if folder else caching.NullCache()


class _KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """Numba's cache, in a folder of our choice, and quicker to load from."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_DIR = users_folder

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first import all that it can compile, and SciPy, for half a second.
        rtsys.initialize(context)
        try:
            if (loaded := self._load_overload(signature, context)) is not None:
                return loaded
        except Exception:  # a damaged pickle can raise anything
            with suppress(OSError):
                self.flush()
        progress.say_compiling()
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        progress.end_compiling()
        with suppress(Exception):  # a full disk costs only the next process some time
            super().save_overload(signature, result)


@cache
def _folder_for(top: Path) -> Path | None:
    """A writable folder, named after the source in `top` and in every layer that it leads to.

    Numba notices a change only in a kernel's own file.
    """
    sources: dict[Path, bytes] = {}
    places = [top]
    for place in places:
        for file in [*place.rglob("*.py"), *place.parent.glob(f"{place.name}.py")]:
            sources[file] = file.read_bytes()
            named = re.findall(rb"(?:from|import) harness(?:\.| import )(\w+)", sources[file])
            places += {_PACKAGE / name.decode() for name in named} - set(places)
    digest = hashlib.sha256(b"".join(sources[file] for file in sorted(sources))).hexdigest()
    users = platformdirs.user_cache_dir("mnk-harness", appauthor=False)
    for root in filter(None, [numba.config.CACHE_DIR, _PACKAGE / "__pycache__", users]):
        folder = Path(root) / f"kernels-{digest[:16]}"
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    return None
