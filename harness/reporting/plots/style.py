"""What all plots share: their looks, labels, and images."""

import io
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.text import Text

from harness.reporting import palette
from harness.reporting.direction import fenced
from harness.reporting.file_names import REPORT_MARK
from harness.reporting.plots.lettering import Lettering

LOSS_TO_WIN = LinearSegmentedColormap.from_list("loss_to_win", palette.LOSS_TO_WIN)
_MARKERS = "osD^vP"
_DASHES = ["-", "--", ":", "-."]
_LABEL_WIDTH = 36

_SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,  # a name may hold two dollar signs
    "text.usetex": False,
    "font.family": "DejaVu Sans",
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": palette.FAINT,
    "axes.titlesize": 11,
    "axes.titlelocation": "left",
    "axes.axisbelow": True,
    "grid.color": "#E6E6E6",
    "legend.frameon": False,
    "figure.titlesize": 13,
    "figure.titleweight": "bold",
}
# Publishers refuse the Type 3 fonts that Matplotlib embeds by default.
_FILE_SETTINGS: dict[Any, Any] = {"svg.hashsalt": "mnk", "pdf.fonttype": 42}
# Without dates, the same games give the same bytes.
_METADATA = {
    "svg": {"Creator": REPORT_MARK, "Date": None},
    "pdf": {"Creator": REPORT_MARK, "CreationDate": None},
}

_lettering: ContextVar[Lettering] = ContextVar("lettering")


class StyledFigure(Figure):
    """It belongs to no window, and a notebook shows it whether or not pyplot is in use."""

    def savefig(self, *arguments: Any, **settings: Any) -> None:
        with matplotlib.rc_context(_FILE_SETTINGS):
            super().savefig(*arguments, **settings)

    def _repr_png_(self) -> bytes:
        return image_bytes(self)


@contextmanager
def plot_style() -> Iterator[Lettering]:
    """Draw every figure inside this."""
    with matplotlib.rc_context(_SETTINGS):
        token = _lettering.set(Lettering())
        try:
            yield _lettering.get()
        finally:
            _lettering.reset(token)


def new_figure(width: float, height: float, title: str) -> Figure:
    """A figure of that many inches."""
    figure = StyledFigure(figsize=(width, height), dpi=110, layout="constrained")
    figure.suptitle(title, x=0.01, horizontalalignment="left")
    return figure


def lettered(figure: Figure) -> Figure:
    """The finished figure, in the fonts that its names need."""
    if len(families := _lettering.get().families) > 1:
        for text in figure.findobj(Text):
            text.set(fontfamily=families, fontweight="normal")  # a bold face may lack letters
    return figure


def image_bytes(figure: Figure, image_format: str = "png") -> bytes:
    buffer = io.BytesIO()
    if image_format == "png":
        # savefig would draw it twice. Level 3 takes 40% less time than 6, for 5% more bytes.
        FigureCanvasAgg(figure).print_png(buffer, pil_kwargs={"compress_level": 3})
    else:
        figure.savefig(buffer, format=image_format, metadata=_METADATA[image_format])
    return buffer.getvalue()


def legible(name: str) -> str:
    """A user's text as a plot can show it. Every such text goes through this, or `label`."""
    lettering = _lettering.get(None)
    return fenced(lettering.legible(name) if lettering else name, [name])


def label(name: str) -> str:
    return wrapped(legible(name))


def label_inches(names: Sequence[str]) -> float:
    """About how wide the widest wrapped name is."""
    return 0.3 + 0.085 * max(_width(line) for name in names for line in wrapped(name).split("\n"))


def _width(text: str) -> int:
    """In Latin letters, of which a Chinese character takes two."""
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text)


def row_inches(names: Sequence[str]) -> float:
    """How high a row must be for the longest wrapped name."""
    return 0.16 + 0.16 * max(wrapped(name).count("\n") + 1 for name in names)


def name_rows(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), map(wrapped, names))
    axes.tick_params(axis="y", length=0)


def write_numbers(axes: Axes, points: Any, texts: Iterable[str], inks: Iterable[Any]) -> None:
    """Each text centred on its point of (n, 2)."""
    for (x, y), text, ink in zip(points, texts, inks, strict=False):
        axes.text(x, y, text, color=ink, size=9, ha="center", va="center_baseline", in_layout=False)


def wrapped(name: str) -> str:
    """A name on lines short enough to stand beside an axis."""
    letters = _LABEL_WIDTH * len(name) // _width(name) if name else 1
    return "\n".join(textwrap.wrap(name, letters, break_on_hyphens=False))


def line_style(index: int, **changes: Any) -> dict[str, Any]:
    """The colour, marker and dashes of the index-th curve; no two of the first 42 look alike."""
    colours = len(palette.LINES)
    return {
        "color": palette.LINES[index % colours],
        "marker": _MARKERS[index % len(_MARKERS)],
        "linestyle": _DASHES[index // colours % len(_DASHES)],
    } | changes
