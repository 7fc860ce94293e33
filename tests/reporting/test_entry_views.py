"""A teacher's and a pupil's questions, in Chromium and in Firefox: how did this one do, and why?"""

import re
from collections import Counter
from urllib.parse import quote

import plain_rules as plain
import pytest
from playwright.sync_api import expect
from support import games_of, write

import harness

ODD = "é&<i> #1+%"
BOTS = {
    "zoe": "return board.index(' ')",
    "yann": "return 4",
    "xena": "return [at for at, sign in enumerate(board) if sign == ' '][-1]",
}
SLIPS = {f"slips {n}": {"use": "two_ply", "epsilon": n / 10} for n in range(10)}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    for name, line in BOTS.items():
        write(folder / f"{name}.py", f"def choose_move(board):\n    {line}\n")
    bots = {"use": f"{folder}/*.py:choose_move", "as": {"role": "bot", "board": "flat"}}
    config = {"games": 40, "openings": {"random_plies": 2}, "faults": "forfeit"}
    config |= {"strategies": {"class": bots, ODD: "expert", **SLIPS}, "require": {"slips 9": 0.5}}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("harness.reporting.plots.style.image_bytes", lambda *_: b"")
        results = harness.run(config, out=folder / "out", jobs=1)
    harness.review(results, ["zoe", "yann"], private=True, jobs=1)
    return results


@pytest.fixture
def page(each_browser, results):
    faults = []

    def note(error):
        faults.append(error)

    each_browser.on("pageerror", note)
    each_browser.goto("about:blank")
    each_browser.goto((results.out / "report.html").as_uri())
    yield each_browser
    each_browser.remove_listener("pageerror", note)
    assert not faults


def names_in(table):
    return table.locator("tbody tr:visible th").all_inner_texts()


def drawn(board, kind):
    return board.locator(f".board > {kind}").evaluate_all("all => all.map(it => Number(it.title))")


def test_standings_sort_and_search_under_a_header_that_stays(page, results):
    table, standings = page.locator(".cards:has-text('As X')"), results.standings
    assert names_in(table) == list(standings.strategy)
    for rises in (False, True):
        table.get_by_role("button", name="Draws").click()
        draws = standings.set_index("strategy").draws[names_in(table)].tolist()
        assert draws == sorted(standings.draws, reverse=not rises)
    page.set_viewport_size({"width": 1000, "height": 400})
    box = table.locator("..")
    assert box.evaluate("box => (box.scrollTo(0, 9999), box.scrollTop)") > 0
    assert abs(table.locator("thead").bounding_box()["y"] - box.bounding_box()["y"]) < 2
    page.set_viewport_size({"width": 1280, "height": 720})
    box.locator("xpath=preceding-sibling::input[1]").fill("EN")
    assert names_in(table) == ["xena"]


def test_an_entry_has_one_view_at_an_address_of_its_own(page, results):
    page.locator("header").get_by_label("Find an entry").fill("<I>")
    page.keyboard.press("Enter")
    expect(page.locator("#entry h1")).to_have_text(ODD)
    assert page.url.endswith(f"#entry={quote(ODD, safe='')}")
    counts = Counter()
    for (_, x, o, _), (result, _) in games_of(results).items():
        if ODD in (x, o):
            other, own = (o, "x") if x == ODD else (x, "o")
            counts[other, 1 if result == "draw" else 0 if result == own else 2] += 1
    rows = page.locator(".opponents tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    )
    shown = Counter({(row[0], at): int(row[1 + at]) for row in rows for at in range(3)})
    assert (len(rows), +shown) == (13, counts)
    page.locator(".opponents").get_by_role("link", name="zoe").click()
    expect(page.locator("#entry h1")).to_have_text("zoe")
    assert page.locator(".review a").get_attribute("href") == "review/zoe.html"
    page.evaluate("history.go(-2)")
    expect(page.locator("main")).to_be_visible()


def test_a_run_alone_shows_each_entrys_own_losing_move_and_the_better_cells(page):
    page.locator(".cards").first.get_by_role("link", name="zoe").click()
    expect(page.locator(".lessons .viewer")).to_have_count(3)
    for lesson in page.locator(".lessons .viewer").all():
        xs, os = (drawn(lesson, f":has(.mark.{mark})") for mark in "xo")  # zoe counts from 0
        grid = "".join("x" if at in xs else "o" if at in os else "." for at in range(9))
        me = plain.mover(grid)
        safe = [
            cell
            for cell in plain.free(grid)
            if plain.result_of_best_play((3, 3, 3), plain.put(grid, cell, me)) != plain.OTHER[me]
        ]
        assert drawn(lesson, ".losing") == [grid.index(".")]
        assert grid.index(".") not in safe
        assert drawn(lesson, ".better") == (sorted(plain.wins((3, 3, 3), grid, me)) or safe)


def test_typing_an_opponents_name_finds_their_games(page, results):
    page.locator(".cards").first.get_by_role("link", name="xena").click()
    viewer = page.locator(".viewer").last
    viewer.get_by_label("Find an opponent").fill("zo")
    options = viewer.locator("option").all_text_contents()
    assert options
    assert all(option.startswith("zoe") for option in options)
    side, game = re.search(r"as (.), game (\d+)", options[0]).groups()
    viewer.get_by_role("button", name="End").click()
    x, o = ("xena", "zoe") if side == "X" else ("zoe", "xena")
    moves = games_of(results)["3x3x3", x, o, int(game)][1]
    assert drawn(viewer, ":has(.mark.x)") == sorted(cell - 1 for cell in moves[::2])


def test_a_pupils_page_draws_the_fault_in_the_bots_numbering(page, results):
    page.goto((results.out / "review/yann.html").as_uri())
    assert drawn(page.locator(".fault"), ".losing:has(.mark)") == [4]
    text = page.locator("main").inner_text()
    assert "returned 4 in this position, but that cell is taken" in text
    page.goto((results.out / "review/zoe.html").as_uri())
    text += page.locator("main").inner_text()
    assert "check whether" in text
    assert not re.search("rules:|answer:|own scores", text)


def test_a_private_page_names_no_other_entry(results):
    page = (results.out / "review/zoe.html").read_text(encoding="utf-8")
    assert not re.search(r"yann|xena|slips|#1\+%", page)
    assert "reference 1" in page
    assert (results.out / "review/index.html").read_text(encoding="utf-8").count(">private<") == 2


@pytest.mark.parametrize(
    ("form", "line", "answer", "names"),
    [
        ("board: rows", "return 1, 1", "(1,1)", "(0,0) (0,1)"),
        ("board: rows", "return 4", "4", "0 1"),
        ("board: rows, answer: xy", "return [2, 1]", "(2,1)", "(0,0) (1,0)"),
        ("board: flat, answer: cell", "return 5", "5", "1 2"),
    ],
)
def test_each_way_to_answer_has_its_numbering(mnk, no_plots, new_tab, form, line, answer, names):
    bot = write("bot.py", f"def f(board):\n    {line}\n").resolve()
    strategies = {"it": f"{{use: {bot}:f, as: {{role: bot, {form}}}}}", "other": "random"}
    config = {"games": 4, "faults": "forfeit", "strategies": strategies}
    out = harness.run(config, out=bot.parent / "out", jobs=1).out
    new_tab.goto(f"{(out / 'report.html').as_uri()}#entry=it")
    assert new_tab.locator(".fault .board > .losing").get_attribute("title") == answer
    assert new_tab.locator(".fault small").all_text_contents()[:2] == names.split()
