"""What both protocols share: a running program that is asked about one position at a time."""

import math
import os
import time
from abc import ABC, abstractmethod
from io import BufferedReader
from typing import IO, Any, cast

from harness.entrants.limits import Limits
from harness.entrants.processes.child import ONE_THREAD, ChildProcess
from harness.entrants.processes.command import Command
from harness.players.activity import ProcessTime

LONGEST_LINE = 1 << 16
_SECONDS_TO_END = 1.0  # the figure that the Gomocup protocol suggests
_SECONDS_BETWEEN_READINGS = 0.02  # of its clock, which costs more to read than a quick answer
FLUSH_ADVICE = (
    "A C or Haskell program doesn't flush a pipe by itself: end each answer with a newline, and "
    "call fflush(stdout) or hFlush stdout"
)


class ProgramProcess(ChildProcess, ABC):
    def __init__(self, command: Command, limits: Limits) -> None:
        self.limits = limits
        self._used: float | None = None  # at the last reading of its clock
        self._read_at = -math.inf
        max_memory = limits.max_memory if limits.supervises else math.inf
        env = os.environ | ONE_THREAD | command.env
        super().__init__(command.arguments(), self.read, max_memory, cwd=command.start, env=env)

    def read_some(self, output: IO[bytes]) -> bytes:
        if not (chunk := cast(BufferedReader, output).read1()):
            raise EOFError
        return chunk

    @abstractmethod
    def read(self, output: IO[bytes]) -> Any:
        """The next message, as `ChildProcess` wants it."""

    @abstractmethod
    def ask_to_end(self) -> None: ...

    def start_timing(self) -> None:
        self._used, self._read_at = self.processor_seconds(), time.perf_counter()

    def time_since(self, asked_at: float) -> ProcessTime:
        """After an answer: what it has used since the last reading, and for that answer.

        A quick answer counts as long as it was waited for, and its seconds come with a later one.
        """
        now, before = time.perf_counter(), self._used
        if now - self._read_at < _SECONDS_BETWEEN_READINGS:
            return ProcessTime(0.0, now - asked_at)
        self.start_timing()
        if before is None:  # the time that it took to start is in this answer's
            return ProcessTime()
        used, waited = max(0.0, cast(float, self._used) - before), now - asked_at
        return ProcessTime(used, waited if waited < _SECONDS_BETWEEN_READINGS else used)

    def dismiss(self) -> None:
        """Ask it to end, and end it if it doesn't."""
        self.ask_to_end()
        self.close(grace=_SECONDS_TO_END)
