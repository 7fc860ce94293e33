"""A result's plots, which are drawn only when asked for: all into files, or one for the caller."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from matplotlib.figure import Figure

from harness.errors import InputError, warn
from harness.game import Board
from harness.inputs.values import read_name
from harness.reporting.plot_files import Plots, key_lines
from harness.reporting.plots import style


class Drawing(NamedTuple):
    """`board` is None for a plot of all the boards."""

    kind: str
    board: str | None
    draw: Callable[[], Figure]

    @property
    def stem(self) -> str:
        return f"{self.kind}_{self.board}" if self.board else self.kind


def images_of(drawings: Iterable[Drawing], formats: Sequence[str] = ()) -> Plots:
    """As PNG, and in the `formats`."""
    png, for_papers = {}, {}
    with style.plot_style() as lettering:
        for drawing in drawings:
            png[drawing.stem] = style.image_bytes(style.lettered(drawing.draw()))
            for each in formats:
                # Drawn afresh, as every saving moves the layout a little.
                figure = style.lettered(drawing.draw())
                for_papers[f"{drawing.stem}.{each}"] = style.image_bytes(figure, each)
    return Plots(png, for_papers, lettering.key)


def chosen_figure(drawings: Iterable[Drawing], kind: str, board: object = None) -> Figure:
    """The plot of that kind, by default on the first board that has one."""
    by_kind: dict[str, dict[str | None, Drawing]] = {}
    for drawing in drawings:
        by_kind.setdefault(drawing.kind, {})[drawing.board] = drawing
    if not by_kind:
        raise InputError("no game has been played yet, so there is nothing to plot")
    kind = read_name(kind, by_kind, "plot of these results")
    by_board = by_kind[kind]
    on = next(iter(by_board)) if board is None else str(Board.parse(board))
    if on not in by_board:
        boards = ", ".join(filter(None, by_board))
        remedy = f"choose from {boards}" if boards else "it shows all boards, so name none"
        raise InputError(f"there is no {kind!r} plot of {on}; {remedy}")
    with style.plot_style() as lettering:
        figure = style.lettered(by_board[on].draw())
    if lettering.key:
        warn(f"No installed font can draw some names. Here, {'; '.join(key_lines(lettering.key))}")
    return figure
