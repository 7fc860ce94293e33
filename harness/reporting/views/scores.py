"""The scores of one position."""

from harness.reporting.media.terminal import render_scores

__all__ = ["render_scores"]
