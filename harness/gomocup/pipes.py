"""Standard input and output as a line to another program, out of the reach of users' code."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass

_LONGEST_LINE = 4096


@dataclass(frozen=True)
class Pipes:
    incoming: int
    outgoing: int

    def lines(self) -> Iterator[str]:
        """Lines as they arrive. CR LF gives an empty one too.

        A text file won't do: after a lone CR it waits to see whether LF follows.
        """
        rest = b""
        while chunk := os.read(self.incoming, _LONGEST_LINE):
            *whole, rest = (line[:_LONGEST_LINE] for line in re.split(rb"[\r\n]", rest + chunk))
            yield from (line.decode("utf-8-sig", "replace") for line in whole)
        yield rest.decode("utf-8-sig", "replace")

    def send(self, line: str) -> None:
        os.write(self.outgoing, f"{line[:_LONGEST_LINE]}\n".encode(errors="replace"))


@contextmanager
def private_pipes() -> Iterator[Pipes]:
    """From now on the rest of the process reads nothing, and prints to standard error.

    Some managers read standard error from the same pipe. What is printed is then dropped.
    """
    pipes, errors = Pipes(os.dup(0), os.dup(1)), os.dup(2)
    nowhere = os.open(os.devnull, os.O_RDWR)
    if os.path.sameopenfile(1, 2) and not os.isatty(1):
        os.dup2(nowhere, 2)
    os.dup2(nowhere, 0)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr), suppress(BrokenPipeError):  # the other side has left
            yield pipes
    finally:
        sys.stderr.flush()
        os.dup2(errors, 2)  # for the message of an error that ends the command
