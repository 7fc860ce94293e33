"""What a strategy thinks of one position, in the form that people and JSON are shown."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace

import numpy as np

from harness.errors import InputError
from harness.game import Batch, Board, Position
from harness.game.batch import History
from harness.game.board_html import Label, board_html
from harness.game.json_data import JsonData
from harness.kernels import Array, cellsets
from harness.players import choice, tactics
from harness.players.deeds import describe_move
from harness.players.explanation import Explains, Explanation
from harness.players.grounds import Choice, describe_grounds
from harness.players.player import Player
from harness.search.scores import Scores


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

    `depth` is how many plies the search behind them looked ahead, if there is one. `reason`
    is a sentence on the first best move: what it does, and what made the strategy choose it.
    `has_scores` is false for a bot that only names its move, and where all moves count alike.
    """

    strategy: str
    position: Position
    rule: str | None
    moves: tuple[ScoredMove, ...]
    sampled: bool
    explanation: Explanation | None = None
    depth: int | None = None
    reason: str = ""
    has_scores: bool = True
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
    player: Player,
    position: Position,
    key: int = 0,
    history: History | None = None,
    played: int | None = None,
) -> Assessment:
    """Score every legal move. `key` is the game's random key, for a strategy that samples.

    With the cell that was `played`, the reason is for that move.
    """
    if position.result:
        outcome = f"{position.winner.upper()} has won" if position.winner else "it is a draw"
        raise InputError(f"the game {position} is over, so there is no move to score: {outcome}")
    batch = Batch.of([position], np.array([key], np.uint64))
    batch.history = history
    cells = np.array(_listed(batch.legal, batch)) - 1
    with _as_deep_as_in_play(player, batch):
        scores, depths = player.scores(batch), player.scorer.depths
        values = scores.values[0, cells].tolist()
        labels = list(map(player.scorer.label, values))
        probabilities = player.probabilities(batch)[0]
    moves: list[ScoredMove] = []
    for cell, score, words in zip(cells, values, labels, strict=True):
        label = words or format_score(0.0 if abs(score) <= scores.tolerance[0] else score)
        probability = float(probabilities[cell])
        is_best = bool(probability >= probabilities.max() * (1 - 1e-9))
        moves.append(ScoredMove(int(cell) + 1, score, probability, label, is_best))
    rule = tactics.fired(batch, player.options.rules)
    depth, sampled = None if depths is None else int(depths[0]), player.scorer.uses_chance
    seen = Assessment(player.name, position, rule, tuple(moves), sampled, depth=depth)
    reason = _reason(seen, player, batch, scores, played)
    return replace(seen, reason=reason, has_scores=player.scorer.gives_scores)


def _reason(
    seen: Assessment, player: Player, batch: Batch, scores: Scores, played: int | None
) -> str:
    moves = {move.cell: move for move in seen.moves}
    allowed = tactics.candidates(batch, player.options.rules)
    steps = Choice(
        seen.rule,
        candidates=sorted(_listed(allowed, batch), key=lambda cell: -moves[cell].score),
        highest=_listed(choice.best_of(allowed, scores), batch),
        likeliest=[cell for cell, move in moves.items() if move.best],
        merits={cell: player.scorer.merit(it.score, it.label) for cell, it in moves.items()},
        depth=seen.depth,
    )
    cell = played or steps.likeliest[0]
    grounds = describe_grounds(player, steps, cell, moves[cell].probability)
    return f"{describe_move(seen.position, cell)}; {grounds}."


def _listed(sets: Array, batch: Batch) -> list[int]:
    """The first set's cells, from 1."""
    return list(map(int, np.flatnonzero(cellsets.to_masks(sets, batch.board.cells)[0]) + 1))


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
