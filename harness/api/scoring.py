"""Scoring the moves of one position."""

from pathlib import Path
from typing import Any

from harness.entrants.loading import load_spec
from harness.errors import InputError, about, argument, warn
from harness.files import PathLike
from harness.game import Position
from harness.game.cells import CellLike, read_cell
from harness.game.notation import PositionLike
from harness.game.streams import stream
from harness.inputs.values import Whole, read_whole
from harness.players.assessment import Assessment, assess, explained

_LONG_SECONDS = 60


class Scores(list[Assessment]):
    def _repr_html_(self) -> str | None:
        from harness.reporting.media.notebook import as_html
        from harness.reporting.views.scores import scores_view

        return as_html(scores_view(self)) if self else None


def score(
    position: Position | PositionLike,
    strategies: Any,
    *,
    board: object = None,
    seed: Whole = 0,
    plot: PathLike | None = None,
    explain: CellLike | None = None,
) -> list[Assessment]:
    """Score every legal move with one strategy or a list of them; `plot` saves a heat map.

    `explain` is a cell, or "best". `shapes` then says what that move's score is made of.
    """
    position = Position.parse(position, board)
    specs = strategies if isinstance(strategies, list | tuple) else [strategies]
    if not specs:
        raise InputError("name at least one strategy to score the moves with")
    with about(argument("explain")):
        cell = None
        if explain is not None and str(explain).lower() != "best":
            cell = read_cell(explain, position.board)
            position.play(explain)
    with about(argument("seed")):
        key, assessments = stream("score", read_whole(seed)), Scores()
    for spec in [load_spec(spec) for spec in specs]:
        with spec.player(position.board) as player:
            if player.scorer.seconds_per_move() > _LONG_SECONDS and not position.result:
                warn(f"{spec.name} may think for a long time on {position.board}; Ctrl-C stops it")
            seen = assess(player, position, key)
            assessments.append(seen if explain is None else explained(seen, player, cell))
    if explain is not None and not any(each.explanation for each in assessments):
        raise InputError(f"{argument('explain')}: only `shapes` can take its scores apart")
    if plot is not None:
        from harness.reporting.plots.scores import save_score_plot

        save_score_plot(assessments, Path(plot))
    return assessments


def evaluate_heuristic(
    strategy: Any, position: Position | PositionLike, *, board: object = None
) -> tuple[int, dict[int, float]]:
    """Return the cell that the strategy would play, and {cell: score} for all legal moves.

    The strategy's rules and `ties` count. If it might play several cells, the highest-numbered one
    is returned.
    """
    (assessment,) = score(position, [strategy], board=board)
    best = max(move.cell for move in assessment.moves if move.best)
    return best, {move.cell: move.score for move in assessment.moves}
