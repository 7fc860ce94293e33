"""The page in Chromium. `constant` takes the last free cell, so its replies are known."""

import threading

import pytest
from werkzeug.serving import make_server

import harness
from harness.interactive.roster import Roster
from harness.interactive.web import create_app


@pytest.fixture
def page(browser, tmp_path):
    """The form, on a new server. Script errors and requests to other hosts fail the test."""
    server = make_server("127.0.0.1", 0, create_app(Roster({}, tmp_path), 10), threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    url, faults = f"http://127.0.0.1:{server.port}/", []
    page = browser.new_page(base_url=url, reduced_motion="reduce")
    page.on("pageerror", faults.append)
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda sent: sent.url.startswith(url) or faults.append(sent.url))
    page.goto("/")
    yield page
    page.close()
    server.shutdown()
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


def test_playing_as_o_and_moving_first(page):
    page.get_by_role("radio", name="O", exact=True).check()
    start(page)
    assert marks(page) == "........."
    play(page, 1, 2, 4)
    assert marks(page) == "OO.O..XXX"
    assert "constant wins." in page.title()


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
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_keyboard_alone_plays(page):
    start(page)
    page.get_by_role("link", name="New game").focus()
    for keys in (["Tab", "ArrowDown", "ArrowRight"], ["ArrowUp", "ArrowUp", "End"]):
        for key in keys:
            page.keyboard.press(key)
        with page.expect_navigation():
            page.keyboard.press("Enter")
    assert marks(page) == "..X.X..OO"


def test_scores_and_the_rule_that_fired(page):
    page.goto("/game?opponent=two_ply&moves=1-5-9-3")
    press(page, "Show scores", "link")
    (expected,) = harness.score("X.O/.O./..X", "two_ply")
    assert page.locator(".score").all_inner_texts() == [move.label for move in expected.moves]
    assert cells_called(page, "best") == [7]
    assert "by the rule block" in page.locator("#advice").inner_text()


def test_teaching_a_row_that_it_then_blocks(page, tmp_path):
    # It plays at random until it has seen a win, so the first game is set up.
    page.goto("/game?id=first&opponent=pattern_learner&moves=1-9-2-8")
    assert page.get_by_text("It knows 0 of 8 lines").is_visible()
    play(page, 3)
    page.reload()
    page.go_back()
    play(page, 3)
    (pattern,) = harness.knowledge(tmp_path / "pattern_learner-3x3x3.json").patterns
    assert (pattern.cells, pattern.wins) == ((1, 2, 3), 1)

    page.goto("/game?id=second&opponent=pattern_learner&moves=1-9&tab=game")
    press(page, "Knowledge", "link")
    yours = page.get_by_role("list", name="Yours")
    assert yours.inner_text().split() == ["000", "000", "110", "=", "2", "(1)"]
    assert "".join(page.locator(".sums").last.inner_text().split()[2:]) == "011000000"
    play(page, 2)
    assert marks(page) == "XXO.....O"
    assert "played 3 to block the pattern 1-2-3" in page.locator("#motive").inner_text()


def test_with_gravity_a_click_anywhere_in_a_column_plays_it(page):
    page.get_by_label("Gravity").check()
    start(page)
    for _ in range(2):
        with page.expect_navigation():
            top = page.locator(".cell").first.bounding_box()
            page.mouse.click(top["x"] + 20, top["y"] + 20)
    assert marks(page) == "...X..XOO"
    assert "played column 2" in page.locator("#status").inner_text()
