"""Strategies that score every move alike, and leave the choice to rules and ties."""

import harness

__all__ = ["random", "constant", "rule_book", "expert"]  # noqa: RUF022

random = harness.preset(doc="Plays any legal move.")

constant = harness.preset(
    ties="last", doc="Plays the last legal move without a look at the marks, as a baseline."
)

rule_book = harness.preset(
    rules=["win_or_block", "open_corner", "reply_center"],
    doc="Wins or blocks, with no preference; opens in a corner and replies in the center.",
)

expert = harness.preset(
    rules=["win", "block", "fork", "block_fork", "center", "opposite_corner", "corner"],
    doc="Follows Newell and Simon's rules, which never lose on 3x3.",
)
