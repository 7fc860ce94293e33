"""The manager's side of the Gomocup protocol."""

import math
import re
from collections import deque
from collections.abc import Mapping, Sequence
from itertools import chain, zip_longest
from typing import IO

from harness.entrants.limits import Limits
from harness.entrants.processes.command import Command
from harness.entrants.processes.program import FLUSH_ADVICE, LONGEST_LINE, ProgramProcess
from harness.errors import Crash, IllegalAnswer, InputError, RunError, Timeout
from harness.game import Board, Position
from harness.inputs.values import shown

K = 5
_NO_MATCH_LIMIT = 2**31 - 1
_SECONDS_TO_REST = 0.1
_IDLE_AFTER_COMPLAINT = 0.25
_IDLE_AFTER_RESTART = 2.0
_SHARE_OF_MEMORY = 0.7  # engines fill all that they are offered, and need some beside it

_OK = re.compile(r"OK\b.*", re.IGNORECASE)
_OK_OR_UNKNOWN = re.compile(r"(OK|UNKNOWN)\b.*", re.IGNORECASE)
_MOVE = re.compile(r"(SUGGEST\s+)?(-?\d{1,9})\s*,\s*(-?\d{1,9})", re.IGNORECASE | re.ASCII)
_COMPLAINT = re.compile(r"(ERROR|UNKNOWN)\b.*", re.IGNORECASE)
# Rapfi objects in a MESSAGE, where other engines only confirm what they were told.
_OBJECTION = re.compile(
    r"\b(error|unknown|invalid|unsupported|unrecogni[sz]ed|not supported)\b", re.IGNORECASE
)


def check_board(board: Board) -> None:
    if board.gravity:
        raise InputError(f"the Gomocup protocol has no gravity, so an engine can't play on {board}")
    if board.k != K:
        raise InputError(f"a Gomocup engine plays {K} in a row, but {board} needs {board.k}")


def settings(seconds: float, limits: Limits, info: Mapping[str, str]) -> dict[str, object]:
    """What INFO tells an engine. With both timeouts at 0, some would search for ever."""
    told: dict[str, object] = {"timeout_turn": math.ceil(1000 * seconds), "timeout_match": 0}
    if limits.supervises:
        told["max_memory"] = round(_SHARE_OF_MEMORY * limits.max_memory * 1e6)
    return told | {"rule": 0} | dict(info)


class GomocupProcess(ProgramProcess):
    """`moves` are the stones on the engine's board, from 0 and in the order of play.

    `objections` has its first complaint about each INFO key.
    """

    def __init__(
        self, command: Command, limits: Limits, board: Board, info: Mapping[str, object]
    ) -> None:
        self._board, self._info = board, dict(info)
        self._time_left = f"INFO time_left {self._info.pop('time_left', _NO_MATCH_LIMIT)}"
        self._lines, self._unended, self._remark = deque[bytes](), b"", ""
        self.moves: list[int] = []
        self.objections: dict[str, str] = {}
        super().__init__(command, limits)

    def read(self, output: IO[bytes]) -> str:
        """All that it prints is logged. A remark may run over several lines, so the rest is too."""
        while True:
            while not self._lines:
                # A text stream would hold a lone CR back until it has seen what follows.
                *lines, unended = re.split(rb"[\r\n]+", self._unended + self.read_some(output))
                self._lines, self._unended = deque(filter(None, lines)), unended[:LONGEST_LINE]
            line = self._lines.popleft().decode(errors="replace").strip()
            if not (_OK.fullmatch(line) or _MOVE.fullmatch(line)):
                self.log(f"{line}\n".encode())
                self._remark = line
                self._note_objection(line)
            if any(kind.fullmatch(line) for kind in (_OK, _MOVE, _COMPLAINT)):
                return line

    def _note_objection(self, line: str) -> None:
        if _OBJECTION.search(line):
            for key in self._info:
                if re.search(rf"\b{key.replace('_', '[_ ]')}\b", line, re.IGNORECASE):
                    self.objections.setdefault(key, line)

    def ask_to_end(self) -> None:
        """The protocol wants the pipes open until it has gone."""
        self._tell("END")

    def start(self) -> None:
        """Raises InputError if it won't play on the board."""
        width, height = self._board.width, self._board.height
        command = f"START {width}" if width == height else f"RECTSTART {width},{height}"
        self._tell(command)
        try:
            self._await(_OK, self.limits.start_time, self.limits.start_time)
        except RunError as error:
            if width != height:
                advice = ". Many engines play only on square boards"
            else:
                advice = f". {FLUSH_ADVICE}" if isinstance(error, Timeout) else ""
            raise InputError(
                f"the engine won't play on {self._board}: after {command} it {error}{advice}"
            ) from None
        self._tell(*(f"INFO {key} {value}" for key, value in self._info.items()))

    def needs_restart(self, moves: Sequence[int]) -> bool:
        """Some engines don't clear their board when they are sent another."""
        return bool(self.moves) and list(moves[:-1]) != self.moves

    def restart(self) -> bool:
        """Whether it has cleared its board. RESTART is optional."""
        self._tell("RESTART")
        try:
            answer = self._await(_OK_OR_UNKNOWN, self.limits.start_time, _IDLE_AFTER_RESTART)
        except RunError:
            return False
        self.moves = []
        return bool(_OK.fullmatch(answer[0]))

    def ask(self, moves: Sequence[int]) -> int:
        """Its reply to these moves, as a cell from 0."""
        if not moves:
            self._tell(self._time_left, "BEGIN")
        elif list(moves[:-1]) == self.moves:
            self._tell(self._time_left, f"TURN {self._point(moves[-1])}")
        else:
            stones = [
                f"{self._point(cell)},{1 + (len(moves) - ply) % 2}"
                for ply, cell in enumerate(moves)
            ]
            self._tell(self._time_left, "BOARD", *stones, "DONE")
        answer = self._await_move()
        if answer[1]:
            self._tell(f"PLAY {answer[2]},{answer[3]}")
            answer = self._await_move()
        x, y = int(answer[2]), int(answer[3])
        self.moves = [*moves, cell := y * self._board.width + x]
        if not (0 <= x < self._board.width and 0 <= y < self._board.height):
            raise IllegalAnswer(f"answered {x},{y}, which is off the board")
        if cell in moves:
            raise IllegalAnswer(f"answered {x},{y}, but that cell is taken")
        return cell

    def _await_move(self) -> re.Match[str]:
        # Even without a limit, one that has stopped thinking is only waiting for us.
        unlimited = self.limits.start_time + 2e-3 * float(str(self._info["timeout_turn"]))
        limit = self.limits.move_time
        return self._await(_MOVE, limit, None if limit else unlimited)

    def _await(
        self, wanted: re.Pattern[str], seconds: float | None, most_idle: float | None
    ) -> re.Match[str]:
        """A complaint is a failure only if no answer follows it."""
        complaint = None
        for _ in range(100):
            try:
                line = self.receive(seconds, _IDLE_AFTER_COMPLAINT if complaint else most_idle)
            except (Timeout, Crash) as error:
                self.close()
                if complaint:
                    break
                remark = f" (its last line was {shown(self._remark)})" if self._remark else ""
                raise type(error)(f"{error}{remark}") from None
            if answer := wanted.fullmatch(line):
                return answer
            complaint = line
        self.close()
        raise RunError(f"answered {shown(complaint)}")

    def _tell(self, *lines: str) -> None:
        self._remark = ""
        # Rapfi drops what it reads before its searching thread has finished with the last move.
        self.let_threads_rest(_SECONDS_TO_REST)
        self.send("".join(f"{line}\r\n" for line in lines).encode())

    def _point(self, cell: int) -> str:
        row, col = divmod(cell, self._board.width)
        return f"{col},{row}"


def order_of_play(position: Position, *known: Sequence[int]) -> list[int]:
    """The position's stones from 0: those of a known game that leads there, then others in turn."""
    sides = [
        [cell for cell in range(position.board.cells) if marks >> cell & 1]
        for marks in (position.crosses, position.noughts)
    ]
    leading = [
        list(moves)
        for moves in known
        if all(cell in sides[ply % 2] for ply, cell in enumerate(moves))
    ]
    begun = max(leading, key=len, default=[])
    rest = [
        [cell for cell in sides[(len(begun) + turn) % 2] if cell not in begun] for turn in (0, 1)
    ]
    return begun + [cell for cell in chain(*zip_longest(*rest)) if cell is not None]
