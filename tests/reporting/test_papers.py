"""Figures and tables for a paper: `plot`, `table`, and the further formats of `mnk report`."""

import io
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from matplotlib.text import Text
from support import read_csv, write

import harness

NAMES = [
    *("$a_$ & 5% #1", "a|b \\| `c`", "<b>x</b> &amp; -->", "[red](x)", "*a* _b_ ~~c~~"),
    *("two_ply", r"\input{x}^~", "a--b", "www.x.org :tada:"),
]
SMALL = "games: %d\nstrategies: {'$a_$ <b> -->': random, b: constant}"


@pytest.fixture(scope="module")
def named():
    strategies = dict.fromkeys(NAMES, "random") | {"two_ply": "expert"}
    return harness.run({"games": 4, "strategies": strategies}, jobs=1)


@pytest.fixture(scope="module")
def two_boards():
    config = {"games": 1000, "boards": ["3x3", "4x4x3"], "strategies": ["random", "two_ply"]}
    return harness.run(config, jobs=1)


def read_markdown(text):
    """The rows as another program parses them. Any markup in a cell is a failure."""
    rows = []
    for token in MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text):
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            assert {child.type for child in token.children} <= {"text"}
            rows[-1].append("".join(child.content for child in token.children))
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def texts_in(figure):
    return [text.get_text() for text in figure.findobj(Text)]


def test_a_table_has_the_rounded_figures_of_its_frame(two_boards):
    rows = read_markdown(two_boards.table())
    for row, exact in zip(rows, two_boards.standings.itertuples(), strict=True):
        assert (row["Board"], row["Strategy"]) == (exact.board, exact.strategy)
        assert int(row["Wins"].replace(",", "")) == exact.wins
        figures = re.findall(r"[\d.]+", row["Score"] + row["95% interval"])
        shares = [exact.score, exact.score_low, exact.score_high]
        assert [float(each) / 100 for each in figures] == pytest.approx(shares, abs=6e-4)
    (row,) = read_markdown(two_boards.table("comparisons", board="4x4x3"))
    assert ("Board" in row, row["p (Holm)"]) == (False, "< 0.001*")
    for name, frame in two_boards.tables.items():
        assert len(read_markdown(two_boards.table(name))) == len(frame)


def test_names_stay_text_in_markdown(named):
    assert [row["Strategy"] for row in read_markdown(named.table())] == [*named.standings.strategy]
    assert "| two_ply " in named.table()


def test_names_stay_text_in_latex(named):
    table = named.table("overall", "latex")
    assert {line.split(" & ")[0].strip() for line in table.splitlines()[4:-2]} == {
        r"\$a\_\$ \& 5\% \#1",
        r"a\textbar{}b \textbackslash{}\textbar{} \textasciigrave{}c\textasciigrave{}",
        r"\textless{}b\textgreater{}x\textless{}/b\textgreater{} \&amp; -{}-\textgreater{}",
        "{}[red](x)",
        r"{}*a* \_b\_ " + "c".join([r"\textasciitilde{}" * 2] * 2),
        r"two\_ply",
        r"\textbackslash{}input\{x\}\textasciicircum{}\textasciitilde{}",
        "a-{}-b",
        "www.x.org :tada:",
    }
    assert all(named.table(name, "latex").isascii() for name in named.tables)


def test_names_stay_text_in_a_figure_that_the_caller_saves(named):
    figure, pdf = named.plot(), io.BytesIO()
    figure.savefig(pdf, format="pdf")  # as a formula, $a_$ would raise
    assert set(NAMES) <= set(texts_in(figure))
    assert b"/Type3" not in pdf.getvalue()


def test_a_plot_is_chosen_by_kind_and_board(two_boards):
    assert two_boards.plot().get_suptitle() == "Wins, draws and losses on 3x3x3"
    assert two_boards.plot("head to head", "4x4x3").get_suptitle() == "Head to head on 4x4x3"
    curves = two_boards.plot("boards").axes[0].lines
    scores = two_boards.standings.query("strategy == 'two_ply'").score
    assert list(curves[0].get_ydata()) == list(scores)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda it: it.plot("learning"), "Choose from: results, head_to_head, sides, speed, bo"),
        (lambda it: it.plot(board="5x5x4"), "choose from 3x3x3, 4x4x3"),
        (lambda it: it.plot("boards", "3x3"), "it shows all boards"),
        (lambda it: it.table("standing"), "Did you mean 'standings'"),
        (lambda it: it.table(format="html"), "Choose from: markdown, latex"),
        (lambda it: it.table(board="5x5x4"), "choose from 3x3x3, 4x4x3"),
        (lambda it: it.table("overall", board="3x3"), "sums up all boards"),
        (lambda _: harness.report("out", plots="jpg"), "plots: unknown format 'jpg'"),
    ],
)
def test_what_is_not_there_is_refused(call, message, two_boards):
    with pytest.raises(harness.InputError, match=message):
        call(two_boards)


def test_a_tuning_plots_its_trials():
    section = {"strategy": "two_ply", "parameters": {"factor": [2, 3]}}
    config = {"games": 10, "strategies": ["two_ply", "random"], "tune": section}
    tuning = harness.tune(config, jobs=1)
    curve = next(line for line in tuning.plot().axes[0].lines if line.get_label() == "Trials")
    assert sorted(curve.get_ydata()) == sorted(tuning.trials.score)


def test_report_writes_svg_and_pdf_and_a_new_run_removes_them(mnk):
    assert (
        mnk(
            "run",
            write("a.yaml", "games: 4\nstrategies: {'$a_$ <b> -->': random}\nself_play: true"),
        ).status
        == 0
    )
    assert mnk("report", "results/a", "--plots", "svg", "--plots", "pdf").status == 0
    plots = Path("results/a/plots")
    assert ElementTree.parse(plots / "results_3x3x3.svg").getroot().tag.endswith("svg")
    assert (plots / "results_3x3x3.pdf").read_bytes().startswith(b"%PDF")
    assert mnk("run", "a.yaml", "--force").status == 0
    assert [path.name for path in plots.iterdir()] == ["results_3x3x3.png"]


def test_tables_follow_their_run_and_leave_the_users_own_alone(mnk, no_plots):
    mnk("run", write("a.yaml", SMALL % 4), "--out", "out")
    own = write("out/timing.md", "my notes")
    reply = mnk("report", "out", "--tables", "markdown", "--tables", "latex")
    assert (reply.status, "timing.md isn't from a report" in reply.err) == (0, True)
    assert mnk("run", write("a.yaml", SMALL % 8), "--out", "out", "--resume").status == 0
    rows = read_markdown(Path("out/standings.md").read_text(encoding="utf-8"))
    assert [row["Wins"] for row in rows] == [row["wins"] for row in read_csv("out/standings.csv")]
    assert (
        Path("out/pairings.tex")
        .read_text()
        .endswith(harness.load("out").table("pairings", "latex"))
    )
    assert mnk("run", "a.yaml", "--out", "out", "--force").status == 0
    assert ([*Path("out").glob("*.[mt][de]*")], own.read_text()) == ([own], "my notes")
