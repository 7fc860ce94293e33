"""On Linux, hosts are forked from a server that has imported the harness, but no user's code.

A request is one packet, with the host's PYTHONPATH and file descriptors. The server forks a
*waiter*, which forks the host and reports its id, and later its exit status. So no host needs the
server once it has started.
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

_MOST_PATH_BYTES = 1 << 20  # more than a packet holds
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

    def serves(self, environment: Mapping[str, str]) -> bool:
        """Libraries read the environment as they load, so only the path for imports may differ."""
        same_path = {"PYTHONPATH": self.environment["PYTHONPATH"]}
        return {**environment, **same_path} == self.environment and self.process.poll() is None

    def close(self) -> None:
        self.requests.close()
        self.process.kill()
        self.process.wait()


def _request(environment: Mapping[str, str], descriptors: list[int]) -> None:
    global _server
    with _LOCK:
        if not (_server and _server.serves(environment)):
            if _server:
                _server.close()
            _server = _Server(environment)
        socket.send_fds(_server.requests, [os.fsencode(environment["PYTHONPATH"])], descriptors)


def _fork_on_request() -> None:
    """Returns only in a new host."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that waiters leave no zombies
    with socket.socket(fileno=os.dup(0)) as requests:
        while True:
            path, descriptors, *_ = socket.recv_fds(requests, _MOST_PATH_BYTES, 5)
            if not descriptors:
                os._exit(0)
            if not os.fork():
                break
            for each in descriptors:
                os.close(each)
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
    _change_python_path(os.fsdecode(path))
    for standard, each in enumerate(streams):
        os.dup2(each, standard)
    for each in descriptors:
        os.close(each)


def _change_python_path(path: str) -> None:
    """As if the process had started with it: what `site` added stays, at the end."""
    earlier = os.environ["PYTHONPATH"].split(os.pathsep)
    sys.path[:] = path.split(os.pathsep) + [each for each in sys.path if each not in earlier]
    os.environ["PYTHONPATH"] = path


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
