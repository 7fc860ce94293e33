"""The hosts that are running. All of one entry's players in a thread share one."""

import os
import pickle
import sys
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO, Any, NamedTuple, TypeVar, cast

import psutil

from harness.entrants.limits import Limits
from harness.entrants.processes.child import ONE_THREAD, ChildProcess
from harness.entrants.processes.fork_server import ForkedHost
from harness.entrants.python.pickling import pack
from harness.errors import InputError, RunError
from harness.players.activity import ProcessTime

T = TypeVar("T")

MOST_HOSTS = 32  # beyond this many, idle ones are ended
_COMPILING_SECONDS = 300.0  # for our own start-up too, which isn't the entry's fault
_ENVIRONMENT = ONE_THREAD | {
    "PYTHONIOENCODING": "utf-8:replace",
    "PYTHONUNBUFFERED": "1",  # so that the last words before a crash reach the log
}
_VISITOR = -1
_LOCK = threading.RLock()
_hosts: list["HostProcess"] = []  # the one that was joined last comes last
_keepers: set[Hashable] = set()


class LoadFailure(InputError):
    """A user's entry doesn't load. `hashes` are of the files that could be read."""

    printed = ""
    hashes: dict[str, str] = {}  # noqa: RUF012


class HostProcess(ChildProcess):
    """The harness's end of a host. `users` are the numbers of its scorers.

    Without any it is idle, and ends unless it is `kept`.
    """

    def __init__(self, entry: Hashable, limits: Limits) -> None:
        path = os.pathsep.join(map(os.path.abspath, sys.path))
        environment = os.environ | _ENVIRONMENT | {"PYTHONPATH": path}
        command = [sys.executable, "-P", "-m", "harness.entrants.processes.host"]
        super().__init__(command, pickle.load, limits.max_memory, env=environment)
        self.entry, self.limits = entry, limits
        self.thread = threading.current_thread()
        self.users: set[int] = set()
        self._is_ready = False
        self.latest_call = ProcessTime()

    def _start(self, command: Sequence[str], errors: IO[bytes], **options: Any) -> Any:
        if psutil.LINUX:  # Windows has no fork, and macOS's libraries don't survive one
            with suppress(OSError):  # a plain start works too, or shows what is wrong
                return ForkedHost(options["env"], errors)
        return super()._start(command, errors, **options)

    def call(self, method: str, seconds: float | None, *arguments: Any) -> Any:
        """Call a method of `Host`, which has `seconds` for each move. Raises what that raises.

        If the process doesn't answer it is closed, and `is_closed` says so.
        """
        start_time, kind = self.limits.start_time, "working"
        allowed = {"working": seconds, "starting": start_time, "compiling": _COMPILING_SECONDS}
        try:
            if not self._is_ready:
                self._is_ready = bool(self.receive(_COMPILING_SECONDS))
            self.send(pickle.dumps((method, seconds, arguments)))
            while kind in allowed:
                kind, value = self.receive(allowed[kind])
        except BaseException as error:
            self.close()
            if kind == "starting" and method == "score" and isinstance(error, RunError):
                raise type(error)(f"{error} when it was loaded afresh, for its move") from None
            raise
        if kind == "failed":
            raise value
        answer, self.latest_call = value
        return answer

    def leave(self, user: int) -> None:
        self.users.discard(user)
        _end_idle_hosts()


class Guest(NamedTuple):
    """An entry that lives in hosts. `objects` are the user's, whose modules go there with it."""

    entry: Hashable
    limits: Limits
    objects: list[Any]

    def pack(self, work: Callable[[], Any]) -> bytes:
        try:
            return pack(work, self.objects)
        except Exception as error:
            raise LoadFailure(f"it can't be sent to a process of its own: {error}") from None

    def join(self, user: int) -> HostProcess:
        """Its host, which is started unless this thread, or one that has ended, has one."""
        thread = threading.current_thread()
        with _LOCK:
            own = (it for it in _hosts if (it.entry, it.limits) == (self.entry, self.limits))
            free = (it for it in own if it.thread is thread or not it.thread.is_alive())
            host = next((it for it in free if not it.is_closed), None)
            if host:
                _hosts.remove(host)
        host = host or HostProcess(self.entry, self.limits)
        host.thread = thread
        host.users.add(user)
        with _LOCK:
            _hosts.append(host)
        _end_idle_hosts()
        return host

    def run(self, work: Callable[[], T], seconds: float | None = None) -> T:
        """The work's result, from its host, with `seconds` for each move. Raises LoadFailure."""
        seconds = seconds or self.limits.start_time
        packed, host = self.pack(work), self.join(_VISITOR)
        try:
            return cast(T, pickle.loads(host.call("run", seconds, packed)))
        except (InputError, RunError) as error:
            is_input = isinstance(error, InputError)
            failure = LoadFailure(*error.args if is_input else [f"{error} when it was loaded"])
            failure.printed = host.take_printed()
            raise failure from None
        finally:
            host.leave(_VISITOR)

    def dismiss(self, above_megabytes: float = -1) -> None:
        """End its idle hosts that are larger than that, even if they are kept."""
        with _LOCK:
            idle = [host for host in _hosts if host.entry == self.entry and not host.users]
        for host in idle:
            if host.megabytes() > above_megabytes:
                host.close()


def keep(keeper: Hashable) -> None:
    """Idle hosts stay running until every keeper has let them go."""
    _keepers.add(keeper)


def let_go(keeper: Hashable) -> None:
    _keepers.discard(keeper)
    _end_idle_hosts()


@contextmanager
def kept() -> Iterator[None]:
    keep(keeper := object())
    try:
        yield
    finally:
        let_go(keeper)


def _end_idle_hosts() -> None:
    with _LOCK:
        running = [host for host in _hosts if not host.is_closed]
        surplus = max(0, len(running) - MOST_HOSTS) if _keepers else len(running)
        ended = [host for host in running if not host.users][:surplus]
        _hosts[:] = [host for host in running if host not in ended]
    for host in ended:
        host.close()
