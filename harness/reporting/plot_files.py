"""Plots that have been drawn, and writing them into a folder."""

from pathlib import Path
from typing import NamedTuple

from harness.files import write_atomically
from harness.reporting.file_names import write_unless_foreign


class Plots(NamedTuple):
    """`key` has the stand-in for each name that no font could draw."""

    png: dict[str, bytes]  # by stem
    for_papers: dict[str, bytes]  # by file name
    key: dict[str, str]


def key_lines(key: dict[str, str]) -> list[str]:
    return [f"{stand_in} is {name}" for name, stand_in in key.items()]


def write_plots(plots: Plots, out: Path) -> Plots:
    folder = out / "plots"
    for stem, image in plots.png.items():
        write_atomically(folder / f"{stem}.png", image)
    for name, image in plots.for_papers.items():
        write_unless_foreign(folder / name, image)
    if plots.key:
        write_atomically(folder / "key.txt", "\n".join([*key_lines(plots.key), ""]))
    else:
        (folder / "key.txt").unlink(missing_ok=True)
    return plots
