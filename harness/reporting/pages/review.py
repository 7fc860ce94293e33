"""review/: a page for each strategy that stands alone, and an index of them."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from jinja2.utils import htmlsafe_json_dumps

from harness.analysis.review import Loss, Review
from harness.errors import warn
from harness.files import write_atomically, writing
from harness.game.streams import stream
from harness.inputs.values import listing
from harness.reporting.file_names import (
    REVIEW_FOLDER,
    REVIEW_INDEX,
    REVIEW_MARK,
    review_page_names,
    review_pages,
    reviewed_entries,
)
from harness.reporting.pages.entry import EntryView
from harness.reporting.pages.page_data import PageData
from harness.reporting.pages.rendering import render_page
from harness.reporting.pages.requirements import entry_requirements
from harness.reporting.views.mistakes import CAUSES, causes_of, commonest_mistake, lessons_of
from harness.stats import wording
from harness.tournament.results.results import Results

_MOST_LISTED_LOSSES = 200
_ROW = re.compile(r'<script type="application/json" id="index-row">(\{.*?\})</script>')
_ROW_FORMAT_VERSION = 1
_REPORTS_LINKS = re.compile(rb'(?<=<script type="application/json" id="reviews">).*?(?=</script>)')


def write_review_pages(
    results: Results, reviews: Sequence[Review], out: Path, private: bool = False
) -> None:
    """The index also keeps the pages that earlier reviews of these games wrote."""
    folder, files = out / REVIEW_FOLDER, review_page_names(results.config["strategies"])
    own_pages, faults = review_pages(out), results.faults.to_dict("records")
    everyone = {name: name for name in files}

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
        shown = _aliases(results, name) if private else everyone
        data = PageData(shown, results.manifest.plan.boards)
        entry = EntryView(results, name, data, faults)
        own = [it for it in reviews if it.strategy == name]
        for review in own:
            _add_board(results, entry, review, data)
        reviewed = _totals(own)
        row = _index_row(entry, reviewed) | {"is_private": private}
        write(files[name], "review.html", entry=entry, data=data, reviewed=reviewed, row=row)
    rows = {path.name: _row_in(path) for path in review_pages(out) if path.name != REVIEW_INDEX}
    entries: list[dict[str, Any]] = [
        {"is_private": False, **stored, "name": name, "file": files[name]}
        | {"requirements": entry_requirements(results, name, everyone)}
        for name in results.overall.strategy
        if (stored := rows.pop(files[name], None))
    ]
    write(REVIEW_INDEX, "review_index.html", entries=entries)
    _remove_unlisted(out, {REVIEW_INDEX, *(entry["file"] for entry in entries)})
    _link_from_report(out, reviewed_entries(out, files))


def _aliases(results: Results, name: str) -> dict[str, str]:
    """The numbers follow a hash of everyone's code, which no author has, and differ by page."""
    secret = stream(name, str(results.manifest.user_files))
    others = sorted(set(results.config["strategies"]) - {name}, key=lambda it: stream(secret, it))
    aliases, bars = {name: name}, results.manifest.bars
    references = [it for it in bars if it != name]
    opponents = [it for it in others if it not in bars]
    for word, some in (("reference", references), ("opponent", opponents)):
        aliases |= {other: f"{word} {number}" for number, other in enumerate(some, start=1)}
    return aliases


def _link_from_report(out: Path, files: dict[str, str]) -> None:
    with suppress(FileNotFoundError):
        report, links = out / "report.html", htmlsafe_json_dumps(files).encode()
        page, found = _REPORTS_LINKS.subn(lambda _: links, report.read_bytes())
        if found:
            write_atomically(report, page)


def _remove_unlisted(out: Path, listed: set[str]) -> None:
    """Those are an earlier release's pages, which don't say which games they are about."""
    unlisted = [path for path in review_pages(out) if path.name not in listed]
    for path in unlisted:
        with writing(path):
            path.unlink()
    if unlisted:
        warn(f"out-of-date pages were removed: {listing([path.name for path in unlisted], 5)}")


def _index_row(entry: EntryView, reviewed: dict[str, Any]) -> dict[str, Any]:
    """What a page carries, so that the index can be written without reviewing it again."""
    return {
        **{key: reviewed[key] for key in ("games", "missed_wins", "missed_blocks", "losses")},
        "format_version": _ROW_FORMAT_VERSION,
        "commonest": reviewed["commonest"] and reviewed["commonest"][0].title,
        "ranks": [
            f"{wording.rank_range(each['standing'].rank)} of {each['ranked']} on {each['board']}"
            for each in entry.boards
            if each["standing"]
        ],
    }


def _row_in(page: Path) -> dict[str, Any] | None:
    with suppress(OSError, ValueError):
        if found := _ROW.search(page.read_text("utf-8")):
            row: dict[str, Any] = json.loads(found[1])
            return row if row.get("format_version") == _ROW_FORMAT_VERSION else None
    return None


def _totals(reviews: Sequence[Review]) -> dict[str, Any]:
    causes, counts = causes_of(reviews), ("games", "missed_wins", "missed_blocks")
    return {key: sum(getattr(each, key) for each in reviews) for key in counts} | {
        "losses": sum(games for _, games in causes),
        "commonest": commonest_mistake(reviews),
        "lost_in_opening": dict(causes).get(CAUSES["opening"], 0),
    }


def _add_board(results: Results, entry: EntryView, review: Review, data: PageData) -> None:
    (leaderboard,) = (each for each in results.leaderboards if each.board == review.board)
    met = filter(None, (leaderboard.between(entry.name, other) for other in data.shown))
    data.add_pairings(review.board, met)
    numbering = entry.numbering(review.board)
    lessons = [(loss, data.add_game(loss, numbering)) for loss in lessons_of(review)]
    taught = {loss.moves for loss, _ in lessons}
    played_out = [it for it in review.losses if it.kind != "forfeit" and it.moves not in taught]
    # In the page's own order of opponents, since the config's would give their names away.
    played_out.sort(key=lambda loss: (data.number(loss.x) + data.number(loss.o), loss.game))
    listed = [data.add_game(loss, numbering) for loss in _varied(played_out)]
    view = entry.add_board(leaderboard, lessons, listed)
    view |= {"review": review, "causes": causes_of([review])}


def _varied(losses: Sequence[Loss]) -> list[Loss]:
    """Different games, taken from each seating in turn until the list is full."""
    seatings: dict[tuple[str, str], dict[tuple[int, ...], Loss]] = {}
    for loss in losses:
        seatings.setdefault((loss.x, loss.o), {}).setdefault(loss.moves, loss)
    turns = [each for games in seatings.values() for each in enumerate(games.values())]
    kept = {id(loss) for _, loss in sorted(turns, key=lambda each: each[0])[:_MOST_LISTED_LOSSES]}
    return [loss for loss in losses if id(loss) in kept]
