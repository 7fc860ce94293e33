"""Sending strategies to other processes, which may not have the user's modules."""

import io
import sys
import threading
from collections.abc import Iterable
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


def pack(value: Any, strategies: Iterable[Any] = ()) -> bytes:
    """The value pickled, with the code from users' files and from the strategies' modules."""
    names = {str(getattr(each, "__module__", "")) for each in strategies}
    names |= {name for name in list(sys.modules) if name.startswith(PACKAGE_PREFIX)}
    modules = [sys.modules[name] for name in names if name in sys.modules]
    own = [each for each in modules if not is_library_file(getattr(each, "__file__", None) or "")]
    with _LOCK:
        for module in own:
            cloudpickle.register_pickle_by_value(module)
        try:
            _Pickler(file := io.BytesIO()).dump(value)
            return file.getvalue()
        finally:
            for module in own:
                cloudpickle.unregister_pickle_by_value(module)
