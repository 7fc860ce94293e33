"""Sending strategies to other processes, which may not have the user's modules."""

import functools
import inspect
import io
import pickle
import sys
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from types import FunctionType
from typing import Any, ForwardRef, TypeVar

import cloudpickle

from harness.entrants.python.importer import PACKAGE_PREFIX
from harness.entrants.python.signatures import annotations_readable
from harness.entrants.python.user_code import is_library_file

T = TypeVar("T")

_LOCK = threading.Lock()  # cloudpickle's list of modules belongs to the process
_CACHED = type(functools.cache(abs))


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        # From Python 3.14, these two hold on to the whole scope in which they were written.
        if type(value) is ForwardRef:
            return ForwardRef, (value.__forward_arg__,)
        if type(value) is _CACHED and not _is_importable(value):
            added = {name: it for name, it in vars(value).items() if name != "cache_parameters"}
            return _cached, (value.__wrapped__, value.cache_parameters()), added
        if type(value) is functools.cached_property:  # up to Python 3.11 it holds a lock
            return functools.cached_property, (value.func,), {"attrname": value.attrname}
        if not isinstance(value, FunctionType):
            return super().reducer_override(value)
        if value.__name__ == "__annotate__":
            return type(None), ()
        with annotations_readable(value):
            return super().reducer_override(value)


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _is_importable(function: Any) -> bool:
    """Whether another process would find it by its name."""
    home, name = str(getattr(function, "__module__", "")), getattr(function, "__qualname__", "")
    if home == "__main__" or home.startswith(PACKAGE_PREFIX):
        return False
    if home in cloudpickle.list_registry_pickle_by_value():
        return False
    found: Any = sys.modules.get(home)
    for part in name.split("."):
        found = getattr(found, part, None)
    return found is function


class _Copier(_Pickler):
    """Its classes are made anew, where cloudpickle would find the originals and write on them."""

    def reducer_override(self, value: Any) -> Any:
        reduced = super().reducer_override(value)
        if inspect.isclass(value) and isinstance(reduced, tuple):
            make, arguments, *rest = reduced
            if make.__name__.startswith("_make_skeleton"):
                return make, (*arguments[:-2], None, arguments[-1]), *rest
        return reduced


@dataclass(frozen=True, eq=False)
class _Sealed:
    """Stands for an object from a user's file, such as a default, where the file may not be run."""

    pickled: bytes
    text: str

    def __repr__(self) -> str:
        return self.text

    def __reduce__(self) -> tuple[Any, ...]:
        return _Sealed, (self.pickled, self.text)


class _Sealer(_Pickler):
    def reducer_override(self, value: Any) -> Any:
        home = value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", "")
        if str(home).startswith(PACKAGE_PREFIX):
            return _Sealed, (_dump(_Pickler, value), repr(value))
        return super().reducer_override(value)


class _Opener(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return (lambda pickled, _: pickle.loads(pickled)) if found is _Sealed else found


def unseal(pickled: bytes) -> Any:
    """Unpickle, in a process that may run the user's code."""
    return _Opener(io.BytesIO(pickled)).load()


def pack(value: Any, strategies: Iterable[Any] = (), *, sealed: bool = False) -> bytes:
    """The value pickled, with the code from users' files and from the strategies' modules.

    If it is `sealed`, only `unseal` brings the objects from users' files back to life.
    """
    return _by_value(_Sealer if sealed else _Pickler, value, strategies)


def copier(value: T, strategies: Iterable[Any]) -> Callable[[], T]:
    """Makes copies of the value as it is now, with the variables that its code uses.

    What holds something that can't be copied, such as an open file, stays the original.
    """
    try:
        pickled = _by_value(_Copier, value, strategies)
        pickle.loads(pickled)
    except Exception:
        return lambda: value
    return functools.partial(pickle.loads, pickled)


def _by_value(pickler: type[_Pickler], value: Any, strategies: Iterable[Any]) -> bytes:
    names = {str(getattr(each, "__module__", "")) for each in strategies}
    modules = [sys.modules[name] for name in names if name in sys.modules]
    own = [each for each in modules if not is_library_file(getattr(each, "__file__", None) or "")]
    with _LOCK:
        for module in own:
            cloudpickle.register_pickle_by_value(module)
        try:
            return _dump(pickler, value)
        finally:
            for module in own:
                cloudpickle.unregister_pickle_by_value(module)


def _dump(pickler: type[_Pickler], value: Any) -> bytes:
    pickler(file := io.BytesIO()).dump(value)
    return file.getvalue()
