"""The `mnk` command: its subcommands, and how warnings and errors reach the user."""

import gc
import io
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Annotated, Any

import typer

from harness.cli import learning, playing, projects, scoring, solving, studies, tournaments
from harness.errors import HarnessWarning, InputError, RunError, naming_flags
from harness.inputs.values import printable
from harness.version import __version__

BAD_INPUT, FAILED = 2, 1

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help"], "max_content_width": 100},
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
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name that the terminal can't encode
    with warnings.catch_warnings(), naming_flags():
        warnings.simplefilter("default", HarnessWarning)
        warnings.showwarning = _show_warning
        try:
            app(arguments, prog_name="mnk")
        except InputError as error:
            _tell("error", *map(str, error.faults))
            sys.exit(BAD_INPUT)
        except RunError as error:
            _tell("error", "\n".join([str(error), *getattr(error, "__notes__", ())]))
            sys.exit(FAILED)


def launch() -> None:
    """`main` as a process of its own, which can skip some housekeeping."""
    # Importing the libraries makes a million objects that are never garbage.
    gc.set_threshold(100_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small
    try:
        main()
    finally:
        gc.freeze()


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    _tell("warning", str(message))


def _tell(kind: str, *messages: str) -> None:
    from tqdm import tqdm

    for message in messages:
        tqdm.write(f"{kind}: {printable(message)}", file=sys.stderr)
