"""The colours of plots and pages, which the colour-blind can tell apart."""

from typing import Any

# From Okabe and Ito's palette. Win and loss differ in lightness too.
WIN, DRAW, LOSS = "#0072B2", "#D9D9D9", "#E69F00"
INK, FAINT = "#222222", "#777777"
LINES = ["#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000"]
LOSS_TO_WIN = ["#D58A00", "#F7F7F7", WIN]


def ink_on(colour: Any) -> str:
    """The text colour that reads best on an RGB background."""
    red, green, blue = colour[:3]
    return "white" if 0.3 * red + 0.59 * green + 0.11 * blue < 0.5 else INK
