"""The scorer behind `shapes`: it turns the weights into tables for the one search."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np

from harness.entrants import budgets
from harness.entrants.kinds.line import TOO_LARGE
from harness.entrants.options import DEPTH, NODES, TIME, TUNED_FOR, Option, read_beam
from harness.errors import InputError
from harness.game import MARKS, Batch, Board, Position
from harness.game.geometry import geometry, mark_of
from harness.kernels import Array, cellsets, clock
from harness.kernels.meter import Meter
from harness.players import choice
from harness.players.explanation import Explanation, Term
from harness.players.scorer import LooksAhead
from harness.search.alpha_beta import score_by_search
from harness.search.evaluation import Horizon, win_unit_above
from harness.search.gravity_evaluation import (
    THREATS,
    GravityEvaluation,
    count_threats,
    with_threats,
)
from harness.search.line_evaluation import line_evaluation
from harness.search.scores import Scores
from harness.search.shape_evaluation import ShapeEvaluation, shape_evaluation
from harness.search.windows import fits, window_codes, windows_of

from . import weights as options
from .defaults import default_weights
from .weights import SideWeights, Weights, worth_of_cells

Counts = Annotated[list[float] | None, Option(options.read_counts)]
ShapeWeights = Annotated[dict[str, float] | None, Option(options.read_shapes)]
_Evaluation = ShapeEvaluation | GravityEvaluation
_SECONDS_PER_NODE = 8e-8


class Shapes(LooksAhead):
    """Values a board by its shapes, such as open threes, its lines' counts and its cells.

    With none of these options given, it uses tuned weights.
    """

    def __init__(
        self,
        board: Board,
        counts: Counts = None,
        shapes: ShapeWeights = None,
        their_counts: Counts = None,
        their_shapes: ShapeWeights = None,
        center: Annotated[float | None, Option(options.read_center)] = None,
        cells: Annotated[list[list[float]] | None, Option(options.read_cells)] = None,
        depth: Annotated[int | None, DEPTH] = 1,
        beam: Annotated[int | None, Option(read_beam)] = None,
        nodes: Annotated[int | None, NODES] = None,
        time: Annotated[float | None, TIME] = None,
        view: Annotated[str | None, Option(options.read_view, is_hidden_if_unset=True)] = None,
        tuned_for: Annotated[str | None, TUNED_FOR] = None,
    ) -> None:
        super().__init__(board)
        mine = SideWeights(counts or [], shapes or {})
        theirs = SideWeights(
            mine.counts if their_counts is None else their_counts,
            mine.shapes if their_shapes is None else their_shapes,
        )
        given = (counts, shapes, their_counts, their_shapes, center, cells)
        has_defaults = all(it is None for it in given)
        self._values_the_mover = has_defaults or view == "mover"
        if has_defaults:
            mine, theirs = default_weights(geometry(board).k)
        self._weights = Weights(mine, theirs, worth_of_cells(board, center or 0.0, cells))
        self._length = max(map(len, [*mine.patterns, *theirs.patterns]), default=1)
        self._has_threats = board.gravity and (mine.threats.any() or theirs.threats.any())
        self._windows = windows_of(board, self._length)
        sizes = [abs(it) for side in (mine, theirs) for it in (*side.counts, *side.shapes.values())]
        most = sum(sizes) * len(self._windows.blank) + float(np.abs(self._weights.worth).sum())
        if most > TOO_LARGE:
            raise InputError(f"its weights overflow on {board}; use smaller numbers")
        self.lookahead = budgets.lookahead(
            win_unit_above(most), _SECONDS_PER_NODE, depth, beam, nodes, time
        )
        self._evaluations: dict[tuple[int, int], _Evaluation] = {}  # by side and depth

    def explain(self, position: Position, cell: int) -> Explanation:
        chooser, moves, position = position.ply % 2, [cell], position.play(cell)
        depth = self.lookahead.latest.depth
        own = self._weights_at(depth)
        while len(moves) < depth and not position.result:
            batch = Batch.of([position])
            weights = own if batch.side == chooser else own.turned
            evaluation = self._evaluation(weights, batch.side, depth).for_batch(batch)
            horizon = self.lookahead.latest._replace(depth=depth - len(moves))
            scores = score_by_search(batch, batch.legal, evaluation, horizon, exact=False)
            best = choice.best_of(batch.legal, scores)
            moves.append(int(cellsets.to_masks(best, self.board.cells).argmax()) + 1)
            position = position.play(moves[-1])
        terms = () if position.result else tuple(self._terms(position, chooser, own))
        return Explanation(tuple(moves), position, terms)

    def _search(
        self, batch: Batch, candidates: Array, exact: bool, horizon: Horizon, meter: Meter | None
    ) -> Scores:
        key = batch.side, horizon.depth
        if key not in self._evaluations:
            with clock.paused():
                self._evaluations[key] = self._evaluation(self._weights_at(horizon.depth), *key)
        # An interrupted search leaves marks in the evaluation, so it is put back only afterwards.
        evaluation = self._evaluations.pop(key)
        ready = evaluation.for_batch(batch)
        scores = score_by_search(batch, candidates, ready, horizon, exact, meter)
        self._evaluations[key] = evaluation
        return scores

    def _weights_at(self, depth: int) -> Weights:
        """The chooser's. At an odd depth the other side moves next where boards are valued."""
        return self._weights.turned if self._values_the_mover and depth % 2 else self._weights

    def _terms(self, position: Position, chooser: int, weights: Weights) -> Iterator[Term]:
        codes = window_codes(self._windows, position)
        batch = Batch.of([position])
        lines = batch.codes[0, : len(self.board.lines)]
        for side, own, sign in ((chooser, weights.mine, 1), (1 - chooser, weights.theirs, -1)):
            whose = MARKS[side].upper()
            for marks, weight in enumerate(own.counts, start=1):
                if count := int((lines.astype(int) == marks * mark_of(side)).sum()):
                    yield Term(whose, f"line with {marks}", count, sign * count * weight)
            for shape, weight in own.patterns.items():
                if count := int(fits(shape, side, self._length)[codes].sum()):
                    yield Term(whose, shape, count, sign * count * weight)
            if self._has_threats:
                threats = count_threats(batch)[0, int(side != batch.side)].tolist()
                for name, count in zip(THREATS, threats, strict=True):
                    if count and name in own.shapes:
                        yield Term(whose, name, count, sign * count * own.shapes[name])
            taken = [
                at for at in range(self.board.cells) if position.mark_at(at + 1) == MARKS[side]
            ]
            if taken and weights.worth.any():
                yield Term(whose, "cells", len(taken), sign * float(weights.worth[taken].sum()))

    def _evaluation(self, weights: Weights, side: int, depth: int) -> _Evaluation:
        k = geometry(self.board).k
        by_marks, by_code = np.zeros((k + 1, k + 1)), np.zeros(4**self._length)
        for own, whose, sign in ((weights.mine, side, 1), (weights.theirs, 1 - side, -1)):
            counts = sign * np.array(own.counts[:k])
            (by_marks if sign > 0 else by_marks.T)[1 : len(counts) + 1, 0] = counts
            for shape, weight in own.patterns.items():
                by_code += sign * weight * fits(shape, whose, self._length)
        lines = line_evaluation(by_marks, side, depth, sees_wins=True)
        shapes = shape_evaluation(lines, self._windows, side, by_code, weights.worth, depth)
        if self._has_threats:
            return with_threats(shapes, weights.mine.threats, weights.theirs.threats)
        return shapes
