"""What made a strategy choose a move: a rule, its scores, its way of breaking ties, or chance."""

from collections.abc import Mapping
from typing import NamedTuple

from harness.game.cells import name_moves
from harness.players.player import Player


class Choice(NamedTuple):
    """The steps from a position's legal moves to those that are played, as cells from 1.

    `rule` named the `candidates`, of which the `highest` tie for the best score. `likeliest` are
    the moves most often played, and `merits` say what each legal move's score means.
    """

    rule: str | None
    candidates: list[int]  # best first
    highest: list[int]
    likeliest: list[int]
    merits: Mapping[int, str]
    depth: int | None


def describe_grounds(player: Player, choice: Choice, cell: int, probability: float) -> str:
    """Such as "the rule block left no other choice", for a move played with that probability."""
    favourite = name_moves(choice.likeliest[:1], player.board)
    if len(choice.merits) == 1:
        return "it is the only legal move"
    if not probability:
        return f"asked again, the strategy plays {favourite} instead"
    if player.options.epsilon == 1:
        return "the strategy plays every move at random"
    if cell not in choice.likeliest:
        return f"chance chose it, at {probability:.1%}, over the first choice, {favourite}"
    if choice.rule and len(choice.candidates) == 1:
        return f"the rule {choice.rule} left no other choice"
    if len(choice.highest) > 1 and cell in choice.highest:
        return _tie(player, choice, cell)
    allowed = f"of the {len(choice.candidates)} moves that the rule {choice.rule} allows, "
    return f"{allowed if choice.rule else ''}{_by_score(player, choice, cell)}"


def _tie(player: Player, choice: Choice, cell: int) -> str:
    by_chance = len(choice.likeliest) > 1
    count = len(choice.likeliest if by_chance else choice.highest)
    moves = f"{count} moves"
    if choice.rule:
        moves += f" that the rule {choice.rule} allows"
    if player.scorer.gives_scores:
        moves += f", each of which {_merit(choice, cell)}"
    return f"{'chance' if by_chance else 'its order for ties'} picked it from {moves}"


def _by_score(player: Player, choice: Choice, cell: int) -> str:
    if not player.scorer.gives_scores:
        return "the bot chose it, and gives no scores that would say why"
    rival = next(each for each in choice.candidates if each != cell)
    name, merits = name_moves([rival], player.board), choice.merits
    if cell not in choice.highest:  # a second search, by the clock or by chance, may differ
        return f"it came first in the search that chose, though another search favours {name}"
    if all(merits[each] == merits[cell] for each in choice.candidates):
        return f"every move {merits[cell]}, and this one ranks first by a narrow margin"
    if merits[rival] == merits[cell]:
        return f"it {_merit(choice, cell)}, and ranks just above {name}"
    return f"it {_merit(choice, cell)}, while the next best, {name}, {merits[rival]}"


def _merit(choice: Choice, cell: int) -> str:
    merit = choice.merits[cell]
    is_deep = choice.depth and choice.depth > 1 and merit.startswith("scores")
    return f"{merit} at depth {choice.depth}" if is_deep else merit
