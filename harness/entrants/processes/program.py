"""What both protocols share: a running program that is asked about one position at a time."""

import math
import os
from abc import ABC, abstractmethod
from io import BufferedReader
from typing import IO, Any, cast

from harness.entrants.limits import Limits
from harness.entrants.processes.child import ONE_THREAD, ChildProcess
from harness.entrants.processes.command import Command

LONGEST_LINE = 1 << 16
_SECONDS_TO_END = 1.0  # the figure that the Gomocup protocol suggests
FLUSH_ADVICE = (
    "A C or Haskell program doesn't flush a pipe by itself: end each answer with a newline, and "
    "call fflush(stdout) or hFlush stdout"
)


class ProgramProcess(ChildProcess, ABC):
    def __init__(self, command: Command, limits: Limits) -> None:
        self.limits = limits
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

    def dismiss(self) -> None:
        """Ask it to end, and end it if it doesn't."""
        self.ask_to_end()
        self.close(grace=_SECONDS_TO_END)
