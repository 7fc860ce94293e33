"""The learner that starts out not knowing what a win looks like."""

from typing import get_args

import numpy as np

from harness.game import MARKS, Batch, Board, Position
from harness.game.rule_kernels import Node, is_legal
from harness.kernels import Array, inlined, kernel
from harness.players.memory.knowledge import Choice, Column, Knowledge, LivePattern, Pattern, Reason
from harness.players.scorer import Scorer
from harness.search.scores import Scores

from .pattern_memory import PatternMemory, Patterns

_REASONS = get_args(Reason)
_FINISH, _BLOCK, _BUILD, _RANDOM = range(4)
_NONE = -1


class PatternLearner(Scorer):
    """Learns the lines that win games, and then finishes, blocks or builds on them.

    The cell that it chooses scores 1 and the others 0. With nothing to go on, all score 0.
    """

    learns = True

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.memory = self._memory = PatternMemory(board)

    def score(self, batch: Batch, candidates: Array, exact: bool) -> Scores:
        scores = Scores.zeros(batch)
        self._choose(batch, scores.values)
        return scores

    def knowledge(self, position: Position, mark: str) -> Knowledge:
        """What the first series knows, if it plays `mark`."""
        lines = self.board.lines
        patterns = tuple(Pattern(lines[line], n) for line, n in self._memory.first().items())
        learner, opponent = (
            _column(position, patterns, side) for side in sorted(MARKS, key=lambda m: m != mark)
        )
        choice = None
        if position.to_move == mark and not position.result:
            values = np.zeros((1, self.board.cells))
            reason, line = self._choose(Batch.of([position]), values)[0]
            choice = Choice("random", None, None)
            if reason != _RANDOM:
                live = (opponent if reason == _BLOCK else learner).live
                pattern = next(each for each in live if each.cells == lines[line])
                choice = Choice(_REASONS[reason], int(values.argmax()) + 1, pattern)
        return Knowledge(position, patterns, learner, opponent, choice)

    def _choose(self, batch: Batch, values: Array) -> Array:
        """Give each game's cell a value of 1; return the (games, 2) reasons and lines."""
        why = np.empty((len(batch), 2), np.int16)
        games = Node(batch.lines, batch.codes, batch.empty, 0)
        _choose_cells(games, batch.side, batch.ids, self._memory.patterns, values, why)
        return why


def _column(position: Position, patterns: tuple[Pattern, ...], mark: str) -> Column:
    board = position.board
    live, v_sums = [], [0] * board.cells
    for pattern in patterns:
        if all(position.mark_at(cell) in (mark, None) for cell in pattern.cells):
            empty = [cell for cell in pattern.cells if position.mark_at(cell) is None]
            digits = f"{sum(1 << cell - 1 for cell in empty):0{board.cells}b}"
            rows = [digits[at : at + board.width] for at in range(0, board.cells, board.width)]
            live.append(LivePattern(pattern.cells, pattern.wins, " ".join(rows), len(empty)))
            for cell in empty:
                v_sums[cell - 1] += 1
    return Column(mark, tuple(live), tuple(v_sums))


@inlined
def _marks(code: int, side: int) -> int:
    return code >> 8 * side & 255


@inlined
def _is_playable(node: Node, line: int) -> bool:
    """Whether a live line has a legal cell, as it always does without gravity."""
    if not node.lines.drop:
        return True
    found = False
    for place in range(node.lines.k):
        found |= is_legal(node, int(node.lines.line_cells[line, place]))
    return found


@kernel
def _choose_cells(
    games: Node, side: int, ids: Array, patterns: Patterns, values: Array, why: Array
) -> None:
    """Choose a pattern, and then the legal cell in it with the highest V sum.

    ids: a Batch's; values: (games, cells) zeros; why: (games, 2) for the reason and the line
    """
    lines, codes, empty, _ = games
    wins, learned, known = patterns
    for row in range(len(ids)):
        series, node = ids[row], Node(lines, codes, empty, row)
        own, own_marks, own_wins = _NONE, -1, 0
        threat, threat_wins = _NONE, 0
        for rank in range(known[series]):
            line = int(learned[series, rank])
            mine, theirs = _marks(codes[row, line], side), _marks(codes[row, line], 1 - side)
            won = wins[series, line]
            is_best = theirs == 0 and (mine > own_marks or (mine == own_marks and won > own_wins))
            if is_best and _is_playable(node, line):
                own, own_marks, own_wins = line, mine, won
            is_threat = mine == 0 and theirs == lines.k - 1
            if is_threat and won > threat_wins and _is_playable(node, line):
                threat, threat_wins = line, won

        if own_marks == lines.k - 1:
            reason, line = _FINISH, own
        elif threat != _NONE:
            reason, line = _BLOCK, threat
        else:
            reason, line = _RANDOM if own == _NONE else _BUILD, own
        why[row, 0], why[row, 1] = reason, line
        if reason == _RANDOM:
            continue

        chosen, highest = _NONE, -1
        for place in range(lines.k):  # a line's cells ascend, so the lowest wins a tie
            cell = int(lines.line_cells[line, place])
            if is_legal(node, cell):
                v_sum = 0
                for index in range(lines.first[cell], lines.first[cell + 1]):
                    other = lines.through[index]
                    v_sum += (wins[series, other] > 0) & (_marks(codes[row, other], 1 - side) == 0)
                if v_sum > highest:
                    chosen, highest = cell, v_sum
        values[row, chosen] = 1.0
