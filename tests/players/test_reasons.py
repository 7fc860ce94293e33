"""A move's reason, against a plain classifier that plays each move and looks at the board."""

import random
import re
from collections import Counter

import plain_rules as plain
import pytest
from support import write

import harness
from harness.game.cells import name_moves

SHAPES = [(3, 3, 3), (4, 4, 3), (6, 5, 4), (7, 6, 5), (5, 4, 3, "g"), (7, 6, 4, "g")]
SPECS = ["two_ply", "expert", "subgame", "{use: available, rules: [corner], ties: first}"]
WORDS = {
    "wins": "wins with a",
    "blocks": "blocks the opponent's",
    "forks": "forks, threatening",
    "threatens": "threatens to win",
    "opens": "makes an open",
    "closes": "blocks an open",
    "stops a fork": "prevents a fork",
    "misses": "but misses a win",
    "loses": "but lets the opponent win",
    "spoils": "spoils",
    "builds": "brings",
    "starts": "starts",
    "idle": "lies on no line",
}


def open_shapes(shape, grid, mark):
    """The marks that one more makes into k − 1 in a row with a free cell at each end."""
    if "g" in shape or shape[2] < 4:
        return set()
    found = set()
    for window in plain.windows(*shape[:2], shape[2] + 1):
        signs = "".join("#" if cell is None else grid[cell] for cell in window)
        if re.fullmatch(rf"\.{mark}*\.{mark}*\.", signs):
            found.add(frozenset(cell for cell in window if grid[cell] == mark))
    return found


def classify(shape, grid, cell):
    me = plain.mover(grid)
    you, after = plain.OTHER[me], plain.put(grid, cell, me)
    if plain.has_won(shape, after, me):
        return {"wins"}
    kinds, threats = set(), plain.wins(shape, after, me)
    if threats - plain.wins(shape, grid, me):
        kinds.add("forks" if len(threats) > 1 else "threatens")
    elif open_shapes(shape, after, me) - open_shapes(shape, grid, me):
        kinds.add("opens")
    if plain.wins(shape, grid, you):
        kinds |= {"blocks"} if cell in plain.wins(shape, grid, you) else set()
    elif open_shapes(shape, grid, you) - open_shapes(shape, after, you):
        kinds.add("closes")
    elif plain.forks(shape, grid, you) and not plain.forks(shape, after, you):
        kinds.add("stops a fork")
    if not kinds:
        through = [{grid[at] for at in line} for line in plain.lines(*shape) if cell in line]
        kinds |= {"spoils"} if {".", you} in through else set()
        kinds |= {"builds"} if {".", me} in through else {"starts"} if {"."} in through else set()
    kinds = kinds or {"idle"}
    if plain.wins(shape, grid, me):
        return kinds | {"misses"}
    return kinds | ({"loses"} if plain.wins(shape, after, you) else set())


def decider(shape, grid, seen, rules):
    """The words that the reason must have, from the rules' plain meaning and the scores shown."""
    legal = plain.legal(shape, grid)
    named = ((rule, cells) for rule in rules if (cells := plain.named_by(rule, shape, grid)))
    rule, cells = next(named, (None, legal))
    labels = {move.cell - 1: move.label for move in seen.moves}
    chosen = next(move.cell - 1 for move in seen.moves if move.best)
    level = [cell for cell in cells if labels[cell] == labels[chosen]]
    if len(legal) == 1:
        return "it is the only legal move"
    if len(cells) == 1:
        return f"the rule {rule} left no other choice"
    if len(level) > 1:
        return f"picked it from {len(level)} moves"
    return f"of the {len(cells)} moves that the rule {rule} allows, it " if rule else "; it "


def test_thousands_of_reasons_agree_with_a_plain_classifier():
    from harness.entrants.loading import load_spec
    from harness.players.assessment import assess

    chance, met = random.Random(1), Counter()
    for shape in SHAPES:
        board = harness.Board.parse(plain.board_name(shape))
        players, before = [load_spec(spec).player(board) for spec in SPECS], met["reasons"]
        while met["reasons"] < before + 500:
            grid, position = "." * board.cells, harness.Position(board)
            while not position.result:  # both sides err, since half their moves are random
                player, slip = chance.choice(players), chance.choice(position.legal_moves).cell
                seen = assess(player, position)
                own = next(move.cell for move in seen.moves if move.best)
                assert decider(shape, grid, seen, player.options.rules) in seen.reason, grid
                slipped = assess(player, position, played=slip)
                for cell, reason in ((own, seen.reason), (slip, slipped.reason)):
                    deeds, kinds = reason.partition(";")[0], classify(shape, grid, cell - 1)
                    assert {it for it in WORDS if WORDS[it] in deeds} == kinds, (grid, reason)
                    if kinds & {"forks", "threatens"}:
                        after = plain.put(grid, cell - 1, position.to_move)
                        cells = sorted(at + 1 for at in plain.wins(shape, after, position.to_move))
                        assert f"to win at {name_moves(cells, board)}" in deeds
                    met.update(["reasons", *kinds])
                cell = chance.choice([own, slip])
                grid, position = plain.put(grid, cell - 1, position.to_move), position.play(cell)
    assert min(met[kind] for kind in WORDS) >= 10, met


@pytest.mark.parametrize(
    ("position", "board", "spec", "words"),
    [
        ("a1", "3x3", "perfect", "it draws with best play, while the next best, 2, loses with"),
        ("a1", "3x3", "ultimate", "it draws with best play and beats random play"),
        ("a1", "3x3", "monte_carlo", "in random games, while the next best"),
        ("a1 b1 b2 c3", "3x3", "mcts", "is proven to win"),
        ("e5 a1 f5 a9", "9x9x5", "shapes", "makes an open three"),
        ("e5 a1 f5 a9 d5", "9x9x5", "ultimate", "blocks an open three"),
        ("c5 a1 d5 a3 e5 a9 f5", "9x9x5", "mcts", "every move is proven to lose"),
        ("a1 a2 a3", "6x6x4", "two_ply", "of the 4 moves that the rule center allows, it scores"),
    ],
)
def test_each_searcher_says_what_decided(position, board, spec, words):
    assert words in harness.score(position, spec, board=board)[0].reason


def test_one_reason_serves_the_json_and_the_terminal(mnk):
    reason = "Cell 3 blocks the opponent's row and threatens to win at 7; the rule block left no "
    assert mnk("score", "a1 b2 b1", "-s", "two_ply", "--json").json[0]["reason"].startswith(reason)
    assert reason in " ".join(mnk("score", "a1 b2 b1", "-s", "two_ply").out.split())


def test_a_bot_is_not_said_to_have_scores(mnk):
    write("bot.py", "def f(board):\n    return board.index(' ')\n")
    (seen,) = harness.score("b2", "{use: bot.py:f, as: {role: bot, board: flat}}")
    assert seen.reason.endswith("the bot chose it, and gives no scores that would say why.")
    assert not seen.has_scores
