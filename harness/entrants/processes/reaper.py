"""A small process that ends the process groups which its parent leaves, however the parent dies.

It reads `+id` and `-id` lines. When its input ends, it kills the groups that are still listed.
"""

import atexit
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
_LOCK = threading.Lock()
_reaper: "subprocess.Popen[bytes] | None" = None


def watch(group: int) -> None:
    global _reaper
    with _LOCK:
        if _reaper is None or _reaper.poll() is not None:
            # It lives as long as we do, so it must hold on to no folder or output of the user's.
            _reaper = subprocess.Popen(
                [sys.executable, "-I", "-S", __file__],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=sys.prefix,
                **OWN_GROUP,
            )
    _tell(f"+{group}")


def end(group: int) -> None:
    """Kill a group now."""
    _kill(group)
    _tell(f"-{group}")


@atexit.register
def _dismiss() -> None:
    """Or Python would warn of an open pipe and a running process."""
    global _reaper
    reaper, _reaper = _reaper, None
    if reaper:
        with suppress(subprocess.TimeoutExpired):  # a fork of ours may hold the pipe open
            reaper.communicate(timeout=1)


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
    groups = set[int]()
    for entry in sys.stdin:
        (groups.add if entry[0] == "+" else groups.discard)(int(entry[1:]))
    for left in groups:
        _kill(left)
