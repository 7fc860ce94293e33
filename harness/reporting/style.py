"""What all plots share: colours that the colour-blind can tell apart, labels, and saving."""

import io
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

# From Okabe and Ito's palette. Win and loss differ in lightness too.
WIN, DRAW, LOSS = "#0072B2", "#D9D9D9", "#E69F00"
INK, FAINT = "#222222", "#777777"
LOSS_TO_WIN = LinearSegmentedColormap.from_list("loss_to_win", ["#D58A00", "#F7F7F7", WIN])
_LINE_COLOURS = ["#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000"]
_MARKERS = "osD^vP"
_DASHES = ["-", "--", ":", "-."]
_LABEL_WIDTH = 28

_SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,  # a name may hold two dollar signs
    "text.usetex": False,
    "font.family": "DejaVu Sans",
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": FAINT,
    "axes.titlesize": 11,
    "axes.titlelocation": "left",
    "axes.axisbelow": True,
    "grid.color": "#E6E6E6",
    "legend.frameon": False,
    "figure.titlesize": 13,
    "figure.titleweight": "bold",
    "svg.hashsalt": "mnk",
}


@contextmanager
def plot_style() -> Iterator[None]:
    """Draw and save every figure inside this."""
    with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def new_figure(width: float, height: float, title: str = "") -> Figure:
    """A figure of that many inches, which belongs to no window."""
    figure = Figure(figsize=(width, height), layout="constrained")
    if title:
        figure.suptitle(title, x=0.01, horizontalalignment="left")
    return figure


def image_bytes(figure: Figure, image_format: str = "png") -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=image_format, dpi=110)
    return buffer.getvalue()


def wrapped(name: str) -> str:
    """A name on lines short enough to stand beside an axis."""
    return "\n".join(textwrap.wrap(name, _LABEL_WIDTH, break_on_hyphens=False))


def line_style(index: int) -> dict[str, Any]:
    """The colour, marker and dashes of the index-th curve; no two of the first 42 look alike."""
    colours = len(_LINE_COLOURS)
    return {
        "color": _LINE_COLOURS[index % colours],
        "marker": _MARKERS[index % len(_MARKERS)],
        "linestyle": _DASHES[index // colours % len(_DASHES)],
    }


def ink_on(colour: tuple[float, ...]) -> str:
    """The text colour that reads best on an RGB background."""
    red, green, blue = colour[:3]
    return "white" if 0.3 * red + 0.59 * green + 0.11 * blue < 0.5 else INK
