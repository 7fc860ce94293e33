"""The pairings and games of a page, as the compact JSON from which its script draws them."""

from collections.abc import Iterable, Mapping
from typing import Any

from harness.analysis.review import Loss
from harness.game import Board
from harness.game.position import position_after
from harness.reporting.numbering import Numbering
from harness.reporting.views.mistakes import CAUSES, verdict
from harness.solver.tablebase import has_tablebase
from harness.tournament.results.comparison import Comparison

# As the script reads them, from the first entry's side.
_NO_DIFFERENCE, _BETTER, _WORSE, _NO_TEST = range(4)


class PageData:
    """`shown` has what the page calls each entry. It is the only way for a name to get in."""

    def __init__(self, shown: Mapping[str, str], boards: Iterable[Board]) -> None:
        self.shown = shown
        self._numbers = {name: number for number, name in enumerate(shown)}
        self._boards: dict[Board, dict[str, Any]] = {
            board: {"width": board.width, "exact": has_tablebase(board), "labels": {}}
            | {"pairings": [], "games": []}
            for board in boards
        }

    def number(self, name: str) -> int:
        return self._numbers[name]

    def add_labels(self, numbering: Numbering) -> None:
        labels = self._boards[numbering.board]["labels"]
        if numbering.style not in labels:
            labels[numbering.style] = numbering.names()

    def add_pairings(self, board: Board, comparisons: Iterable[Comparison]) -> None:
        for met in comparisons:
            outcome = _NO_DIFFERENCE if met.is_tested else _NO_TEST
            if met.is_significant:
                outcome = _BETTER if met.estimate.mean > 0.5 else _WORSE
            ends = (round(1000 * met.low), round(1000 * met.high))
            row = (self.number(met.a), self.number(met.b), *met.counts, *ends, outcome)
            self._boards[board]["pairings"].append(row)

    def add_game(self, loss: Loss, numbering: Numbering) -> int:
        """Returns its number among the board's games. The verdict is in the loser's numbering."""
        board = numbering.board
        seats = (self.number(loss.x), self.number(loss.o), "xo".index(loss.result))
        line = position_after(board, loss.moves).winning_cells
        game = [*seats, loss.game, loss.opening_plies, loss.moves, line]
        if loss.kind in CAUSES:
            game += [loss.ply, loss.better, verdict(loss, numbering, has_tablebase(board))]
        games: list[object] = self._boards[board]["games"]
        games.append(game)
        return len(games) - 1

    def plain(self) -> dict[str, Any]:
        boards = {str(board): data for board, data in self._boards.items()}
        return {"names": list(self.shown.values()), "boards": boards}
