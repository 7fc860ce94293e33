"""The strategy that values a board by the shapes on it."""

from .scorer import Shapes as shapes

__all__ = ["shapes"]
