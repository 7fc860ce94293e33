"""A result's plots, which are drawn only when asked for: all into files, or one for the caller."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure

from harness.errors import InputError, warn
from harness.files import write_atomically
from harness.game import Board
from harness.inputs.values import read_name
from harness.reporting.file_names import write_unless_foreign
from harness.reporting.plots import style


class Drawing(NamedTuple):
    """`board` is None for a plot of all the boards."""

    kind: str
    board: str | None
    draw: Callable[[], Figure]

    @property
    def stem(self) -> str:
        return f"{self.kind}_{self.board}" if self.board else self.kind


class Plots(dict[str, bytes]):
    """PNG images by name. `key` has the stand-in for each name that no font could draw."""

    key: dict[str, str]


def save_plots(drawings: Iterable[Drawing], out: Path, formats: Sequence[str] = ()) -> Plots:
    """Draw them into the folder's plots as PNG and in the `formats`, with a key if need be."""
    images, folder = Plots(), out / "plots"
    with style.plot_style() as lettering:
        for drawing in drawings:
            figure, stem = style.lettered(drawing.draw()), drawing.stem
            images[stem] = style.image_bytes(figure)
            write_atomically(folder / f"{stem}.png", images[stem])
            for each in formats:
                # Drawn afresh, as every saving moves the layout a little.
                image = style.image_bytes(style.lettered(drawing.draw()), each)
                write_unless_foreign(folder / f"{stem}.{each}", image)
    images.key, key_file = lettering.key, folder / "key.txt"
    if lettering.key:
        write_atomically(key_file, "".join(f"{line}\n" for line in lettering.key_lines()))
    else:
        key_file.unlink(missing_ok=True)
    return images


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
        warn(f"No installed font can draw some names. Here, {'; '.join(lettering.key_lines())}")
    return figure
