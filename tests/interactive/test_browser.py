"""The page in Chromium. `constant` takes the last free cell, so its replies are known."""

import mimetypes
import re
import threading

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

import harness
from harness.interactive.roster import Roster
from harness.interactive.web import create_app

MINE = "def f(position, move):\n    return {}\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "config.yaml").write_text("strategies: {mine: 'mine.py:f'}")
    (folder / "mine.py").write_text(MINE.format("1 / 0"))
    return folder


@pytest.fixture(scope="module")
def url(folder):
    """A server, on a system that takes scripts and styles for plain text, as Windows may."""
    for suffix in (".js", ".css"):
        mimetypes.add_type("text/plain", suffix)
    app = create_app(Roster(folder / "config.yaml", folder), 15)
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield f"http://127.0.0.1:{server.port}/"
    server.shutdown()


@pytest.fixture(scope="module")
def tab(browser, url):
    """One for all the tests, since a new one takes longer than most of them."""
    tab, faults = browser.new_page(base_url=url, reduced_motion="reduce"), []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("console", lambda said: re.search("status of [45]00", said.text) or faults.append(said))
    tab.on("request", lambda sent: sent.url.startswith(url) or faults.append(sent.url))
    yield tab, faults
    tab.close()


@pytest.fixture
def page(tab):
    """The form. Script errors and requests to other hosts fail the test."""
    page, faults = tab
    faults.clear()
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto("/")
    yield page
    assert not faults


def press(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name).click()


def start(page, opponent="constant"):
    page.get_by_label("Opponent", exact=True).select_option(opponent)
    press(page, "Start the game")


def play(page, *cells):
    for cell in cells:
        press(page, f"Cell {cell},")


def labels(page):
    return page.locator(".cell").evaluate_all("cells => cells.map(cell => cell.ariaLabel)")


def marks(page):
    """The board as a screen reader hears it."""
    return "".join(label.split(": ")[1][0] for label in labels(page)).replace("e", ".")


def cells_called(page, words):
    return [cell for cell, label in enumerate(labels(page), start=1) if words in label]


def test_a_whole_game(page):
    start(page)
    play(page, 1, 2)
    assert cells_called(page, "last move") == [8]
    play(page, 3)
    assert marks(page) == "XXX....OO"
    assert page.get_by_role("heading", level=1).inner_text() == "You win!"
    assert cells_called(page, "winning line") == [1, 2, 3]
    press(page, "Play again")
    assert marks(page) == "........."


def test_back_is_undo_and_reloading_changes_nothing(page):
    start(page, "random")
    play(page, 5)
    after_one = marks(page)
    play(page, after_one.index(".") + 1)
    after_two = marks(page)
    press(page, "Show scores", "link")
    page.reload()
    assert marks(page) == after_two != after_one
    page.go_back()
    assert marks(page) == after_one
    play(page, after_one.index(".") + 1)
    assert marks(page) == after_two
    press(page, "Undo", "link")
    assert marks(page) == after_one


def test_undo_and_back_only_go_backwards(page):
    def undo(marks_left):
        page.get_by_role("link", name="Undo").click()
        expect(page.locator(".log li")).to_have_count(marks_left)

    page.get_by_label("In a row").fill("4")
    start(page)
    play(page, 1, 2, 3)
    undo(4)
    page.go_back()
    assert marks(page) == "X.......O"
    play(page, 2, 3)
    press(page, "Show scores", "link")
    undo(4)
    undo(2)
    expect(page.locator("#advice")).to_be_visible()  # the view is kept
    page.go_back()
    assert marks(page) == "........."

    # A shared link has no earlier moves in the history.
    page.goto("/game?id=shared&opponent=constant&moves=1-9-2")
    press(page, "Let it move")
    undo(2)
    undo(0)
    page.go_back()
    assert "shared" not in page.url

    # Typed addresses have no id to tell them apart.
    page.goto("/game?opponent=random&moves=1-9&scores=on")
    page.goto("/game?opponent=constant&moves=1-9")
    page.get_by_role("link", name="Show scores").click()
    expect(page.locator("#advice")).to_contain_text("plays 8")


def test_playing_as_o_and_moving_first(page):
    page.get_by_role("radio", name="O", exact=True).check()
    start(page)
    assert marks(page) == "........."
    play(page, 1, 2, 4)
    assert marks(page) == "OO.O..XXX"
    assert "constant wins." in page.title()
    page.go_back()
    position, _, board = page.locator("#position .whole").inner_text().split()
    assert harness.score(position, "random", board=board)[0].position.crosses == 0b11
    assert "swapped" in page.locator("#position").inner_text()


def test_an_oblong_board_on_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.get_by_label("Width").fill("10")
    page.get_by_label("In a row").fill("11")
    assert page.get_by_text("will be drawn").is_visible()
    page.get_by_label("In a row").fill("3")
    assert not page.get_by_text("will be drawn").is_visible()
    page.get_by_label("Computer").check()
    start(page)
    assert [row.get_by_role("button").count() for row in page.get_by_role("row").all()] == [10] * 3
    play(page, "h3", "h2", "h1")
    assert cells_called(page, "winning line") == [8, 18, 28]
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_keyboard_alone_plays(page):
    start(page)
    page.get_by_role("link", name="New game").focus()
    for keys in (["Tab", "ArrowDown", "ArrowRight"], ["ArrowUp", "ArrowUp", "End"]):
        for key in keys:
            page.keyboard.press(key)
        with page.expect_navigation():
            page.keyboard.press("Enter")
    assert marks(page) == "..X.X..OO"
    for name, after in [("Show scores", "Hide scores"), ("Why this", "Hide why"), ("Undo", "Undo")]:
        page.get_by_role("link", name=name).press("Enter")
        expect(page.locator(".log li")).to_have_count(2 if name == "Undo" else 4)
        expect(page.get_by_role("link", name=after)).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Cell 1,")).to_be_focused()  # Undo is gone


def test_scores_and_the_rule_that_fired(page):
    page.goto("/game?opponent=two_ply&moves=1-5-9-3")
    press(page, "Show scores", "link")
    (expected,) = harness.score("X.O/.O./..X", "two_ply")
    assert page.locator(".score").all_inner_texts() == [move.label for move in expected.moves]
    assert cells_called(page, "best") == [7]
    assert "the rule block left no other choice" in page.locator("#grounds").inner_text()


def test_teaching_a_row_that_it_then_blocks(page, folder):
    # It plays at random until it has seen a win, so the first game is set up.
    page.goto("/game?id=first&opponent=pattern_learner&moves=1-9-2-8")
    assert page.get_by_text("It knows 0 of 8 lines").is_visible()
    play(page, 3)
    page.reload()
    page.go_back()
    play(page, 3)
    (pattern,) = harness.knowledge(folder / "pattern_learner-3x3x3.json").patterns
    assert (pattern.cells, pattern.wins) == ((1, 2, 3), 1)

    page.goto("/game?id=second&opponent=pattern_learner&moves=1-9&tab=game")
    press(page, "Knowledge", "link")
    yours = page.get_by_role("list", name="Yours")
    assert yours.inner_text().split() == ["000", "000", "110", "=", "2", "(1)"]
    assert "".join(page.locator(".sums").last.inner_text().split()[2:]) == "011000000"
    play(page, 2)
    assert marks(page) == "XXO.....O"
    assert "played 3 to block the pattern 1-2-3" in page.locator("#motive").inner_text()
    assert page.get_by_role("list", name="Blocked").inner_text().split() == ["1-2-3", "(1)"]


def test_with_gravity_a_click_anywhere_in_a_column_plays_it(page):
    page.get_by_label("Gravity").check()
    sizes = [page.get_by_label(name) for name in ("Width", "Height", "In a row")]
    assert [each.input_value() for each in sizes] == ["7", "6", "4"]
    for each in sizes:
        each.fill("3")
    start(page)
    for _ in range(2):
        with page.expect_navigation():
            top = page.locator(".cell").first.bounding_box()
            page.mouse.click(top["x"] + 20, top["y"] + 20)
    assert marks(page) == "...X..XOO"
    assert "played column 2" in page.locator("#status").inner_text()
    press(page, "Why this move?", "link")
    assert cells_called(page, "played") == [8]
    assert page.locator("#grounds").inner_text().startswith("Column 2 ")
    with page.expect_navigation():
        page.locator("#cell-3").press("Enter")
    assert marks(page)[5] == "X"
    assert page.locator(".number").count() == 0
    page.goto("/game?opponent=pattern_learner&gravity=on")  # its patterns name cells
    assert page.locator(".number").all_inner_texts()[:2] == ["a1", "b1"]


def test_why_this_move_shows_the_opponents_own_scores(page):
    page.goto("/game?opponent=two_ply&mark=o&moves=1-5")
    play(page, 2)
    before = page.locator("form.board").bounding_box()
    press(page, "Why this move?", "link")
    assert page.locator("form.board").bounding_box() == before
    (expected,) = harness.score("XX./.O./...", "two_ply")
    assert page.locator("#grounds").inner_text() == expected.reason
    assert page.locator(".score").all_inner_texts() == [it.label for it in expected.moves[1:]]
    assert cells_called(page, "played") == [3]
    drawn = page.locator(".strokes line").evaluate_all(
        "lines => lines.map(it => ['class', 'x1', 'y1', 'x2', 'y2'].map(a => it.getAttribute(a)))"
    )
    assert drawn == [["o", "0.5", "0.5", "2.5", "0.5"], ["x", "2.5", "0.5", "0.5", "2.5"]]
    play(page, 7)
    assert "Cell 4 blocks the opponent's column" in page.locator("#grounds").inner_text()


def test_a_named_game_takes_one_click_and_its_reasons_can_be_read_on_a_phone(each_browser, url):
    page = each_browser
    page.set_viewport_size({"width": 360, "height": 600})
    page.goto(url)
    page.get_by_role("region", name="Gomoku").get_by_role("button", name="Medium").click()
    for cell, moves in (("h8", 2), ("b2", 4)):
        page.get_by_role("button", name=f"Cell {cell},").click()
        expect(page.locator(".log li")).to_have_count(moves)
    page.get_by_role("link", name="Why this move?").click()
    expect(page.locator("#key")).to_contain_text("places in this table")
    assert page.locator(".places .chosen td").first.inner_text() == "1"
    sizes = page.locator(".score, .number:visible").evaluate_all(
        "all => all.map(it => parseFloat(getComputedStyle(it).fontSize))"
    )
    assert min(sizes) >= 11


def test_a_name_that_promises_too_much_gets_a_note_on_a_larger_board(page):
    page.get_by_label("Opponent", exact=True).select_option("expert")
    assert not page.get_by_text("it is no expert").is_visible()
    page.get_by_label("Width").fill("7")
    assert page.get_by_text("it is no expert").is_visible()


def test_scores_say_what_they_mean_and_leave_the_cells_named(page):
    page.set_viewport_size({"width": 360, "height": 600})
    page.goto("/game?opponent=ultimate&scores=on")
    assert labels(page)[1].endswith("score draw, beats random 98.7%")
    assert "against a random player" in page.locator("#key").inner_text()
    page.goto("/game?opponent=two_ply&width=4&height=10&k=3&scores=on&moves=1-40-2-39")
    assert page.locator(".places td").all_inner_texts()[:3] == ["1", "3", "win in 1"]
    assert page.locator(".number:visible").count() == 40
    page.goto("/game?opponent=constant&width=10&height=10&scores=on")
    assert "plays j10" in page.locator("#advice").inner_text()
    assert "".join(page.locator(".axis span:visible").all_inner_texts()) == "abcdefghij12345678910"


def test_a_bad_option_in_a_closed_section_is_shown(page):
    page.goto("/?opponent=two_ply&depth=3")
    depth = page.locator("[name='two_ply.depth']")
    depth.fill("9")
    page.locator(".setup summary:visible").click()
    page.get_by_role("button", name="Start").click()
    expect(depth).to_be_focused()


def test_a_refused_setup_is_kept(page):
    page.goto("/?width=9&height=8&k=5&gravity=on&mark=o")
    start(page, "perfect")
    assert "can't set `max_positions`" in page.get_by_role("alert").inner_text()
    start(page)
    assert "width=9&height=8&k=5&mark=o&first=me&opponent=constant&gravity=on" in page.url
    page.go_back()
    assert page.get_by_label("Height").input_value() == "8"

    page.goto("/game?width=7&opponent=two_ply&depth=60")
    press(page, "Set up a new game", "link")
    assert page.get_by_label("Width").input_value() == "7"
    assert "depth: must be from 1 to 4" in page.get_by_role("alert").inner_text()


def test_the_board_lives_on_after_a_load_is_stopped(page):
    start(page)
    page.evaluate("""() => {
        window.headings = [];
        const heading = document.querySelector("h1");
        const record = () => headings.push(heading.textContent);
        new MutationObserver(record).observe(heading, {childList: true});
    }""")
    stop = page.context.new_cdp_session(page)
    page.route("**/move?*", lambda _: stop.send("Page.stopLoading"), times=1)
    page.get_by_role("button", name="Cell 1,").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Your move")
    assert "Thinking…" in page.evaluate("headings")
    play(page, 5)
    assert marks(page) == "....X...O"


def test_a_mended_file_goes_on_with_the_game(page, folder):
    start(page, "config:mine")
    play(page, 5)
    assert "return 1 / 0" in page.locator(".faults").inner_text()
    (folder / "mine.py").write_text(MINE.format("-move.cell"))
    press(page, "Back to the game", "link")
    play(page, 5)
    assert marks(page) == "O...X...."
    page.go_back()
    assert marks(page) == "........."


def test_without_javascript(browser, url):
    with browser.new_context(base_url=url, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto("/?opponent=constant")
        page.locator(".setup summary:visible").click()
        page.locator("[name='constant.epsilon']").fill("2")
        page.locator(".setup summary:visible").click()
        press(page, "Start the game")
        assert "epsilon: must be" in page.get_by_role("alert").inner_text()
        page.locator("[name='constant.epsilon']").fill("0")
        press(page, "Start the game")
        play(page, 1, 2)
        press(page, "Undo", "link")
        press(page, "Why this move?", "link")
        assert "Cell 9 " in page.locator("#grounds").inner_text()
