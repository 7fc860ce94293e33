"""What differs on other people's machines: code pages, disks, systems and Python versions."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import psutil
import pytest
from packaging.requirements import Requirement
from support import MNK, ROOT, games_of, write

import harness

pytestmark = pytest.mark.usefixtures("no_plots")


def test_output_is_utf_8_on_a_legacy_code_page(tmp_path):
    def run(*arguments):
        environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
        return subprocess.run([*MNK, *arguments], capture_output=True, env=environment)

    source = write(tmp_path / "mine.py", "def f(position, move):\n    return -174")
    shown = run("score", "X../.../...", "-s", f"{source}:f").stdout.decode()
    assert "┌──" in shown
    assert "?" not in shown
    assert "'井'" in run("score", "X../.../...", "-s", "井").stderr.decode()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no device acts as a full disk")
@pytest.mark.parametrize(
    "command", ["--version", "--help", "init", "init --json", "play", "engine random"]
)
def test_a_full_disk_on_standard_output_is_one_line(command, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with Path("/dev/full").open("w") as full:
        streams = {"input": b"START 15\n", "stdout": full, "stderr": subprocess.PIPE}
        done = subprocess.run([*MNK, *command.split()], cwd=tmp_path, **streams)
    assert done.stderr == b"error: can't write the output: No space left on device\n"
    assert done.returncode == 1


def test_a_reader_that_has_left_gets_no_complaint(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*MNK, "--version"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


def test_the_games_folder_never_holds_anything_but_whole_shards(tmp_path, monkeypatch):
    """Polars reads hidden files too. Each rename is a moment at which a kill could come."""
    games, seen, replace = tmp_path / "games.parquet", set(), Path.replace

    def look_and_replace(draft, path):
        seen.update(each.suffix for each in games.glob("*"))
        return replace(draft, path)

    config = {"games": 4, "strategies": ["random", "constant"]}
    monkeypatch.setattr(Path, "replace", look_and_replace)
    harness.run(config, out=tmp_path, jobs=1)
    assert seen == {".parquet"}
    leftovers = [write(folder / ".a.parquet.7.unfinished", "PAR") for folder in (games, tmp_path)]
    harness.run(config, out=tmp_path, jobs=1, resume=True)
    assert not any(map(Path.exists, leftovers))


def test_a_sleeper_times_out_where_every_process_is_said_to_run(mnk, monkeypatch):
    """As on Windows and macOS."""
    monkeypatch.setattr(psutil, "LINUX", False)
    monkeypatch.setattr(psutil.Process, "status", lambda _: psutil.STATUS_RUNNING)
    write("mine.py", "import time\ndef f(position, move):\n    time.sleep(20)\n    return 1 / 0")
    config = {"games": 2, "move_time": 0.05, "strategies": ["mine.py:f", "random"]}
    with pytest.raises(harness.RunError, match="sat idle"):
        harness.run(config, jobs=1)


def test_a_program_is_known_by_its_ending_as_on_windows(mnk, monkeypatch):
    monkeypatch.setattr("harness.entrants.processes.command._ENDINGS", (".exe",))

    def check(file, command):
        write(file, "#!/bin/sh\nwhile read question; do echo 1 2 3 4 5 6 7 8 9; done").chmod(0o755)
        entries = f"{{it: {{use: program, command: {command}}}, rival: random}}"
        return mnk("check", write("a.yaml", f"strategies: {entries}"), "--json")

    assert not check("bot.exe", "./bot").json["failing"]
    assert "isn't executable" in check("bot.py", "bot.py").err


ANNOTATED = """
    import abc, dataclasses, typing
    import harness

    if typing.TYPE_CHECKING:
        from hints import Hint

    def plain(position: Hint, move: Hint, bonus: Hint = 1) -> Hint:
        return bonus * move.row

    @harness.line_heuristic
    def line(mine: Hint, theirs: Hint, k: Hint) -> Hint:
        return mine - theirs

    @harness.bot(board="flat")
    def bot(board: Hint, mark: Hint) -> Hint:
        return board.index(" ")

    @harness.evaluation(board="array")
    def evaluation(board: Hint) -> Hint:
        return board[1, 1]

    @harness.evaluation(board="array", compiled=True)
    def compiled(board: Hint) -> Hint:
        return board[1, 1]

    class Methods(abc.ABC):
        def __init__(self, unused: Hint = None) -> None: ...

        def plain(self, position: Hint, move: Hint) -> Hint:
            return move.col

        @harness.bot(board="flat")
        def bot(self, board: Hint) -> Hint:
            return board.index(" ")

    @dataclasses.dataclass
    class Learner:
        games: Hint = 0

        def __call__(self, position: Hint, move: Hint) -> Hint:
            return (move.cell + self.games) % 4

        def learn(self, game: Hint) -> None:
            self.games += 1

    class Batch:
        def score(self, turn: Hint) -> Hint:
            return 0 * turn.grid
"""


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are lazy from Python 3.14")
@pytest.mark.parametrize("how", [{"jobs": 1}, {"jobs": 2}, {"jobs": 1, "faults": "forfeit"}])
@pytest.mark.filterwarnings("error:playing on one core")
@pytest.mark.parametrize("as_objects", [False, True])
def test_annotations_may_name_what_only_a_type_checker_imports(mnk, how, as_objects):
    names = ["plain", "line", "bot", "evaluation", "compiled", "Learner", "Batch"]
    names += ["Methods().plain", "Methods().bot"]

    def games(source, jobs, **settings):
        scope = {"__name__": "__main__"}
        exec(write("mine.py", source).read_text(), scope)
        entries = {
            name: eval(name, scope) if as_objects else f"mine.py:{name.replace('()', '')}"
            for name in names
        }
        return games_of(harness.run({"games": 2, "strategies": entries, **settings}, jobs=jobs))

    assert games(ANNOTATED, **how) == games(ANNOTATED.replace("Hint", "object"), jobs=1)


@pytest.mark.parametrize(
    ("system", "machine"),
    [("darwin", "x86_64"), ("darwin", "arm64"), ("win32", "AMD64")],
)
def test_each_system_has_one_pin_within_each_bound(system, machine):
    def applying(lines):
        there = {"sys_platform": system, "platform_machine": machine}
        return [it for it in map(Requirement, lines) if not it.marker or it.marker.evaluate(there)]

    pins = {}
    for pin in applying((ROOT / "constraints.txt").read_text().splitlines()[1:]):
        assert pin.name.lower() not in pins
        pins[pin.name.lower()] = str(pin.specifier).removeprefix("==")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for bound in applying(project["dependencies"]):
        assert pins[bound.name] in bound.specifier
    assert pins["numba"].startswith("0.62") == (machine == "x86_64")


@pytest.mark.skipif(not shutil.which("make"), reason="make isn't on PATH")
def test_make_refuses_an_old_python_and_replaces_its_venv(tmp_path):
    def make(*arguments):
        command = ["make", "-f", ROOT / "Makefile", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    for name in ("pyproject.toml", "constraints.txt", ".venv/pyvenv.cfg", ".venv/has-base"):
        write(tmp_path / name, "")
    python = write(tmp_path / ".venv/bin/python", f'#!/bin/sh\nexec "{sys.executable}" "$@"')
    python.chmod(0o755)
    assert "venv --clear" not in make("--dry-run", "run").stdout
    pretend = "import sys; sys.version_info = (3, 9)"
    write(python, f'#!/bin/sh\nexec "{sys.executable}" -c "{pretend}; $2"')
    plan = make("--dry-run", "run").stdout
    assert plan.index("venv --clear") < plan.index("pip install")
    assert "isn't Python 3.11 or later" in make("run", f"PYTHON={python}").stderr
