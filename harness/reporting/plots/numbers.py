"""Hundreds of small numbers on a plot, as one artist. As texts they cost a millisecond each."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath, text_to_path
from matplotlib.transforms import Affine2D, IdentityTransform

_FONT = FontProperties(family="DejaVu Sans", style="normal", weight="normal", size=9)
_HALF_HEIGHT = 3.3  # of a digit, in points


def write_numbers(axes: Axes, points: Any, texts: Sequence[str], inks: Any) -> None:
    """Each text centred on its point of (n, 2), in one ink or in one of its own."""
    numbers = PathCollection(
        list(map(_outline, texts)),
        sizes=[1],  # so that the outlines are in points
        offsets=points,
        offset_transform=axes.transData,
        transform=IdentityTransform(),
        facecolors=inks,
        linewidths=0,
        snap=False,
        in_layout=False,
        zorder=3,
    )
    axes.add_collection(numbers, autolim=False)


@cache
def _outline(text: str) -> Path:
    signs = list(map(_sign, text))
    left, placed = -sum(width for _, width in signs) / 2, []
    for path, width in signs:
        placed.append(path.transformed(Affine2D().translate(left, -_HALF_HEIGHT)))
        left += width
    return Path.make_compound_path(*placed)


@cache
def _sign(sign: str) -> tuple[Path, float]:
    """Its outline, and how far on the next one begins."""
    one, two = (
        text_to_path.get_text_width_height_descent(sign * count, _FONT, ismath=False)[0]
        for count in (1, 2)
    )
    return TextPath((0, 0), sign, prop=_FONT), two - one
