"""review/: a page for each strategy that stands alone, and an index of them."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from harness.analysis.review import Loss, Review
from harness.errors import warn
from harness.files import write_atomically, writing
from harness.game.cells import cell_name
from harness.inputs.values import listing
from harness.reporting.file_names import (
    REVIEW_FOLDER,
    REVIEW_INDEX,
    REVIEW_MARK,
    review_page_names,
    review_pages,
)
from harness.reporting.pages.rendering import render_page
from harness.reporting.pages.requirements import entry_requirements
from harness.reporting.pages.viewer import viewer_data, viewer_game
from harness.reporting.views.mistakes import CAUSES, causes_of, verdict
from harness.stats import wording
from harness.tournament.results.leaderboard import Leaderboard
from harness.tournament.results.results import Results

_MOST_LISTED_LOSSES = 200
_MOST_SCORES_OF_A_KIND = 4
_ROW = re.compile(r'<script type="application/json" id="index-row">(\{.*?\})</script>')
_ROW_FORMAT_VERSION = 1


def write_review_pages(results: Results, reviews: Sequence[Review], out: Path) -> None:
    """The index also keeps the pages that earlier reviews of these games wrote."""
    folder, files = out / REVIEW_FOLDER, review_page_names(results.config["strategies"])
    own_pages = review_pages(out)

    def write(file: str, template: str, /, **values: Any) -> None:
        if (path := folder / file).exists() and path not in own_pages:
            warn(f"{path} isn't from a review, so it was left as it is. Move it to get a new one")
        else:
            values |= {"results": results, "mark": REVIEW_MARK}
            write_atomically(path, render_page(template, results.manifest, **values))

    names = {each.strategy for each in reviews}
    if names.issuperset(results.manifest.plan.names):
        names.update(results.manifest.withdrawn)  # no games to review, but an author to tell
    for name in sorted(names):
        entry = _entry(results, name, [each for each in reviews if each.strategy == name])
        write(files[name], "review.html", row=_index_row(entry), **entry)
    rows = {path.name: _row_in(path) for path in review_pages(out) if path.name != REVIEW_INDEX}
    entries: list[dict[str, Any]] = [
        row | {"name": name, "file": files[name], "requirements": entry_requirements(results, name)}
        for name in results.overall.strategy
        if (row := rows.pop(files[name], None))
    ]
    write(REVIEW_INDEX, "review_index.html", entries=entries)
    _remove_unlisted(out, {REVIEW_INDEX, *(entry["file"] for entry in entries)})


def _remove_unlisted(out: Path, listed: set[str]) -> None:
    """Those are an earlier release's pages, which don't say which games they are about."""
    unlisted = [path for path in review_pages(out) if path.name not in listed]
    for path in unlisted:
        with writing(path):
            path.unlink()
    if unlisted:
        warn(f"out-of-date pages were removed: {listing([path.name for path in unlisted], 5)}")


def _index_row(entry: dict[str, Any]) -> dict[str, Any]:
    """What a page carries, so that the index can be written without reviewing it again."""
    return {
        **entry["totals"],
        "format_version": _ROW_FORMAT_VERSION,
        "losses": entry["losses"],
        "commonest": entry["commonest"][0].title if entry["commonest"] else None,
        "ranks": [
            f"{each['rank']} of {each['ranked']} on {each['review'].board}"
            for each in entry["boards"]
            if each["rank"]
        ],
    }


def _row_in(page: Path) -> dict[str, Any] | None:
    with suppress(OSError, ValueError):
        if found := _ROW.search(page.read_text("utf-8")):
            row: dict[str, Any] = json.loads(found[1])
            return row if row.get("format_version") == _ROW_FORMAT_VERSION else None
    return None


def _entry(results: Results, name: str, reviews: Sequence[Review]) -> dict[str, Any]:
    leaderboards = {each.board: each for each in results.leaderboards}
    boards = [_board(leaderboards[each.board], each) for each in reviews]
    lost_to: Counter[str] = Counter()
    for board in boards:
        lost_to.update({met.b: met.counts.losses for met in board["opponents"]})
    causes, faults = causes_of(reviews), results.faults
    return {
        "name": name,
        "boards": boards,
        "lost_to": (+lost_to).most_common(),
        "totals": {
            key: sum(getattr(each, key) for each in reviews)
            for key in ("games", "missed_wins", "missed_blocks")
        },
        "losses": sum(games for _, games in causes),
        "commonest": next((each for each in causes if each[0] != CAUSES["opening"]), None),
        "lost_in_opening": dict(causes).get(CAUSES["opening"], 0),
        "forfeits": faults[(faults.strategy == name) & (faults.games > 0)].to_dict("records"),
        "requirements": entry_requirements(results, name),
        "withdrawal": results.manifest.withdrawn.get(name),
    }


def _board(leaderboard: Leaderboard, review: Review) -> dict[str, Any]:
    name, standings = review.strategy, leaderboard.standings
    standing = next((each for each in standings if each.name == name), None)
    opponents = [met for each in standings if (met := leaderboard.between(name, each.name))]
    lessons = [
        {
            "loss": loss,
            "title": CAUSES[loss.kind].title,
            "viewer": viewer_data(review.board, [_lost_game(review, loss)]),
            "scores": _own_scores(review, loss),
        }
        for loss in (review.losses[place] for place in review.instructive)
    ]
    listed = [_lost_game(review, loss) for loss in _varied(review.losses)]
    return {
        "review": review,
        "standing": standing,
        "rank": wording.rank_range(standing.rank) if standing else None,
        "ranked": len(standings),
        "opponents": sorted(opponents, key=lambda met: met.counts.score),
        "causes": causes_of([review]),
        "lessons": lessons,
        "listed": viewer_data(review.board, listed),
    }


def _varied(losses: Sequence[Loss]) -> list[Loss]:
    """Different games, taken from each seating in turn until the list is full."""
    seatings: dict[tuple[str, str], dict[tuple[int, ...], Loss]] = {}
    for loss in losses:
        seatings.setdefault((loss.x, loss.o), {}).setdefault(loss.moves, loss)
    turns = [each for games in seatings.values() for each in enumerate(games.values())]
    kept = [loss for _, loss in sorted(turns, key=lambda each: each[0])[:_MOST_LISTED_LOSSES]]
    return sorted(kept, key=lambda loss: (loss.o if loss.result == "o" else loss.x, loss.game))


def _lost_game(review: Review, loss: Loss) -> dict[str, Any]:
    game = viewer_game(
        review.board, loss.x, loss.o, loss.game, loss.moves, loss.opening_plies, loss.result
    )
    return game | {
        "losing": loss.ply,
        "better": loss.better,
        "exact": review.is_exact,
        "verdict": verdict(loss, review.board, review.is_exact),
    }


def _own_scores(review: Review, loss: Loss) -> list[dict[str, Any]]:
    """The strategy's scores for the losing move, its favourites and the better moves."""
    if loss.scores is None:
        return []
    ranked = sorted(loss.scores.moves, key=lambda move: (-move.score, -move.probability))
    better = [move for move in ranked if move.cell in loss.better]
    shown = {move.cell for moves in (ranked, better) for move in moves[:_MOST_SCORES_OF_A_KIND]}
    notes = dict.fromkeys(loss.better, "proven not to lose" if review.is_exact else "no loss found")
    return [
        {
            "cell": cell_name(move.cell, review.board),
            "move": move,
            "note": "the losing move" if move.cell == loss.cell else notes.get(move.cell, ""),
        }
        for move in ranked
        if move.cell in shown or move.cell == loss.cell
    ]
