"""Strategies that remember earlier games of a series."""

from .opponent import OpponentModel as opponent_model
from .patterns import PatternLearner as pattern_learner

__all__ = ["pattern_learner", "opponent_model"]  # noqa: RUF022
