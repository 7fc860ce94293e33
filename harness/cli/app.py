"""The `mnk` command: its subcommands, and how warnings and errors reach the user."""

import errno
import gc
import io
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Annotated, Any

import typer

from harness.cli import learning, playing, projects, scoring, solving, studies, tournaments
from harness.errors import HarnessWarning, InputError, RunError, naming_flags
from harness.inputs.values import printable
from harness.kernels import clock
from harness.version import __version__

BAD_INPUT, FAILED = 2, 1
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Example: mnk init demo, then mnk run demo/tournament.yaml",
)
for module in (projects, tournaments, scoring, studies, solving, learning, playing):
    app.add_typer(module.commands)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"mnk-harness {__version__}")
        raise typer.Exit


@app.callback()
def _introduce(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Find out which tic-tac-toe heuristic is better, and why, on any m,n,k board."""


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command. It ends by raising SystemExit."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A legacy code page, as in a redirection on Windows, lacks − and the boards' frames.
            stream.reconfigure(encoding="utf-8", errors="replace")
    with warnings.catch_warnings(), naming_flags():
        warnings.simplefilter("default", HarnessWarning)
        warnings.showwarning = partial(_show_warning, set())
        try:
            with _output_delivered():
                app(arguments, prog_name="mnk")
        except InputError as error:
            _tell("error", *map(str, error.faults))
            sys.exit(BAD_INPUT)
        except RunError as error:
            _tell("error", "\n".join([str(error), *getattr(error, "__notes__", ())]))
            sys.exit(FAILED)


def launch() -> None:
    """`main` as a process of its own, which can skip some housekeeping."""
    # Importing the libraries and compiling make a million objects that are never garbage.
    gc.set_threshold(100_000)
    clock.on_pause.append(lambda _: gc.freeze())
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small
    try:
        main()
    finally:
        gc.freeze()


@contextmanager
def _output_delivered() -> Iterator[None]:
    """Standard output is flushed by the end of the block, and a full disk is our own error."""
    try:
        try:
            yield
        finally:
            print(end="", flush=True)
    except OSError as error:
        if error.errno not in (*_NO_ROOM, errno.EPIPE):
            raise
        # Python would try again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno == errno.EPIPE:  # the reader has seen enough
            sys.exit(FAILED)
        raise RunError(f"can't write {error.filename or 'the output'}: {error.strerror}") from None


def _show_warning(shown: set[str], message: Warning | str, *_: Any, **__: Any) -> None:
    """Once only: a result repeats a warning that was given before its games."""
    if (text := str(message)) not in shown:
        shown.add(text)
        _tell("warning", text)


def _tell(kind: str, *messages: str) -> None:
    from tqdm import tqdm

    for message in messages:
        tqdm.write(f"{kind}: {printable(message)}", file=sys.stderr)
