"""What a notebook shows of results, scores, audits and reviews. All text is escaped here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from html import escape
from typing import TYPE_CHECKING

from harness.analysis.auditing import Audit, Blunder, positions_of
from harness.analysis.review import Loss, Review
from harness.game import Board, Position
from harness.game.board_html import board_html
from harness.game.cells import cell_name, cell_names, name_moves
from harness.players.assessment import Assessment, format_score
from harness.reporting.direction import fenced
from harness.reporting.media.papers import Table, as_html
from harness.reporting.media.terminal import describe_choice
from harness.reporting.pages.mistakes import CAUSES, causes_of, verdict
from harness.stats import wording

if TYPE_CHECKING:
    from harness.tournament.results.results import Results

_MOST_ROWS = 60
_MOST_BOARDS = 12
_MOST_SENTENCES = 8
_MOST_LESSONS = 3


def results_html(results: "Results") -> str:
    from harness.reporting.views.tables import tournament_table
    from harness.tournament.results.findings import findings

    names, parts = list(results.config["strategies"]), []
    for leaderboard in results.leaderboards:
        name = "standings" if leaderboard.standings else "pairings"
        table = tournament_table(results, name, leaderboard.board)
        parts += [_heading(str(leaderboard.board)), _table(table, name)]
        parts.append(_sentences(list(findings(leaderboard)), names, "findings"))
    if len(results.faults):
        parts += [_heading("Faults"), _table(tournament_table(results, "faults"), "faults")]
    withdrawn = [f"{it['strategy']} was withdrawn: {it['reason']}" for it in results.withdrawn]
    for source, sentences in (("withdrawn", withdrawn), ("warnings", results.warnings)):
        if sentences:
            parts += [_heading(source.capitalize()), _sentences(sentences, names, source)]
    return _whole([*parts, _note(f"{results.games_played:,} games.")])


def scores_html(assessments: Sequence[Assessment]) -> str:
    position = assessments[0].position
    notes = "A frame marks the moves that it would play, and more blue is better."
    if any(each.sampled for each in assessments):
        notes += " Scores that involve chance are one sample; another seed draws another."
    return _whole(
        [
            _heading(f"{position.to_move.upper()} to move on {position.board}"),
            *(it.html(f"{it.strategy}\n{describe_choice(it, 'framed')}") for it in assessments),
            _note(notes),
            *(part for each in assessments for part in _explanation(each)),
        ]
    )


def _explanation(assessment: Assessment) -> Iterator[str]:
    if explanation := assessment.explanation:
        cell, *later = cell_names(explanation.moves, assessment.board)
        label = next(move.label for move in assessment.moves if move.cell == explanation.moves[0])
        yield _heading(f"{assessment.strategy} scores {cell} as {label}")
        caption = f"After the best play that it sees: {', '.join(later)}" * bool(later)
        yield _board(explanation.position, caption, explanation.moves)
        rows = [
            (it.whose, it.name, str(it.count), format_score(it.value)) for it in explanation.terms
        ]
        yield as_html(Table(("Whose", "What", "Count", "Adds"), rows, 2)) * bool(rows)


def audit_html(audit: Audit) -> str:
    share = wording.percent(audit.blunder_positions / audit.positions)
    how_many = f"{audit.blunder_positions:,} ({share})" if audit.blunder_positions else "none"
    positions = f"{audit.positions:,} unfinished positions"
    parts = [
        _heading(f"{audit.strategy} on {audit.board}"),
        _paragraph(f"It can give up game value in {how_many} of the {positions}."),
    ]
    if audit.blunders:
        parts += [_blunder(each) for each in audit.blunders[:_MOST_BOARDS]]
        parts.append(_note("These are the earliest, which its own play may never reach."))
    for mark, chance, game, losing in (
        ("X", audit.beaten_as_x, audit.lost_game_as_x, audit.losing_move_as_x),
        ("O", audit.beaten_as_o, audit.lost_game_as_o, audit.losing_move_as_o),
    ):
        if game is None:
            parts.append(_heading(f"As {mark} it can't be beaten"))
            continue
        how_often = f"{wording.chance(chance)} of the time"
        blame = "" if losing else " No move is to blame: it is lost from the start."
        parts += [
            _heading(f"As {mark} the best possible opponent beats it {how_often}"),
            _paragraph(f"A shortest lost game.{blame}"),
            *_game(audit.board, game, losing.number if losing else None),
        ]
        if losing:
            verb = "drawn" if losing.blunder.value == "draw" else "won"
            right = name_moves(losing.blunder.right, audit.board)
            parts.append(_paragraph(f"Its scores before move {losing.number}:"))
            choice = describe_choice(losing.scores, "framed")
            parts.append(losing.scores.html(f"It {choice}.\nPlaying {right} would have {verb}."))
    return _whole(parts)


def _blunder(blunder: Blunder) -> str:
    position, aim = blunder.position, "draw" if blunder.value == "draw" else "win"
    right, wrong = (name_moves(cells, position.board) for cells in (blunder.right, blunder.wrong))
    caption = (
        f"{position.to_move.upper()} could {aim} with {right}, but plays {wrong} "
        f"({wording.chance(blunder.probability)})"
    )
    return _board(position, caption, blunder.wrong)


def _game(board: Board, moves: tuple[int, ...], losing: int | None) -> Iterator[str]:
    positions = positions_of(board, moves)
    for number, cell in enumerate(moves, start=1):
        played = f"{number}. {positions[number - 1].to_move.upper()} plays {cell_name(cell, board)}"
        after = positions[number]
        caption = played + "\nThe losing move" * (number == losing)
        yield _board(after, caption, after.winning_cells or [cell])


def reviews_html(reviews: Sequence[Review]) -> str:
    """A row for each. A lone review shows its causes and its most instructive losses too."""
    columns = (
        "Strategy",
        "Board",
        "Commonest cause",
        "Games",
        "Lost",
        "Missed wins",
        "Missed blocks",
    )
    rows = []
    for each in reviews:
        commonest = [f"{cause.title} ({games:,})" for cause, games in causes_of([each])]
        counts = (each.games, len(each.losses), each.missed_wins, each.missed_blocks)
        texts = (each.strategy, str(each.board), "".join(commonest[:1]))
        rows.append((*texts, *(f"{count:,}" for count in counts)))
    summary = _table(Table(columns, rows, 3), "list")
    if len(reviews) != 1:
        return _whole([summary, _note("Each item of this list shows its own losses.")])
    (review,) = reviews
    causes = [(cause.title, f"{games:,}") for cause, games in causes_of(reviews)]
    losses = [review.losses[at] for at in review.instructive[:_MOST_LESSONS]]
    lessons = (part for loss in losses for part in _lesson(review, loss))
    by_cause = as_html(Table(("Cause", "Games lost"), causes)) * (len(causes) > 1)
    return _whole([summary, by_cause, *lessons])


def _lesson(review: Review, loss: Loss) -> Iterator[str]:
    winner, positions = (
        loss.x if loss.result == "x" else loss.o,
        positions_of(review.board, loss.moves),
    )
    yield _heading(f"{CAUSES[loss.kind].title}, in game {loss.game} against {winner}")
    yield _paragraph(verdict(review, loss))
    if loss.scores:
        yield loss.scores.html(f"Its scores before move {loss.ply}")
    if loss.ply and loss.cell:
        yield _board(positions[loss.ply], "The losing move", [loss.cell])
    yield _board(positions[-1], "The end", positions[-1].winning_cells)


def _board(position: Position, caption: str, framed: Sequence[int]) -> str:
    return board_html(position.board, position.mark_at, caption, framed)


def _table(table: Table, source: str) -> str:
    more = len(table.rows) - _MOST_ROWS
    rest = _note(f"{more:,} more rows are in the {source}.") if more > 0 else ""
    return as_html(replace(table, rows=table.rows[:_MOST_ROWS])) + rest


def _sentences(sentences: Sequence[str], names: Sequence[str], source: str) -> str:
    items = (f"<li>{escape(fenced(each, names))}</li>" for each in sentences[:_MOST_SENTENCES])
    more = len(sentences) - _MOST_SENTENCES
    rest = _note(f"{more:,} more are in the {source}.") if more > 0 else ""
    return f"<ul>{''.join(items)}</ul>{rest}"


def _heading(text: str) -> str:
    return f"<p><b>{escape(fenced(text))}</b></p>"


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _note(text: str) -> str:
    return f'<p style="opacity:.7">{escape(text)}</p>'


def _whole(parts: Iterable[str]) -> str:
    # MathJax would set a name with two dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
