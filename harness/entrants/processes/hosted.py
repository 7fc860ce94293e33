"""The harness's end of a host process."""

import os
import pickle
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Any

import psutil

from harness.entrants.limits import Limits
from harness.entrants.processes.child import ChildProcess
from harness.entrants.processes.fork_server import ForkedHost

_COMPILING_SECONDS = 300.0  # for our own start-up too, which isn't the entry's fault
_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONIOENCODING": "utf-8:replace",
    "PYTHONUNBUFFERED": "1",  # so that the last words before a crash reach the log
}


class HostProcess(ChildProcess):
    def __init__(self, limits: Limits) -> None:
        path = os.pathsep.join(map(os.path.abspath, sys.path))
        environment = os.environ | _ENVIRONMENT | {"PYTHONPATH": path}
        command = [sys.executable, "-P", "-m", "harness.entrants.processes.host"]
        super().__init__(command, pickle.load, limits.max_memory, env=environment)
        self._is_ready = False
        self.longest_move = 0.0  # in the latest call, in processor seconds

    def _start(self, command: Sequence[str], errors: IO[bytes], **options: Any) -> Any:
        if psutil.LINUX:  # Windows has no fork, and macOS's libraries don't survive one
            with suppress(OSError):  # a plain start works too, or shows what is wrong
                return ForkedHost(options["env"], errors)
        return super()._start(command, errors, **options)

    def call(self, method: str, seconds: float | None, *arguments: Any) -> Any:
        """Call a method of `Host`, which has `seconds` for each move. Raises what that raises.

        If the process doesn't answer it is closed, and `is_closed` says so.
        """
        try:
            if not self._is_ready:
                self._is_ready = bool(self.receive(_COMPILING_SECONDS))
            self.send(pickle.dumps((method, seconds, arguments)))
            kind = "working"
            while kind in ("working", "compiling"):
                kind, value = self.receive(_COMPILING_SECONDS if kind == "compiling" else seconds)
        except BaseException:
            self.close()
            raise
        if kind == "failed":
            raise value
        answer, self.longest_move = value
        return answer
