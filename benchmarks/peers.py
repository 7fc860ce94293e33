"""Us and the peers on the same work, in turns on one core, with a check that outcomes agree."""

from collections.abc import Callable, Iterator
from functools import cache, partial, reduce
from typing import Any

import numpy as np
from scipy import stats

from benchmarks import rivals
from benchmarks.figures import Figure, on_cores, play, rates_in_turn
from harness import Board, Move, Position
from harness.entrants.loading import load_spec
from harness.game import Batch, streams
from harness.kernels import Array
from harness.players.player import Player

_TWO_PLY = {"use": "exponential", "depth": 2, "ties": "first"}
_RANDOM_PLIES = 4  # so many openings that our cache of positions hardly helps
_MCTS_GAMES = 400


def corners(position: Any, move: Move, bonus: float = 1.0) -> float:
    board = position.board
    return bonus if move.row in (0, board.height - 1) and move.col in (0, board.width - 1) else 0.0


def measure() -> Iterator[Figure]:
    with on_cores(1):
        yield from _random_games()
        yield from _two_ply_games()
        yield from _mcts_speed()
        yield from _users_function()
        yield _mcts_strength()


def _random_games() -> Iterator[Figure]:
    def ours(board: str, games: int) -> Callable[[], Array]:
        return lambda: play("random", "random", board, games).results

    def spiel(board: str, games: int) -> Callable[[], Array]:
        return partial(rivals.spiel_random_games, Board.parse(board), games)

    small, large = ours("3x3", 3_000_000), ours("10x10x5", 150_000)
    yield from _race("Random, 3x3", small, "pgx", partial(rivals.pgx_random_games, 1 << 18), 5)
    yield from _race("Random, 3x3", small, "OpenSpiel", spiel("3x3", 100_000), 15)
    yield from _race("Random, 10x10x5", large, "OpenSpiel", spiel("10x10x5", 1000), 100)
    dropped = ours("connect4", 1_000_000)
    yield from _race("Random, connect4", dropped, "OpenSpiel", spiel("connect4", 20_000), 20)


def _users_function() -> Iterator[Figure]:
    def ours() -> Array:
        return play(corners, "random", "3x3", 1_000_000).results

    theirs = partial(rivals.plain_python_games, corners, 20_000)
    yield from _race("A Python function, 3x3", ours, "a plain loop", theirs, 20)


def _race(
    work: str, ours: Callable[[], Array], peer: str, theirs: Callable[[], Array], target: float
) -> Iterator[Figure]:
    """Each side returns its games' results, whose proportions must agree."""
    counts = np.array([np.bincount(side(), minlength=3) for side in (ours, theirs)])
    # Rare results, such as draws on a large board, are too few for the test.
    if stats.chi2_contingency(counts[:, counts.sum(0) > counts.sum() / 100]).pvalue < 0.001:
        raise SystemExit(f"{work}: our results and {peer}'s differ: {counts.tolist()}")
    ours_count, theirs_count = counts.sum(axis=1)
    yield from rates_in_turn(
        work, " games/s", (ours, ours_count), peer, (theirs, theirs_count), target
    )


def _two_ply_games() -> Iterator[Figure]:
    board = Board(7, 7, 4)
    ours = partial(play, _TWO_PLY, _TWO_PLY, str(board), 30_000, _RANDOM_PLIES)
    played = ours()
    games = [played.cells_of(row) for row in range(10)]

    def theirs() -> None:
        for game in games:
            if rivals.spiel_two_ply_game(board, game[:_RANDOM_PLIES]) != game:
                raise SystemExit(f"OpenSpiel's search doesn't play our game {game}")

    # Ten games may be longer or shorter than most, so they count by their searched moves.
    searched = played.lengths - _RANDOM_PLIES
    worth = searched[: len(games)].sum() / searched.mean()
    work = "Depth 2, 7x7x4"
    yield from rates_in_turn(
        work, " games/s", (ours, len(played)), "OpenSpiel", (theirs, worth), 10_000
    )


def _mcts_speed() -> Iterator[Figure]:
    board = Board(10, 10, 5)
    game, played = rivals.spiel_game(board), play("random", "random", str(board), 3)
    openings = [played.cells_of(row)[:_RANDOM_PLIES] for row in range(len(played))]

    def ours() -> None:
        for seed, cells in enumerate(50 * openings):
            _our_mcts_move(reduce(Position.play, cells, Position(board)), seed)

    def theirs() -> None:
        for cells in openings:
            rivals.spiel_mcts(game, 1).step(rivals.spiel_state(game, cells))

    ours()
    sizes = (50 * len(openings), len(openings))
    work = "MCTS, 10x10x5"
    yield from rates_in_turn(
        work, " moves/s", (ours, sizes[0]), "OpenSpiel", (theirs, sizes[1]), 200
    )


def _mcts_strength() -> Figure:
    board, points = Board(6, 6, 4), 0.0
    game = rivals.spiel_game(board)
    for number in range(_MCTS_GAMES):
        position, state = Position(board), game.new_initial_state()
        our_side, bot = number % 2, rivals.spiel_mcts(game, number)
        while not state.is_terminal():
            is_ours = position.ply % 2 == our_side
            cell = _our_mcts_move(position, number) if is_ours else bot.step(state) + 1
            position = position.play(cell)
            state.apply_action(cell - 1)
        points += (state.returns()[our_side] + 1) / 2
    what = f"MCTS, 6x6x4: our score against OpenSpiel over {_MCTS_GAMES} games"
    return Figure(what, [100 * points / _MCTS_GAMES], "%", at_least=45)


def _our_mcts_move(position: Position, seed: int) -> int:
    batch = Batch.of([position], streams.game_keys(seed, np.ones(1)))
    return int(_mcts_player(position.board).choose(batch)[0]) + 1


@cache
def _mcts_player(board: Board) -> Player:
    return load_spec("mcts").player(board)
