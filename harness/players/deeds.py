"""What a move does on the board, whoever plays it: it wins, blocks, forks or builds a line.

Sets of cells are integers here, in which bit n stands for cell n + 1.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

from harness.game import Board, Position, rules
from harness.game.board import tracks
from harness.game.cells import name_moves
from harness.game.rules import lines_lacking, winning_cells

_OPEN_SHAPES = {4: "open two", 5: "open three", 6: "open four"}  # by k


class Deed(NamedTuple):
    """`words` follow the move's name. `lines` are those that they speak of, as cells from 1."""

    words: str
    lines: tuple[tuple[int, ...], ...]
    is_defence: bool = False


def describe_move(position: Position, cell: int) -> str:
    """Such as "Cell 3 blocks the opponent's row and threatens to win at 9"."""
    board, after = position.board, position.play(cell)
    name = name_moves([cell], board)
    words = " and ".join(deed.words for deed in deeds_of(position, cell))
    if not after.result:
        own, other = _sides(position)
        if wins := winning_cells(board, own, other):
            words += f", but misses a win at {_named(wins, board)}"
        elif wins := winning_cells(board, *_sides(after)):
            words += f", but lets the opponent win at {_named(wins, board)}"
    return f"{name.capitalize() if board.gravity else f'Cell {name}'} {words}"


def deeds_of(position: Position, cell: int) -> list[Deed]:
    """Its strongest defence and attack. Only a move with neither is said to build or spoil."""
    board, move = position.board, 1 << cell - 1
    own, other = _sides(position)
    if won := rules.winning_lines(board, own | move):
        return [_deed(f"wins with a {_direction(won[0], board)}", won)]
    forcing = _defence(board, own, other, move), _attack(board, own, other, move)
    return (
        list(filter(None, forcing))
        or list(_quiet(board, own, other, move))
        or [Deed("lies on no line that either side can still complete", ())]
    )


def _attack(board: Board, own: int, other: int, move: int) -> Deed | None:
    wins = winning_cells(board, own | move, other)
    if wins & ~winning_cells(board, own, other):
        lines = [line for line in lines_lacking(1, board, own | move, other) if line & wins]
        threat = "forks, threatening" if wins.bit_count() > 1 else "threatens"
        return _deed(f"{threat} to win at {_named(wins, board)}", lines)
    opened = {it: line for it, line in _open_shapes(board, own | move, other) if it & move}
    if not opened:
        return None
    count = len({_step(line) for line in opened.values()})
    shape = f"an {_open_name(board)}"
    words = f"makes {shape}" if count == 1 else f"makes {shape} in {count} directions"
    return _deed(words, opened.values())


def _defence(board: Board, own: int, other: int, move: int) -> Deed | None:
    if their_wins := winning_cells(board, other, own):
        if not their_wins & move:
            return None
        lines = [line for line in lines_lacking(1, board, other, own) if line & move]
        return _deed(f"blocks the opponent's {_direction(lines[0], board)}", lines, True)
    still_open = dict(_open_shapes(board, other, own | move))
    if closed := {it: line for it, line in _open_shapes(board, other, own) if it not in still_open}:
        return _deed(f"blocks an {_open_name(board)}", closed.values(), True)
    if _can_fork(board, other, own) and not _can_fork(board, other, own | move):
        lines = [line for line in lines_lacking(2, board, other, own) if line & move]
        return _deed("prevents a fork", lines, True)
    return None


def _quiet(board: Board, own: int, other: int, move: int) -> Iterator[Deed]:
    theirs, lines = _fullest(board, other, own, move)
    if theirs:
        marks = "1 mark" if theirs == 1 else f"{theirs} marks"
        yield _deed(f"spoils {_some(lines)} in which the opponent has {marks}", lines, True)
    mine, lines = _fullest(board, own, other, move)
    if mine:
        yield _deed(f"brings {_some(lines)} to {mine + 1} of {board.k} marks", lines)
    elif lines:
        yield _deed(f"starts {_some(lines)}", lines)


def _fullest(board: Board, own: int, other: int, move: int) -> tuple[int, list[int]]:
    """The most marks in a line through the move that a side can complete, and all such lines."""
    lines = [line for line in rules.line_masks(board) if line & move and not line & other]
    most = max(((line & own).bit_count() for line in lines), default=0)
    return most, [line for line in lines if (line & own).bit_count() == most]


def _can_fork(board: Board, own: int, other: int) -> bool:
    """Whether a move that doesn't win would leave a side two winning cells."""
    near = lines_lacking(1, board, own, other) + lines_lacking(2, board, own, other)
    quiet = rules.legal_cells(board, own | other) & ~winning_cells(board, own, other)
    for move in (1 << cell - 1 for cell in _cells(quiet if near[1:] else 0)):
        gaps = [gap for line in near if (gap := line & ~own & ~move).bit_count() == 1]
        if (reduce(or_, gaps, 0) & rules.legal_cells(board, own | other | move)).bit_count() > 1:
            return True
    return False


def _open_shapes(board: Board, own: int, other: int) -> Iterator[tuple[int, int]]:
    """Each k − 2 marks that one more makes into k − 1 in a row with both ends free, and that row.

    With gravity a free end may be out of reach, so there is no such shape.
    """
    for window, row in _windows(board):
        marks = window & own
        if marks.bit_count() == board.k - 2 and not marks & ~row and not window & other:
            yield marks, row


@lru_cache(maxsize=16)
def _windows(board: Board) -> list[tuple[int, int]]:
    """Each k + 1 cells in a row, and the same without its two ends."""
    k, found = board.k, list[tuple[int, int]]()
    for track in tracks(board) if k >= 4 and not board.gravity else ():
        bits = [1 << cell for cell in track]
        found += [
            (sum(bits[at : at + k + 1]), sum(bits[at + 1 : at + k])) for at in range(len(bits) - k)
        ]
    return found


def _sides(position: Position) -> tuple[int, int]:
    """The marks of the side to move, and of the other."""
    marks = position.crosses, position.noughts
    return marks[::-1] if position.ply % 2 else marks


def _deed(words: str, lines: Iterable[int], is_defence: bool = False) -> Deed:
    return Deed(words, tuple(map(_cells, lines)), is_defence)


def _cells(bits: int) -> tuple[int, ...]:
    return tuple(index + 1 for index in range(bits.bit_length()) if bits >> index & 1)


def _named(bits: int, board: Board) -> str:
    return name_moves(_cells(bits), board)


def _step(line: int) -> int:
    cells = _cells(line)
    return cells[1] - cells[0] if cells[1:] else 1


def _direction(line: int, board: Board) -> str:
    rows, columns = map(
        set, zip(*(divmod(it - 1, board.width) for it in _cells(line)), strict=True)
    )
    return "row" if len(rows) == 1 else "column" if len(columns) == 1 else "diagonal"


def _open_name(board: Board) -> str:
    return _OPEN_SHAPES.get(board.k, f"open row of {board.k - 2}")


def _some(lines: list[int]) -> str:
    return "a line" if len(lines) == 1 else f"{len(lines)} lines"
