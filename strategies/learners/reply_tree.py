"""The kernels of the opponent model: they grow its tree of play and read advice from it.

A position in which the model has moved owns a linked list of *exchanges*: a move, the reply, and
what came of them. A position's key is its series, then the crosses' words, then the noughts'.
Rules: with or without gravity, and a line that is one short wins.
"""

from typing import NamedTuple

import numpy as np

from harness.game.geometry import Geometry
from harness.kernels import Array, cellsets, inlined, kernel, subroutine
from harness.kernels.key_index import ABSENT

END = 0  # of a list; exchange 0 is never used
NO_REPLY = -1
EXHAUSTED = 0x7FFF
MOST_TIMES = 0xFFFFFFFF
_TIE = 1e-6
# Ranks of merit, further apart than any two values.
_WINNING, _UNTRIED, _LEADS_ON = 9.0, 6.0, 3.0

# value: from −1 to 1, what the best moves found from there on have brought
# distance: how many more of its own moves lead to one that it hasn't tried, or EXHAUSTED
EXCHANGE = np.dtype(
    [
        ("next", np.int32),
        ("times", np.uint32),
        ("losses", np.uint32),
        ("value", np.float32),
        ("move", np.int16),
        ("reply", np.int16),
        ("distance", np.int16),
    ]
)


class MoveNotes(NamedTuple):
    """Scratch space for what is known of each move in one position.

    times, values: (cells,) float64; distances: (cells,) int64
    urgent: (2, words) the cells that win, and those that block
    untried: (1, words) the moves that are new and worth a try
    """

    times: Array
    values: Array
    distances: Array
    urgent: Array
    untried: Array

    @classmethod
    def blank(cls, cells: int) -> "MoveNotes":
        sets = np.zeros((3, cellsets.words_for(cells)), np.uint64)
        return cls(np.zeros(cells), np.zeros(cells), np.zeros(cells, np.int64), sets[:2], sets[2:])


@kernel
def keep_prefixes(
    is_new: Array, own_moves: Array, outcomes: Array, most_new: int, kept: Array
) -> None:
    """Count each game's positions to remember: all of a win, or else up to `most_new` new ones.

    is_new: (the side's moves,) bool; own_moves, outcomes, kept: (series,)
    """
    first = 0
    for series in range(len(own_moves)):
        new = kept[series] = 0
        for row in range(first, first + own_moves[series]):
            new += is_new[row]
            kept[series] += outcomes[series] > 0 or new <= most_new
        first += own_moves[series]


@kernel
def back_up(
    lines: Geometry,
    moves: Array,
    lengths: Array,
    outcomes: Array,
    side: int,
    kept: Array,
    keys: Array,
    entries: Array,
    heads: Array,
    exchanges: Array,
    used: int,
    notes: MoveNotes,
) -> int:
    """Note each game's exchanges, last first; return how many exchanges are now in use.

    moves: (series, cells); lengths, outcomes (1, 0 or −1), kept: (series,)
    keys: (kept positions, key width); entries: (kept positions,); heads: (all positions,)
    """
    first = 0
    for series in range(len(moves)):
        value = float(outcomes[series])
        distance = 1 if side + 2 * kept[series] < lengths[series] else EXHAUSTED
        for turn in range(kept[series] - 1, -1, -1):
            ply, entry = side + 2 * turn, entries[first + turn]
            move = moves[series, ply]
            reply = moves[series, ply + 1] if ply + 1 < lengths[series] else NO_REPLY
            at = int(heads[entry])
            while at != END and (exchanges[at].move != move or exchanges[at].reply != reply):
                at = exchanges[at].next
            if at == END:
                at, used = used, used + 1
                exchanges[at].move, exchanges[at].reply = move, reply
                exchanges[at].next, heads[entry] = heads[entry], at
            if exchanges[at].times < MOST_TIMES:
                exchanges[at].times += 1
                exchanges[at].losses += outcomes[series] < 0
            exchanges[at].value, exchanges[at].distance = value, distance

            _take_notes(lines, keys, first + turn, side, heads[entry], exchanges, notes)
            value, distance = -1.0, 0 if cellsets.size(notes.untried, 0) else EXHAUSTED
            for cell in range(moves.shape[1]):
                if notes.times[cell]:
                    value = max(value, notes.values[cell])
                    distance = min(distance, notes.distances[cell])
            distance = min(distance + 1, EXHAUSTED)
        first += kept[series]
    return used


@kernel
def advise(
    lines: Geometry,
    side: int,
    keys: Array,
    entries: Array,
    heads: Array,
    exchanges: Array,
    notes: MoveNotes,
    cells: Array,
) -> None:
    """Narrow each known position's candidates to the moves of the highest merit.

    keys: (games, key width); entries: (games,); cells: (games, words), changed in place
    """
    for row in range(len(keys)):
        if entries[row] == ABSENT:
            continue
        _take_notes(lines, keys, row, side, heads[entries[row]], exchanges, notes)
        explores = _may_explore(heads[entries[row]], exchanges)
        highest, nearest = -np.inf, EXHAUSTED
        for cell in range(len(notes.times)):
            if cellsets.has(cells, row, cell):
                highest = max(highest, _merit(notes, cell, explores))
        for cell in range(len(notes.times)):
            if cellsets.has(cells, row, cell) and _merit(notes, cell, explores) >= highest - _TIE:
                nearest = min(nearest, notes.distances[cell])
            else:
                cellsets.remove(cells, row, cell)
        if explores and highest < _WINNING:
            for cell in range(len(notes.times)):
                if notes.distances[cell] > nearest:
                    cellsets.remove(cells, row, cell)


@inlined
def _may_explore(head: int, exchanges: Array) -> bool:
    """Whether at most 2√n of a position's n games were lost, a share that shrinks to nothing."""
    games = losses = 0.0
    at = head
    while at != END:
        games += exchanges[at].times
        losses += exchanges[at].losses
        at = exchanges[at].next
    return losses * losses <= 4 * games


@inlined
def _merit(notes: MoveNotes, cell: int, explores: bool) -> float:
    """Moves that win more than they lose come first.

    While exploring, untried moves come next, and then those that lead on to some. Otherwise a
    move's value decides, and an untried one counts as half a loss.
    """
    if not notes.times[cell]:
        if not cellsets.has(notes.untried, 0, cell):
            return -np.inf
        return _UNTRIED if explores else -0.5
    value: float = notes.values[cell]
    if value > _TIE:
        return _WINNING + value
    return value + (_LEADS_ON if explores and notes.distances[cell] < EXHAUSTED else 0.0)


@subroutine
def _take_notes(
    lines: Geometry, keys: Array, row: int, side: int, head: int, exchanges: Array, notes: MoveNotes
) -> None:
    """Fill in the notes of the position keys[row], whose list begins at `head`."""
    for cell in range(len(notes.times)):
        notes.times[cell] = notes.values[cell] = 0.0
        notes.distances[cell] = EXHAUSTED
    at = head
    while at != END:
        move = exchanges[at].move
        notes.times[move] += exchanges[at].times
        notes.values[move] += exchanges[at].times * np.float64(exchanges[at].value)
        notes.distances[move] = min(notes.distances[move], exchanges[at].distance)
        at = exchanges[at].next

    # Where a move wins, or else where one blocks, no other is worth a try.
    words = notes.untried.shape[1]
    mine, theirs = 64 * (1 + side * words), 64 * (1 + (1 - side) * words)
    for word in range(words):
        notes.urgent[0, word] = notes.urgent[1, word] = notes.untried[0, word] = 0
    for line in range(len(lines.line_cells)):
        lead = empty = 0
        for place in range(lines.k):
            cell = lines.line_cells[line, place]
            mark = cellsets.has(keys, row, mine + cell) - cellsets.has(keys, row, theirs + cell)
            lead += mark
            empty = empty if mark else cell
        if abs(lead) == lines.k - 1 and _is_legal(lines, keys, row, int(empty)):
            cellsets.add(notes.urgent, 1 if lead < 0 else 0, empty)
    kind = 0 if cellsets.size(notes.urgent, 0) else 1
    is_calm = cellsets.size(notes.urgent, kind) == 0
    for cell in range(len(notes.times)):
        is_worth_a_try = is_calm or cellsets.has(notes.urgent, kind, cell)
        if notes.times[cell]:
            notes.values[cell] /= notes.times[cell]
        elif is_worth_a_try and _is_legal(lines, keys, row, cell):
            cellsets.add(notes.untried, 0, cell)


@inlined
def _is_legal(lines: Geometry, keys: Array, row: int, cell: int) -> bool:
    """`rule_kernels.is_legal` for the position keys[row]."""
    below = cell + lines.drop
    if lines.drop and below < len(lines.first) - 1 and not _is_taken(keys, row, below):
        return False
    return not _is_taken(keys, row, cell)


@inlined
def _is_taken(keys: Array, row: int, cell: int) -> bool:
    crosses, noughts = 64, 64 * (1 + keys.shape[1] // 2)  # the bits at which they begin
    return cellsets.has(keys, row, crosses + cell) or cellsets.has(keys, row, noughts + cell)
