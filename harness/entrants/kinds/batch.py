"""A class or an object whose `score(turn)` returns a games × cells array."""

import inspect
from typing import Any

import numpy as np

from harness.entrants.kinds import Kind, Settings
from harness.entrants.options import Option, parameters_after
from harness.entrants.python import user_code
from harness.entrants.python.methods import seeded_instance
from harness.entrants.python.turn import Turn
from harness.entrants.python.user_scorer import UserScorer
from harness.errors import IllegalAnswer, RunError
from harness.game import Batch, Board
from harness.inputs.values import shown
from harness.kernels import Array, cellsets
from harness.players.scorer import Scorer


class BatchKind(Kind):
    order = 3

    def accepts(self, strategy: Any) -> bool:
        return hasattr(strategy, "score")

    def options(self, strategy: Any) -> dict[str, Option]:
        return parameters_after(strategy) if inspect.isclass(strategy) else {}

    def scorer(self, strategy: Any, board: Board, settings: Settings) -> Scorer:
        if inspect.isclass(strategy):
            strategy = seeded_instance(strategy, settings.options)
        return BatchScorer(board, strategy)


class BatchScorer(UserScorer):
    def __init__(self, board: Board, strategy: Any) -> None:
        super().__init__(board)
        self._strategy = strategy

    def _ask(self, batch: Batch, candidates: Array, exact: bool) -> Array:
        turn = Turn(batch, candidates)
        user_code.begin_move()
        try:
            answer = self._strategy.score(turn)
        except user_code.FAILURES as error:
            at = f"for {len(batch):,} position(s) on {self.board}, the first {turn.positions[0]}"
            raise RunError(user_code.describe_failure(error, at)) from None
        if turn._numbers_drawn:
            self.uses_chance = True
        values = np.where(
            cellsets.to_masks(candidates, self.board.cells), self._as_scores(answer, turn), 0.0
        )
        for row, cell in np.argwhere(~np.isfinite(values))[:1]:
            at = f"for move {cell + 1} in {turn.positions[row]} on {self.board}"
            value = float(values[row, cell])
            raise IllegalAnswer(user_code.describe_answer(value, at, self._strategy.score))
        return values

    def _as_scores(self, answer: Any, turn: Turn) -> Array:
        board, games = self.board, len(turn)
        shapes = [(games, board.cells), (games, board.height, board.width)]
        try:
            array = np.asarray(answer)
        except ValueError:
            array = np.asarray(None)
        if array.dtype.kind not in "biuf" or array.shape not in shapes:
            got = f"{array.dtype} values of shape {array.shape}" if array.ndim else shown(answer)
            raise IllegalAnswer(
                f"returned {got} from `score`, not numbers of shape {shapes[0]}: games × cells"
            )
        return array.reshape(shapes[0]).astype(np.float64)
