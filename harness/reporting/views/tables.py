"""A tournament's tables as people read them: few columns, and rounded figures."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from harness.errors import InputError
from harness.game import Board
from harness.inputs.values import read_name
from harness.reporting.blocks import Table
from harness.reporting.views.requirements import grades_table
from harness.stats import wording
from harness.stats.intervals import ALPHA
from harness.stats.ranks import Rank
from harness.stats.ratings import Rating
from harness.tournament.results.results import Results

Row = Mapping[Any, Any]
Column = tuple[str, Callable[[Row], str]]
_LEAST_P_SHOWN = 0.001


def tournament_table(results: Results, name: str, board: object = None) -> Table:
    """One of `results.tables`. It has a column for the board only if it covers several."""
    name = read_name(name, results.tables, "table")
    frame, boards = results.tables[name], [str(each.board) for each in results.leaderboards]
    if board is not None:
        on = str(Board.parse(board))
        if "board" not in frame:
            raise InputError(f"the table {name!r} sums up all boards, so name none")
        if on not in boards:
            raise InputError(f"this run has no {on}; choose from {', '.join(boards)}")
        frame, boards = frame[frame.board == on], [on]
    if name == "requirements":
        return grades_table([grade for grade in results.grades if grade.board in boards])
    texts, figures = _LAYOUTS[name]
    if "board" in frame and len(boards) > 1:
        texts = [_text("Board", "board"), *texts]
    rows = frame.to_dict("records")
    columns = [*texts, *figures, *_extras(rows)]
    cells = [[cell(row) for _, cell in columns] for row in rows]
    return Table([heading for heading, _ in columns], cells, len(texts))


def _extras(rows: list[Row]) -> Iterator[Column]:
    if any("series_won" in row for row in rows):
        yield "Series W-D-L", "{0[series_won]}-{0[series_drawn]}-{0[series_lost]}".format
    if any(row.get("forfeits") for row in rows):
        yield _count("Forfeits", "forfeits")
    if any("rank_low" in row for row in rows):
        yield "Rank", _rank
    for heading, cell in _EFFORT:
        if any("seconds_per_position" in row and cell(row) for row in rows):
            yield heading, cell


def _text(heading: str, key: str) -> Column:
    return heading, lambda row: row[key] if isinstance(row[key], str) else ""


def _count(heading: str, key: str) -> Column:
    return heading, lambda row: f"{row[key]:,}"


def _rating(row: Row) -> Rating:
    return Rating(row["elo"], row["elo_low"], row["elo_high"])


def _rank(row: Row) -> str:
    return wording.rank_range(Rank(row["rank_low"], row["rank_high"])) if row["games"] else ""


def _score(row: Row) -> str:
    return wording.percent(row["score"]) if row["games"] else ""


def _interval(row: Row) -> str:
    return wording.interval(row["score_low"], row["score_high"]) if row["games"] else ""


def _p_value(row: Row) -> str:
    p: float = row["p_holm"]
    figure = f"< {_LEAST_P_SHOWN}" if p < _LEAST_P_SHOWN else f"{p:.3f}" if p <= 1 else "no test"
    return f"{figure}*" if p < ALPHA else figure


def _time_for_a_position(row: Row) -> str:
    return wording.duration(row["seconds_per_position"]) if row["positions"] else ""


def _processor_time(row: Row) -> str:
    seconds = row["processor_seconds"]
    return wording.duration(seconds / row["positions"]) if seconds > 0 else ""


def _mean_depth(row: Row) -> str:
    return f"{row['mean_depth']:.1f}" if row["mean_depth"] > 0 else ""


def _longest_move(row: Row) -> str:
    return wording.duration(row["longest_move"]) if row["longest_move"] > 0 else ""


_EFFORT: list[Column] = [
    ("Processor time for one", _processor_time),
    ("Mean depth", _mean_depth),
    ("Longest move", _longest_move),
]
_STRATEGY, _GAMES = _text("Strategy", "strategy"), _count("Games", "games")
_COUNTS = [_count("Wins", "wins"), _count("Draws", "draws"), _count("Losses", "losses")]
_SCORE: list[Column] = [("Score", _score), ("95% interval", _interval)]
_ELO: list[Column] = [
    ("Elo", lambda row: wording.rating_figure(_rating(row))),
    ("±", lambda row: wording.rating_margin(_rating(row))),
]
_BY_SIDE = [_count("X wins", "x_wins"), _count("Draws", "draws"), _count("O wins", "o_wins")]
# The columns of text, then those of figures.
_LAYOUTS: dict[str, tuple[list[Column], list[Column]]] = {
    "standings": ([_STRATEGY], [*_COUNTS, *_SCORE, *_ELO]),
    "overall": ([_STRATEGY, _text("Status", "status")], [_GAMES, *_SCORE]),
    "comparisons": (
        [_text("Strategy", "a"), _text("Against", "b")],
        [*_COUNTS, *_SCORE, ("p (Holm)", _p_value)],
    ),
    "pairings": (
        [_text("X", "x"), _text("O", "o")],
        [_GAMES, *_BY_SIDE, _count("Distinct games", "distinct_games")],
    ),
    "timing": (
        [_STRATEGY],
        [
            _count("Moves", "moves"),
            _count("Positions", "positions"),
            ("Clock time for one", _time_for_a_position),
        ],
    ),
    "faults": ([_STRATEGY, _text("Fault", "kind")], [_GAMES]),
}
