"""What a page calls the cells: a bot's author reads them as the bot itself numbers them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from harness.game import Board
from harness.game.cells import cell_name

_KEYS = {
    "board": "",
    "cell": "Cells are numbered from 1, row by row.",
    "index": "Cells are numbered from 0, row by row, as on the board that it is given.",
    "pair": "Cells are written as (row,column) from 0.",
    "xy": "Cells are written as (column,row) from 0, as its answers are.",
    "column": "Columns are numbered from 0, as its answers are.",
}


class Numbering(NamedTuple):
    """The style "board" is the harness's own, as in `5` or `h8`."""

    board: Board
    style: str = "board"

    @property
    def key(self) -> str:
        return _KEYS[self.style]

    @property
    def noun(self) -> str:
        return "column" if self.style == "column" else "cell"

    def name(self, cell: int) -> str:
        row, col = divmod(cell - 1, self.board.width)
        names = {"cell": cell, "index": cell - 1, "column": col}
        pairs = {"pair": f"({row},{col})", "xy": f"({col},{row})"}
        return str((names | pairs).get(self.style, cell_name(cell, self.board)))

    def names(self) -> list[str]:
        return [self.name(cell) for cell in range(1, self.board.cells + 1)]


def answer_in(message: str) -> str | None:
    """The number or pair that a fault's message quotes, spelt as `Numbering.name` spells it."""
    found = re.search(r"\b(?:returned|answered) [(\[]?(-?\d+)(?:, ?(-?\d+))?[)\]]?[, ]", message)
    return found and (f"({found[1]},{found[2]})" if found[2] else found[1])


def own_numbering(spec: Mapping[str, Any], board: Board, faults: Iterable[str]) -> Numbering:
    """From a stored spec. A bot may answer with a number or a pair, and its faults show which."""
    if spec["use"] == "program":
        return Numbering(board, "xy" if spec.get("protocol") == "gomocup" else "cell")
    form = spec.get("as") or {}
    style = form.get("answer", "board")
    if style == "column" and not board.gravity:  # a Kaggle agent's tic-tac-toe
        style = "index"
    if style in ("cell", "index"):
        seen = next(filter(None, map(answer_in, faults)), None)
        has_rows = style == "index" and form.get("board") in ("rows", "array")
        style = "pair" if (seen.startswith("(") if seen else has_rows) else style
    return Numbering(board, style)
