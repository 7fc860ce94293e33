"""What the commands share: their common flags, and the way they print.

Commands import the modules that do the work inside their bodies, to keep `--help` quick.
Numbers are taken as text, so that a flag reads `10,000` or `5%` just as a config does.
"""

import json
import pkgutil
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

import harness
from harness.errors import warn

T = TypeVar("T")

ANSWER_IS_NO = 3

# A position may begin with a dash, as in --X/-O-/---.
TAKES_POSITION = {"ignore_unknown_options": True}


def flag(metavar: str, meaning: str, *names: str) -> Any:
    """An option that takes a value. Without `names`, it is named after its parameter."""
    return typer.Option(*names, metavar=metavar, help=meaning)


def switch(name: str, meaning: str) -> Any:
    return typer.Option(name, help=meaning)


def operand(metavar: str, meaning: str) -> Any:
    return typer.Argument(metavar=metavar, help=meaning)


ConfigArgument = Annotated[Path, operand("CONFIG", "A YAML file.")]
AsJson = Annotated[bool, switch("--json", "Print one JSON document instead.")]
BoardFlag = Annotated[str, flag("B", "Width x height x k, as in 3x3 or 5x5x4; or connect4.")]
PositionBoardFlag = Annotated[
    str | None, flag("B", "Such as 5x5x4 or connect4. By default the position's shape.")
]
SeedFlag = Annotated[str, flag("N", "The same seed gives the same result.")]
RandomPliesFlag = Annotated[str, flag("N", "Open each game with N random moves.")]
JobsFlag = Annotated[
    str | None, flag("N", "How many processes to use. By default one for each core.")
]
SchedulerFlag = Annotated[str | None, flag("ADDRESS", "Play on this Dask cluster.")]
ForceFlag = Annotated[bool, switch("--force", "Replace the run in the folder.")]
Override = Annotated[str | None, flag("N", "Use this in place of the config's value.")]


def answer(
    compute: Callable[[], T],
    view: str,
    as_json: bool,
    to_json: Callable[[T], Any] | None = None,
    **settings: Any,
) -> T:
    """Do a command's work, then print its warnings, and the result as JSON or for a person.

    `view` is a "module:function" of `reporting.views`, which is slow to import. It gets
    the result and the `settings`.
    """
    try:
        with redirect_stdout(sys.stderr):  # a user's strategy may print
            result = compute()
            for warning in getattr(result, "warnings", ()):
                warn(warning)
    except KeyboardInterrupt as interrupt:
        print("Interrupted.", *getattr(interrupt, "__notes__", ()), file=sys.stderr)
        raise
    if as_json:
        from harness.game.json_data import as_json_data

        print(json.dumps(as_json_data(to_json(result) if to_json else result), indent=2))
    else:
        from harness.reporting.media.terminal import show

        show(*pkgutil.resolve_name(f"harness.reporting.views.{view}")(result, **settings))
    return result


def exit_unless_passed(result: Any) -> None:
    if not result.passed:
        raise typer.Exit(ANSWER_IS_NO)
    if getattr(result, "for_book_only", False):
        warn("--strict passes, but H1 is shown only for the listed openings, and not beyond them")


def calls_api(view: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Make a signature and a docstring into a command, and add `--json`.

    The command passes its arguments by name to its namesake in the API, and answers with the view.
    A flag `strict` is kept back: it makes the result's `passed` into the exit status.
    """

    def decorate(declared: Callable[..., None]) -> Callable[..., None]:
        @wraps(declared)
        def command(as_json: bool, strict: bool = False, **arguments: Any) -> None:
            result = answer(lambda: _call(declared.__name__, arguments), view, as_json)
            if strict:
                exit_unless_passed(result)

        json_flag = Parameter("as_json", Parameter.KEYWORD_ONLY, default=False, annotation=AsJson)
        flags = [*signature(declared).parameters.values(), json_flag]
        vars(command)["__signature__"] = Signature(flags)
        command.__annotations__ = {each.name: each.annotation for each in flags}
        return command

    return decorate


def _call(name: str, arguments: dict[str, Any]) -> Any:
    function = getattr(harness, name)
    if "progress" in signature(function).parameters:
        return function(**arguments, progress=True)
    return function(**arguments)


def config_command(name: str, view: str, summary: str) -> Callable[..., None]:
    """The command for the API function of that name, which plays a config into a folder."""

    def command(
        config: ConfigArgument,
        out: Annotated[Path | None, flag("DIR", "By default results/<config name>.")] = None,
        seed: Override = None,
        games: Override = None,
        jobs: JobsFlag = None,
        resume: Annotated[
            bool, switch("--resume", "Play only the games that the folder lacks.")
        ] = False,
        update: Annotated[
            bool, switch("--update", "Resume, and replace the games of changed entries.")
        ] = False,
        force: ForceFlag = False,
        scheduler: SchedulerFlag = None,
        as_json: AsJson = False,
    ) -> None:
        folder = out or Path("results") / (config.stem.strip(". ") or "run")
        where = {"config": config, "out": folder, "resume": resume, "force": force}
        where |= {"update": True} if update else {}
        how = {"seed": seed, "games": games, "jobs": jobs, "scheduler": scheduler}
        result = answer(lambda: _call(name, where | how), view, as_json)
        if name == "run":
            exit_unless_passed(result)

    command.__doc__ = summary
    flags = signature(command).parameters.values()
    vars(command)["__signature__"] = Signature(
        [it for it in flags if it.name != "update" or name == "run"]
    )
    return command
