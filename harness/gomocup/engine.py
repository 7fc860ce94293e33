"""A strategy as a Gomocup engine: what it answers to each of a manager's commands."""

import math
import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import takewhile

import numpy as np

from harness.entrants.processes.gomocup import order_of_play
from harness.entrants.spec import Spec
from harness.errors import InputError, RunError
from harness.game import Batch, Board, Position, rules
from harness.game.batch import History
from harness.game.streams import stream
from harness.gomocup.offered_time import OfferedTime, on_the_managers_clock
from harness.inputs.values import printable, shown
from harness.kernels.meter import cut_off_after
from harness.players.player import Player
from harness.version import __version__

_K = 5
_OWN, _THEIRS = 1, 2
_OK = "OK"
_SECONDS_A_TRIAL_MOVE = 0.05

# Whose stone is in each cell (from 0), in order of play. Only their numbers tell who began.
_Stones = dict[int, int]


class Engine:
    """`seed` and the number of the game fix the strategy's chance. A learner doesn't learn.

    A `time` budget also ends when the manager's offer does. Without a seed there is nothing to
    reproduce, so a searcher then spends the offer in place of its default budget.
    """

    def __init__(self, spec: Spec, seed: int | None) -> None:
        self._spec, self._seed = spec, secrets.randbits(63) if seed is None else seed
        self._clocked_spec = on_the_managers_clock(spec) if seed is None else None
        self._offer = OfferedTime()
        self._player: Player | None = None
        self._clocked_player: Player | None = None
        self._stones: _Stones = {}
        self._games_begun = 0
        self._opening_plies = 0  # the stones that were there when the engine joined the game
        self._rule = "0"

    def answers(self, lines: Iterable[str]) -> Iterator[str]:
        """One line for each command that expects one, until END."""
        commands = takewhile(
            lambda line: line.upper() != "END", filter(None, map(str.strip, lines))
        )
        try:
            for line in commands:
                word, argument = _split(line)
                if word == "INFO":
                    key, value = _split(argument)
                    if key == "RULE":  # the manager isn't listening, so a refusal waits for a move
                        self._rule = value
                    self._offer.note(key, value)
                    continue
                rows = _until_done(commands) if word in ("BOARD", "SWAP2BOARD") else []
                if rows is None:
                    return
                try:
                    answer = self._answer(word, argument, rows)
                except (InputError, RunError) as error:
                    answer = f"ERROR {error}"
                yield printable(" ".join(answer.split()))
        finally:
            self._dismiss_player()

    def _answer(self, word: str, argument: str, rows: list[str]) -> str:
        match word:
            case "ABOUT":
                name = self._spec.name.replace('"', "'")
                return f'name="{name}", version="{__version__}"'
            case "START":
                return self._start(*_numbers(argument, "size") * 2)
            case "RECTSTART":
                return self._start(*_numbers(argument, "width,height"))
            case "RESTART":
                return self._start(self._board.width, self._board.height)
            case "BEGIN":
                if self._stones:
                    raise InputError("the game has begun; send RESTART first")
                return self._move({})
            case "TURN":
                x, y = _numbers(argument, "x,y")
                return self._move(self._stones | {self._free_cell(x, y, self._stones): _THEIRS})
            case "BOARD":
                return self._move(self._read_stones(rows))
            case "TAKEBACK":
                x, y = _numbers(argument, "x,y")
                if self._stones.pop(self._cell(x, y), None) is None:
                    raise InputError(f"{x},{y} has no stone")
                return _OK
        return f"UNKNOWN command {shown(word)}"

    @property
    def _started_player(self) -> Player:
        if self._player is None:
            raise InputError("there is no board; send START first")
        return self._player

    @property
    def _board(self) -> Board:
        return self._started_player.board

    def _start(self, width: int, height: int) -> str:
        self._stones = {}
        if self._player is None or (self._board.width, self._board.height) != (width, height):
            self._dismiss_player()
            board = Board(width, height, _K)
            if not board.lines:
                raise InputError(f"five in a row don't fit on {width}x{height}")
            self._player = self._spec.player(board)
            _warm_up(self._player)
            if self._clocked_spec:
                self._clocked_player = self._clocked_spec.player(board)
                _warm_up(self._clocked_player)
        self._games_begun += 1
        return _OK

    def _dismiss_player(self) -> None:
        for player in filter(None, (self._player, self._clocked_player)):
            player.close()
        self._player = self._clocked_player = None

    def _cell(self, x: int, y: int) -> int:
        width, height = self._board.width, self._board.height
        if not (0 <= x < width and 0 <= y < height):
            raise InputError(f"{x},{y} is off the board, which is 0,0 to {width - 1},{height - 1}")
        return y * width + x

    def _free_cell(self, x: int, y: int, stones: _Stones) -> int:
        if (cell := self._cell(x, y)) in stones:
            raise InputError(f"{x},{y} is taken")
        return cell

    def _read_stones(self, rows: list[str]) -> _Stones:
        stones: _Stones = {}
        for row in rows:
            x, y, owner = _numbers(row, "x,y,field")
            if owner not in (_OWN, _THEIRS):
                raise InputError(f"a stone's field is {_OWN} or {_THEIRS}, not {owner}")
            stones[self._free_cell(x, y, stones)] = owner
        return stones

    def _move(self, stones: _Stones) -> str:
        """Answer these stones, which are kept only if there is an answer."""
        player, seconds = self._started_player, self._offer.seconds()
        if seconds is not None and self._clocked_player:
            player = self._clocked_player
        if self._rule != "0":
            raise InputError(
                f"rule {shown(self._rule)} isn't supported; only rule 0, five or more in a row, is"
            )
        key = stream("engine", self._seed, self._games_begun)
        position, known = _position(player.board, stones), list(self._stones)
        moves = order_of_play(position, known) if known else []
        if known and moves[: len(known)] == known:
            opening_plies = min(self._opening_plies, len(moves))
        else:
            moves, opening_plies = order_of_play(position, list(stones)), len(stones)
        with cut_off_after(math.inf if seconds is None else seconds):
            cell = _choose(player, position, key, History(tuple(moves), opening_plies))
        self._stones = {each: stones[each] for each in moves} | {cell: _OWN}
        self._opening_plies = opening_plies
        y, x = divmod(cell, player.board.width)
        return f"{x},{y}"


def _position(board: Board, stones: _Stones) -> Position:
    """The position, if it is one in which the engine is to move."""
    own, theirs = (
        sum(1 << cell for cell in stones if stones[cell] == owner) for owner in (_OWN, _THEIRS)
    )
    lead = theirs.bit_count() - own.bit_count()
    if lead not in (0, 1):
        raise InputError(
            f"it can't be the engine's turn: it has {own.bit_count()} of the {len(stones)} stones"
        )
    if rules.has_won(board, own) or rules.has_won(board, theirs):
        raise InputError("the game is over: there are five in a row")
    if len(stones) == board.cells:
        raise InputError("the game is over: the board is full")
    return Position(board, theirs, own) if lead else Position(board, own, theirs)


def _choose(player: Player, position: Position, key: int, history: History | None = None) -> int:
    batch = Batch.of([position], np.array([key], np.uint64))
    batch.history = history
    return int(player.choose(batch)[0])


def _warm_up(player: Player) -> None:
    """Make a few moves, so that kernels compile and load before the manager's clock runs."""
    position = Position(player.board)
    with suppress(RunError):  # a failure counts only in a position that the manager asks about
        for _ in range(3):
            with cut_off_after(_SECONDS_A_TRIAL_MOVE):
                position = position.play(_choose(player, position, 0) + 1)


def _until_done(lines: Iterator[str]) -> list[str] | None:
    """The rest of a command of many lines, or None if the conversation ends first."""
    rows: list[str] = []
    for line in lines:
        if line.upper() == "DONE":
            return rows
        rows.append(line)
    return None


def _split(text: str) -> tuple[str, str]:
    word, _, rest = " ".join(text.split()).partition(" ")
    return word.upper(), rest


def _numbers(text: str, form: str) -> list[int]:
    parts = [part.strip() for part in text.split(",")]
    are_whole = all(re.fullmatch(r"-?[0-9]{1,18}", part) for part in parts)
    if len(parts) != len(form.split(",")) or not are_whole:
        raise InputError(f"expected {form} in whole numbers, not {shown(text or None)}")
    return list(map(int, parts))
