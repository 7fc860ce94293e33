"""Sending strategies to other processes, which may not have the user's modules."""

import sys
import threading
from collections.abc import Iterable
from typing import Any

import cloudpickle

from harness.entrants.python.user_code import is_library_file
from harness.entrants.python.user_files import PACKAGE_PREFIX

_LOCK = threading.Lock()  # cloudpickle's list of modules belongs to the process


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
            return bytes(cloudpickle.dumps(value))
        finally:
            for module in own:
                cloudpickle.unregister_pickle_by_value(module)
