"""An m,n,k board: its size, its lines and its notation."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from typing import Any

from harness.errors import InputError
from harness.inputs.values import Range, Section, read_switch, read_whole, shown

MAX_SIDE = 32
BOARD_TEXT = r"\d+x\d+x\d+g?"  # what `str` gives, which seeds the games and names their files
_LONGEST_DEFAULT_K = 5
_ALLOWED = {"width": Range(1, MAX_SIDE), "height": Range(1, MAX_SIDE), "k": Range(low=1)}
_SETTINGS = (*_ALLOWED, "gravity")


@dataclass(frozen=True, repr=False)
class Board:
    """A grid of `width` by `height` cells on which `k` or more marks in a row win.

    With `gravity`, only the lowest empty cell of each column can be played.
    """

    width: int
    height: int
    k: int
    gravity: bool = False

    def __post_init__(self) -> None:
        for name in _SETTINGS:
            object.__setattr__(self, name, _read_setting(name, getattr(self, name)))

    @classmethod
    def parse(cls, value: object) -> "Board":
        """Read `3`, `3x3`, `6x5x4` or `{width: 6, height: 5, k: 4}`.

        Without k it is the shorter side, at most 5. `7x6x4g`, `connect4` and a mapping with
        `gravity: true` have gravity.
        """
        if isinstance(value, Board):
            return value
        if isinstance(value, str) and value.lstrip().startswith("{"):
            from harness.inputs.yaml_text import Document

            document = Document(value)
            with document.locating_faults():
                return cls.parse(document.value)
        given = {name: _read_setting(name, each) for name, each in _split(value).items()}
        return cls(**{"k": min(given["width"], given["height"], _LONGEST_DEFAULT_K)} | given)

    def __str__(self) -> str:
        return f"{self.width}x{self.height}x{self.k}{'g' if self.gravity else ''}"

    def __repr__(self) -> str:
        gravity = ", gravity=True" if self.gravity else ""
        return f"Board(width={self.width}, height={self.height}, k={self.k}{gravity})"

    def __reduce__(self) -> tuple[type["Board"], tuple[int, ...]]:
        # Without gravity it pickles as in format 1, whose hashes of Python objects may cover it.
        sizes = (self.width, self.height, self.k)
        return Board, (*sizes, True) if self.gravity else sizes

    @cached_property
    def cells(self) -> int:
        """How many cells there are."""
        return self.width * self.height

    @cached_property
    def lines(self) -> tuple[tuple[int, ...], ...]:
        """Every k cells in a row, across, down or diagonally, as cell numbers from 1."""
        return _lines(self)

    @cached_property
    def _line_starts(self) -> tuple[tuple[int, range], ...]:
        """For each direction: the lines' first cells as bits, and how far on their cells lie."""
        starts: dict[int, int] = {}
        for line in self.lines:
            step = line[1] - line[0] if self.k > 1 else 1
            starts[step] = starts.get(step, 0) | 1 << line[0] - 1
        return tuple((cells, range(0, step * self.k, step)) for step, cells in starts.items())


def tracks(board: Board) -> list[list[int]]:
    """The whole rows, then the columns and the diagonals, as cells from 0."""
    found: dict[tuple[int, int, int], list[int]] = {}
    for down, across in [(0, 1), (1, 0), (1, 1), (1, -1)]:
        for cell, (row, col) in enumerate(product(range(board.height), range(board.width))):
            found.setdefault((down, across, col * down - row * across), []).append(cell)
    return list(found.values())


@lru_cache(maxsize=64)
def _lines(board: Board) -> tuple[tuple[int, ...], ...]:
    """Lines that overlap stand side by side, so that a move changes few words of a batch."""
    if board.k == 1:
        return tuple((cell + 1,) for cell in range(board.cells))
    return tuple(
        tuple(cell + 1 for cell in track[start : start + board.k])
        for track in tracks(board)
        for start in range(len(track) - board.k + 1)
    )


def unwinnable_note(board: Board) -> str | None:
    """What to tell a user whose k fits nowhere on the board."""
    if board.lines:
        return None
    return f"on {board} no line of {board.k} fits, so every game will be drawn"


def _read_setting(name: str, value: object) -> Any:
    try:
        return read_switch(value) if name == "gravity" else read_whole(value, _ALLOWED[name])
    except InputError as error:
        raise InputError(f"a board's {name}: {error}") from None


def _split(value: object) -> dict[str, object]:
    if isinstance(value, Mapping):
        section = Section(value, _SETTINGS, "board setting")
        section.raise_any()
        if not {"width", "height"} <= section.given.keys():
            raise InputError("a board needs a width and a height")
        return section.given
    if isinstance(value, int):
        return {"width": value, "height": value}
    if isinstance(value, str):
        text = re.sub(r"^connect[\s_-]?(4|four)$", "7x6x4g", value.strip().lower())
        parts = re.split(r"[x×✕*]", text.removesuffix("g"))
        if len(parts) <= 3 and all(re.fullmatch(r"\s*[0-9]+\s*", part) for part in parts):
            sizes = zip(_ALLOWED, parts * 2 if len(parts) == 1 else parts, strict=False)
            return dict(sizes, gravity=text.endswith("g"))
    raise InputError(
        f"{shown(value)} isn't a board. Write width x height, as in 3x3, or add the marks in a "
        "row, as in 5x5x4, and a g for gravity, as in 7x6x4g. Several boards go in brackets: "
        "[3x3, 5x5x4]"
    )
