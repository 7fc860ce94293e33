"""The hosts that are running. All of one entry's players in a thread share one."""

import pickle
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar, cast

from harness.entrants.limits import Limits
from harness.entrants.processes.hosted import HostProcess
from harness.entrants.python.pickling import pack
from harness.errors import InputError, RunError

T = TypeVar("T")

MOST_HOSTS = 24  # beyond this many, idle ones are ended
_VISITOR = -1
_LOCK = threading.RLock()
_hosts: list["SharedHost"] = []  # the one that was joined last comes last
_keepers: set[Hashable] = set()


class LoadFailure(InputError):
    """A user's entry doesn't load. `hashes` are of the files that could be read."""

    printed = ""
    hashes: dict[str, str] = {}  # noqa: RUF012


class SharedHost(HostProcess):
    """`users` are the numbers of its scorers. Without any it is idle, and ends unless `kept`."""

    def __init__(self, entry: Hashable, limits: Limits) -> None:
        super().__init__(limits)
        self.entry, self.limits = entry, limits
        self.thread = threading.current_thread()
        self.users: set[int] = set()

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

    def join(self, user: int) -> SharedHost:
        """Its host, which is started unless this thread, or one that has ended, has one."""
        thread = threading.current_thread()
        with _LOCK:
            own = (it for it in _hosts if (it.entry, it.limits) == (self.entry, self.limits))
            free = (it for it in own if it.thread is thread or not it.thread.is_alive())
            host = next((it for it in free if not it.is_closed), None)
            if host:
                _hosts.remove(host)
        host = host or SharedHost(self.entry, self.limits)
        host.thread = thread
        host.users.add(user)
        with _LOCK:
            _hosts.append(host)
        _end_idle_hosts()
        return host

    def run(self, work: Callable[[], T]) -> T:
        """The work's result, from its host. Raises LoadFailure."""
        packed, host = self.pack(work), self.join(_VISITOR)
        try:
            return cast(T, pickle.loads(host.call("run", self.limits.start_time, packed)))
        except (InputError, RunError) as error:
            is_input = isinstance(error, InputError)
            failure = LoadFailure(*error.args if is_input else [f"{error} when it was loaded"])
            failure.printed = host.take_printed()
            raise failure from None
        finally:
            host.leave(_VISITOR)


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
