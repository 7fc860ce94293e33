"""A child process whose time, memory and output are watched."""

import math
import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import psutil

from harness.entrants.processes import footprint, reaper
from harness.errors import Crash, RunError, Timeout

LOG_BYTES = 128_000  # more than a log on disk takes, so that it can say when it is full
# Every thread's time counts towards `move_time`, and these libraries' idle threads spin.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_POLL_SECONDS = 0.025


def patience(seconds: float) -> float:
    """How long a process that may compute for `seconds` may sit idle without an answer."""
    return 2 + 2 * seconds


@dataclass
class _Wait:
    """For one message. `began` and `used` are the child's processor seconds at two looks."""

    seconds: float
    most_idle: float
    began: float = math.inf
    used: float = math.nan
    idle: float = 0.0


class _Watchdog:
    """One thread for all children, since waking one for each costs as much as a quick call."""

    def __init__(self) -> None:
        self.awaited: set[ChildProcess] = set()
        self._is_busy, self._thread = threading.Event(), threading.Thread()
        self._starting = threading.Lock()

    def watch(self, child: "ChildProcess") -> None:
        self.awaited.add(child)
        with self._starting:
            if not self._thread.is_alive():
                self._thread = threading.Thread(target=self._run, daemon=True)
                self._thread.start()
        if not self._is_busy.is_set():
            self._is_busy.set()

    def _run(self) -> None:
        while self._is_busy.wait():
            time.sleep(_POLL_SECONDS)
            self._is_busy.clear()
            for child in self.awaited.copy():
                self._is_busy.set()
                child.enforce_limits()


_watchdog = _Watchdog()


class ChildProcess:
    """`read` takes one message from the child's output, and raises EOFError at its end.

    The caller reads the pipe itself, which is three times as quick as a hand-over between
    threads. A watchdog thread ends the child if it breaks a limit meanwhile, and so the read.
    Raises OSError if the command can't be started.
    """

    def __init__(
        self,
        command: Sequence[str],
        read: Callable[[IO[bytes]], Any],
        max_memory: float,
        **options: Any,
    ) -> None:
        self._max_memory, self._memory_checked = max_memory, time.monotonic()
        # A file, since a pipe that is full would hold the child up.
        descriptor, self._errors_path = tempfile.mkstemp(prefix="mnk-")
        self._errors = os.fdopen(descriptor, "r+b", buffering=0)
        self._printed, self._log_room = bytearray(), LOG_BYTES
        self._read, self._lock = read, threading.RLock()
        self._wait: _Wait | None = None
        self._failure: RunError | None = None
        # The child appends, so that the file can be emptied under it.
        self._childs_end = Path(self._errors_path).open("ab", buffering=0)  # noqa: SIM115
        self._remove_errors_file()
        try:
            self._child = self._start(command, self._childs_end, **options)
        except BaseException:
            self._close_errors_file()
            raise
        reaper.watch(self._child.pid)
        self._process = psutil.Process(self._child.pid)

    def _start(self, command: Sequence[str], errors: IO[bytes], **options: Any) -> Any:
        options |= {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": errors}
        return subprocess.Popen(command, **reaper.OWN_GROUP, **options)

    def send(self, data: bytes) -> None:
        with suppress(OSError):  # it has died, which `receive` finds out
            self._child.stdin.write(data)
            self._child.stdin.flush()

    def end_input(self) -> None:
        with suppress(OSError):
            self._child.stdin.close()

    def receive(self, seconds: float | None, most_idle: float | None = None) -> Any:
        """The next message. Raises Timeout if it computes for `seconds` first, or else Crash.

        Waiting for a core counts for nothing, so a busy machine can't make it late.
        """
        self._wait = _Wait(seconds or math.inf, most_idle or patience(seconds or math.inf))
        _watchdog.watch(self)
        try:
            message = self._read(self._child.stdout)
        except Exception:  # whatever can't be read means that it is dead, or no longer itself
            raise self._failure or Crash(self._how_it_ended()) from None
        finally:
            _watchdog.awaited.discard(self)
            with self._lock:
                self._wait = None
        if self._failure:
            raise self._failure
        if time.monotonic() - self._memory_checked > _POLL_SECONDS:
            self._inspect(with_children=False)
        return message

    def let_threads_rest(self, seconds: float) -> None:
        """Wait, for so long at most, until none of several threads wants a core."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and self._has_busy_threads():
            time.sleep(0.001)

    def comes_to_rest(self, seconds: float) -> bool:
        """Wait until it has stopped computing. False if it computes for longer than `seconds`."""
        deadline = time.monotonic() + patience(seconds)
        began = used = self._inspect(with_children=True)[0]
        while used - began <= seconds and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
            before = used
            used, is_running = self._inspect(with_children=True)
            if used == before and not is_running and not self._has_busy_threads():
                return True
        return False

    def processor_seconds(self) -> float:
        """So far, with its children's. The system counts them in ticks of about 0.01 s."""
        return self._inspect(with_children=True)[0]

    def megabytes(self) -> float:
        return footprint.shared_once([self._process, *self._children()]) / 1e6

    def _has_busy_threads(self) -> bool:
        with suppress(psutil.Error):  # only on Linux can a thread be looked at like a process
            return any(_wants_a_core(psutil.Process(it.id)) for it in self._process.threads()[1:])
        return False

    def take_printed(self) -> str:
        self._collect_output()
        printed, self._printed = self._printed, bytearray()
        return printed.decode(errors="replace").replace("\r\n", "\n")

    def log(self, data: bytes) -> None:
        """Add to what it has printed, as far as there is room."""
        self._printed += data[: self._log_room]
        self._log_room -= min(len(data), self._log_room)

    @property
    def pid(self) -> int:
        return int(self._child.pid)

    @property
    def is_closed(self) -> bool:
        return self._errors.closed

    def close(self, grace: float = 0.0) -> None:
        """End it and all that it has started. What it printed can still be taken.

        It first has `grace` seconds to go by itself.
        """
        if not self.is_closed:
            strays = self._children()
            if grace:
                with suppress(subprocess.TimeoutExpired):
                    self._child.wait(grace)
            with self._lock:
                self._kill(strays)
                self._child.wait()
                self._collect_output()
                self._close_errors_file()
            for pipe in (self._child.stdin, self._child.stdout):
                with suppress(OSError):
                    pipe.close()

    def _kill(self, strays: list[Any]) -> None:
        reaper.end(self._child.pid)
        for stray in strays:
            with suppress(psutil.Error):
                stray.kill()

    def _close_errors_file(self) -> None:
        self._errors.close()
        self._childs_end.close()
        self._remove_errors_file()

    def _remove_errors_file(self) -> None:
        with suppress(OSError):  # Windows refuses while it is open
            Path(self._errors_path).unlink()

    def enforce_limits(self) -> None:
        with self._lock:
            if self._wait and not self.is_closed:
                try:
                    self._look(self._wait)
                except RunError as error:
                    self._failure = self._failure or error
                    self._kill(self._children())

    def _look(self, wait: _Wait) -> None:
        """Raises the limit that it has broken."""
        if self._child.poll() is not None:
            reaper.end(self._child.pid)  # its own children may hold the pipe open
            return
        used, is_running = self._inspect(with_children=True)
        wait.idle += _POLL_SECONDS * (not is_running and used == wait.used)
        wait.began, wait.used = min(wait.began, used), used
        if used - wait.began > wait.seconds + _POLL_SECONDS:
            raise Timeout(f"took more than {wait.seconds:g} s of processor time")
        if wait.idle > wait.most_idle:
            raise Timeout(f"sat idle for {wait.most_idle:.3g} s without an answer")

    def _inspect(self, with_children: bool) -> tuple[float, bool]:
        """Its processor seconds so far, and whether it wants a core. Raises Crash if too large."""
        self._collect_output()
        self._memory_checked = time.monotonic()
        seconds, size, is_running = 0.0, 0, False
        family = [self._process, *(self._children() if with_children else ())]
        for process in family:
            with suppress(psutil.Error), process.oneshot():
                seconds += sum(process.cpu_times()[:4])
                size += process.memory_info().rss
                is_running |= _wants_a_core(process)
        most = self._max_memory * 1e6
        if size > most and footprint.shared_once(family) > most:  # which is slower to find out
            raise Crash(f"used more than {self._max_memory:,} MB of memory")
        return seconds, is_running

    def _children(self) -> list[Any]:
        # psutil goes through all the machine's processes, but Linux tells at once if it has none.
        with suppress(OSError):
            lists = list(Path(f"/proc/{self.pid}/task").glob("*/children"))
            if lists and not any(map(Path.read_bytes, lists)):
                return []
        with suppress(psutil.Error):
            return list(self._process.children(recursive=True))
        return []

    def _collect_output(self) -> None:
        with self._lock:
            if not self._errors.closed and os.fstat(self._errors.fileno()).st_size:
                self._errors.seek(0)
                self.log(self._errors.read(self._log_room) or b"")
                self._errors.truncate(0)
                self._childs_end.seek(0)  # on Windows it would write on from where it was

    def _how_it_ended(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            status = self._child.wait(1)
            if status < 0:
                return f"crashed ({signal.strsignal(-status)})"
            return f"ended its process with status {status}"
        return "closed or garbled its output"


def _wants_a_core(process: Any) -> bool:
    """Only Linux tells: Windows and macOS call a sleeping process running too."""
    busy = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
    return bool(psutil.LINUX) and process.status() in busy
