"""On Linux, hosts are forked from a server that has imported the harness, but no user's code.

A request is one packet of file descriptors. The server forks a *waiter*, which forks the host and
reports its id, and later its exit status. So no host needs the server once it has started.
The server of `multiprocessing` won't do: its children run the user's script again.
"""

import atexit
import gc
import importlib
import os
import signal
import socket
import subprocess
import sys
import threading
import weakref
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from multiprocessing.connection import wait
from typing import IO

from harness.entrants.processes.reaper import OWN_GROUP

_LOCK = threading.Lock()
_server: "_Server | None" = None


class ForkedHost:
    """The part of `Popen` that `ChildProcess` uses. Raises OSError if the server fails."""

    def __init__(self, environment: Mapping[str, str], errors: IO[bytes]) -> None:
        self._waiter, waiters_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        weakref.finalize(self, self._waiter.close)
        with ExitStack() as ours:
            with waiters_end, ExitStack() as theirs:
                hosts_input, self.stdin = _pipe(theirs, ours)
                self.stdout, hosts_output = _pipe(ours, theirs)
                theirs.callback(os.close, folder := os.open(".", os.O_PATH))
                files = (hosts_input, hosts_output, errors, waiters_end)
                _request(environment, [*(each.fileno() for each in files), folder])
            if not (pid := self._waiter.recv(16)):
                raise OSError("the fork server has ended")
            self.pid = int(pid)
            os.sched_setaffinity(self.pid, os.sched_getaffinity(0))
            ours.pop_all()

    def poll(self) -> int | None:
        return self.wait() if wait([self._waiter], 0) else None

    def wait(self, timeout: float | None = None) -> int:
        if not wait([self._waiter], timeout):
            raise subprocess.TimeoutExpired("host", timeout or 0)
        return int(self._waiter.recv(16, socket.MSG_PEEK) or -signal.SIGKILL)


def _pipe(reader: ExitStack, writer: ExitStack) -> tuple[IO[bytes], IO[bytes]]:
    read, write = os.pipe()
    return reader.enter_context(os.fdopen(read, "rb")), writer.enter_context(os.fdopen(write, "wb"))


class _Server:
    """It ends when this process does, however that dies, since its input then ends."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self.environment = environment
        self.requests, its_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with its_end:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=its_end.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=environment,
                **OWN_GROUP,
            )
        atexit.register(self.close)

    def close(self) -> None:
        self.requests.close()
        self.process.kill()
        self.process.wait()


def _request(environment: Mapping[str, str], descriptors: list[int]) -> None:
    """Libraries read the environment as they load, so a changed one needs a new server."""
    global _server
    with _LOCK:
        if not _server or _server.environment != environment or _server.process.poll() is not None:
            if _server:
                _server.close()
            _server = _Server(environment)
        socket.send_fds(_server.requests, [b"fork"], descriptors)


def _fork_on_request() -> None:
    """Returns only in a new host."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that waiters leave no zombies
    with socket.socket(fileno=os.dup(0)) as requests:
        while descriptors := socket.recv_fds(requests, 16, 5)[1]:
            if not os.fork():
                break
            for each in descriptors:
                os.close(each)
        else:
            os._exit(0)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    *streams, reports, folder = descriptors
    if host := os.fork():
        os.setpgid(host, host)
        for each in (0, *streams):
            os.close(each)
        with suppress(OSError):  # the harness has gone, and the host sees that too
            os.write(reports, b"%d" % host)
            os.write(reports, b"%d" % os.waitstatus_to_exitcode(os.waitpid(host, 0)[1]))
        os._exit(0)
    os.fchdir(folder)
    for standard, each in enumerate(streams):
        os.dup2(each, standard)
    for each in descriptors:
        os.close(each)


if __name__ == "__main__":
    import numpy.random

    from harness.entrants.processes.host import serve

    importlib.import_module("harness.entrants.loading")
    importlib.import_module("harness.entrants.kinds").named("bot")  # which loads every kind
    gc.freeze()  # or each host's collector would write to, and so copy, the pages that they share
    _fork_on_request()
    numpy.random.seed()  # a fork gives only Python's own generator a new seed
    importlib.invalidate_caches()
    serve()
