"""Looking into a run's games: one of them, or all that a strategy lost."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from harness.analysis import review as analysis
from harness.api.tournaments import load, run_manifest
from harness.errors import InputError, about, argument
from harness.files import PathLike
from harness.game import Board
from harness.inputs.values import Range, Whole, read_list, read_own_name, read_whole
from harness.studies.reviewing import review_run
from harness.tournament.matches.runner import read_jobs
from harness.tournament.replay import Replay, replay_game
from harness.tournament.storage.game_files import GameStore
from harness.tournament.storage.stored_strategies import StoredRun

if TYPE_CHECKING:
    from harness.api.results import Results


class Review(analysis.Review):
    __doc__ = analysis.Review.__doc__

    def _repr_html_(self) -> str:
        return Reviews([self])._repr_html_()


class Reviews(list[Review]):
    def _repr_html_(self) -> str:
        from harness.reporting.media.notebook import as_html
        from harness.reporting.views.mistakes import reviews_view

        return as_html(reviews_view(self))


def replay(
    out: "PathLike | Results", *, x: str, o: str, game: Whole = 1, board: object = None
) -> Replay:
    """A stored game with the mover's scores and its losing move, from a folder or from Results.

    `board` defaults to the run's only one, or 3x3.
    """
    run = stored_run(out)
    plan = run.manifest.plan
    on = read_run_board(run, board or (plan.boards[0] if len(plan.boards) == 1 else "3x3"))
    x, o = (read_entry_name(name, run) for name in (x, o))
    if (x, o) not in plan.meetings and (o, x) not in plan.meetings:
        raise InputError(f"{x} and {o} didn't meet in this run")
    with about(argument("game")):
        number = read_whole(game, Range(1, plan.pairs))
    return replay_game(run, on, x, o, number)


def review(
    results: "PathLike | Results",
    strategies: str | Sequence[str] | None = None,
    *,
    board: object = None,
    games: Whole | None = None,
    jobs: Whole | None = None,
    progress: bool = False,
    private: bool = False,
) -> list[Review]:
    """Why each strategy lost, on each board, from a folder or from Results.

    It reads up to `games` of each pairing. Where the run has a folder, it writes a page for each
    strategy there. With `private`, those pages name no other entry, so each can go to its author.
    """
    loaded = load(results) if isinstance(results, str | os.PathLike) else results
    _require_current(loaded)
    run, plan = loaded.run, loaded.manifest.plan
    if not any(a != b for a, b in plan.meetings):
        raise InputError("this run has no games between different strategies to review")
    names = read_list(strategies or plan.names, read_entry_name, run)
    boards = plan.boards if board is None else [read_run_board(run, board)]
    with about(argument("games")):
        most = None if games is None else read_whole(games, Range(low=1))
    reviews = review_run(run, list(dict.fromkeys(names)), boards, most, read_jobs(jobs), progress)
    if loaded.out is not None:
        from harness.reporting.pages.review import write_review_pages

        _require_current(loaded)  # another process may have run meanwhile
        write_review_pages(loaded, reviews, loaded.out, private)
    return Reviews(Review(**vars(each)) for each in reviews)


def _require_current(results: "Results") -> None:
    if results.out is None:
        return
    was, now = results.manifest, run_manifest(results.out)
    if (was.config, was.code, was.withdrawn) != (now.config, now.code, now.withdrawn):
        raise InputError(
            f"a run has changed {results.out} since these results were read. Review that folder "
            "as it is now"
        )


def stored_run(source: "PathLike | Results") -> StoredRun:
    if isinstance(source, str | os.PathLike):
        return StoredRun(run_manifest(Path(source)), GameStore(Path(source)))
    return source.run


def read_run_board(run: StoredRun, value: object) -> Board:
    board, boards = Board.parse(value), run.manifest.plan.boards
    if board not in boards:
        raise InputError(f"this run has no {board}; choose from {', '.join(map(str, boards))}")
    return board


def read_entry_name(value: object, run: StoredRun) -> str:
    name = read_own_name(value, run.manifest.full_plan.names)
    if name in run.manifest.withdrawn:
        raise InputError(f"{name!r} is withdrawn, so none of its games were kept")
    return name
