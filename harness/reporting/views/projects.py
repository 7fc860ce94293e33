"""What `init`, `list` and `check` show."""

import inspect
import shlex
from collections.abc import Sequence
from pathlib import Path

from rich.text import Text

from harness.entrants.catalog import Listing
from harness.entrants.exam.trial import Tactics
from harness.inputs.values import listing
from harness.inputs.yaml_text import one_line
from harness.players.tactics import TACTICS
from harness.reporting.blocks import Blocks, Table
from harness.tournament.config.forecast import Check

_SHARED_OPTIONS = {
    "epsilon: 0": "The chance of playing any legal move instead.",
    "rules: []": "Such as [win, block]. The first rule that applies limits its choice.",
    "temperature: 0": "Above 0, draws a candidate in proportion to exp(score / temperature).",
    "ties: random": "Picks among equal moves: random, first, last, learned, or a list of cells.",
    "beam: N": "Beside a depth of 2 or more: search only the N most promising moves at each level.",
    "time: SECONDS": "For searches: think for that long on each move, in place of a fixed depth.",
    "nodes: N": "For alpha-beta searches: go deeper until N positions have been looked at.",
    "memory: FILE": "For learners: start each series from this saved memory.",
    "learn: true": "For learners: false plays the memory as it is.",
}


_STEPS = [
    ("Play the tournament", "mnk run tournament.yaml"),
    ("Find the moves that lost", "mnk review results/tournament"),
    ("Compare two strategies", "mnk compare mine.py:cubes two_ply --random-plies 2"),
    ("Tune the options of cubes", "mnk tune tournament.yaml --out results/tuned"),
    ("Let it learn a heuristic", "mnk discover --board 7x7x4"),
    ("Grade a class of bots", "mnk init --class"),
]
_CLASS_STEPS = [
    ("Try each submission", "mnk check class.yaml"),
    ("Play the tournament", "mnk run class.yaml"),
    ("Write a page for each student", "mnk review results/class --private"),
]


def starter_view(paths: Sequence[Path]) -> Blocks:
    folder, steps = paths[0].parent, _CLASS_STEPS if paths[0].stem == "class" else _STEPS
    yield f"Wrote {listing(paths)}."
    yield "Next:" if folder == Path() else f"Next: cd {shlex.quote(folder.as_posix())}"
    width = max(len(command) for _, command in steps)
    yield from (
        Text.assemble(f"  {command:<{width}}", (f"  # {why}", "dim")) for why, command in steps
    )


def listings_view(listings: Sequence[Listing]) -> Blocks:
    strategies = []
    for each in listings:
        defaults = f"\n{one_line(each.options)[1:-1]}" if each.options else ""
        strategies.append(
            (Text(each.name, "bold"), Text.assemble(each.description, (defaults, "cyan")))
        )
    yield Table(("Strategy", "Plays"), strategies, text_columns=2)
    shared = [(Text(option, "cyan"), meaning) for option, meaning in _SHARED_OPTIONS.items()]
    yield Table(("Shared option", "Meaning"), shared, text_columns=2)
    rules = [(Text(name, "cyan"), inspect.getdoc(rule) or "") for name, rule in TACTICS.items()]
    yield Table(("Rule", "Names the cells that"), rules, text_columns=2)
    yield "Change options as in {use: exponential, factor: 3}. Use your own as mine.py:corners."


def check_view(check: Check) -> Blocks:
    failing = f", but these entries fail: {', '.join(check.failing)}" if check.failing else ""
    yield f"The config is sound{failing}."
    yield f"Boards: {', '.join(check.boards)}"
    yield f"Strategies: {', '.join(check.strategies)}"
    yield f"Pairings: {check.pairings:,}"
    yield f"Games that `mnk run` plays in all: {check.games:,}"
    if check.tactics:
        yield ""
        columns = ("Wins as X", "Blocks as X", "Wins as O", "Blocks as O")
        rows = [
            (x.strategy, x.board, *_found(x), *_found(o))
            for x, o in zip(check.tactics[::2], check.tactics[1::2], strict=True)
        ]
        yield Table(("Entry", "Board", *columns), rows, text_columns=2)
        yield Text(
            "The wins and blocks that each entry's own code found, in positions with one right "
            "move. If a strong entry finds few, compare its `as` with the code.",
            "dim",
        )


def _found(side: Tactics) -> tuple[str, str]:
    return (
        f"{side.wins_taken} of {side.wins_offered}",
        f"{side.blocks_made} of {side.blocks_needed}",
    )
