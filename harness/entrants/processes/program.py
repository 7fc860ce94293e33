"""What both protocols share: a running program that is asked about one position at a time."""

import math
from abc import ABC, abstractmethod
from io import BufferedReader
from typing import IO, Any, cast

from harness.entrants.limits import Limits
from harness.entrants.processes.child import ChildProcess
from harness.entrants.processes.command import Command

LONGEST_LINE = 1 << 16
_SECONDS_TO_END = 0.5
FLUSH_ADVICE = (
    "A C or Haskell program doesn't flush a pipe by itself: end each answer with a newline, and "
    "call fflush(stdout) or hFlush stdout"
)


class ProgramProcess(ChildProcess, ABC):
    def __init__(self, command: Command, limits: Limits) -> None:
        self.limits = limits
        max_memory = limits.max_memory if limits.supervises else math.inf
        super().__init__(command.arguments(), self.read, max_memory, cwd=command.folder)

    def read_some(self, output: IO[bytes]) -> bytes:
        if not (chunk := cast(BufferedReader, output).read1()):
            raise EOFError
        return chunk

    @abstractmethod
    def read(self, output: IO[bytes]) -> Any:
        """The next message, as `ChildProcess` wants it."""

    def dismiss(self) -> None:
        """Ask it to end, and end it if it doesn't."""
        self.close(grace=_SECONDS_TO_END)
