"""Our own protocol: a position on one line, and a cell or every cell's score in return."""

import math
import time
from typing import IO

from harness.entrants.processes.child import patience
from harness.entrants.processes.program import FLUSH_ADVICE, LONGEST_LINE, ProgramProcess
from harness.errors import IllegalAnswer, Timeout
from harness.game import Position
from harness.game.rules import legal_cells, why_illegal
from harness.inputs.values import shown


class LineProcess(ProgramProcess):
    _has_answered = False
    # So that a program which hangs doesn't cost the whole `start_time` at each restart.
    next_start_time = math.inf

    def read(self, output: IO[bytes]) -> bytes:
        """A line, with whatever has come after it."""
        printed = self.read_some(output)
        while b"\n" not in printed and len(printed) < LONGEST_LINE:
            printed += self.read_some(output)
        return printed

    def ask_to_end(self) -> None:
        self.end_input()

    def ask(self, position: Position, seed: int) -> dict[int, float]:
        """The scores that aren't 0, by cell from 0."""
        self.send(f"{position.board} {position} {seed}\n".encode())
        printed = (
            self.receive(self.limits.move_time) if self._has_answered else self._first_answer()
        )
        line, _, more = printed.partition(b"\n")
        if more:
            raise self._out_of_step(printed, "which is more than one line")
        words, board = line.split(), position.board
        legal = legal_cells(board, position.taken)
        try:
            if len(words) == 1:
                return _chosen(int(words[0]), position, legal)
            if len(words) == board.cells:
                return _scores(words, legal)
        except ValueError:
            pass
        wanted = f"which is neither a cell's number nor {board.cells} scores between spaces"
        raise self._out_of_step(line, wanted)

    def _first_answer(self) -> bytes:
        """It has the time to start as well."""
        start, move, began = self.limits.start_time, self.limits.move_time, time.monotonic()
        self.next_start_time = max(1.0, start / 2)
        try:
            line: bytes = self.receive(move and start + move, start + patience(move or 0))
        except Timeout as error:
            raise Timeout(f"{error}, before its first answer. {FLUSH_ADVICE}") from None
        self._has_answered, self.next_start_time = True, 1 + 3 * (time.monotonic() - began)
        return line

    def _out_of_step(self, line: bytes, why: str) -> IllegalAnswer:
        self.close()  # its real answer may follow, and would pass for the next question's
        text = shown(line.decode(errors="replace").strip())
        return IllegalAnswer(f"printed {text}, {why}. Print anything else to standard error")


def _chosen(cell: int, position: Position, legal: int) -> dict[int, float]:
    if not 1 <= cell <= position.board.cells:
        raise IllegalAnswer(
            f"answered {shown(cell)}, but cells run from 1 to {position.board.cells}"
        )
    if not legal >> cell - 1 & 1:
        why = why_illegal(position.board, position.taken, cell)
        raise IllegalAnswer(f"answered {cell}, but that cell {why}. Cells count from 1")
    return {cell - 1: 1.0}


def _scores(words: list[bytes], legal: int) -> dict[int, float]:
    scores = {cell: float(word) for cell, word in enumerate(words) if legal >> cell & 1}
    for cell, score in scores.items():
        if not math.isfinite(score):
            raise IllegalAnswer(f"gave cell {cell + 1} the score {score}, not a finite number")
    return scores
