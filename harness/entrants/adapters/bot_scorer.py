"""Asking a bot for its moves, and reading its answers."""

import numbers
from collections.abc import Sequence
from typing import Any

import numpy as np

from harness.entrants.adapters import advice
from harness.entrants.adapters.adapted import Adapted, Caller, grid_of, grids_of, position_of
from harness.entrants.adapters.moves import some_order, spelt
from harness.entrants.python import global_chance, user_code
from harness.entrants.python.signatures import signature_of
from harness.entrants.python.user_scorer import UserScorer, seeds_of
from harness.errors import IllegalAnswer, InputError, RunError
from harness.game import Batch, Board, Position, rules
from harness.game.position import Move
from harness.inputs.values import shown
from harness.kernels import Array, cellsets


class BotScorer(UserScorer):
    """Its move scores 1, and the others 0. With a `side`, it is made to play only that one."""

    gives_scores = False

    def __init__(
        self, board: Board, bot: Adapted, options: dict[str, Any], side: int | None = None
    ) -> None:
        super().__init__(board)
        self._form = bot.form.on(board)
        if self._form.answer == "column" and not board.gravity:
            raise InputError(
                f"it answers with a column, which needs gravity, as on {board}g or connect4"
            )
        self._caller = Caller(bot, board, options, side)
        self._options = options
        self.follows_games = self.depends_on_history = self._caller.takes_moves
        counts_cells = bot.form.answer == "cell" or (
            bot.form.answer == "xy" and bot.form.board == "position"
        )
        self._first_number = int(counts_cells)
        for name in list(signature_of(bot.declaration).parameters)[1:2]:
            value = options.get(name)
            if isinstance(value, str) and not bot.form.sides and value in bot.form.signs(0)[:2]:
                self.warning = (
                    f"always gets {name}={value!r}, whichever side it plays, because that "
                    "parameter has a value. Remove its default to be told the side, or give "
                    "`sides` in `as`"
                )

    def seconds_per_move(self) -> float:
        return 2e-5 + 1e-6 * self.board.cells

    def _suggestion(self) -> str:
        return advice.suggestion(self._caller.function, self.board, self._form, self._options)

    def _ask_seeded(self, batch: Batch, candidates: Array, exact: bool) -> Array:
        return self._ask(batch, candidates, exact, seeded=True)  # one batch is quicker than many

    def _ask(self, batch: Batch, candidates: Array, exact: bool, seeded: bool = False) -> Array:
        values, grids = np.zeros((len(batch), self.board.cells)), grids_of(batch)
        legal = cellsets.to_masks(batch.legal, self.board.cells)
        seeds = seeds_of(batch) if seeded or self._caller.takes_rng else [0] * len(batch)
        moves = batch.history.moves if batch.history else None
        try:
            for row, seed in enumerate(seeds):
                if seeded:
                    global_chance.seed_global_generators(seed, self._uses_numpy)
                grid = grids[row].tobytes()
                answer = self._answer(grid, batch.side, seed, moves)
                cell = self._cell_of(answer, grid)
                if cell is None or not legal[row, cell]:
                    raise self._illegal(answer, grid)
                values[row, cell] = 1.0
        finally:
            self.uses_chance |= self._caller.used_rng
        return values

    def move(self, position: Position, moves: Sequence[int] | None, seed: int) -> int:
        """Its cell from 0, by exactly one call. The caller seeds the global generators."""
        grid = grid_of(position)
        answer = self._answer(grid, position.ply % 2, seed, moves)
        self.uses_chance |= self._caller.used_rng
        cell = self._cell_of(answer, grid)
        if cell is None or not rules.legal_cells(self.board, position.taken) >> cell & 1:
            raise self._illegal(answer, grid)
        return cell

    def _illegal(self, answer: Any, grid: bytes) -> IllegalAnswer:
        self._doubts_form = _is_whole(answer) or _is_pair(answer)
        return IllegalAnswer(self._describe(answer, grid))

    def _answer(self, grid: bytes, side: int, seed: int, moves: Sequence[int] | None) -> Any:
        so_far = []
        if self._caller.takes_moves:
            moves = some_order(position_of(self.board, grid)) if moves is None else moves
            so_far = spelt(moves, self._form.answer, self.board)
        with self._caller.one_move(side, seed, so_far) as ask:
            try:
                answer = ask(grid)
            except user_code.FAILURES as error:
                self._doubts_form = isinstance(error, advice.MISREADINGS)
                raise RunError(user_code.describe_failure(error, self._place(grid))) from None
        return answer.tolist() if isinstance(answer, np.ndarray | np.generic) else answer

    def _cell_of(self, answer: Any, grid: bytes) -> int | None:
        """From 0, or None if the answer names no cell of the board. A full column names its top."""
        board = self.board
        if _is_whole(answer) and self._form.answer == "column":
            if not 0 <= answer < board.width:
                return None
            landing = rules.landing_cell(board, position_of(board, grid).taken, int(answer))
            return landing - 1 if landing else int(answer)
        if _is_whole(answer):
            row, col = divmod(int(answer) - self._first_number, board.width)
        elif _is_pair(answer):
            row, col = map(int, answer[::-1] if self._form.answer == "xy" else answer)
        elif isinstance(answer, Move):
            row, col = answer.row, answer.col
        else:
            return None
        return (
            row * board.width + col if 0 <= row < board.height and 0 <= col < board.width else None
        )

    def _place(self, grid: bytes) -> str:
        return f"in {position_of(self.board, grid)} on {self.board}"

    def _describe(self, answer: Any, grid: bytes) -> str:
        """Why the answer is no legal move, and how it was read."""
        first, cell, board = self._first_number, self._cell_of(answer, grid), self.board
        by_column = self._form.answer == "column"
        pair = "(col, row)" if self._form.answer == "xy" else "(row, col)"
        number = f"a number from {first} to {self.board.cells - 1 + first}"
        number = f"a column from 0 to {board.width - 1}" if by_column else number
        why = cell is not None and rules.why_illegal(
            board, position_of(board, grid).taken, cell + 1
        )
        fault = "which is off the board" if cell is None else f"but that cell {why}"
        if _is_whole(answer) and by_column:
            fault = fault if cell is None else "but that column is full"
            reason = f"{fault}. A move is read as {number}"
        elif _is_whole(answer) and board.gravity and 0 <= answer < board.width:
            reason = f"{fault}. A move is read as {number}; for a column, set `answer: column`"
        elif _is_whole(answer):
            other = "0, set `answer: index`" if first else "1, set `answer: cell`"
            reason = f"{fault}. A move is read as {number}; if it counts from {other}"
        elif _is_pair(answer):
            reason = f"{fault}. A pair is read as {pair} from 0"
            if self._form.answer != "xy":
                reason += "; for (col, row), set `answer: xy`"
            reason += ". If it is a move with its score, pick the move out with `via`"
        elif isinstance(answer, Move):
            reason = fault
        else:
            reason = f"which is no move. A bot returns {number}, or {pair} from 0"
            if answer is None:
                reason += "; is a `return` missing? Marking the board isn't enough"
            elif isinstance(answer, float):
                reason += "; if this is the board's value, set `role: evaluation`"
            elif isinstance(answer, list | tuple | dict):
                reason += ", and nothing else; enter a function that picks the move out of this"
        returned = "None" if answer is None else shown(answer)
        where = user_code.where_defined(self._caller.function)
        return f"returned {returned} {self._place(grid)}, {reason}{where}"


def _is_whole(value: object) -> bool:
    return isinstance(value, int | numbers.Integral) and not isinstance(value, bool)


def _is_pair(value: object) -> bool:
    return isinstance(value, tuple | list) and len(value) == 2 and all(map(_is_whole, value))
