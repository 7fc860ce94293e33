"""report.html and the plots, and that users' names stay text in all that is written."""

import json
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from matplotlib.text import Text
from support import MNK, ROOT, games_of, read_csv, tables_of, write

import harness
from harness.reporting.plots import style

HOSTILE = '<b>$a_$ & "x"</b>'
NAMES = [HOSTILE, "_hidden", "</script><i>", "[red]", "../x", "=1+1", "NA"]
SPECS = ["two_ply", "random", "subgame", "combined", "expert", "rule_book", "available"]


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """A run's folder, and the texts that were drawn in each of its plots."""
    out, texts, draw = tmp_path_factory.mktemp("report") / "run", [], style.image_bytes

    def spy(figure):
        image = draw(figure)
        texts.append([(text.get_text(), text.get_parse_math()) for text in figure.findobj(Text)])
        return image

    config = {"games": 100, "boards": ["3x3", "5x4x4"], "openings": {"random_plies": 1}}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(style, "image_bytes", spy)
        harness.run(config | {"strategies": dict(zip(NAMES, SPECS, strict=True))}, out=out, jobs=1)
    return out, texts


@pytest.fixture
def page(new_tab, written):
    url, faults = (written[0] / "report.html").as_uri(), []
    page = new_tab
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda sent: sent.url.startswith((url, "data:")) or faults.append(sent.url))
    page.goto(url)
    yield page
    assert not faults


def test_names_stay_text_in_every_plot(written):
    out, texts = written
    kinds = {path.stem.split("_3x3")[0] for path in (out / "plots").glob("*3x3x3.png")}
    assert kinds == {"results", "head_to_head", "sides", "speed"}
    assert len(texts) == len(list((out / "plots").iterdir())) == 9
    for drawn in texts:
        for name in NAMES:
            assert any(name in text and not is_maths for text, is_maths in drawn)


def test_names_stay_text_in_files(written):
    out, _ = written
    assert [path.name for path in out.parent.iterdir()] == ["run"]
    in_csv = {row["strategy"] for row in read_csv(out / "standings.csv")}
    assert in_csv == set(NAMES) - {"=1+1"} | {"'=1+1"}
    assert not any(row["verdict"].startswith("=") for row in read_csv(out / "comparisons.csv"))
    assert (
        set(harness.load(out).standings.strategy) == {x for _, x, *_ in games_of(out)} == set(NAMES)
    )


def test_report_writes_the_same_again_and_names_stay_text_in_the_terminal(mnk, written, no_plots):
    strategies = dict(zip(NAMES, SPECS, strict=True))
    shown = mnk("run", write("a.yaml", json.dumps({"games": 10, "strategies": strategies}))).out
    assert all(name in shown for name in NAMES)
    tables = tables_of("results/a")
    for name in [*tables, "report.html"]:
        Path("results/a", name).unlink()
    assert mnk("report", "results/a").out == shown
    assert tables_of("results/a") == tables


def test_the_page_opens_with_findings_and_keeps_names_as_text(page):
    assert page.locator("h2").all_inner_texts() == [
        "Findings",
        "3x3x3",
        "5x4x4",
        "How to reproduce it",
    ]
    assert "has the highest score" in page.locator(".lead").first.inner_text()
    assert set(NAMES) <= set(page.locator("figcaption").all_inner_texts())
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.locator("b", has_text="$a_$").count() == 0


def test_the_page_has_exact_odds_and_blunders_where_they_are_cheap(page):
    small, large = (section.text_content() for section in page.locator("main section").all())
    odds = harness.exact("two_ply", "random", random_plies=1)
    assert f"{odds.x_wins:.2%}" in small
    assert "Blunders" in small
    assert "Exact odds" not in large


def test_the_page_fits_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_the_config_on_the_page_reproduces_the_run(page, written, tmp_path):
    config = write(tmp_path / "again.yaml", page.locator("pre").inner_text())
    assert games_of(harness.run(config, jobs=1)) == games_of(written[0])


def test_a_warning_shows_the_way_out_as_code(new_tab, tmp_path, no_plots):
    harness.run({"games": 20, "strategies": ["two_ply", "expert"]}, out=tmp_path)
    new_tab.goto((tmp_path / "report.html").as_uri())
    assert new_tab.locator(".warnings code").first.inner_text() == "openings: {random_plies: 2}"


def speed_axes(results):
    return results.plot("speed").axes[0]


def test_a_slow_function_is_timed_and_plotted_without_its_cache():
    calls = []

    def slow(position, move):
        calls.append(time.sleep(0.002))
        return move.cell

    strategies = {"slow": slow, "quick": "{use: two_ply, ties: first}"}
    results = harness.run({"games": 20_000, "strategies": strategies}, jobs=1)
    timing = results.timing.set_index("strategy").loc["slow"]
    assert timing.positions <= len(calls) < timing.moves / 100
    assert timing.seconds_per_position >= 0.002
    plotted = 10 ** speed_axes(results).lines[0].get_xdata()
    assert plotted[1] == pytest.approx(timing.seconds_per_position)


def test_a_version_1_run_falls_back_on_the_time_for_a_move(tmp_path, no_plots):
    results = harness.report(shutil.copytree(ROOT / "tests/stored/version_1/run", tmp_path / "run"))
    assert "cached ones included" in speed_axes(results).get_xlabel()
    page = (tmp_path / "run/report.html").read_text(encoding="utf-8")
    assert "stored without the time for each position" in page


def test_learning_csv_is_the_learning_table_with_names_as_text(tmp_path, no_plots):
    names = ["=1+1", 'a,"b"', "é"]
    config = {"games": 12, "series": 4, "strategies": dict.fromkeys(names, "random")}
    table = harness.run(config | {"boards": ["3x3", "3x2"]}, out=tmp_path, jobs=1).learning
    assert len(table) == 2 * 3 * 4
    as_written = table.replace("=1+1", "'=1+1").astype(str)
    assert read_csv(tmp_path / "learning.csv") == as_written.to_dict("records")


def test_plots_from_a_second_process_are_the_same(tmp_path):
    config = write(tmp_path / "a.yaml", "games: 20\nstrategies: [random, subgame, two_ply]")
    plots = []
    for name, jobs in [("alone", ["--jobs", "1"]), ("helped", [])]:
        subprocess.run([*MNK, "run", config, "--out", tmp_path / name, *jobs], check=True)
        files = (tmp_path / name / "plots").iterdir()
        plots.append({it.name: it.read_bytes() for it in files if "speed" not in it.name})
    assert plots[0] == plots[1]
    assert "head_to_head_3x3x3.png" in plots[0]
