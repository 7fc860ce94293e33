"""--scheduler, on a real Dask scheduler and workers at 127.0.0.1."""

import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from distributed import Client
from support import GATED, games_of, tables_of, wait_until, write

import harness

pytestmark = pytest.mark.usefixtures("no_plots")

CONFIG = {"games": 60, "boards": [3, "4x3"], "strategies": ["random", "two_ply", "mine.py:f"]}


@contextmanager
def dask(folder, *arguments, **environment):
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    command = [sys.executable, "-m", "dask", *arguments, *local]
    process = subprocess.Popen(
        command, cwd=folder, env=os.environ | environment, stderr=subprocess.DEVNULL
    )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


class Cluster:
    def __init__(self, folder):
        self.folder, self.gate = folder, folder / "gate"
        self.address = json.loads((folder / "scheduler.json").read_text())["address"]

    def worker(self, threads=1, **environment):
        flags = [self.address, "--no-nanny", "--nthreads", str(threads)]
        return dask(self.folder, "worker", *flags, GATE=str(self.gate), **environment)

    def wait_for_workers(self, count):
        with Client(self.address, set_as_default=False) as client:
            wait_until(lambda: len(client.nthreads()) == count)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """It starts with two workers, in a folder that has none of the user's files."""
    folder = tmp_path_factory.mktemp("cluster")
    with dask(folder, "scheduler", "--port", "0", "--scheduler-file", "scheduler.json"):
        file = folder / "scheduler.json"
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        cluster = Cluster(folder)
        with cluster.worker(), cluster.worker():
            cluster.wait_for_workers(2)
            yield cluster


def test_the_games_are_those_of_a_local_run_even_if_a_worker_is_killed(mnk, cluster):
    write("mine.py", GATED)
    config = write("a.yaml", json.dumps(CONFIG))
    harness.run(config, out="local", jobs=1)
    with cluster.worker() as doomed, ThreadPoolExecutor() as thread:
        cluster.wait_for_workers(3)
        cluster.gate.touch()
        try:
            running = thread.submit(harness.run, config, out="remote", scheduler=cluster.address)
            wait_until(Path(f"{cluster.gate}-{doomed.pid}").exists)
            Path("mine.py").unlink()
            doomed.kill()
        finally:
            cluster.gate.unlink()
        running.result()
    assert games_of("remote") == games_of("local")
    assert tables_of("remote") == tables_of("local")


def test_glue_and_the_root_travel_with_an_entry(mnk, cluster):
    write("course/rules.py", "EMPTY = ' '")
    write("s/ada.py", "from course.rules import EMPTY\ndef f(b): return b.index(EMPTY), 0\nexit()")
    write("glue.py", "def seat(code): return lambda board: code.f(board)[0]")
    form = "{role: bot, board: flat, via: glue.py:seat, load: definitions, root: .}"
    config = {"games": 8, "strategies": {"a": f"{{use: s/ada.py, as: {form}}}", "b": "random"}}
    assert games_of(harness.run(config, scheduler=cluster.address)) == games_of(harness.run(config))


def leftmost(position, move):
    return -move.col


def test_functions_that_the_workers_cannot_import(cluster):
    config = {"games": 20, "strategies": {"a": leftmost, "b": lambda position, move: move.row}}
    assert games_of(harness.run(config, scheduler=cluster.address)) == games_of(harness.run(config))


@pytest.mark.parametrize("command", ["tune", "randomness"])
def test_studies(mnk, cluster, command):
    config = """
        games: 40
        series: 4
        openings: {random_plies: 1}
        strategies: [exponential]
        tune: {strategy: exponential, parameters: {factor: [1, 2]}}
        randomness: {epsilon: 0.1}
    """
    write("a.yaml", config)
    assert mnk(command, "a.yaml", "--out", "local", "--jobs", 1).status == 0
    assert mnk(command, "a.yaml", "--out", "remote", "--scheduler", cluster.address).status == 0
    assert tables_of("remote") == tables_of("local")


def test_a_worker_with_several_threads_plays_the_same_games(cluster):
    strategies = {"a": "perfect", "b": "perfect", "c": "random", "d": "{use: subgame, depth: 3}"}
    config = {"games": 12, "boards": "5x5x4", "strategies": strategies}
    cluster.wait_for_workers(2)
    with cluster.worker(threads=6):
        cluster.wait_for_workers(3)
        remote = harness.run(config, scheduler=cluster.address)
    cluster.wait_for_workers(2)
    assert games_of(remote) == games_of(harness.run(config, jobs=1))


def test_supervised_entries_forfeit_as_they_do_here(mnk, cluster):
    source = "import os\ndef f(p, m):\n    print('hm')\n    return os._exit(1) if p.ply == 7 else 0"
    write("mine.py", source)
    strategies = {"mine": "mine.py:f", "left": leftmost, "r": "random"}
    config = {"games": 8, "faults": "forfeit", "strategies": strategies}
    remote = harness.run(config, out="remote", scheduler=cluster.address)
    assert games_of(remote) == games_of(harness.run(config, jobs=1))
    assert "crash" in set(remote.games.end)
    assert any("hm" in log.read_text() for log in Path("remote").rglob("*.log"))
    with Client(cluster.address, set_as_default=False) as client:

        def count():
            own = {it.pid for it in psutil.Process().children(recursive=True)}
            running = psutil.process_iter(["cmdline"])
            return sum(it.pid in own and "reaper.py" not in str(it.info) for it in running)

        # Besides its reaper, each worker may keep its idle fork server.
        wait_until(lambda: max(client.run(count).values()) <= 1, seconds=5)


def test_compare(mnk, cluster):
    arguments = ["compare", "two_ply", "subgame", "--random-plies", 2, "--json"]
    assert mnk(*arguments, "--scheduler", cluster.address).json == mnk(*arguments).json


def test_a_strategys_failure_comes_back_with_its_line(mnk, cluster):
    write("mine.py", "def f(position, move):\n    return 1 / 0")
    reply = mnk("run", write("a.yaml", json.dumps(CONFIG)), "--scheduler", cluster.address)
    assert reply.status == 1
    assert "mine.py, line 2: return 1 / 0" in reply.err


def test_a_worker_with_another_version_is_named(mnk, cluster, tmp_path):
    write("old/mnk_harness-0.1.dist-info/METADATA", "Name: mnk-harness\nVersion: 0.1")
    config = write("a.yaml", "strategies: [random, expert]")
    cluster.wait_for_workers(2)
    with cluster.worker(PYTHONPATH=str(tmp_path / "old")):
        cluster.wait_for_workers(3)
        reply = mnk("run", config, "--scheduler", cluster.address)
    cluster.wait_for_workers(2)
    assert reply.status == 2
    assert "has mnk-harness 0.1" in reply.err


def test_a_worker_with_another_python_is_refused_even_if_it_joins_late(
    mnk, cluster, tmp_path, monkeypatch
):
    write("other/sitecustomize.py", "import platform; platform.python_version = lambda: '3.9.1'")
    config = write("a.yaml", "games: 2\nstrategies: [random, expert, constant, subgame]")
    cluster.wait_for_workers(2)
    with cluster.worker(threads=8, PYTHONPATH=str(tmp_path / "other")):
        cluster.wait_for_workers(3)
        early = mnk("run", config, "--scheduler", cluster.address)
        monkeypatch.setattr(
            "harness.tournament.matches.cluster.Cluster._check_versions", lambda _: None
        )
        late = mnk("run", config, "--scheduler", cluster.address)
    cluster.wait_for_workers(2)
    assert (early.status, late.status) == (2, 2)
    assert "the worker at tcp://127.0.0.1" in early.err
    assert "on Python 3.9, but" in early.err
    assert "on Python 3.9, but" in late.err


def test_an_unreachable_scheduler_and_a_missing_extra(mnk, monkeypatch):
    monkeypatch.setattr("harness.tournament.matches.cluster._CONNECT_SECONDS", 0.3)
    config = write("a.yaml", "strategies: [random, expert]")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        assert "no Dask scheduler answers" in mnk("run", config, "--scheduler", address).err
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert "the extra `cluster`" in mnk("run", config, "--scheduler", address).err
    assert not Path("results").exists()
