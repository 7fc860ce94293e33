"""What the game's page shows, worked out so that its templates need no logic."""

import re
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from harness.game import Board
from harness.game.board import unwinnable_note
from harness.game.cells import cell_name, column_letters, name_moves
from harness.interactive import wording
from harness.interactive.address import Address
from harness.interactive.game import Game
from harness.interactive.opponent import Opponent
from harness.players.assessment import Assessment
from harness.players.deeds import deeds_of
from harness.players.memory.knowledge import Knowledge, Pattern
from harness.reporting.views.learners import name_pattern
from harness.reporting.views.scores import describe_choice

_MOST_BITS = 16  # longer rows of bits don't fit a column, so the cells are named instead
# With more letters than this across a board, they would be under 11 px high on a phone.
_MOST_LETTERS_ACROSS = 27
_MOST_PLACES, _MOST_IN_A_PLACE = 7, 8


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


class Place(NamedTuple):
    """The moves that share a score, which is the `number`-th highest."""

    number: int
    cells: list[int]
    names: str
    score: str


class Stroke(NamedTuple):
    """A line on the board: x1, y1, x2, y2 in cells from the top left corner, and whose it is."""

    ends: list[float]
    mark: str


def describe_page(address: Address, opponent: Opponent) -> dict[str, Any]:
    """The variables of game.html."""
    game, board = address.game, address.game.board
    explained = game.latest_reply if address.explain else None
    scores, strokes, advice = None, _winning_strokes(game), None
    if explained is not None:
        scores = opponent.look_back(game, explained)
        strokes = strokes or _reasons_strokes(game, explained)
    elif address.scores and not game.is_over:
        scores = opponent.assess(game)
        whose = "Next" if game.awaits_computer else "In your place"
        advice = f"{whose} it {describe_choice(scores, 'ringed')}."
    places = _places(scores) if scores and scores.has_scores else []
    undone, note = game.undone(), unwinnable_note(game.board)
    ended_it = game.is_over and not game.is_computers(len(game.moves) - 1)
    knowledge = opponent.knowledge(game)
    return {
        "address": address,
        "game": game,
        "name": opponent.name,
        "status": _status(game, opponent.name),
        # Kept to one line, so that the board doesn't shift under the pointer.
        "reply": f"You played {game.name_of(-1)}."
        if ended_it
        else wording.describe_reply(game, opponent, None),
        "reasoned_reply": wording.describe_reply(game, opponent, address.motive),
        "note": note and wording.sentence(note),
        "rows": _rows(game, scores, places, explained),
        "axis": range(1, board.width + 1) if board.gravity else column_letters(board),
        # With gravity the text speaks of columns, and of cells only in a learner's patterns.
        "shows_names": not board.gravity or opponent.knows_patterns,
        "strokes": strokes,
        "scores": scores,
        "is_explaining": explained is not None,
        "advice": advice,
        "places": places,
        "score_notes": _notes(scores, places) if scores and places else [],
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


def _places(scores: Assessment) -> list[Place]:
    """The highest few scores, with the moves that have them."""
    ranked = sorted(scores.moves, key=lambda move: -move.score)
    places = []
    for number, (label, moves) in enumerate(groupby(ranked, lambda move: move.label), start=1):
        cells = sorted(move.cell for move in moves)
        is_few = len(cells) <= _MOST_IN_A_PLACE
        names = name_moves(cells, scores.board) if is_few else f"{len(cells)} moves"
        places.append(Place(number, cells, names, label))
    return places[:_MOST_PLACES]


def _fits_in_cells(scores: Assessment) -> bool:
    letters = max(3, *(len(move.label) for move in scores.moves))
    side = max(scores.board.width, scores.board.height)
    return side == 3 or letters * side <= _MOST_LETTERS_ACROSS


def _notes(scores: Assessment, places: list[Place]) -> list[str]:
    if len(places) == 1:
        key = "Every move has the same score, so the cells show none."
    elif _fits_in_cells(scores):
        key = "Each free cell shows its score."
    else:
        key = "The large numbers on the board are the places in this table."
    return [key, *wording.describe_scores(scores)]


def _blocked(knowledge: Knowledge) -> list[Pattern]:
    """The patterns that are live for neither side."""
    live = {pattern.cells for pattern in (*knowledge.learner.live, *knowledge.opponent.live)}
    return [pattern for pattern in knowledge.patterns if pattern.cells not in live]


def _rows(
    game: Game, scores: Assessment | None, places: list[Place], explained: int | None
) -> list[list[Square]]:
    """The move at the ply `explained` stands out in place of the last one."""
    board, shown, winning = game.board, game.shown, game.position.winning_cells
    scored = {move.cell: move for move in scores.moves} if scores else {}
    heat = scores.shades() if scores and places[1:] else {}
    playable = set(() if game.awaits_computer else map(int, game.position.legal_moves))
    texts = {cell: scored[cell].label for cell in heat}
    if scores and heat and not _fits_in_cells(scores):
        few = [place for place in places if len(place.cells) <= _MOST_IN_A_PLACE]
        texts = {cell: str(place.number) for place in few for cell in place.cells}
    last = game.moves[-1:] if explained is None else (game.moves[explained],)

    def square(cell: int) -> Square:
        mark, move = shown.mark_at(cell), scored.get(cell)
        score, aside = _split("" if mark else texts.get(cell, ""))
        row, column = divmod(cell - 1, board.width)
        name = cell_name(cell, board)
        facts = [
            f"Cell {name}, row {row + 1}, column {column + 1}: {mark.upper() if mark else 'empty'}",
            ("last move" if explained is None else "played") if cell in last else "",
            "winning line" if cell in winning else "",
            f"score {score if aside else move.label}" if move and places else "",
            aside,
            "best" if move and move.best else "",
        ]
        return Square(
            cell=cell,
            name=name,
            mark=mark,
            label=", ".join(filter(None, facts)),
            is_playable=cell in playable,
            is_last=cell in last,
            is_winning=cell in winning,
            score=score,
            aside=aside,
            heat=None if mark else heat.get(cell),
            is_best=bool(move and move.best and not mark),
        )

    starts = range(1, board.cells + 1, board.width)
    return [[square(cell) for cell in range(start, start + board.width)] for start in starts]


def _split(label: str) -> tuple[str, str]:
    """In one piece, "draw 95.8%" would read as the chance of a draw."""
    found = re.fullmatch(wording.RESULT_AND_CHANCE, label)
    return (found[1], f"beats random {found[2]}") if found else (label, "")


def _winning_strokes(game: Game) -> list[Stroke]:
    board, position = game.board, game.position
    return [
        _stroke(line, board, game.shown_mark(position.winner))
        for line in board.lines
        if position.winner and all(position.mark_at(cell) == position.winner for cell in line)
    ]


def _reasons_strokes(game: Game, ply: int) -> list[Stroke]:
    """The lines that the reason for the strategy's move speaks of."""
    return [
        _stroke(line, game.board, game.mark if deed.is_defence else game.computer_mark)
        for deed in deeds_of(game.before(ply).position, game.moves[ply])
        for line in deed.lines
    ]


def _stroke(line: tuple[int, ...], board: Board, mark: str) -> Stroke:
    ends = (line[0], line[-1])
    return Stroke([at + 0.5 for end in ends for at in divmod(end - 1, board.width)[::-1]], mark)
