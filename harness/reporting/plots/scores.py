"""The heat map of a position's move scores."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from harness.errors import InputError, warn
from harness.files import write_atomically
from harness.game.cells import cell_name, column_letters
from harness.players.assessment import Assessment
from harness.reporting import palette
from harness.reporting.plot_files import key_lines
from harness.reporting.plots import style

_FORMATS = ("png", "svg", "pdf")
_MOST_IN_A_ROW = 3


def save_score_plot(assessments: Sequence[Assessment], path: Path) -> None:
    image_format = path.suffix.lower().lstrip(".")
    if image_format not in _FORMATS:
        raise InputError(f"{path}: a plot's name must end in .png, .svg or .pdf")
    position = assessments[0].position
    board = position.board
    across = min(len(assessments), _MOST_IN_A_ROW)
    down = math.ceil(len(assessments) / across)
    inches = 0.9 if max(board.width, board.height) <= 5 else 0.6
    with style.plot_style() as lettering:
        figure = style.new_figure(
            max(across * max(board.width * inches + 0.4, 2.8), 4.6),
            down * (board.height * inches + 0.8) + 0.7,
            f"{position.to_move.upper()} to move on {board}",
        )
        for index, assessment in enumerate(assessments, start=1):
            _draw(figure.add_subplot(down, across, index), assessment)
        figure.supxlabel("Darker is better. A frame marks the moves that it would play.", size=9)
        write_atomically(path, style.image_bytes(style.lettered(figure), image_format))
    if lettering.key:
        key = "; ".join(key_lines(lettering.key))
        warn(f"No installed font can draw some names. In {path}, {key}")


def _draw(axes: Axes, assessment: Assessment) -> None:
    position, board = assessment.position, assessment.position.board
    moves = {move.cell: move for move in assessment.moves}
    shades = assessment.shades()
    for cell in range(1, board.cells + 1):
        row, col = divmod(cell - 1, board.width)
        move = moves.get(cell)
        colour = colormaps["Blues"](0.12 + 0.7 * shades[cell]) if move else (1.0, 1.0, 1.0)
        axes.add_patch(Rectangle((col, row), 1, 1, facecolor=colour, edgecolor="#BBBBBB"))
        ink = palette.ink_on(colour)
        text = move.label.replace(" in", "\nin") if move else str(position.mark_at(cell)).upper()
        size = 9 if move else 20
        axes.text(col + 0.5, row + 0.53, text, ha="center", va="center", color=ink, size=size)
        if move:
            axes.text(col + 0.1, row + 0.1, cell_name(cell, board), va="top", color=ink, size=6)
        if move and move.best:
            corner = np.array([col, row]) + 0.04
            axes.add_patch(
                Rectangle(tuple(corner), 0.92, 0.92, fill=False, ec=palette.LOSS, lw=2.5)
            )
    rule = f"\nrule: {style.legible(assessment.rule)}" if assessment.rule else ""
    axes.set_title(style.label(assessment.strategy) + rule)
    axes.set(xlim=(-0.02, board.width + 0.02), ylim=(board.height + 0.02, -0.02), aspect="equal")
    if letters := column_letters(board):
        axes.set_xticks(np.arange(board.width) + 0.5, list(letters))
        axes.set_yticks(np.arange(board.height) + 0.5, map(str, range(1, board.height + 1)))
        axes.tick_params(length=0, labeltop=True, labelbottom=False)
        axes.spines[:].set_visible(False)
        axes.grid(False)
    else:
        axes.set_axis_off()
