"""The example notebook in a real kernel, and what results show there."""

import base64
import re
from html import unescape

import nbclient
import nbformat
import pytest
from support import ROOT

import harness

HOSTILE = "$a$ <img src=x> &amp;"


def cells_of(html):
    """The text of each table cell, with a space where it has two lines."""
    cells = re.findall(r"<td[^>]*>(.*?)</td>", html.replace("<br>", " "))
    return [unescape(re.sub(r"<[^>]*>", "", cell)) for cell in cells]


def framed(html):
    return [n for n, td in enumerate(re.findall(r"<td[^>]*>", html), start=1) if "inset" in td]


def test_the_example_runs_from_a_heuristic_to_a_figure(tmp_path, monkeypatch):
    for variable in ("JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(variable, str(tmp_path / "settings"))
    notebook = nbformat.read(ROOT / "docs/tutorial/example.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=str(tmp_path))
    outputs = [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]
    (position,), (scores,), (audit,), (results,), (review,), (figure,), (table,) = outputs
    assert cells_of(position.data["text/html"]) == list("XX34O6789")
    assert cells_of(scores.data["text/html"])[2:4] == ["3 3", "4 2"]
    assert "The losing move" in audit.data["text/html"]
    ranked = cells_of(results.data["text/html"])[1::9]
    assert ranked.index("with rules") < ranked.index("busy cells") < ranked.index("random")
    assert cells_of(review.data["text/html"])[:2] == ["with rules", "5x5x4"]
    assert base64.b64decode(figure.data["image/png"]).startswith(b"\x89PNG")
    assert (tmp_path / "head_to_head.pdf").read_bytes().startswith(b"%PDF")
    assert table.text.startswith(r"\begin{tabular}")


def test_a_board_frames_the_winning_line_and_the_moves_to_play():
    won = harness.Position.parse("OO./XXX/...")._repr_html_()
    assert (framed(won), "X has won on 3x3x3" in won) == ([4, 5, 6], True)
    (scores,) = harness.score("XX./.O./...", "expert")
    assert framed(scores._repr_html_()) == [3]
    assert cells_of(harness.Position("connect4")._repr_html_())[-2:] == ["f6", "g6"]


@pytest.fixture(scope="module")
def shown():
    def mine(position, move):
        return move.cell

    mine.__name__ = mine.__qualname__ = HOSTILE
    results = harness.run({"games": 4, "strategies": {HOSTILE: mine, HOSTILE + "2": "expert"}})
    scores, reviews = harness.score("X../.../...", [mine]), harness.review(results, jobs=1)
    return [results, scores, scores[0], harness.audit(mine), reviews, reviews[0]]


def test_a_name_stays_text_and_is_no_formula(shown):
    for each in shown:
        html = each._repr_html_()
        assert "<img" not in html
        assert HOSTILE in unescape(html)
        assert html.startswith('<div class="tex2jax_ignore mathjax_ignore"')
