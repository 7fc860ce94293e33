"""The review's pages."""

import re
from dataclasses import replace

import pytest
from support import games_of

import harness
from harness.analysis.review import Loss, Review
from harness.game import Board
from harness.reporting.pages.review import write_review_pages

ARABIC, HOSTILE = "ليلى", "../</script><b>"
STRATEGIES = {"weak": "random", ARABIC: "two_ply", HOSTILE: "random", "Index": "expert"}
CONFIG = {"games": 40, "openings": {"random_plies": 1}, "strategies": STRATEGIES}
# After X takes a corner, only the centre holds the draw.
LOSS = Loss(
    ARABIC, "weak", 7, 2, 2, "allowed_forced_win", (5,), (1, 2, 5, 9, 7, 4, 3), 1, "x", "line"
)
REVIEW = Review("weak", Board.parse("3x3"), 120, 300, 4, 9, True, (LOSS,), (0,))


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("harness.reporting.plots.style.image_bytes", lambda *_: b"")
        return harness.run(CONFIG, out=tmp_path_factory.mktemp("review"), jobs=1)


@pytest.fixture
def page(new_tab):
    faults = []
    new_tab.set_viewport_size({"width": 375, "height": 700})
    new_tab.on("pageerror", lambda error: faults.append(error))
    yield new_tab
    assert not faults


def show(page, results, review, out):
    write_review_pages(results, [review], out)
    page.goto((out / "review" / "weak.html").as_uri())


def text_of(locator):
    return re.sub("[\u2068\u2069]", "", locator.inner_text())


def cells_with(page, selector):
    return page.locator(f".board > {selector} > small").all_inner_texts()


def marks_on(page):
    return {int(cell): it for it in "xo" for cell in cells_with(page, f":has(.mark.{it})")}


def marks_after(moves):
    return {cell: "xo"[ply % 2] for ply, cell in enumerate(moves)}


def test_a_loss_opens_at_its_losing_move_and_can_be_stepped_through(page, results, tmp_path):
    show(page, results, REVIEW, tmp_path)
    assert marks_on(page) == {1: "x"}
    drawn = [cells_with(page, f".{it}") for it in ("opening", "losing", "better", "line")]
    assert drawn == [["1"], ["2"], ["5"], []]
    for button, plies, caption in [
        ("End", 7, f"Move 7 of 7: {ARABIC} (X) plays 3 and wins."),
        ("Back", 6, "Move 6 of 7: weak (O) plays 4."),
        ("Losing move", 1, "Before move 2 of 7: weak (O) chooses 2, the losing move."),
        ("Next", 2, "Move 2 of 7: weak (O) plays 2, the losing move."),
        ("Start", 0, "The empty board."),
    ]:
        page.get_by_role("button", name=button).click()
        assert marks_on(page) == marks_after(LOSS.moves[:plies])
        assert text_of(page.locator(".caption")) == caption
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


@pytest.mark.parametrize("is_exact", [True, False])
def test_better_moves_are_called_proven_only_if_they_are(
    page, results, tmp_path, monkeypatch, is_exact
):
    monkeypatch.setattr("harness.reporting.pages.page_data.has_tablebase", lambda _: is_exact)
    show(page, results, replace(REVIEW, is_exact=is_exact), tmp_path)
    text = page.locator(".viewer").inner_text().lower()
    assert ("proven not to lose" in text, "no loss found" in text) == (is_exact, not is_exact)


def test_a_forfeit_is_no_example_of_a_bad_move(page, results, tmp_path):
    loss = Loss(ARABIC, "weak", 7, None, None, "forfeit", (), (1, 2, 5), 1, "x", "timeout")
    show(page, results, replace(REVIEW, losses=(loss,)), tmp_path)
    assert page.locator(".viewer").count() == 0


def test_forfeits_count_towards_the_commonest_mistake(page, results, tmp_path):
    forfeit = replace(LOSS, ply=None, cell=None, kind="forfeit", better=(), end="illegal")
    show(page, results, replace(REVIEW, losses=(LOSS, forfeit, forfeit)), tmp_path)
    summary = page.locator("#summary").inner_text()
    assert "commonest mistake is a forfeit: in 2 of the 3 losses" in summary
    page.goto((tmp_path / "review" / "index.html").as_uri())
    assert "A forfeit" in page.locator("tbody").inner_text()


def test_a_page_counts_the_games_against_each_opponent(page, results, tmp_path):
    show(page, results, REVIEW, tmp_path)
    counts = {name: [0, 0, 0] for name in STRATEGIES if name != "weak"}
    for (_, x, o, _), (result, _) in games_of(results).items():
        if x == "weak":
            counts[o][["x", "draw", "o"].index(result)] += 1
        elif o == "weak":
            counts[x][["o", "draw", "x"].index(result)] += 1
    rows = [row.split("\t") for row in page.locator(".opponents tbody tr").all_inner_texts()]
    assert {row[0]: list(map(int, row[1:4])) for row in rows} == counts
    summary = page.locator("#summary")
    assert "weak ranks 3–4 of 4" in summary.inner_text()
    assert f"It lost {sum(it[2] for it in counts.values())} games" in summary.inner_text()
    assert ARABIC in summary.locator("bdi").all_inner_texts()


def test_the_index_leads_to_a_page_for_any_name(page, results, tmp_path):
    reviews = [replace(REVIEW, strategy=name) for name in STRATEGIES]
    write_review_pages(results, reviews, tmp_path)
    assert len({path.name.lower() for path in tmp_path.glob("review/[!.]*.html")}) == 5
    for name in STRATEGIES:
        page.goto((tmp_path / "review" / "index.html").as_uri())
        page.get_by_role("link", name=name, exact=True).click()
        assert page.locator("h1").inner_text() == f"Review of {name}"
        assert not page.locator("a:not([href^='#']), [src]").count()


def test_force_removes_a_review_but_not_the_users_files(tmp_path, no_plots):
    config = {"games": 2, "strategies": {"weak": "random", ARABIC: "random"}}
    write_review_pages(harness.run(config, out=tmp_path, jobs=1), [REVIEW], tmp_path)
    (tmp_path / "review" / "notes.html").write_text("mine")
    harness.run(config, out=tmp_path, jobs=1, force=True)
    assert [path.name for path in (tmp_path / "review").iterdir()] == ["notes.html"]
