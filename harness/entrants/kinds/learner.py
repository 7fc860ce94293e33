"""Learners written in Python: a class with `__call__(position, move)` and `learn(game)`."""

import copy
import inspect
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from harness.entrants.kinds import Kind, Settings
from harness.entrants.kinds.function import FunctionScorer
from harness.entrants.options import Option, parameters_after
from harness.entrants.python import global_chance, user_code
from harness.entrants.python.methods import construct, is_callable_class
from harness.errors import InputError, RunError
from harness.game import MARKS, Board, Games
from harness.game.streams import stream
from harness.kernels import Array
from harness.players.scorer import Memory, Scorer


class LearnerKind(Kind):
    order = 2

    def accepts(self, strategy: Any) -> bool:
        return hasattr(strategy, "learn")

    def options(self, strategy: Any) -> dict[str, Option]:
        if not inspect.isclass(strategy):
            raise InputError(
                "give a learner's class, not an instance: each series gets a fresh one"
            )
        if not is_callable_class(strategy):
            raise InputError("a learner needs `__call__(self, position, move)` beside `learn`")
        return parameters_after(strategy)

    def scorer(self, strategy: type, board: Board, settings: Settings) -> Scorer:
        make = partial(construct, strategy, settings.options)
        return LearnerScorer(board, strategy.__name__, make)

    def learns(self, strategy: type) -> bool:
        return True


@dataclass(frozen=True)
class FinishedGame:
    """What a learner's `learn` is given. It played `mark`, and its `score` is 1, 0.5 or 0.

    A game that was `forfeited` ends without a line: the loser failed to make the next move.
    """

    board: Board
    moves: tuple[int, ...]
    mark: str
    score: float
    forfeited: bool = False


class LearnerInstances(Memory):
    """One instance of the user's class for each series."""

    def __init__(self, board: Board, kind: str, make: Callable[[], Any]) -> None:
        self.kind = kind
        self._board = board
        self._make = make
        self._keys: list[int] = []
        self._games_learned = 0
        self.instances: list[Any] = []
        self.failures: dict[int, RunError] = {}

    def begin(self, keys: Array, saved: Any) -> None:
        self._keys, self._games_learned, self.instances = keys.tolist(), 0, []
        self.failures = {}
        with global_chance.global_generators_lent():
            for key in self._keys:
                global_chance.seed_global_generators(key)
                user_code.begin_move()
                learner = self._make()
                if saved is not None:
                    self._need_file_methods(learner)
                    try:
                        learner.load(copy.deepcopy(saved))
                    except user_code.FAILURES as error:
                        raise InputError(user_code.describe_failure(error, "in `load`")) from None
                self.instances.append(learner)

    def learn(self, games: Games, side: int) -> None:
        self._games_learned += 1
        self.failures = {}
        with global_chance.global_generators_lent():
            for row, learner in enumerate(self.instances):
                x_score = int(games.results[row]) / 2
                moves = tuple(games.cells_of(row))
                score, forfeited = abs(side - x_score), bool(games.faults[row])
                game = FinishedGame(self._board, moves, MARKS[side], score, forfeited)
                user_code.begin_move()
                global_chance.seed_global_generators(stream(self._keys[row], self._games_learned))
                try:
                    learner.learn(game)
                except user_code.FAILURES as error:
                    at = f"learning from the game {list(moves)} on {self._board}"
                    self.failures[row] = RunError(user_code.describe_failure(error, at))
                    if not self.defers_failures:
                        raise self.failures[row] from None

    def dump(self) -> Any:
        learner = self.instances[0]
        self._need_file_methods(learner)
        try:
            saved = json.loads(json.dumps(learner.save(), allow_nan=False))
        except user_code.FAILURES as error:
            failure = user_code.describe_failure(error, "saving its memory")
            raise RunError(f"{self.kind} {failure}") from None
        if saved is None:
            raise RunError(f"{self.kind}'s `save` returned None; is a `return` missing?")
        return saved

    def _need_file_methods(self, learner: Any) -> None:
        if not (hasattr(learner, "save") and hasattr(learner, "load")):
            raise InputError(
                f"{self.kind} can't keep its memory in a file. Give it `save()`, which returns "
                "JSON data, and `load(data)`"
            )


class LearnerScorer(FunctionScorer):
    learns = True

    def __init__(self, board: Board, kind: str, make: Callable[[], Any]) -> None:
        with global_chance.global_generators_lent() as were_used:
            super().__init__(board, make())
            self.uses_chance = were_used()
        self.memory = self._instances = LearnerInstances(board, kind, make)

    def _function_for(self, series: int) -> Callable[..., Any]:
        if series in self._instances.failures:
            raise self._instances.failures[series]
        learner: Callable[..., Any] = self._instances.instances[series]
        return learner
