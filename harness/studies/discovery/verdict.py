"""What a discovery found, and what its fresh games allow it to claim."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from harness.game import Board
from harness.game.batch import DRAW, X_WINS
from harness.game.json_data import JsonData
from harness.inputs.values import listing
from harness.kernels import Array
from harness.stats import wording
from harness.studies.discovery.habits import RuleOfThumb
from harness.tournament.matches.outcomes import half_points

_NEARLY_ALL = 0.9


@dataclass(eq=False)
class Discovery(JsonData):
    """A table that self-play found, and how good it is.

    `strategy` is its spec. It is the table after `chosen_at` of the `games` of self-play. `scores`
    has its fresh games against each opponent, and `is_better` says that they show it ahead of
    both. `learning` has the score as learning went on, and `weights` the shapes, the most
    important first. `top` has the fresh score with only so many `shapes` of those.
    """

    board: Board
    games: int
    depth: int
    seed: int
    chosen_at: int
    strategy: dict[str, Any]
    verdict: str
    is_better: bool
    scores: pd.DataFrame
    learning: pd.DataFrame
    weights: pd.DataFrame
    top: pd.DataFrame
    rules_of_thumb: list[RuleOfThumb]
    warnings: list[str]
    out: Path | None


def verdict_on(scores: pd.DataFrame) -> str:
    ahead, behind = scores.score_low > 0.5, scores.score_high < 0.5
    claims = {
        "beats": ahead,
        "can't be told from": ~ahead & ~behind,
        "loses to": behind,
    }
    said = " and ".join(
        f"{claim} the built-in {'strategies' if rows.sum() > 1 else 'strategy'} "
        + listing(map(repr, scores.opponent[rows]))
        for claim, rows in claims.items()
        if rows.any()
    )
    if ahead.all():
        return f"The table that it found {said}."
    return f"It found nothing better: its table {said}."


def board_caveats(outcomes: Array, board: Board) -> list[str]:
    """From the (opponents, pairs) fresh outcomes: whether skill can show on this board."""
    results = np.array(np.divmod(outcomes, 3))
    draws, firsts = results == DRAW, results == X_WINS
    cases = {
        "games were drawn": draws,
        "games were won by the first mover": firsts,
        "games were drawn or won by the first mover": draws | firsts,
        "openings ended alike whichever side the table took": half_points(outcomes).sum(-1) == 2,
    }
    for what, happened in cases.items():
        if (share := float(happened.mean())) >= _NEARLY_ALL:
            return [
                f"On {board}, {wording.percent(share, 0)} of the fresh {what}. That leaves a "
                "better heuristic little room to show itself, and self-play little to learn from."
            ]
    return []
