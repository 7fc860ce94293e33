"""The scorer that plays a bot as its author's own referee would: afresh for each game."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from harness.entrants.adapters.bot_scorer import BotScorer
from harness.entrants.adapters.moves import some_order
from harness.entrants.python import global_chance
from harness.entrants.python.user_scorer import generators_kept
from harness.entrants.state.copies import Copies
from harness.errors import InputError, RunError
from harness.game import Batch, Position, streams
from harness.game.batch import History
from harness.game.position import position_after
from harness.kernels import Array, cellsets
from harness.players.scorer import Scorer
from harness.search.scores import Scores


class _Seat(NamedTuple):
    """A copy in one game, and the `cell` that it chose after that `history`."""

    bot: BotScorer
    key: int
    history: History
    cell: int

    def leads_to(self, key: int, history: History) -> bool:
        known, opening_plies = self.history
        is_same_start = (key, history.opening_plies) == (self.key, opening_plies)
        return is_same_start and history.moves[: len(known)] == known


class StatefulBotScorer(Scorer):
    """A fresh copy plays each game and side, and is asked once for each of its moves, in order.

    In a game that is under way, as after an undo, a new copy is first asked for its earlier moves.
    A position without a history is the first that a new copy sees, as after an opening.
    """

    follows_games = depends_on_history = True
    gives_scores = False

    def __init__(self, copies: Copies) -> None:
        super().__init__(copies.board)
        self._copies, self._seats = copies, dict[int, _Seat]()
        first = copies.make(0)
        self.warning, self._seconds = first.warning, first.seconds_per_move() + 5e-4
        self._failed: BotScorer | None = None

    def seconds_per_move(self) -> float:
        return self._seconds

    def advice(self) -> str:
        return self._failed.advice() if self._failed else ""

    def score(self, batch: Batch, candidates: Array, exact: bool) -> Scores:
        values = np.zeros((len(batch), self.board.cells))
        with generators_kept():
            for row, position in enumerate(batch.positions()):
                history = batch.history or History(some_order(position), position.ply)
                values[row, self._move(position, history, batch.keys[row : row + 1])] = 1.0
        return Scores.of_unknown_terms(values, cellsets.to_masks(candidates, self.board.cells))

    def _move(self, position: Position, history: History, keys: Array) -> int:
        key, side, (moves, opening_plies) = int(keys[0]), position.ply % 2, history
        self._failed = None
        self._seats = {at: it for at, it in self._seats.items() if it.leads_to(key, history)}
        if seat := self._seats.pop(side, None):  # a copy that fails isn't put back
            bot, cell, first = seat.bot, seat.cell, len(seat.history.moves) + 2
        else:
            bot, first = self._fresh_copy(position), opening_plies + (opening_plies + side) % 2
        try:
            for ply in range(first, position.ply + 1, 2):
                seed = int(streams.draws(keys, ply, streams.FOR_SCORER)[0])
                cell = self._seeded_move(bot, moves[:ply], position, seed)
        except RunError:
            self._failed = bot
            raise
        self._seats[side] = _Seat(bot, key, history, cell)
        return cell

    def _fresh_copy(self, position: Position) -> BotScorer:
        try:
            return self._copies.make(position.ply % 2)
        except InputError as error:
            where = f"for its move in {position} on {self.board}"
            raise RunError(f"couldn't be loaded afresh {where}: {error}") from None

    def _seeded_move(self, bot: BotScorer, moves: Sequence[int], now: Position, seed: int) -> int:
        is_now = len(moves) == now.ply
        position = now if is_now else position_after(self.board, [cell + 1 for cell in moves])
        global_chance.seed_global_generators(seed)
        if self.uses_chance:
            return bot.move(position, moves, seed)
        with global_chance.global_generators_lent() as were_used:
            cell = bot.move(position, moves, seed)
            self.uses_chance = were_used() or bot.uses_chance
        return cell
