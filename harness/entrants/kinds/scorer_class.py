"""A subclass of Scorer, as the built-in searchers and learners are."""

import inspect
from typing import Any

from harness.entrants.kinds import Kind, Settings
from harness.entrants.options import Option, parameters_after
from harness.game import Board
from harness.players.scorer import Scorer


class ScorerClassKind(Kind):
    order = 1

    def accepts(self, strategy: Any) -> bool:
        return inspect.isclass(strategy) and issubclass(strategy, Scorer)

    def options(self, strategy: type[Scorer]) -> dict[str, Option]:
        return parameters_after(strategy, "board")

    def scorer(self, strategy: type[Scorer], board: Board, settings: Settings) -> Scorer:
        return strategy(board, **settings.options)

    def learns(self, strategy: type[Scorer]) -> bool:
        return strategy.learns
