"""A tournament's results in the terminal."""

import shutil
from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from harness.inputs.values import printable
from harness.reporting.direction import fenced
from harness.reporting.media.terminal import plain_table
from harness.stats import wording
from harness.tournament.results.comparison import Comparison
from harness.tournament.results.findings import findings
from harness.tournament.results.leaderboard import Leaderboard
from harness.tournament.results.results import Results
from harness.tournament.storage.logs import FOLDER as LOGS

_CROSS_COLUMN_WIDTH = 7
_LONGEST_NAME = 30
_LONGEST_LINE = 600
_MOST_MESSAGE_LINES = 10


def render_results(results: Results) -> Group:
    parts: list[RenderableType] = []
    for leaderboard in results.leaderboards:
        parts += [Text(), Text(str(leaderboard.board), "bold underline"), *_board(leaderboard)]
    parts += _faults(results)
    partial = "" if results.complete else " so far (a partial run)"
    closing = f"\n{results.games_played:,} games{partial}."
    if results.out is not None:
        closing += f" Tables and plots are in {results.out}; open {results.out / 'report.html'}"
        if (results.out / LOGS).is_dir():
            closing += f"\nWhat the entries printed is in {results.out / LOGS}"
    return Group(*parts, Text(closing))


def _faults(results: Results) -> Iterator[RenderableType]:
    faults = results.faults[~results.faults.strategy.isin(list(results.manifest.withdrawn))]
    if len(faults):
        yield from (Text(), Text("Forfeits", "bold underline"))
        for it in faults.to_dict("records"):
            lost = f"{it['games']:,} game{'s' * (it['games'] != 1)} lost"
            case = f" on {it['board']}: {it['kind']}, {lost}. The first case:"
            yield from (_name(it["strategy"], "bold") + Text(case), _message(it["message"]))
    if results.withdrawn:
        yield from (Text(), Text("Withdrawn", "bold underline"))
        for each in results.withdrawn:
            yield _name(each["strategy"], "bold") + Text(": none of its games count.")
            yield _message(each["reason"])


def _name(name: str, style: str = "") -> Text:
    return Text(fenced(name, [name]), style)


def _message(message: str) -> Text:
    """Only the middle of a huge message is left out: its end has the file, the line and advice."""
    lines = _ends(printable(message.replace("\r\n", "\n")).split("\n"), _MOST_MESSAGE_LINES)
    return Text("\n".join(f"  {_short(line.strip())}" for line in lines))


def _ends(lines: list[str], most: int) -> list[str]:
    return lines if len(lines) <= most else [*lines[: most // 2], "…", *lines[-most // 2 :]]


def _short(line: str) -> str:
    if len(line) <= _LONGEST_LINE:
        return line
    start, end = line[: _LONGEST_LINE // 2], line[-_LONGEST_LINE // 2 :]
    return f"{start.rsplit(' ', 1)[0]} … {end.split(' ', 1)[-1]}"


def _board(leaderboard: Leaderboard) -> Iterator[RenderableType]:
    if leaderboard.standings:
        yield from (_standings(leaderboard), Text())
        yield Text(
            "The row's score against the column, in %. * marks a significant difference.", "dim"
        )
        yield from _cross_tables(leaderboard)
    own = [(a, totals) for (a, b), totals in leaderboard.totals.items() if a == b and totals.played]
    if own:
        table = plain_table("Self-play", "Games", "X wins", "Draws", "O wins")
        for name, totals in own:
            counts = (totals.played, *totals.results(name)[::-1])
            table.add_row(_name(name), *(f"{count:,}" for count in counts))
        yield from (table, Text())
    yield from (Text(fenced(each, leaderboard.plan.names)) for each in findings(leaderboard))


def _standings(leaderboard: Leaderboard) -> Table:
    has_series = leaderboard.plan.conditions.series > 1
    columns = ["Wins", "Draws", "Losses", "Score", "95% interval", "Elo", "±"]
    has_forfeits = any(each.forfeits for each in leaderboard.standings)
    columns += ["Series W-D-L"] * has_series + ["Forfeits"] * has_forfeits
    table = plain_table("Rank", "Strategy", *columns, text_columns=2)
    table.columns[0].no_wrap = True
    for each in leaderboard.standings:
        table.add_row(
            wording.rank_range(each.rank),
            _name(each.name, "bold" if each.rank.low == 1 else ""),
            *(f"{count:,}" for count in each.counts),
            wording.percent(each.counts.score),
            Text(wording.interval(each.low, each.high)),
            wording.rating_figure(each.rating),
            wording.rating_margin(each.rating),
            *["-".join(map(str, each.series))] * has_series,
            *[f"{each.forfeits:,}"] * has_forfeits,
        )
    return table


def _cross_tables(leaderboard: Leaderboard) -> Iterator[RenderableType]:
    """As many tables as it takes to fit all the columns into the terminal."""
    names = [each.name for each in leaderboard.standings]
    name_width = min(max(map(len, names)), _LONGEST_NAME)
    room = shutil.get_terminal_size((120, 24)).columns - name_width - 4
    across = max(4, room // _CROSS_COLUMN_WIDTH)
    for start in range(0, len(names), across):
        numbers = range(start + 1, min(start + across, len(names)) + 1)
        table = plain_table("#", "Strategy", *(f"{number} " for number in numbers), text_columns=2)
        table.padding, table.columns[0].no_wrap = (0, 0), True
        table.columns[1].max_width = _LONGEST_NAME
        for number, name in enumerate(names, start=1):
            cells = (_cell(leaderboard.between(name, names[other - 1])) for other in numbers)
            table.add_row(str(number), _name(name), *cells)
        yield from (table, Text())


def _cell(comparison: Comparison | None) -> Text:
    if comparison is None:
        return Text("·\u00a0", "dim")
    score = comparison.counts.score
    if not comparison.is_significant:
        return Text(f"{100 * score:5.1f}\u00a0")
    return Text(f"{100 * score:5.1f}*", "blue" if score > 0.5 else "dark_orange")
