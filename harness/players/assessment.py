"""What a strategy thinks of one position, in the form that people and JSON are shown."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace

import numpy as np

from harness.errors import InputError
from harness.game import Batch, Board, Position
from harness.game.batch import History
from harness.game.board_html import Label, board_html
from harness.game.json_data import JsonData
from harness.kernels import cellsets
from harness.players import tactics
from harness.players.explanation import Explains, Explanation
from harness.players.player import Player


@dataclass(frozen=True)
class ScoredMove:
    """`label` is the score as people see it. `best` marks the moves most likely to be played."""

    cell: int
    score: float
    probability: float
    label: str
    best: bool


@dataclass(frozen=True)
class Assessment(JsonData):
    """`rule` is the one that fired. `sampled` says that the scores involve chance.

    `depth` is how many plies the search behind them looked ahead, if there is one.
    """

    strategy: str
    position: Position
    rule: str | None
    moves: tuple[ScoredMove, ...]
    sampled: bool
    explanation: Explanation | None = None
    depth: int | None = None
    json_extras = ("board", "to_move")

    @property
    def board(self) -> Board:
        return self.position.board

    @property
    def to_move(self) -> str:
        return self.position.to_move

    def shades(self) -> dict[int, float]:
        """Each cell's heat from 0 to 1. It goes by rank, as one win would flatten all the rest."""
        levels: dict[str, int] = {}
        for move in sorted(self.moves, key=lambda move: move.score):
            levels.setdefault(move.label, len(levels))
        top = len(levels) - 1
        return {move.cell: levels[move.label] / top if top else 0.5 for move in self.moves}

    def html(self, caption: str) -> str:
        """The board with the scores, and a frame on the moves that it would play."""
        shades, best = self.shades(), [move.cell for move in self.moves if move.best]
        labels = {move.cell: Label(move.label, shades[move.cell]) for move in self.moves}
        return board_html(self.board, self.position.mark_at, caption, best, labels)

    def _repr_html_(self) -> str:
        return self.html(f"{self.strategy} as {self.to_move.upper()}. It plays a framed cell.")


def assess(
    player: Player, position: Position, key: int = 0, history: History | None = None
) -> Assessment:
    """Score every legal move. `key` is the game's random key, for a strategy that samples."""
    if position.result:
        outcome = f"{position.winner.upper()} has won" if position.winner else "it is a draw"
        raise InputError(f"the game {position} is over, so there is no move to score: {outcome}")
    batch = Batch.of([position], np.array([key], np.uint64))
    batch.history = history
    cells = np.flatnonzero(cellsets.to_masks(batch.legal, position.board.cells)[0])
    with _as_deep_as_in_play(player, batch):
        scores, depths = player.scores(batch), player.scorer.depths
        values = scores.values[0, cells].tolist()
        labels = list(map(player.scorer.label, values))
        probabilities = player.probabilities(batch)[0]
    moves = []
    for cell, score, words in zip(cells, values, labels, strict=True):
        label = words or format_score(0.0 if abs(score) <= scores.tolerance[0] else score)
        probability = float(probabilities[cell])
        is_best = bool(probability >= probabilities.max() * (1 - 1e-9))
        moves.append(ScoredMove(int(cell) + 1, score, probability, label, is_best))
    rule = tactics.fired(batch, player.options.rules)
    depth, sampled = None if depths is None else int(depths[0]), player.scorer.uses_chance
    return Assessment(player.name, position, rule, tuple(moves), sampled, depth=depth)


def _as_deep_as_in_play(player: Player, batch: Batch) -> AbstractContextManager[None]:
    """A budget reaches further in play, where only the best moves need exact scores."""
    lookahead = player.scorer.lookahead
    if lookahead is None or not lookahead.has_budget:
        return nullcontext()
    candidates = tactics.candidates(batch, player.options.rules)
    if cellsets.sizes(candidates)[0] > 1:
        player.scores(batch, candidates, exact=bool(player.options.temperature))
    else:
        player.scores(batch)
    return lookahead.held_at(lookahead.latest.depth)


def explained(assessment: Assessment, player: Player, cell: int | None) -> Assessment:
    """With a move's score taken apart, if the player can. By default it is its first best move."""
    if not isinstance(player.scorer, Explains):
        return assessment
    cell = cell or next(move.cell for move in assessment.moves if move.best)
    return replace(assessment, explanation=player.scorer.explain(assessment.position, cell))


def format_score(score: float) -> str:
    return f"{score:.0f}" if 1e4 <= abs(score) < 1e7 else f"{score + 0.0:.4g}"
