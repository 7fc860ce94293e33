"""Strategies that search or sample."""

from .perfect_play import Perfect
from .sampling import MonteCarlo
from .strongest import Ultimate
from .tree_search import TreeSearch

__all__ = ["monte_carlo", "mcts", "perfect", "ultimate"]  # noqa: RUF022

monte_carlo, mcts, perfect, ultimate = MonteCarlo, TreeSearch, Perfect, Ultimate
