"""Sending strategies to other processes, which may not have the user's modules."""

import inspect
import io
import pickle
import sys
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from types import FunctionType
from typing import Any, ForwardRef

import cloudpickle

from harness.entrants.python.signatures import annotations_readable
from harness.entrants.python.user_code import is_library_file
from harness.entrants.python.user_files import PACKAGE_PREFIX

_LOCK = threading.Lock()  # cloudpickle's list of modules belongs to the process


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        # From Python 3.14, these two hold on to the whole scope in which they were written.
        if type(value) is ForwardRef:
            return ForwardRef, (value.__forward_arg__,)
        if not isinstance(value, FunctionType):
            return super().reducer_override(value)
        if value.__name__ == "__annotate__":
            return type(None), ()
        with annotations_readable(value):
            return super().reducer_override(value)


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
    names = {str(getattr(each, "__module__", "")) for each in strategies}
    names |= {name for name in list(sys.modules) if name.startswith(PACKAGE_PREFIX)}
    modules = [sys.modules[name] for name in names if name in sys.modules]
    own = [each for each in modules if not is_library_file(getattr(each, "__file__", None) or "")]
    with _LOCK:
        for module in own:
            cloudpickle.register_pickle_by_value(module)
        try:
            return _dump(_Sealer if sealed else _Pickler, value)
        finally:
            for module in own:
                cloudpickle.unregister_pickle_by_value(module)


def _dump(pickler: type[_Pickler], value: Any) -> bytes:
    pickler(file := io.BytesIO()).dump(value)
    return file.getvalue()
