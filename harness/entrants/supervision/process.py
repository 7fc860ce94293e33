"""A child process whose time, memory and output are watched."""

import math
import os
import queue
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, cast

import psutil

from harness.entrants.supervision import reaper
from harness.errors import Crash, Timeout

LOG_BYTES = 128_000  # more than a log on disk takes, so that it can say when it is full
_POLL_SECONDS = 0.025
_ENDED = object()


def patience(seconds: float) -> float:
    """How long a process that may compute for `seconds` may sit idle without an answer."""
    return 2 + 2 * seconds


class ChildProcess:
    """`read` takes one message from the child's output, and raises EOFError at its end.

    Raises OSError if the command can't be started.
    """

    def __init__(
        self,
        command: Sequence[str],
        read: Callable[[IO[bytes]], Any],
        max_memory: int,
        **options: Any,
    ) -> None:
        self._max_memory, self._memory_checked = max_memory, time.monotonic()
        # A file, since a pipe that is full would hold the child up.
        descriptor, self._errors_path = tempfile.mkstemp(prefix="mnk-")
        self._errors = os.fdopen(descriptor, "r+b", buffering=0)
        self._printed, self._log_room = bytearray(), LOG_BYTES
        self._messages: queue.SimpleQueue[Any] = queue.SimpleQueue()
        options |= {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        # The child appends, so that the file can be emptied under it.
        with Path(self._errors_path).open("ab") as errors:
            self._remove_errors_file()
            # A session of its own keeps Ctrl-C from it, and makes a group of all that it starts.
            self._child = subprocess.Popen(
                command, stderr=errors, start_new_session=True, **options
            )
        reaper.watch(self._child.pid)
        self._process = psutil.Process(self._child.pid)
        threading.Thread(target=self._listen, args=(read,), daemon=True).start()

    def send(self, data: bytes) -> None:
        assert self._child.stdin is not None
        with suppress(OSError):  # it has died, which `receive` finds out
            self._child.stdin.write(data)
            self._child.stdin.flush()

    def receive(self, seconds: float | None) -> Any:
        """The next message. Raises Timeout if it computes for `seconds` first, or else Crash.

        Waiting for a core counts for nothing, so a busy machine can't make it late.
        """
        idle, began, used = 0.0, math.inf, math.nan
        while True:
            with suppress(queue.Empty):
                message = self._messages.get(timeout=_POLL_SECONDS)
                if message is _ENDED:
                    raise Crash(self._how_it_ended())
                if time.monotonic() - self._memory_checked > _POLL_SECONDS:
                    self._inspect(with_children=False)
                return message
            if self._child.poll() is not None and self._messages.empty():
                reaper.end(self._child.pid)  # its own children may hold the pipe open
                continue
            before, (used, is_running) = used, self._inspect(with_children=True)
            began = min(began, used)
            idle += _POLL_SECONDS * (not is_running and used == before)
            if seconds is not None and self._messages.empty():
                if used - began > seconds + _POLL_SECONDS:
                    raise Timeout(f"took more than {seconds:g} s of processor time")
                if idle > patience(seconds):
                    raise Timeout(f"sat idle for {patience(seconds):g} s without an answer")

    def take_printed(self) -> str:
        self._collect_output()
        printed, self._printed = self._printed, bytearray()
        return printed.decode(errors="replace")

    def log(self, data: bytes) -> None:
        """Add to what it has printed, as far as there is room."""
        self._printed += data[: self._log_room]
        self._log_room -= min(len(data), self._log_room)

    @property
    def is_closed(self) -> bool:
        return self._errors.closed

    def close(self) -> None:
        """End it and all that it has started. What it printed can still be taken."""
        if not self.is_closed:
            strays = self._children()
            reaper.end(self._child.pid)
            for stray in strays:
                with suppress(psutil.Error):
                    stray.kill()
            self._child.wait()
            self._collect_output()
            self._errors.close()
            self._remove_errors_file()
            with suppress(OSError):
                cast(IO[bytes], self._child.stdin).close()

    def _remove_errors_file(self) -> None:
        with suppress(OSError):  # Windows refuses while it is open
            Path(self._errors_path).unlink()

    def _listen(self, read: Callable[[IO[bytes]], Any]) -> None:
        # Whatever can't be read means that the child is dead, or no longer itself.
        with cast(IO[bytes], self._child.stdout) as output, suppress(Exception):
            while True:
                self._messages.put(read(output))
        self._messages.put(_ENDED)

    def _inspect(self, with_children: bool) -> tuple[float, bool]:
        """Its processor seconds so far, and whether it wants a core. Raises Crash if too large."""
        self._collect_output()
        self._memory_checked = time.monotonic()
        seconds, size, is_running = 0.0, 0, False
        for process in [self._process, *(self._children() if with_children else ())]:
            with suppress(psutil.Error), process.oneshot():
                seconds += sum(process.cpu_times()[:4])
                size += process.memory_info().rss
                is_running |= process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        if size > self._max_memory * 1e6:
            raise Crash(f"used more than {self._max_memory:,} MB of memory")
        return seconds, is_running

    def _children(self) -> list[Any]:
        with suppress(psutil.Error):
            return list(self._process.children(recursive=True))
        return []

    def _collect_output(self) -> None:
        if not self._errors.closed and os.fstat(self._errors.fileno()).st_size:
            self._errors.seek(0)
            self.log(self._errors.read(self._log_room) or b"")
            self._errors.truncate(0)

    def _how_it_ended(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            status = self._child.wait(1)
            if status < 0:
                return f"crashed ({signal.strsignal(-status)})"
            return f"ended its process with status {status}"
        return "closed or garbled its output"
