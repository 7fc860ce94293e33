"""What a result is shown as. `views` builds these blocks, and `media` renders them.

Text is a `str`, or Rich's `Text` if it has a style. It is never markup: each medium escapes it.
An empty `str` sets paragraphs apart.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from rich.text import Text

from harness.game import Board, Position
from harness.players.assessment import Assessment


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Items:
    """A list, which a notebook cuts short. `source` is the result's attribute that has it all."""

    items: Sequence[str | Text]
    source: str


@dataclass(frozen=True)
class Diagram:
    """A position, or a strategy's scores in one. Free cells show `labels`, or else their names."""

    subject: Position | Assessment
    marked: Collection[int] = ()
    labels: Mapping[int, Text] | None = None
    title: str | Text = ""
    caption: str = ""


@dataclass(frozen=True)
class Gallery:
    """Side by side, as many to a row as fit."""

    parts: Sequence[Diagram | Text]


@dataclass(frozen=True)
class Legend:
    """How the medium draws scores on this board."""

    board: Board


Cell = str | Text | Diagram


@dataclass(frozen=True)
class Table:
    """The first `text_columns` hold any text, and the rest figures.

    A grid has a figure for each pair of its rows, so a narrow medium may cut it into strips.
    """

    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    text_columns: int = 1
    is_grid: bool = False

    def by_column(self, row: int) -> dict[str, Cell]:
        return dict(zip(self.columns, self.rows[row], strict=True))


Block = Cell | Heading | Items | Gallery | Legend | Table
Blocks = Iterable[Block]
