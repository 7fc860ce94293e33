"""The strategy that a person plays against: its replies, its thoughts and its lessons."""

import threading
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from harness.entrants.memory_keeper import MemoryKeeper
from harness.entrants.spec import Spec
from harness.game import MARKS, Batch, Board, Games
from harness.game.batch import RESULT_NAMES
from harness.game.streams import stream
from harness.interactive.game import Game
from harness.players.assessment import Assessment, assess
from harness.players.deeds import describe_move
from harness.players.memory.knowledge import Knowledge, KnowsPatterns, Reason
from harness.players.player import Player


@dataclass(frozen=True)
class Motive:
    """Why a pattern learner made a move. It is kept, since learning may change its mind."""

    reason: Reason
    pattern: tuple[int, ...] = ()


class Opponent:
    """A strategy on one board, which threads may share. A learner keeps its `memory` in a file."""

    def __init__(self, spec: Spec, board: Board, name: str, memory: Path | None = None) -> None:
        self.name, self.spec = name, spec
        self._lock = threading.Lock()
        self._lessons: set[str] = set()
        self._keeper = None if memory is None else MemoryKeeper(spec, board, memory)
        if self._keeper:
            self._resume(self._keeper)
            self._player.memory_file()  # a learner that can't save should say so before a game
        else:
            self._player: Player = spec.player(board, name)
            self._player.begin_series(np.zeros(1, np.uint64))

    @property
    def knows_patterns(self) -> bool:
        return isinstance(self._player.scorer, KnowsPatterns)

    def seconds_per_move(self) -> float:
        return self._player.scorer.seconds_per_move()

    def reply(self, game: Game) -> tuple[Game, Motive | None]:
        """The game after the strategy's move, and a pattern learner's motive for it."""
        with self._lock:
            batch = Batch.of([game.position], np.array([game.key], np.uint64))
            batch.history = game.history
            cell = int(self._current().choose(batch)[0]) + 1
            knowledge = self._knowledge(game)
        choice, motive = knowledge.choice if knowledge else None, None
        if choice and choice.cell in (cell, None):  # its rules or epsilon may have overruled it
            motive = Motive(choice.reason, choice.pattern.cells if choice.pattern else ())
        return game.play(cell), motive

    def assess(self, game: Game) -> Assessment:
        """The strategy's scores for the side to move."""
        with self._lock:
            return assess(self._current(), game.position, game.key, game.history)

    def look_back(self, game: Game, ply: int) -> Assessment:
        """Its scores before its move at that ply, with the reason for that move."""
        then = game.before(ply)
        with self._lock:
            seen = assess(self._current(), then.position, then.key, then.history, game.moves[ply])
        if not (game.is_over and self.has_learned(game)):
            return seen
        since = "the strategy has learned from this game since, so its scores have changed"
        return replace(seen, reason=f"{describe_move(then.position, game.moves[ply])}; {since}.")

    def knowledge(self, game: Game) -> Knowledge | None:
        """What it knows, with the marks that the person sees, if it is a pattern learner."""
        with self._lock:
            self._current()
            return self._knowledge(game)

    def has_learned(self, game: Game) -> bool:
        with self._lock:
            self._current()
            return _lesson(game) in self._lessons

    def teach(self, game: Game) -> bool:
        """Let a learner learn from a finished game, unless it has. Return whether it did."""
        if not (self.spec.learns and game.is_over):
            return False
        with self._lock:
            if self._keeper is None:
                return self._learn(game)
            with self._keeper.locked():
                self._resume(self._keeper)
                self._stamp: tuple[int, ...] | None = ()  # whatever happens, read the file again
                is_new = self._learn(game)
                if is_new:
                    self._keeper.save(self._player, _lesson(game))
                return is_new

    def _learn(self, game: Game) -> bool:
        if _lesson(game) in self._lessons:
            return False
        record = Games.blank(game.board, 1)
        record.moves[0, : len(game.moves)] = np.array(game.moves) - 1
        record.lengths[0] = len(game.moves)
        record.results[0] = RESULT_NAMES.index(game.position.result)
        self._player.learn(record, game.computer_side)
        self._lessons.add(_lesson(game))
        return True

    def _knowledge(self, game: Game) -> Knowledge | None:
        scorer = self._player.scorer
        if not isinstance(scorer, KnowsPatterns):
            return None
        return game.shown_knowledge(scorer.knowledge(game.position, MARKS[game.computer_side]))

    def _current(self) -> Player:
        """The player, with whatever another process has taught it."""
        if self._keeper and self._keeper.stamp() != self._stamp:
            self._resume(self._keeper)
        return self._player

    def _resume(self, keeper: MemoryKeeper) -> None:
        stamp = keeper.stamp()
        self._player, self._stamp = keeper.resume(), stamp
        self._lessons = set(keeper.file.lessons if keeper.file else ())


def _lesson(game: Game) -> str:
    """A finished game's name. Taking moves back and ending otherwise makes another lesson."""
    return f"{stream('lesson', game.id, game.first, game.moves):016x}"
