"""What can go wrong: bad input, a failure while running, or a doubt worth a warning."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

Where = tuple[str | int, ...]

_is_command_line = False


class Fault(NamedTuple):
    """One thing wrong with the input, and the keys that lead to it in a config or a spec."""

    where: Where
    message: str

    def __str__(self) -> str:
        keys = ".".join(key.strip("`") for key in self.where if isinstance(key, str))
        return f"{keys}: {self.message}" if keys else self.message


class InputError(ValueError):
    """The input is wrong, or asks for more than a stated limit. The message names the cause."""

    def __init__(self, *faults: str | Fault) -> None:
        super().__init__(*faults)
        self.faults = [Fault((), fault) if isinstance(fault, str) else fault for fault in faults]

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


class RunError(RuntimeError):
    """Work that had begun could not go on: a strategy failed, a worker died, the disk is full."""

    fault = "error"  # its kind, where a strategy may forfeit a game by it
    is_presumed = False  # charged without asking, to a strategy that has failed too often


class IllegalAnswer(RunError):
    """A strategy answered, but with no legal move or no score."""

    fault = "illegal"


class Timeout(RunError):
    """A strategy took longer than it may."""

    fault = "timeout"


class Crash(RunError):
    """A strategy's process died, or outgrew its memory."""

    fault = "crash"


class HarnessWarning(UserWarning):
    """The input is legal, but probably not what was meant."""


def warn(message: str) -> None:
    warnings.warn(message, HarnessWarning, stacklevel=2)


class Faults:
    """Collects input errors, so that all of a file's faults are reported at once."""

    def __init__(self) -> None:
        self._found: list[Fault] = []

    @contextmanager
    def at(self, *where: str | int) -> Iterator[None]:
        """Note an InputError from the block as lying under these keys, and carry on."""
        try:
            yield
        except InputError as error:
            self._found += [Fault(where + fault.where, fault.message) for fault in error.faults]

    def add(self, message: str, *where: str | int) -> None:
        self._found.append(Fault(where, message))

    def raise_any(self) -> None:
        if self._found:
            raise InputError(*dict.fromkeys(self._found)) from None


@contextmanager
def about(name: str) -> Iterator[None]:
    """Name the argument in an InputError from the block."""
    faults = Faults()
    with faults.at(name):
        yield
    faults.raise_any()


@contextmanager
def naming_flags() -> Iterator[None]:
    """Within the block, messages are for somebody who typed `mnk`, and not for Python code."""
    global _is_command_line
    before, _is_command_line = _is_command_line, True
    try:
        yield
    finally:
        _is_command_line = before


def argument(name: str, value: object = None) -> str:
    """As the caller writes it: `max_games` and `force=True`, or --max-games and --force."""
    if not _is_command_line:
        return f"`{name}`" if value is None else f"{name}={value!r}"
    flag = "--" + name.replace("_", "-")
    return flag if value is None or value is True else f"{flag} {value}"


def command(name: str, **values: object) -> str:
    """As the caller writes it: `harness.run(..., resume=True)`, or `mnk run --resume`."""
    arguments = [argument(*each) for each in values.items()]
    if _is_command_line:
        return f"`{' '.join(['mnk', name, *arguments])}`"
    return f"`harness.{name}(..., {', '.join(arguments)})`" if values else f"`harness.{name}`"
