"""One entry's view, which the report and the review share: what entry.html shows."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from harness.analysis.review import Loss
from harness.game import Board
from harness.reporting.numbering import Numbering, answer_in, own_numbering
from harness.reporting.pages.page_data import PageData
from harness.reporting.pages.requirements import entry_requirements
from harness.reporting.views.mistakes import CAUSES
from harness.tournament.results.leaderboard import Leaderboard
from harness.tournament.results.results import Results

_MOST_SCORES_OF_A_KIND = 4
# Only whoever wrote the config can follow these, and the report's own table of faults has them.
_CONFIG_ADVICE = re.compile(r"; [^;.]*set `\w+: \w+`|\. If it is a move with its score.*?`via`")


class EntryView:
    """It adds what the page's script needs to `data`, which also says what others are called."""

    def __init__(
        self, results: Results, name: str, data: PageData, faults: Sequence[Mapping[str, Any]]
    ) -> None:
        self.name, self.number, self._data = name, data.number(name), data
        self._spec = results.config["strategies"][name]
        self._faults = [row for row in faults if row["strategy"] == name and row["games"]]
        self.requirements = entry_requirements(results, name, data.shown)
        self.is_built_in = not results.manifest.code.get(name) and self._spec["use"] != "program"
        self.faults = [self._drawn(row) for row in self._faults]
        self.withdrawal = results.manifest.withdrawn.get(name)
        self.boards: list[dict[str, Any]] = []
        self.lost_to: Counter[str] = Counter()

    def numbering(self, board: Board) -> Numbering:
        numbering = own_numbering(self._spec, board, (row["message"] for row in self._faults))
        self._data.add_labels(numbering)
        return numbering

    def add_board(
        self, leaderboard: Leaderboard, lessons: Sequence[tuple[Loss, int]], games: Sequence[int]
    ) -> dict[str, Any]:
        """`games` and the second of each lesson are numbers that `PageData.add_game` gave."""
        name, shown, numbering = self.name, self._data.shown, self.numbering(leaderboard.board)
        met = [it for each in leaderboard.standings if (it := leaderboard.between(name, each.name))]
        met.sort(key=lambda it: (it.counts.score, self._data.number(it.b)))
        self.lost_to += Counter({shown[it.b]: it.counts.losses for it in met})
        decided = [(shown[it.b], it.estimate.mean > 0.5) for it in met if it.is_significant]
        leads = [np.sign(it.counts.wins - it.counts.losses) for it in met if not it.is_significant]
        view = {
            "board": leaderboard.board,
            "numbering": numbering,
            "standing": next((it for it in leaderboard.standings if it.name == name), None),
            "ranked": len(leaderboard.standings),
            "better_than": [other for other, is_better in decided if is_better],
            "worse_than": [other for other, is_better in decided if not is_better],
            "undecided": [leads.count(sign) for sign in (1, 0, -1)],
            "activity": leaderboard.activity[name],
            "first_move": _favourite_first_move(leaderboard, name, numbering),
            "lessons": [self._lesson(loss, game, numbering) for loss, game in lessons],
            "games": games,
        }
        self.boards.append(view)
        return view

    @property
    def why_withdrawn(self) -> str:
        reason = self.withdrawal.reason if self.withdrawal else ""
        for row in self._faults:
            reason = reason.replace(f"{row['position']} on {row['board']}", "a position below")
        return reason

    def _drawn(self, fault: Mapping[str, Any]) -> dict[str, Any]:
        numbering, message = self.numbering(Board.parse(fault["board"])), fault["message"]
        answer = answer_in(message) if fault["kind"] == "illegal" else None
        message = message.replace(f"{fault['position']} on {fault['board']}", "this position")
        # Messages that earlier releases stored name the cell a second time, counting from 1.
        message = _CONFIG_ADVICE.sub("", re.sub(r"but cell \d+ ", "but that cell ", message))
        return {**fault, "message": message, "numbering": numbering, "answer": answer}

    def _lesson(self, loss: Loss, game: int, numbering: Numbering) -> dict[str, Any]:
        return {
            "title": CAUSES[loss.kind].title,
            "winner": self._data.shown[loss.winner],
            "loss": loss,
            "game": game,
            "scores": _own_scores(loss, numbering),
        }


def _favourite_first_move(
    leaderboard: Leaderboard, name: str, numbering: Numbering
) -> tuple[str, float] | None:
    """Its commonest first move as X, and in what share of those games it played it."""
    counts = leaderboard.first_moves[name]
    cell = int(np.argmax(counts))
    return (numbering.name(cell + 1), counts[cell] / counts.sum()) if counts.any() else None


def _own_scores(loss: Loss, numbering: Numbering) -> list[dict[str, Any]]:
    """The strategy's scores for the losing move, its favourites and the better moves."""
    if loss.scores is None or not loss.scores.has_scores:
        return []
    ranked = sorted(loss.scores.moves, key=lambda move: (-move.score, -move.probability))
    better = [move for move in ranked if move.cell in loss.better]
    shown = {move.cell for moves in (ranked, better) for move in moves[:_MOST_SCORES_OF_A_KIND]}
    notes = dict.fromkeys(loss.better, "a better move") | {loss.cell or 0: "the losing move"}
    return [
        {"cell": numbering.name(move.cell), "move": move, "note": notes.get(move.cell, "")}
        for move in ranked
        if move.cell in shown or move.cell == loss.cell
    ]
