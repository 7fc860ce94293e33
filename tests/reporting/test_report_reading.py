"""A large report can be read: in any script, with or without fonts, and on a phone."""

import io
from itertools import combinations

import pytest
from matplotlib import font_manager, ft2font
from matplotlib.text import Text
from support import write

import harness
from harness.reporting.plots import lettering, style
from harness.reporting.plots.tournament import tournament_plots

CHINESE, HEBREW = "小明", "דוד 2"
NAMES = [CHINESE, HEBREW, *(f"entry_with_a_long_name_{number}" for number in range(12))]
OFF_SCREEN = """cells => cells.filter(
    cell => cell.getBoundingClientRect().right > innerWidth).map(cell => cell.innerText)"""


@pytest.fixture(scope="module", autouse=True)
def no_installed_fonts():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lettering, "installed_fonts", list)
        yield


@pytest.fixture(scope="module")
def results(tmp_path_factory, no_installed_fonts):
    strategies = dict.fromkeys(NAMES, "random") | {HEBREW: "two_ply"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(style, "image_bytes", lambda _: b"")
        out = tmp_path_factory.mktemp("large") / "run"
        return harness.run({"games": 20, "strategies": strategies}, out=out, jobs=1)


@pytest.fixture(scope="module")
def figures(results):
    with style.plot_style():
        drawings = tournament_plots(results.leaderboards, results.manifest)
        return {each.stem: each.draw() for each in drawings}


@pytest.fixture
def page(new_tab, results):
    new_tab.set_viewport_size({"width": 375, "height": 500})
    new_tab.goto((results.out / "report.html").as_uri())
    return new_tab


def test_a_name_without_a_font_is_a_number_with_a_key(results, figures, page):
    stand_in = next(
        line.partition(" is ")[0]
        for line in (results.out / "plots/key.txt").read_text(encoding="utf-8").splitlines()
        if line.endswith(CHINESE)
    )
    assert f"{stand_in} is {CHINESE}" in page.locator(".key").first.inner_text()
    for figure in figures.values():
        drawn = " ".join(text.get_text() for text in figure.findobj(Text))
        assert stand_in in drawn
        assert CHINESE not in drawn


@pytest.mark.filterwarnings("error:Glyph")
def test_an_installed_font_draws_what_the_main_one_lacks(monkeypatch):
    name, font = "\u210a", ft2font.FT2Font(font_manager.findfont("STIXGeneral"))
    assert lettering.Lettering().legible(name) == "name #1"
    monkeypatch.setattr(lettering, "installed_fonts", lambda: [font])
    with style.plot_style() as used:
        style.image_bytes(style.lettered(style.new_figure(2, 1, style.label(name))))
    assert (used.families, used.key) == (["DejaVu Sans", "STIXGeneral"], {})


def test_a_large_heat_map_has_a_scale(figures):
    assert figures["head_to_head_3x3x3"].axes[1].get_ylabel() == "Score"


def test_no_rank_in_the_speed_plot_hides_another(figures):
    figure = figures["speed_3x3x3"]
    figure.savefig(io.BytesIO())
    discs = [each.get_bbox_patch() for each in figure.axes[0].texts if each.get_text().isdigit()]
    assert len(discs) == len(NAMES)
    for a, b in combinations([disc.get_window_extent() for disc in discs], 2):
        apart = complex(*(a.min + a.max - b.min - b.max)) / 2
        assert abs(apart) >= (a.width + b.width) / 2


def test_the_speed_plot_of_a_large_field_numbers_only_the_best_for_their_speed():
    slips = {f"slips {n}": {"use": "subgame", "epsilon": n / 20} for n in range(16)}
    results = harness.run({"games": 20, "strategies": slips}, jobs=1)
    table = results.standings.merge(results.timing, on="strategy")
    best = [
        str(number)
        for number, row in enumerate(table.itertuples(), start=1)
        if not any((table.seconds_per_position < row.seconds_per_position) & (table.elo >= row.elo))
    ]
    texts = [each.get_text() for each in results.plot("speed").axes[0].texts]
    assert list(filter(str.isdigit, texts)) == best


def test_a_hebrew_name_keeps_its_place_before_figures(page):
    page.set_viewport_size({"width": 1400, "height": 500})
    assert set(page.locator("li bdi, p bdi").all_text_contents()) == {HEBREW}
    verdict = page.locator("li", has_text="Head to head")
    assert verdict.locator("bdi").count() == verdict.inner_text().count(HEBREW) > 0


def test_standings_and_ratings_are_whole_on_a_phone(page):
    cells = page.locator(".cards td, .ratings td")
    assert cells.count() > 10 * len(NAMES)
    assert cells.evaluate_all(OFF_SCREEN) == []


def test_the_cross_table_keeps_names_in_view_and_picks_out_a_strategy(page):
    box = page.locator(".broad")
    box.evaluate("box => box.scrollTo(9999, 9999)")
    frame = box.bounding_box()
    assert box.evaluate("box => Math.min(box.scrollTop, box.scrollLeft)") > 0
    assert abs(box.locator("thead th").last.bounding_box()["y"] - frame["y"]) < 2
    assert abs(box.locator("tbody th").last.bounding_box()["x"] - frame["x"]) < 2
    box.evaluate("box => box.scrollTo(0, 0)")
    box.locator("thead th").nth(3).click()
    assert box.locator("td.picked").count() == 2 * len(NAMES) - 1
    box.locator("thead th").nth(3).click()
    assert box.locator(".picked").count() == 0


def test_the_tuning_table_marks_the_start_and_the_leader(new_tab, tmp_path, no_plots):
    config = """
        games: 200
        strategies: {mine: {use: two_ply, epsilon: 0.9}, other: random}
        tune: {strategy: mine, parameters: {epsilon: [0, 0.5, 0.9]}}
    """
    harness.tune(write(tmp_path / "a.yaml", config), out=tmp_path / "out", jobs=1)
    new_tab.goto((tmp_path / "out/report.html").as_uri())
    rows = new_tab.locator("tr.marked").all()
    marked = {row.locator("mark").inner_text(): row.locator("b").inner_text() for row in rows}
    assert marked == {"leader": "0", "start": "0.9"}


def test_a_long_fault_keeps_its_end_in_the_terminal(mnk, no_plots):
    source = "def score(position, move):\n    if len(position.legal_moves) == 3:\n"
    write("mine.py", source + "        raise ValueError('word ' * 500 + 'last')\n    return 0\n")
    config = "games: 20\nfaults: forfeit\nstrategies: [random, 'mine.py:score']"
    shown = mnk("run", write("a.yaml", config)).out.partition("Forfeits\n")[2]
    assert "word … word" in shown
    assert "word last" in shown
    assert "mine.py" in shown.partition("word last")[2]
