"""What a tournament's results show."""

import shlex

from rich.text import Text

from harness.errors import argument
from harness.inputs.values import printable
from harness.reporting.blocks import Blocks, Cell, Heading, Items, Table
from harness.reporting.direction import fenced
from harness.reporting.views.requirements import requirements_view
from harness.reporting.views.studies import closing_line
from harness.reporting.views.tables import tournament_table
from harness.stats.wording import counted
from harness.tournament.results.comparison import Comparison
from harness.tournament.results.findings.summary import findings, headlines
from harness.tournament.results.leaderboard import Leaderboard
from harness.tournament.results.results import Results
from harness.tournament.storage.logs import FOLDER as LOGS

_LONGEST_LINE = 600
_MOST_MESSAGE_LINES = 10
_KEY = "A win scores 1 and a draw ½. Only gaps in Elo count: a lead of 100 predicts a score of 64%."


def results_view(results: Results, in_full: bool = False) -> Blocks:
    """A command leaves the details to the report, and prints the warnings to standard error."""
    for leaderboard in results.leaderboards:
        yield Heading(str(leaderboard.board))
        if leaderboard.standings:
            yield _standings(results, leaderboard)
        if leaderboard.standings and leaderboard is results.leaderboards[0]:
            yield Text(_KEY, "dim")
            if leaderboard.plan.gauntlet:
                yield Text("The ranks follow Elo, since opponents differ in a gauntlet.", "dim")
        if leaderboard.standings and in_full:
            key = "The row's score against the column, in %. * marks a significant difference."
            yield from (Text(key, "dim"), _cross_table(leaderboard))
        if (self_play := self_play_table(leaderboard)).rows:
            yield self_play
        yield from _budgets(results, leaderboard)
        sentences = findings(leaderboard) if in_full else headlines(leaderboard)
        yield Items([fenced(it, leaderboard.plan.names) for it in sentences], "findings")
    yield from _faults(results)
    yield from requirements_view(results)
    if in_full and results.warnings:
        warnings = [fenced(each, results.config["strategies"]) for each in results.warnings]
        yield from (Heading("Warnings"), Items(warnings, "warnings"))
    partial = "" if results.complete else " so far (a partial run)"
    yield from closing_line(results.games_played, results.out, "Tables and plots", partial)
    if results.out is not None and (results.out / LOGS).is_dir():
        yield f"What the entries printed is in {results.out / LOGS}"
    if results.out is not None and any(each.standings for each in results.leaderboards):
        yield f"Next, to see why each one loses: mnk review {shlex.quote(results.out.as_posix())}"
        if results.manifest.limits.forfeits:
            private = argument("private", True)
            yield f"To hand its pages out, add {private}, so that they name no other entry."


def _standings(results: Results, leaderboard: Leaderboard) -> Table:
    """The rank, which is a file's last column, comes first, and whoever may lead is bold."""
    table = tournament_table(results, "standings", leaderboard.board)
    rows = [
        [rank, Text(each.name, "bold" if each.rank.low == 1 else ""), *figures]
        for each, (_, *figures, rank) in zip(leaderboard.standings, table.rows, strict=True)
    ]
    return Table([table.columns[-1], *table.columns[:-1]], rows, text_columns=2)


def _budgets(results: Results, leaderboard: Leaderboard) -> Blocks:
    if any(it.get("time") or it.get("nodes") for it in results.config["strategies"].values()):
        yield Text(
            "How long and how deep each one thought. timing.csv has the full figures.", "dim"
        )
        yield tournament_table(results, "timing", leaderboard.board)


def self_play_table(leaderboard: Leaderboard) -> Table:
    rows = [
        [a, *(f"{count:,}" for count in (totals.played, *totals.results(a)[::-1]))]
        for (a, b), totals in leaderboard.totals.items()
        if a == b and totals.played
    ]
    return Table(("Self-play", "Games", "X wins", "Draws", "O wins"), rows)


def _cross_table(leaderboard: Leaderboard) -> Table:
    names = {str(number): each.name for number, each in enumerate(leaderboard.standings, start=1)}
    rows = [
        [number, name, *(_score(leaderboard.between(name, other)) for other in names.values())]
        for number, name in names.items()
    ]
    columns = ["#", "Strategy", *(f"{number} " for number in names)]
    return Table(columns, rows, text_columns=2, is_grid=True)


def _score(comparison: Comparison | None) -> Cell:
    if comparison is None:
        return Text("·\u00a0", "dim")
    score = comparison.counts.score
    if not comparison.is_significant:
        return f"{100 * score:5.1f}\u00a0"
    return Text(f"{100 * score:5.1f}*", "blue" if score > 0.5 else "dark_orange")


def _faults(results: Results) -> Blocks:
    faults = results.faults[~results.faults.strategy.isin(list(results.manifest.withdrawn))]
    forfeits = []
    for it in faults.to_dict("records"):
        what = f" on {it['board']}: {it['kind']}, {counted(it['games'], 'game')} lost."
        forfeits.append(_fault(it["strategy"], f"{what} The first case:", it["message"]))
    if forfeits:
        yield from (Heading("Forfeits"), Items(forfeits, "faults"))
    if results.withdrawn:
        what = ": none of its games count."
        withdrawn = [_fault(it["strategy"], what, it["reason"]) for it in results.withdrawn]
        yield from (Heading("Withdrawn"), Items(withdrawn, "withdrawn"))


def _fault(name: str, what: str, message: str) -> Text:
    """Only the middle of a huge message is left out: its end has the file, the line and advice."""
    lines = printable(message.replace("\r\n", "\n")).split("\n")
    if len(lines) > _MOST_MESSAGE_LINES:
        lines[_MOST_MESSAGE_LINES // 2 : -_MOST_MESSAGE_LINES // 2] = ["…"]
    indented = (f"\n  {_short(line.strip())}" for line in lines)
    return Text.assemble((fenced(name, [name]), "bold"), what, *indented)


def _short(line: str) -> str:
    if len(line) <= _LONGEST_LINE:
        return line
    start, end = line[: _LONGEST_LINE // 2], line[-_LONGEST_LINE // 2 :]
    return f"{start.rsplit(' ', 1)[0]} … {end.split(' ', 1)[-1]}"
