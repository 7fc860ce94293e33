"""What the commands share: their common flags, and the way they print.

Commands import the modules that do the work inside their bodies, to keep `--help` quick.
Numbers are taken as text, so that a flag reads `10,000` or `5%` just as a config does.
"""

import json
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Annotated, Any, TypeVar

import typer

T = TypeVar("T")

# A position may begin with a dash, as in --X/-O-/---.
TAKES_POSITION = {"ignore_unknown_options": True}

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document instead.")]
BoardFlag = Annotated[
    str, typer.Option("--board", metavar="B", help="Width x height x k, as in 3x3 or 7x6x4.")
]
PositionBoardFlag = Annotated[
    str | None,
    typer.Option("--board", metavar="B", help="Such as 7x6x4. By default the position's shape."),
]
SeedFlag = Annotated[str, typer.Option("--seed", metavar="N", help="Fixes all chance.")]
RandomPliesFlag = Annotated[
    str, typer.Option("--random-plies", metavar="N", help="Open each game with N random moves.")
]


def answer(
    compute: Callable[[], T],
    render: Callable[[T], Any],
    as_json: bool,
    to_json: Callable[[Any], Any] = lambda result: result.to_dict(),
) -> None:
    """Do a command's work, then print the result for a person or as JSON."""
    with redirect_stdout(sys.stderr):  # a user's strategy may print
        result = compute()
    if as_json:
        print(json.dumps(to_json(result), indent=2, allow_nan=False))
    else:
        from harness.reporting.terminal import show

        show(render(result))


def each_to_dict(results: list[Any]) -> list[Any]:
    return [result.to_dict() for result in results]
