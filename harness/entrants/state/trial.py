"""Finding out whether a bot keeps state, by trying it in a host that plays no games.

Fresh copies play some games. One more copy is then asked about all their positions, shuffled, with
the same seeds. The bot keeps state if that copy answers otherwise, and does so every time.

The host that plays won't do, since running a file again can break its first copy: a handler that
it gives to `signal`, say, would be the last copy's.
"""

import random
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial
from typing import Any, NamedTuple

from harness.entrants.adapters.adapted import Adapted
from harness.entrants.adapters.bot_scorer import BotScorer
from harness.entrants.limits import Limits
from harness.entrants.processes import hosts
from harness.entrants.processes.hosts import Guest, LoadFailure
from harness.entrants.python import global_chance, user_code
from harness.entrants.state.copies import Copies
from harness.errors import RunError
from harness.game import Board, Position, rules
from harness.kernels import clock

# A hang or a crash costs the games of one round, and ends the playing.
_ROUNDS = (range(1), range(1, 2), range(2, 4), range(4, 8), range(8, 24))
_FEWEST_GAMES = 2  # one for each side
_FEWEST_MOVES = 2
_MOST_EFFORT = 0.4  # see `_effort`
_MOST_EFFORT_A_GAME = 0.1
_SECONDS_A_MOVE = 1.0
_LEEWAY = 3
_CONFIRMATIONS = 2

Bot = Callable[[], tuple[Adapted, dict[str, Any]]]  # loads it, and gives its options


class State(Enum):
    """`UNKNOWN`: it was too slow to try, or it crashed, or it can't be sent to a host."""

    GAME = "game"
    NONE = "none"
    UNKNOWN = "unknown"


class Subject(NamedTuple):
    """A bot to try. Its `fingerprint` covers its code, its `as` and its options."""

    bot: Bot
    fingerprint: str
    guest: Guest
    board: Board


# So that a script which loads one bot for each of many calls has it tried only once.
_found: dict[tuple[str, Board, Limits], State] = {}


class _Question(NamedTuple):
    position: Position
    moves: tuple[int, ...]
    seed: int


# A copy's answer to each question, in order: a cell from 0, or None where it failed.
_Game = dict[_Question, int | None]


def find_state(subject: Subject) -> State:
    """Raises nothing, whatever the bot does. One host tries an entry with all its options."""
    bot, fingerprint, (entry, limits, objects), board = subject
    if (key := (fingerprint, board, limits)) not in _found:
        # Up to three copies are alive at once.
        guest = Guest((__name__, entry), replace(limits, max_memory=3 * limits.max_memory), objects)
        seconds = min(limits.move_time or _SECONDS_A_MOVE, _SECONDS_A_MOVE)
        with clock.paused(), hosts.kept():
            _found[key] = _Trial(guest, partial(_copies, bot, board), seconds).state()
            # What this trial has left must not push the next one over the limit.
            guest.dismiss(above_megabytes=limits.max_memory / 2)
    return _found[key]


@dataclass
class _Trial:
    """`seconds` is the limit for a fresh copy's move, and `spent` the games' effort."""

    guest: Guest
    copies: Callable[[], Copies]
    seconds: float
    spent: float = 0.0

    def state(self) -> State:
        games = self._play()
        if len(games) < _FEWEST_GAMES:
            return State.UNKNOWN
        fresh = {question: cell for game in games for question, cell in game.items()}
        questions = random.Random(0).sample(list(fresh), len(fresh))
        (shared,) = self._ask([questions])
        if shared == fresh:
            return State.NONE
        if not shared:  # it hung or crashed, which no fresh copy did in these positions
            return State.GAME
        # Chance that we can't seed also makes answers differ, but not alike each time.
        again = [self._ask([questions])[0] for _ in range(_CONFIRMATIONS)]
        always_fails = all(None in answers.values() for answers in (shared, *again))
        if always_fails and None not in fresh.values():
            return State.GAME
        lists = [list(game) for game in games]
        repeats = all(answers == shared and self._ask(lists) == games for answers in again)
        return State.GAME if repeats else State.NONE

    def _play(self) -> list[_Game]:
        games: list[_Game] = []
        with suppress(LoadFailure):
            for numbers in _ROUNDS:
                if self.spent < _MOST_EFFORT or numbers.start < _FEWEST_GAMES:
                    work = partial(_play_games, self.copies, numbers, self.spent)
                    played, self.spent = self.guest.run(work, self.seconds)
                    games += played
        return games

    def _ask(self, lists: list[list[_Question]]) -> list[_Game]:
        """A fresh copy's answers to each list, or none if one is far slower than in the games."""
        seconds = _LEEWAY * min(self.seconds, self.spent + _MOST_EFFORT_A_GAME)
        with suppress(LoadFailure):
            return self.guest.run(partial(_ask_copies, self.copies, lists), seconds)
        return [{}]


def _copies(bot: Bot, board: Board) -> Copies:
    with user_code.starting():
        return Copies(board, *bot())


def _ask_copies(load: Callable[[], Copies], lists: list[list[_Question]]) -> list[_Game]:
    copies, answers = load(), []
    for questions in lists:
        sides = {question.position.ply % 2 for question in questions}
        copy = copies.make(sides.pop() if len(sides) == 1 else None)
        answers.append({question: _answer(copy, question) for question in questions})
    return answers


def _play_games(
    load: Callable[[], Copies], numbers: range, spent: float
) -> tuple[list[_Game], float]:
    """The games that fit into `_MOST_EFFORT`, and the effort `spent` after them."""
    copies, games = load(), []
    for number in numbers:
        side, began = 1 - number % 2, _effort()
        copy = copies.make(side)
        loaded = _effort()
        games.append(_play_game(copy, side, number))
        # Loading counts for less, so that a bot which builds a table still plays a few games.
        spent += _effort() - loaded + (loaded - began) / 4
        if spent >= _MOST_EFFORT:
            break
    return games, spent


def _play_game(copy: BotScorer, side: int, number: int) -> _Game:
    """The other side never wins, and some games begin late."""
    board, chance, game = copy.board, random.Random(number), _Game()
    enough = _effort() + _MOST_EFFORT_A_GAME
    # The empty board doesn't come first, since a full search is slowest there.
    first = (3, 2, 1, 0, board.cells - 6, board.cells - 6)
    opening_plies = chance.randrange(board.cells) if number % 4 > 1 else 0
    opening_plies = first[number] if number < len(first) else opening_plies
    # Blocking makes for long games, and not blocking for wins to take.
    blocks = number % 3 != 2
    position, moves = Position(board), tuple[int, ...]()
    while not position.result and (len(game) < _FEWEST_MOVES or _effort() < enough):
        if position.ply % 2 == side and position.ply >= opening_plies:
            question = _Question(position, moves, chance.getrandbits(64))
            cell = game[question] = _answer(copy, question)
        else:
            cell = _quiet_move(position, chance, blocks)
        if cell is None:
            break
        position, moves = position.play(cell + 1), (*moves, cell)
    return game


def _quiet_move(position: Position, chance: random.Random, blocks: bool) -> int | None:
    """A cell from 0 that doesn't win, if there is one."""
    board, marks = position.board, (position.crosses, position.noughts)
    own, theirs = marks[position.ply % 2], marks[1 - position.ply % 2]
    choices = rules.legal_cells(board, position.taken) & ~rules.winning_cells(board, own, theirs)
    if blocks:
        choices = choices & rules.winning_cells(board, theirs, own) or choices
    cells = [cell for cell in range(board.cells) if choices >> cell & 1]
    return chance.choice(cells) if cells else None


def _answer(copy: BotScorer, question: _Question) -> int | None:
    global_chance.seed_global_generators(question.seed)
    with suppress(RunError):
        return copy.move(*question)
    return None


def _effort() -> float:
    """Processor seconds. The clock counts a little too, for a bot that sleeps."""
    return time.process_time() + time.monotonic() / 10
