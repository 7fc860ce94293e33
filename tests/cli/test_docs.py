"""The commands and code in the README and the docs work, and print what the pages show.

A block whose first line is a comment with a file's name is saved as that file. In a `console`
block the lines after a command must be in its output, with `...` for what is left out.
"""

import json
import re
import shlex
import shutil
import subprocess

import pytest
from support import ROOT, read_csv, write

import harness

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, *languages):
    text = (ROOT / page).read_text(encoding="utf-8")
    found = re.findall(r"^```(\w*)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)
    wanted = [(language, body) for language, body in found if language in languages]
    assert wanted
    return wanted


def run_console(mnk, monkeypatch, body):
    for entry in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]:
        command, _, expected = entry.partition("\n")
        program, *arguments = shlex.split(command, comments=True)
        if program == "cd":
            monkeypatch.chdir(*arguments)
            continue
        assert program == "mnk"
        reply = mnk(*arguments)
        assert reply.status == (3 if command.endswith("# exit status 3") else 0), reply.err
        shown = "".join(f"{line.rstrip()}\n" for line in reply.out.splitlines())
        for part in re.split(r"^\.\.\.\n", expected, flags=re.MULTILINE):
            assert part in shown


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/tutorial/first-steps.md",
        "docs/how-to/class.md",
        "docs/how-to/equal-time.md",
        "docs/how-to/gravity.md",
        "docs/how-to/requirements.md",
        "docs/reference/memory.md",
        "docs/reference/moves.md",
    ],
)
def test_a_newcomer_can_follow(page, mnk, monkeypatch, capfd, no_plots):
    monkeypatch.setenv("COLUMNS", "120")
    shutil.copytree(ROOT / "configs", "configs")
    for language, body in blocks(page, "console", "python", "yaml"):
        if language == "console":
            run_console(mnk, monkeypatch, body)
        elif name := re.match(r"# ([\w/]+\.\w+)\n", body):
            write(name[1], body)
        else:
            exec(body, {"__name__": "__main__"})
            assert f"# {capfd.readouterr().out}" == body.splitlines(keepends=True)[-1]


@pytest.mark.skipif(not shutil.which("cc"), reason="cc isn't on PATH")
def test_the_readmes_config_plays_the_entries_of_the_pages_that_it_links(mnk):
    assert mnk("init", "--class").status == 0
    write("mine.py", blocks("docs/how-to/own-strategies.md", "python")[0][1])
    write("theirs.py", blocks("docs/how-to/bots.md", "python")[0][1])
    source = write("heuristic.c", blocks("docs/how-to/programs.md", "c")[0][1])
    subprocess.run(["cc", "-o", "heuristic", source], check=True)
    results = harness.run(write("mine.yaml", blocks("README.md", "yaml")[0][1]), games=4, jobs=1)
    assert {"function", "bot", "ada", "compiled"} < set(results.standings.strategy)


@pytest.mark.skipif(not shutil.which("make"), reason="make isn't on PATH")
@pytest.mark.parametrize(
    ("target", "runs"), [("run", "mnk run configs/classic.yaml"), ("test", "pytest")]
)
def test_the_readmes_make_commands_set_up_and_run(target, runs):
    assert f"make {target} " in blocks("README.md", "sh")[0][1]
    plan = subprocess.check_output(["make", "--dry-run", "-B", target], cwd=ROOT, text=True)
    assert plan.index("-m venv") < plan.index("pip install") < plan.index(runs)


def test_the_example_strategies_play(mnk):
    pages = ["docs/how-to/own-strategies.md", "docs/how-to/learners.md"]
    code = "\n".join(
        body for page in pages for _, body in blocks(page, "python") if "harness.train" not in body
    )
    names = re.findall(r"^(?:def |class )(\w+)", code, re.MULTILINE)
    write("mine.py", code)
    specs = [f"mine.py:{name}" for name in [*names, "cautious"]]
    results = harness.run({"games": 4, "series": 2, "strategies": specs}, jobs=1)
    assert len(results.standings) == len(specs) == 8


def test_the_recipes_for_glue_play(mnk):
    files = [body for _, body in blocks("docs/how-to/bots.md", "python", "yaml")]
    for body in files:
        if name := re.match(r"# ([\w/]+\.\w+)\n", body):
            write(name[1], body)
    assert "ada" in set(harness.run("course.yaml", games=2, jobs=1).standings.strategy)


def test_the_python_page(capfd):
    exec(blocks("docs/reference/python.md", "python")[0][1], {"__name__": "__main__"})
    assert "classic beats mine" in capfd.readouterr().out


@pytest.mark.parametrize("page", ["reference/configs", "how-to/tuning", "how-to/randomness"])
def test_the_example_configs_are_sound(page, mnk):
    harness.init()
    assert harness.check(write("a.yaml", blocks(f"docs/{page}.md", "yaml")[0][1])).warnings == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https:)([^)]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme, *pages = PAGES
    table = readme.read_text(encoding="utf-8").partition("## Docs")[2]
    assert [page for page in pages if f"({page.relative_to(ROOT).as_posix()})" not in table] == []


@pytest.mark.parametrize(
    "config", sorted((ROOT / "configs").glob("*.yaml")), ids=lambda path: path.stem
)
def test_the_published_results_are_of_todays_configs(config):
    manifest = json.loads((ROOT / "results/published" / config.stem / "manifest.json").read_text())
    assert manifest["config"] == json.loads(json.dumps(harness.check(config).config))


def test_the_published_classic_run_can_be_repeated():
    published = read_csv(ROOT / "results/published/classic/pairings.csv")
    played = harness.run(ROOT / "configs/classic.yaml", jobs=1).pairings
    assert played.astype(str).to_dict("records") == published
