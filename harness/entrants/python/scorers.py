"""Scorers that call a user's Python: a function of (position, move), or a batch-scoring class."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from harness.entrants.adapters import advice
from harness.entrants.python import global_chance, user_code
from harness.entrants.python.flat_scores import FlatScores
from harness.entrants.python.signatures import signature_of
from harness.entrants.python.turn import Turn
from harness.errors import IllegalAnswer, RunError
from harness.game import MARKS, Batch, Board, streams
from harness.game.position import Move, all_moves
from harness.inputs.values import shown
from harness.kernels import Array, cellsets
from harness.players.scorer import Scorer
from harness.search.scores import Scores

_FIRST_CALLS_CHECKED = 16
_THEN_ONE_IN = 8


class UserScorer(Scorer):
    """Watches a user's code for chance. It counts as having none until some is seen."""

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self._uses_global_generators = False
        self._calls = 0

    @abstractmethod
    def _ask(self, batch: Batch, candidates: Array, exact: bool) -> Array:
        """(games, cells) finite scores from the user's code. See `Scorer.score` for `exact`."""

    def score(self, batch: Batch, candidates: Array, exact: bool) -> Scores:
        scores = Scores.zeros(batch)
        rows = cellsets.rows_with_a_choice(candidates, exact)
        if len(rows):
            scores.values[rows] = self._ask_reproducibly(batch.take(rows), candidates[rows], exact)
        allowed = cellsets.to_masks(candidates, self.board.cells)
        return Scores.of_unknown_terms(scores.values, allowed)

    def _ask_reproducibly(self, batch: Batch, candidates: Array, exact: bool) -> Array:
        with global_chance.global_generators_lent():
            if not self._uses_global_generators:
                values = global_chance.unless_chance(lambda: self._ask(batch, candidates, exact))
                if values is not None:
                    self._spot_check(batch, candidates, exact, values)
                    return values
                self._uses_global_generators = self.uses_chance = True
            return self._ask_seeded(batch, candidates, exact)

    def _ask_seeded(self, batch: Batch, candidates: Array, exact: bool) -> Array:
        """`_ask`, with the global generators seeded afresh for each game."""
        values = np.empty((len(batch), self.board.cells))
        for row, seed in enumerate(seeds_of(batch)):
            global_chance.seed_global_generators(seed)
            game = batch.take(np.array([row]))
            values[row] = self._ask(game, candidates[row : row + 1], exact)[0]
        return values

    def _spot_check(self, batch: Batch, candidates: Array, exact: bool, values: Array) -> None:
        self._calls += 1
        if not self.repeats or (self._calls > _FIRST_CALLS_CHECKED and self._calls % _THEN_ONE_IN):
            return
        rows = np.unique([0, len(batch) // 2, len(batch) - 1])
        again = self._ask(batch.take(rows), candidates[rows], exact)
        # A matrix product may round differently in a batch of another size.
        if not np.allclose(again, values[rows], rtol=1e-13, atol=1e-13 * np.abs(again).max()):
            self.uses_chance, self.repeats = True, False
            self.warning = (
                "gave two different answers for one position, so the seed can't reproduce its "
                "games. If it uses chance, give it a parameter named `rng` and draw from that "
                "(a batch-scoring class calls `turn.random()`). It can't keep track of a game "
                "between calls, since many are played side by side"
            )


class FunctionScorer(UserScorer):
    """A function of (position, move), with its options already bound."""

    def __init__(self, board: Board, function: Callable[..., Any]) -> None:
        super().__init__(board)
        self._function = function
        self._takes_rng = "rng" in signature_of(function).parameters
        self._flat_scores = FlatScores(function)

    def seconds_per_move(self) -> float:
        return 2e-5 * self.board.cells

    def _function_for(self, series: int) -> Callable[..., Any]:
        return self._function

    def _ask(self, batch: Batch, candidates: Array, exact: bool) -> Array:
        values = np.zeros((len(batch), self.board.cells))
        allowed = cellsets.to_masks(candidates, self.board.cells)
        moves = all_moves(self.board, MARKS[batch.side])
        seeds = seeds_of(batch)
        for row, position in enumerate(batch.positions()):
            user_code.begin_move()
            function = self._function_for(batch.ids[row])
            extras = {"rng": np.random.default_rng(seeds[row])} if self._takes_rng else {}
            unused = extras and extras["rng"].bit_generator.state
            try:
                for cell in allowed[row].nonzero()[0].tolist():
                    values[row, cell] = _call(function, position, moves[cell], extras)
            finally:
                if extras and extras["rng"].bit_generator.state != unused:
                    self.uses_chance = True
        if not (self.warning or self.learns):
            self.warning = self._flat_scores.warning_after(batch, allowed, values)
        return values


def _call(function: Callable[..., Any], position: Any, move: Any, extras: dict[str, Any]) -> Any:
    def circumstances() -> str:
        return f"for move {move.cell} in {position} on {position.board}"

    try:
        value = function(position, move, **extras)
    except user_code.FAILURES as error:
        failure = user_code.describe_failure(error, circumstances())
        raise RunError(failure + advice.after_failure(function, error)) from None
    if not user_code.is_score(value):
        fault = user_code.describe_answer(value, circumstances(), function)
        if isinstance(value, Move | tuple | list):
            fault += f"\n  If it returns its move, add {advice.likely_line(function, 'bot')}"
        raise IllegalAnswer(fault)
    return value


class BatchScorer(UserScorer):
    """An object whose `score(turn)` returns a games × cells array."""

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


def seeds_of(batch: Batch) -> list[int]:
    seeds: list[int] = streams.draws(batch.keys, batch.ply, streams.FOR_SCORER).tolist()
    return seeds
