"""Reviewing a run's stored games: each strategy's misses, and the move that lost each game."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from harness.analysis.losing_moves import FORFEIT, Verdict, count_misses, find_losing_move
from harness.analysis.review import KINDS, Loss, Review
from harness.errors import InputError, RunError
from harness.game import Board
from harness.game.batch import O_WINS, RESULT_NAMES, X_WINS
from harness.game.position import position_after
from harness.kernels import Array
from harness.progress import progress_bar
from harness.solver.tablebase import has_tablebase
from harness.tournament.config.plan import Pairing
from harness.tournament.matches.local_pool import map_on_cores
from harness.tournament.replay import views
from harness.tournament.storage import game_files
from harness.tournament.storage.stored_strategies import StoredRun

# For each pairing, unless the caller says otherwise.
_GAMES_IF_EXACT, _GAMES = 1000, 100
_INSTRUCTIVE = 6
_CELLS_A_TASK = 4000
_MOST_SECONDS_TO_SCORE = 5.0

# A game's board, its moves, and how many of them were its opening.
_Game = tuple[Board, tuple[int, ...], int]


@dataclass
class _Findings:
    games: int = 0
    counts: Array = field(default_factory=lambda: np.zeros(3, np.int64))
    losses: list[Loss] = field(default_factory=list)


def review_run(
    run: StoredRun,
    names: Sequence[str],
    boards: Sequence[Board],
    games: int | None,
    jobs: int | None,
    progress: bool,
) -> list[Review]:
    found = {(name, board): _Findings() for name in names for board in boards}
    for pairing in run.manifest.plan.pairings:
        sides = [found.get((name, pairing.board)) for name in (pairing.first, pairing.second)]
        if pairing.first != pairing.second and any(sides):
            most = games or (_GAMES_IF_EXACT if has_tablebase(pairing.board) else _GAMES)
            _read_pairing(run, pairing, most, found)
    lost = {board: [it for name in names for it in found[name, board].losses] for board in boards}
    verdicts = _judge(lost, jobs, progress)
    reviews = []
    for (name, board), own in found.items():
        losses = [
            replace(it, **verdicts.get((board, it.moves, it.opening_plies), FORFEIT)._asdict())
            for it in own.losses
        ]
        instructive = _most_instructive(board, losses)
        _add_scores(run, name, board, losses, instructive)
        moves, missed_wins, missed_blocks = own.counts.tolist()
        ending = (has_tablebase(board), tuple(losses), instructive)
        reviews.append(Review(name, board, own.games, moves, missed_wins, missed_blocks, *ending))
    return reviews


def _read_pairing(
    run: StoredRun, pairing: Pairing, most: int, found: dict[tuple[str, Board], _Findings]
) -> None:
    plan, board = run.manifest.plan, pairing.board
    for pairs, data in run.store.get(pairing, range(min(plan.pairs, (most + 1) // 2))):
        seatings = game_files.decode(pairing, data)[0]
        for seat, ((x, o), stored) in enumerate(zip(pairing.seatings, seatings, strict=True)):
            games = stored[: (most + 1 - seat) // 2 - pairs.start]
            opened = plan.conditions.openings.lengths(pairs.start, len(games))
            misses, ends = count_misses(board, games, opened), game_files.ends_of(games)
            for name, counts, lost in zip((x, o), misses, (O_WINS, X_WINS), strict=True):
                own = found.get((name, board), _Findings())
                own.games += len(games)
                own.counts += counts
                for row in np.flatnonzero(games.results == lost).tolist():
                    game = (tuple(games.cells_of(row)), int(opened[row]))
                    ending = (RESULT_NAMES[lost], game_files.END_NAMES[ends[row]])
                    own.losses.append(Loss(x, o, pairs.start + row + 1, *FORFEIT, *game, *ending))


def _judge(
    losses: dict[Board, list[Loss]], jobs: int | None, progress: bool
) -> dict[_Game, Verdict]:
    """A verdict on each distinct game that ended in a line."""
    tasks = []
    for board, lost in losses.items():
        lines = ((board, it.moves, it.opening_plies) for it in lost if it.end == "line")
        games, size = list(dict.fromkeys(lines)), max(1, _CELLS_A_TASK // board.cells)
        tasks += [games[start : start + size] for start in range(0, len(games), size)]
    verdicts: dict[_Game, Verdict] = {}
    with progress_bar(progress, sum(map(len, tasks)), "games", fleeting=True) as bar:
        for games, judged in zip(tasks, map_on_cores(_verdicts, tasks, jobs), strict=True):
            verdicts.update(zip(games, judged, strict=True))
            bar.update(len(games))
    return verdicts


def _verdicts(games: list[_Game]) -> list[Verdict]:
    return [find_losing_move(*game) for game in games]


def _most_instructive(board: Board, losses: Sequence[Loss]) -> tuple[int, ...]:
    """The kinds take turns, the commonest first. Within one, so do the mistakes that it repeats."""
    before = (position_after(board, it.moves[: it.ply - 1] if it.ply else ()) for it in losses)
    mistakes = [(it.kind, position, it.cell) for it, position in zip(losses, before, strict=True)]
    repeats, kinds = Counter(mistakes), Counter(it.kind for it in losses)
    first = {mistake: index for index, mistake in reversed(list(enumerate(mistakes)))}
    turns: Counter[str] = Counter()
    ranked = []
    for mistake in sorted(first, key=lambda it: (-repeats[it], it[1].ply, first[it])):
        kind, _, cell = mistake
        turns[kind] += 1
        ranked.append((cell is None, turns[kind], -kinds[kind], KINDS.index(kind), first[mistake]))
    return tuple(index for *_, index in sorted(ranked)[:_INSTRUCTIVE])


def _add_scores(
    run: StoredRun, name: str, board: Board, losses: list[Loss], places: Sequence[int]
) -> None:
    with suppress(InputError, RunError):  # its code is gone, or fails
        if places and run.spec(name).seconds_per_move(board) < _MOST_SECONDS_TO_SCORE:
            for place in places:
                if (it := losses[place]).ply:
                    (scores,) = views(run, board, it.x, it.o, it.game, [it.ply - 1])
                    losses[place] = replace(it, scores=scores)
