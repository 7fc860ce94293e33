"""A small process that ends the process groups which its parent leaves, however the parent dies.

It reads `+id` and `-id` lines. When its input ends, it kills the groups that are still listed.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

# For Popen: keeps Ctrl-C from the child and, except on Windows, groups all that it starts.
OWN_GROUP: dict[str, Any] = {
    "start_new_session": True,
    "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
}
_LOCK = threading.RLock()
_groups: set[int] = set()
_reaper: "subprocess.Popen[bytes] | None" = None


def watch(group: int) -> None:
    global _reaper
    with _LOCK:
        if _reaper is None:
            command = [sys.executable, "-I", "-S", __file__]
            _reaper = subprocess.Popen(
                command, 0, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, **OWN_GROUP
            )
        _groups.add(group)
        _tell(f"+{group}")


def end(group: int) -> None:
    """Kill a group now. With none left to watch, the reaper goes too."""
    global _reaper
    _kill(group)
    with _LOCK:
        _groups.discard(group)
        _tell(f"-{group}")
        if _reaper and not _groups:
            idle, _reaper = _reaper, None
            idle.kill()
            idle.communicate()


def _tell(line: str) -> None:
    with suppress(OSError):
        if _reaper and _reaper.stdin:
            _reaper.stdin.write(f"{line}\n".encode())


def _kill(group: int) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(group, signal.SIGTERM)
        else:
            os.killpg(group, signal.SIGKILL)


if __name__ == "__main__":
    for entry in sys.stdin:
        (_groups.add if entry[0] == "+" else _groups.discard)(int(entry[1:]))
    for left in _groups:
        _kill(left)
