"""The terminal output of init, list and check."""

import inspect
import shlex
from collections.abc import Sequence
from pathlib import Path

from rich.console import Group
from rich.text import Text

from harness.entrants.catalog import Listing
from harness.inputs.values import listing
from harness.inputs.yaml_text import one_line
from harness.players.tactics import TACTICS
from harness.reporting.media.terminal import plain_table
from harness.tournament.config.forecast import Check

_SHARED_OPTIONS = {
    "epsilon: 0": "The chance of playing any legal move instead.",
    "rules: []": "Tried in order. The first that names any cells makes them the only candidates.",
    "temperature: 0": "Above 0, draws a candidate in proportion to exp(score / temperature).",
    "ties: random": "Or first, last, learned, or a list of cells in order of preference.",
    "beam: N": "Beside a depth of 2 or more: search only the N most promising moves at each level.",
    "memory: FILE": "For learners: start each series from this saved memory.",
    "learn: true": "For learners: false plays the memory as it is.",
}


def render_starter(paths: Sequence[Path]) -> Text:
    return Text(f"Wrote {listing(paths)}.\nNext: mnk run {shlex.quote(paths[0].as_posix())}")


def render_listings(listings: Sequence[Listing]) -> Group:
    strategies = plain_table("Strategy", "Plays", text_columns=2)
    for each in listings:
        defaults = Text(f"\n{one_line(each.options)[1:-1]}" * bool(each.options), "cyan")
        strategies.add_row(Text(each.name, "bold"), Text(each.description) + defaults)
    shared = plain_table("Shared option", "Meaning", text_columns=2)
    for option, meaning in _SHARED_OPTIONS.items():
        shared.add_row(Text(option, "cyan"), meaning)
    rules = plain_table("Rule", "Names the cells that", text_columns=2)
    for name, rule in TACTICS.items():
        rules.add_row(Text(name, "cyan"), inspect.getdoc(rule))
    usage = "\nChange options as in {use: exponential, factor: 3}. Use your own as mine.py:corners."
    return Group(strategies, "", shared, "", rules, usage)


def render_check(check: Check) -> Text:
    failing = f", but these entries fail: {', '.join(check.failing)}" if check.failing else ""
    return Text(
        f"The config is sound{failing}.\n"
        f"Boards: {', '.join(check.boards)}\n"
        f"Strategies: {', '.join(check.strategies)}\n"
        f"Pairings: {check.pairings:,}\n"
        f"Games that `mnk run` plays in all: {check.games:,}"
    )
