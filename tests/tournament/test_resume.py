"""Results folders: interrupting, killing, damaging, resuming, extending and replacing a run."""

import json
import os
import resource
import signal
import subprocess
import types
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from support import GATED, MNK, contents, games_of, has_ended, tables_of, wait_until, write

import harness

pytestmark = pytest.mark.usefixtures("no_plots")

BASE = {"seed": 1, "games": 40, "strategies": {"a": "random", "b": "subgame", "c": "mine.py:f"}}


@pytest.fixture
def finished(mnk):
    """A finished run of a.yaml in results/a."""
    write("mine.py", "def f(position, move):\n    return move.row")
    assert mnk("run", write("a.yaml", json.dumps(BASE))).status == 0
    return Path("results/a")


def shards(folder="results/a"):
    return sorted(Path(folder, "games.parquet").glob("[0-9]*"))


@contextmanager
def stalled_run(jobs):
    """`mnk run` as a process, once it has saved a shard and a strategy waits at the gate."""
    write("mine.py", GATED)
    write("a.yaml", json.dumps(BASE))
    gate = write("gate", "")
    process = subprocess.Popen(
        [*MNK, "run", "a.yaml", "--jobs", str(jobs)],
        env=os.environ | {"GATE": str(gate.absolute())},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    try:
        wait_until(lambda: shards() and list(Path().glob("gate-*")))
        family = psutil.Process(process.pid).children(recursive=True)
        yield process
        wait_until(lambda: all(map(has_ended, family)), seconds=20)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


def assert_resumes_as_if_unbroken(mnk):
    assert "--resume" in mnk("run", "a.yaml").err
    assert mnk("run", "a.yaml", "--resume").status == 0
    assert mnk("run", "a.yaml", "--out", "unbroken").status == 0
    assert games_of("results/a") == games_of("unbroken")
    assert tables_of("results/a") == tables_of("unbroken")


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_says_how_to_resume_and_leaves_no_process(mnk, jobs):
    with stalled_run(jobs) as process:
        assert "another run is writing" in mnk("run", "a.yaml", "--resume").err
        os.killpg(process.pid, signal.SIGINT)
        said = process.communicate(timeout=30)[1]
    assert process.returncode == 130
    assert "--resume" in said
    assert "Traceback" not in said
    assert_resumes_as_if_unbroken(mnk)


def test_workers_die_with_a_killed_parent_and_the_partial_run_can_be_read(mnk):
    with stalled_run(jobs=2) as process:
        process.kill()
    partial = mnk("report", "results/a", "--json").json
    assert (partial["complete"], partial["games"]) == (False, len(games_of("results/a")))
    assert "Partial run" in Path("results/a/report.html").read_text()
    assert_resumes_as_if_unbroken(mnk)


def test_a_dead_worker_stops_the_run(mnk):
    with stalled_run(jobs=2) as process:
        os.kill(int(next(Path().glob("gate-*")).name[5:]), signal.SIGKILL)
        said = process.communicate(timeout=30)[1]
    assert process.returncode == 1
    assert "a worker process died" in said
    assert_resumes_as_if_unbroken(mnk)


def test_ctrl_c_stops_a_search_inside_a_kernel(tmp_path):
    script = """
        import harness
        from numba.core import event
        position = harness.Position(harness.Board(12, 12, 5))
        harness.heuristic("subgame", depth=3)(position, 1)  # depths 1 and 2 have other kernels
        deep = harness.heuristic("subgame", depth=12)
        with event.install_recorder("numba:compiler_lock") as compiled_or_loaded:
            try:
                print(flush=True)
                deep(position, 1)
            except KeyboardInterrupt:
                print("interrupted; uses of the compiler:", len(compiled_or_loaded.buffer))
    """
    command = [MNK[0], write(tmp_path / "deep.py", script)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline() == b"\n"
            began = sum(psutil.Process(process.pid).cpu_times())
            wait_until(lambda: sum(psutil.Process(process.pid).cpu_times()) > began + 0.3)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=30)[0] == b"interrupted; uses of the compiler: 0\n"
        finally:
            process.kill()


def test_a_disk_that_takes_no_more_leaves_whole_shards(mnk):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))

    write("a.yaml", "games: 2000\nboards: [2x2, 9x9]\nstrategies: [random, constant]")
    stopped = subprocess.run(
        [*MNK, "run", "a.yaml"],
        preexec_fn=limit_file_size,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},  # Python would keep cut-off .pyc files
        capture_output=True,
        text=True,
    )
    assert stopped.returncode == 1
    assert "can't write" in stopped.stderr
    assert 0 < len(games_of("results/a")) < 4000
    assert_resumes_as_if_unbroken(mnk)


@pytest.mark.parametrize("damage", [b"", b"PAR1", None], ids=["empty", "cut", "one bit"])
def test_a_damaged_shard_is_played_again(mnk, finished, damage):
    games, tables, shard = games_of(finished), tables_of(finished), shards()[1]
    data = bytearray(shard.read_bytes())
    data[40] ^= 1
    shard.write_bytes(data if damage is None else damage)
    assert "is damaged" in mnk("run", "a.yaml", "--resume").err
    assert (games_of(finished), tables_of(finished)) == (games, tables)


def test_a_finished_run_is_shown_again_and_not_played(mnk, finished):
    before = {shard: shard.stat().st_mtime_ns for shard in shards()}
    assert "highest score" in mnk("run", "a.yaml").out
    assert {shard: shard.stat().st_mtime_ns for shard in shards()} == before


def test_resume_extends_a_run_and_plays_only_what_is_new(mnk, finished):
    before = {shard: shard.stat().st_mtime_ns for shard in shards()}
    strategies = {"d": "expert"} | BASE["strategies"]
    write(
        "a.yaml", json.dumps(BASE | {"games": 70, "boards": ["4x3", 3], "strategies": strategies})
    )
    assert_resumes_as_if_unbroken(mnk)
    assert {shard: shard.stat().st_mtime_ns for shard in before} == before


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"seed": 2}, "seed was 1 and is now 2"),
        ({"games": 20}, "games was 40 and is now 20. Add --games 40 to keep them"),
        ({"openings": {"random_plies": 1}}, "openings was"),
        ({"strategies": BASE["strategies"] | {"b": "{use: subgame, depth: 2}"}}, "depth was 1"),
        ({"strategies": {"a": "random", "b": "subgame"}}, "'c' is gone"),
        (None, "mine.py changed"),
    ],
)
def test_a_different_run_is_refused_and_nothing_is_lost(mnk, finished, change, words):
    before = contents(finished)
    write("a.yaml", json.dumps(BASE | (change or {})))
    if change is None:
        write("mine.py", "def f(position, move):\n    return move.col")
    reply = mnk("run", "a.yaml", "--resume")
    assert (reply.status, contents(finished)) == (2, before)
    assert words in reply.err


def test_force_removes_only_what_a_run_wrote(mnk, finished):
    mine = [write(finished / name, "mine") for name in ("notes.csv", "plots/my.png", "a/b.txt")]
    write("a.yaml", "games: 4\nboards: 4x4\nstrategies: [random, expert]")
    assert mnk("run", "a.yaml", "--force").status == 0
    assert {key[0] for key in games_of(finished)} == {"4x4x4"}
    assert not list(finished.glob("plots/*3x3*"))
    assert [path.read_text() for path in mine] == ["mine"] * 3


def test_someone_elses_files_are_never_overwritten(mnk):
    theirs = write("results/a/standings.csv", "mine")
    reply = mnk("run", write("a.yaml", "strategies: [random, expert]"), "--force")
    assert (reply.status, theirs.read_text()) == (2, "mine")


@pytest.mark.parametrize("command", [["report", "results/a"], ["run", "a.yaml", "--force"]])
def test_a_newer_format_is_refused(mnk, finished, command):
    manifest = finished / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format_version": 99}))
    before, reply = contents(finished), mnk(*command)
    assert (reply.status, contents(finished)) == (2, before)
    assert "format version 99" in reply.err


def test_a_change_in_a_module_that_a_function_calls_is_noticed(tmp_path, no_plots):
    def run(cell):
        helpers = types.ModuleType("helpers")
        exec(f"def likes(move): return move == {cell}", vars(helpers))
        mine = eval("lambda position, move: helpers.likes(move)", {"helpers": helpers})
        return harness.run({"games": 10, "strategies": [mine, "random"]}, out=tmp_path, resume=True)

    assert games_of(run(5)) == games_of(run(5))
    with pytest.raises(harness.InputError, match="changed"):
        run(1)
