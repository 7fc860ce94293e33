"""What the game's page shows, worked out so that its templates need no logic."""

import re
from dataclasses import dataclass
from typing import Any

from harness.game import Board
from harness.game.board import unwinnable_note
from harness.game.cells import cell_name, column_letters
from harness.interactive import wording
from harness.interactive.address import Address
from harness.interactive.game import Game
from harness.interactive.opponent import Opponent
from harness.players.assessment import Assessment
from harness.players.memory.knowledge import Knowledge, Pattern
from harness.reporting.views.learners import name_pattern
from harness.reporting.views.scores import describe_choice

_MARKED = "ringed"
_ROOMY_SIDE = 5
_MOST_BITS = 16  # longer rows of bits don't fit a column, so the cells are named instead


@dataclass(frozen=True)
class Square:
    """`label` is what a screen reader says. `aside` goes under `score`. `heat` is from 0 to 1."""

    cell: int
    name: str
    mark: str | None
    label: str
    is_playable: bool
    is_last: bool
    is_winning: bool
    score: str
    aside: str
    heat: float | None
    is_best: bool


@dataclass(frozen=True)
class Thought:
    """The board as it was before the strategy's latest move, with its scores."""

    rows: list[list[Square]]
    grounds: str
    notes: list[str]


def describe_page(address: Address, opponent: Opponent) -> dict[str, Any]:
    """The variables of game.html."""
    game, board = address.game, address.game.board
    assessment = opponent.assess(game) if address.scores and not game.is_over else None
    undone, note = game.undone(), unwinnable_note(game.board)
    ended_it = game.is_over and not game.is_computers(len(game.moves) - 1)
    ending = ended_it and f"You played {game.name_of(-1)}."
    whose = "Next" if game.awaits_computer else "In your place"
    knowledge = opponent.knowledge(game)
    return {
        "address": address,
        "game": game,
        "name": opponent.name,
        "status": _status(game, opponent.name),
        # Kept to one line, so that the board doesn't shift under the pointer.
        "reply": ending or wording.describe_reply(game, opponent, None),
        "reasoned_reply": wording.describe_reply(game, opponent, address.motive),
        "note": note and wording.sentence(note),
        "rows": _rows(game, assessment),
        "axis": range(1, board.width + 1) if board.gravity else column_letters(board),
        # With gravity the text speaks of columns, and of cells only in a learner's patterns.
        "shows_names": not board.gravity or opponent.knows_patterns,
        "strokes": _winning_strokes(game),
        "advice": assessment and f"{whose} it {describe_choice(assessment, _MARKED)}.",
        "score_notes": assessment and _notes(assessment),
        "thought": _thought(game, opponent) if address.explain else None,
        "undo": undone and address.query(game=undone, motive=None),
        "log": [
            (game.computer_mark, opponent.name, game.name_of(ply))
            if game.is_computers(ply)
            else (game.mark, "You", game.name_of(ply))
            for ply in range(len(game.moves))
        ],
        "has_learned": game.is_over and opponent.has_learned(game),
        "knowledge": knowledge,
        "blocked": knowledge and _blocked(knowledge),
        "shows_bits": game.board.cells <= _MOST_BITS,
        "name_pattern": lambda cells: name_pattern(cells, game.board),
    }


def _status(game: Game, name: str) -> str:
    if game.is_over:
        return wording.describe_outcome(game, name)
    return f"{name} is to move" if game.awaits_computer else "Your move"


def _thought(game: Game, opponent: Opponent) -> Thought | None:
    if (ply := game.latest_reply) is None:
        return None
    before, cell = game.before(ply), game.moves[ply]
    assessment = opponent.assess(before)
    grounds = wording.describe_grounds(assessment, cell, _MARKED)
    if game.is_over and opponent.has_learned(game):
        grounds = "It has learned from this game since, and these are the scores that it gives now."
    return Thought(_rows(before, assessment, cell), grounds, _notes(assessment))


def _notes(assessment: Assessment) -> list[str]:
    shortened = {_short(move.label, assessment.board): move.label for move in assessment.moves}
    examples = {
        short[0]: f"{short} is a {label}." for short, label in shortened.items() if short != label
    }
    return [*examples.values(), *wording.describe_scores(assessment)]


def _blocked(knowledge: Knowledge) -> list[Pattern]:
    """The patterns that are live for neither side."""
    live = {pattern.cells for pattern in (*knowledge.learner.live, *knowledge.opponent.live)}
    return [pattern for pattern in knowledge.patterns if pattern.cells not in live]


def _rows(
    game: Game, assessment: Assessment | None, played: int | None = None
) -> list[list[Square]]:
    """`played` is the move that came next, which then stands out in place of the last one."""
    board, shown, winning = game.board, game.shown, game.position.winning_cells
    scored = {move.cell: move for move in assessment.moves} if assessment else {}
    heat = assessment.shades() if assessment else {}
    playable = set(() if game.awaits_computer else map(int, game.position.legal_moves))

    def square(cell: int) -> Square:
        mark, move = shown.mark_at(cell), scored.get(cell)
        is_last = (cell,) == ((played,) if played else game.moves[-1:])
        score, aside = _split(_short(move.label, board) if move else "")
        row, column = divmod(cell - 1, board.width)
        name = cell_name(cell, board)
        facts = [
            f"Cell {name}, row {row + 1}, column {column + 1}: {mark.upper() if mark else 'empty'}",
            ("played" if played else "last move") if is_last else "",
            "winning line" if cell in winning else "",
            f"score {score if aside else move.label}" if move else "",
            aside,
            "best" if move and move.best else "",
        ]
        return Square(
            cell=cell,
            name=name,
            mark=mark,
            label=", ".join(filter(None, facts)),
            is_playable=cell in playable,
            is_last=is_last,
            is_winning=cell in winning,
            score=score,
            aside=aside,
            heat=heat.get(cell),
            is_best=bool(move and move.best),
        )

    starts = range(1, board.cells + 1, board.width)
    return [[square(cell) for cell in range(start, start + board.width)] for start in starts]


def _short(label: str, board: Board) -> str:
    """Small cells have room for "L4", but not for "loss in 4"."""
    if max(board.width, board.height) <= _ROOMY_SIDE:
        return label
    return label.replace("win in ", "W").replace("loss in ", "L")


def _split(label: str) -> tuple[str, str]:
    """In one piece, "draw 95.8%" would read as the chance of a draw."""
    found = re.fullmatch(wording.RESULT_AND_CHANCE, label)
    return (found[1], f"beats random {found[2]}") if found else (label, "")


def _winning_strokes(game: Game) -> list[list[float]]:
    """x1, y1, x2, y2 for each completed line, in cells from the top left corner."""
    board, position = game.board, game.position
    return [
        [at + 0.5 for end in (line[0], line[-1]) for at in divmod(end - 1, board.width)[::-1]]
        for line in (board.lines if position.winner else ())
        if all(position.mark_at(cell) == position.winner for cell in line)
    ]
