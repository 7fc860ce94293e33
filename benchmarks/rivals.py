"""The peers, each set to do what we do. Results are X's half points: 0, 1 or 2."""

import random
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import jax
import numpy as np
import pgx
import pyspiel
from open_spiel.python.algorithms import minimax

from harness import Board, Move
from harness.kernels import Array

_PGX_BATCH = 4096  # the quickest of the powers of four
_BELOW_ONE = 2.0**-20  # OpenSpiel values a win at 1, and a power of two keeps ties exact


@cache
def _pgx_batch() -> Callable[[Any], Any]:
    game = pgx.make("tic_tac_toe")

    def one_game(key: Any) -> Any:
        keys = jax.random.split(key, 10)
        state = game.init(keys[0])
        x = state.current_player

        def move(state: Any, key: Any) -> tuple[Any, Any]:
            free = state.legal_action_mask
            state = game.step(state, (jax.random.uniform(key, free.shape) + free).argmax())
            return state, state.rewards[x]

        return jax.lax.scan(move, state, keys[1:])[1].sum() + 1

    jitted: Callable[[Any], Any] = jax.jit(
        lambda seed: jax.vmap(one_game)(jax.random.split(jax.random.key(seed), _PGX_BATCH))
    )
    return jitted


def pgx_random_games(games: int) -> Array:
    results: Array = np.concatenate([_pgx_batch()(seed) for seed in range(games // _PGX_BATCH)])
    return results.astype(int)


def spiel_game(board: Board) -> Any:
    if board == Board.parse("connect4"):
        return pyspiel.load_game("connect_four")
    if board == Board(3, 3, 3):
        return pyspiel.load_game("tic_tac_toe")  # quicker than its mnk
    return pyspiel.load_game("mnk", {"m": board.width, "n": board.height, "k": board.k})


def spiel_state(game: Any, cells: Sequence[int]) -> Any:
    state = game.new_initial_state()
    for cell in cells:
        state.apply_action(cell - 1)
    return state


def spiel_random_games(board: Board, games: int) -> Array:
    game, bots = spiel_game(board), [pyspiel.make_uniform_random_bot(p, p + 1) for p in (0, 1)]
    returns = [pyspiel.evaluate_bots(game.new_initial_state(), bots, n)[0] for n in range(games)]
    return np.array([1 + each for each in returns], int)


def spiel_two_ply_game(board: Board, opening: Sequence[int]) -> list[int]:
    """Both sides search two plies with `exponential`'s values. Returns the cells, from 1."""
    game, lines = spiel_game(board), np.array(board.lines) - 1
    powers = np.append(0, 5.0 ** np.arange(1, board.k + 1)) * _BELOW_ONE
    state = spiel_state(game, opening)

    def value(leaf: Any) -> float:
        _, noughts, crosses = np.reshape(leaf.observation_tensor(0), (3, -1)).astype(int)
        x, o = crosses[lines].sum(axis=1), noughts[lines].sum(axis=1)
        for_x = float(powers[x] @ (o == 0) - powers[o] @ (x == 0))
        return -for_x if state.current_player() else for_x

    while not state.is_terminal():
        state.apply_action(minimax.alpha_beta_search(game, state, value, maximum_depth=2)[1])
    return [action + 1 for action in state.history()]


def spiel_mcts(game: Any, seed: int) -> Any:
    """1,000 simulations a move, one playout each, backing up proven results."""
    return pyspiel.MCTSBot(
        game, pyspiel.RandomRolloutEvaluator(1, seed), 1.4, 1000, 1000, True, seed, False
    )


class _Position(NamedTuple):
    board: Board
    marks: list[int]


def plain_python_games(function: Callable[[Any, Move], float], games: int) -> Array:
    """The function as X against a random O on 3x3, in the loop that one would write by hand."""
    board, chance, results = Board(3, 3, 3), random.Random(0), []
    moves = [Move(cell + 1, cell // 3, cell % 3, "x") for cell in range(9)]
    through = [[line for line in board.lines if cell in line] for cell in range(10)]
    for _ in range(games):
        position, free, result = _Position(board, [0] * 10), list(moves), 1
        marks = position.marks
        for ply in range(9):
            mark, best = -1 if ply % 2 else 1, free
            if mark == 1:
                scores = [function(position, move) for move in free]
                top = max(scores)
                best = [move for move, score in zip(free, scores, strict=True) if score == top]
            cell = chance.choice(best).cell
            free, marks[cell] = [move for move in free if move.cell != cell], mark
            if any(marks[a] == marks[b] == marks[c] for a, b, c in through[cell]):
                result += mark
                break
        results.append(result)
    return np.array(results)
