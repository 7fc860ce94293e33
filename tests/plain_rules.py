"""The game, its rules and minimax in short, plain Python, to hold the kernels against.

A grid is a string of "x", "o" and "." in reading order. Cells count from 0 here. A shape is
(width, height, k), with a further "g" for gravity.
"""

from collections import Counter
from functools import cache, lru_cache
from itertools import product

from hypothesis import strategies as st

OTHER = {"x": "o", "o": "x"}


@cache
def lines(width, height, k, *_):
    found = set()
    for row in range(height):
        for col in range(width):
            for down, across in [(0, 1), (1, 0), (1, 1), (1, -1)]:
                places = [(row + i * down, col + i * across) for i in range(k)]
                if all(0 <= r < height and 0 <= c < width for r, c in places):
                    found.add(tuple(r * width + c for r, c in places))
    return sorted(found)


def mover(grid):
    return "x" if grid.count("x") == grid.count("o") else "o"


def free(grid):
    return [cell for cell, sign in enumerate(grid) if sign == "."]


def legal(shape, grid):
    return [cell for cell in free(grid) if "g" not in shape or grid[cell + shape[0] :][:1] != "."]


def put(grid, cell, mark):
    return grid[:cell] + mark + grid[cell + 1 :]


def has_won(shape, grid, mark):
    held = {cell for cell, sign in enumerate(grid) if sign == mark}
    return len(held) >= shape[2] and any(map(held.issuperset, lines(*shape)))


@lru_cache(100_000)
def result(shape, grid):
    winners = [mark for mark in "xo" if has_won(shape, grid, mark)]
    return winners[0] if winners else None if free(grid) else "draw"


@cache
def result_of_best_play(shape, grid):
    if over := result(shape, grid):
        return over
    me = mover(grid)
    after = [put(grid, cell, me) for cell in legal(shape, grid)]
    for wanted in (me, "draw"):
        if any(result_of_best_play(shape, each) == wanted for each in after):
            return wanted
    return OTHER[me]


@lru_cache(10_000)
def wins(shape, grid, mark):
    return {cell for cell in legal(shape, grid) if has_won(shape, put(grid, cell, mark), mark)}


def forks(shape, grid, mark):
    quiet = set(legal(shape, grid)) - wins(shape, grid, mark)
    return {cell for cell in quiet if len(wins(shape, put(grid, cell, mark), mark)) >= 2}


def fork_blocks(shape, grid, me):
    def is_safe(after):
        replies = wins(shape, after, me) or set(legal(shape, after))
        return result(shape, after) or not replies & forks(shape, after, OTHER[me])

    if not forks(shape, grid, OTHER[me]):
        return set()
    return {cell for cell in legal(shape, grid) if is_safe(put(grid, cell, me))}


def named_by(rule, shape, grid):
    width, height, *_ = shape
    me, empty, ply = mover(grid), set(free(grid)), len(grid) - grid.count(".")
    corners = {0, width - 1, len(grid) - width, len(grid) - 1}
    middle = {
        cell
        for cell in range(len(grid))
        if "g" in shape or abs(cell // width - (height - 1) / 2) < 1
        if abs(cell % width - (width - 1) / 2) < 1
    }
    return (
        set(legal(shape, grid))
        & {
            "win": lambda: wins(shape, grid, me),
            "block": lambda: wins(shape, grid, OTHER[me]),
            "win_or_block": lambda: wins(shape, grid, me) | wins(shape, grid, OTHER[me]),
            "fork": lambda: forks(shape, grid, me),
            "block_fork": lambda: fork_blocks(shape, grid, me),
            "center": lambda: middle if middle <= empty else set(),
            "corner": lambda: corners,
            "opposite_corner": lambda: {c for c in corners if grid[-1 - c] == OTHER[me]},
            "open_corner": lambda: corners if ply == 0 else set(),
            "reply_center": lambda: middle if ply == 1 else set(),
        }[rule]()
    )


def board_value(shape, grid, me, line_value):
    counted = ([grid[cell] for cell in line] for line in lines(*shape))
    return sum(line_value(line.count(me), line.count(OTHER[me]), shape[2]) for line in counted)


def minimax(shape, grid, me, line_value, depth, plies=1):
    """The worth to `me` of a grid that is `plies` ahead: (1 win, −1 loss or 0; then how good)."""
    outcome = result(shape, grid)
    if outcome and depth > 1:
        return {me: (1, -plies), OTHER[me]: (-1, plies), "draw": (0, 0)}[outcome]
    if plies == depth:
        return (0, board_value(shape, grid, me, line_value))
    mark = mover(grid)
    return (max if mark == me else min)(
        minimax(shape, put(grid, cell, mark), me, line_value, depth, plies + 1)
        for cell in legal(shape, grid)
    )


@cache
def windows(width, height, length):
    """Every run of that many places in the four directions. None is a place just off the board."""
    cells = {(row, col): row * width + col for row in range(height) for col in range(width)}
    found = []
    for row in range(-1, height + 1):
        for col in range(-1, width + 1):
            for down, across in [(0, 1), (1, 0), (1, 1), (1, -1)]:
                places = [(row + i * down, col + i * across) for i in range(length)]
                if all(
                    any((r + step * down, c + step * across) in cells for step in (-1, 0, 1))
                    for r, c in places
                ):
                    found.append([cells.get(place) for place in places])
    return found


@lru_cache
def contents_of_windows(shape, grid, length):
    signs = dict(enumerate(grid))
    return Counter(tuple(map(signs.get, it)) for it in windows(*shape[:2], length))


def shape_count(shape, grid, pattern, me):
    """At how many places, in the four directions, the pattern or its reverse fits."""
    meanings = {"X": [me], ".": ["."], "O": [OTHER[me]], "B": [OTHER[me], None]}
    fitting = {*product(*map(meanings.get, pattern)), *product(*map(meanings.get, pattern[::-1]))}
    seen = contents_of_windows(shape, grid, len(pattern))
    return sum(seen[each] for each in fitting)


def search(shape, grid, me, value, depth, beam=None, plies=1):
    """As `minimax`, for a `value` of the whole grid, with wins seen at any depth and a beam."""
    if outcome := result(shape, grid):
        return {me: (1, -plies), OTHER[me]: (-1, plies), "draw": (0, 0)}[outcome]
    if plies == depth:
        return (0, value(grid))
    return (max if mover(grid) == me else min)(
        search(shape, put(grid, cell, mover(grid)), me, value, depth, beam, plies + 1)
        for cell in in_beam(shape, grid, me, value, beam)
    )


def in_beam(shape, grid, me, value, beam):
    mark, cells = mover(grid), legal(shape, grid)
    if beam is None or len(cells) <= beam:
        return cells
    winning, sign = wins(shape, grid, mark), 1 if mark == me else -1
    looks = {c: float("inf") if c in winning else sign * value(put(grid, c, mark)) for c in cells}
    lowest, blocks = sorted(looks.values())[-beam], wins(shape, grid, OTHER[mark])
    return [cell for cell in cells if looks[cell] >= lowest or cell in blocks]


def notation(shape, grid):
    return "/".join(grid[start : start + shape[0]] for start in range(0, len(grid), shape[0]))


def board_name(shape):
    return "x".join(map(str, shape[:3])) + "g" * ("g" in shape)


def shapes(longest=5):
    """Square and oblong boards, k = 1, and k above one side or both."""
    sides = st.integers(1, longest)
    usual = st.tuples(st.integers(3, longest), st.integers(3, longest), st.integers(3, 4))
    return usual | st.tuples(sides, sides, st.integers(1, longest + 1))


def with_gravity_too(shapes):
    return shapes | shapes.map(lambda shape: (*shape, "g"))


@st.composite
def unfinished(draw, shapes, most_free=None):
    """A shape, and a grid on it from which the game goes on."""
    shape = draw(shapes)
    grid = "." * (shape[0] * shape[1])
    fewest = 0 if most_free is None else max(0, len(grid) - most_free)
    plies = draw(st.integers(fewest, len(grid) - 1))
    for cell in draw(st.permutations(range(len(grid)))):
        if "g" in shape:
            cell = max((c for c in free(grid) if (c - cell) % shape[0] == 0), default=cell)
        after = put(grid, cell, mover(grid))
        if len(grid) - grid.count(".") < plies and not result(shape, after):
            grid = after
    return shape, grid
