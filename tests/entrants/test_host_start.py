"""A forked host is as good as a new process."""

import os
import signal
import subprocess
import sys
from contextlib import closing
from pickle import dumps

import psutil
import pytest
from support import has_ended, wait_until, write

from harness.entrants.limits import Limits
from harness.entrants.processes.hosts import HostProcess
from harness.errors import Crash

pytestmark = pytest.mark.skipif(not psutil.LINUX, reason="only Linux forks its hosts")


class Evaluated:
    """Whoever unpickles it evaluates the expression."""

    def __init__(self, expression):
        self.expression = f"(lambda os, sys, np: {expression})"
        self.expression += "(*map(__import__, ['os', 'sys', 'numpy']))"

    def __reduce__(self):
        return eval, (self.expression,)


def value_in(host, expression):
    host.send(dumps(("__setattr__", None, ("seen", Evaluated(expression)))))
    host.receive(None)
    return host.call("__getattribute__", None, "seen")


def started():
    host = HostProcess("entry", Limits())
    host.call("__sizeof__", None)
    return closing(host)


def server_of(host):
    return psutil.Process(host.pid).parent().parent()


def test_a_host_gets_the_folder_environment_and_path_of_its_start(tmp_path, monkeypatch):
    with started() as first:
        monkeypatch.chdir(tmp_path)
        with started() as second:
            assert value_in(second, "os.getcwd()") == str(tmp_path)
        monkeypatch.setenv("COURSE", "games")
        monkeypatch.syspath_prepend(write(tmp_path / "lib" / "notes.py", "TEXT = 'hi'").parent)
        with started() as third:
            assert value_in(third, "os.environ['COURSE']") == "games"
            assert value_in(third, "__import__('notes').TEXT") == "hi"
        assert value_in(first, "os.environ.get('COURSE')") is None


def test_another_path_for_imports_needs_no_other_server(tmp_path, monkeypatch):
    monkeypatch.setenv("COURSE", "paths")  # so that the server starts with the first path
    servers = set()
    for name in ("ada", "ben"):
        folder = write(tmp_path / name / "notes.py", f"TEXT = {name!r}").parent
        with monkeypatch.context() as patch:
            patch.syspath_prepend(folder)
            with started() as host:
                servers.add(server_of(host))
                assert value_in(host, "__import__('notes').TEXT") == name
                for path in ("sys.path", "os.environ['PYTHONPATH'].split(os.pathsep)"):
                    ours = [each for each in value_in(host, path) if str(tmp_path) in each]
                    assert ours == [str(folder)]
    assert len(servers) == 1


def test_hosts_share_a_server_but_no_files_or_chance():
    with started() as first, started() as second:
        assert server_of(first) == server_of(second) != psutil.Process()
        assert server_of(first).num_threads() == 1
        for draw in ("np.random.random()", "__import__('random').random()"):
            assert value_in(first, draw) != value_in(second, draw)
        assert psutil.Process(second.pid).num_fds() == psutil.Process(first.pid).num_fds()
        assert os.getpgid(second.pid) == second.pid


@pytest.mark.parametrize(
    ("ending", "words"),
    [("os._exit(3)", "status 3"), (f"os.kill(os.getpid(), {signal.SIGTERM:d})", "Terminated")],
)
def test_hosts_outlive_their_server_and_still_say_how_they_ended(ending, words):
    with started() as host:
        server = server_of(host)
        server.kill()
        wait_until(lambda: has_ended(server))
        with started() as later:
            assert server_of(later) not in (server, psutil.Process().parent())
        with pytest.raises(Crash, match=words):
            value_in(host, ending)


def test_a_pools_first_worker_starts_with_ctrl_c_blocked():
    # In a new process, where multiprocessing's resource tracker has yet to start.
    script = """
from signal import *
from harness.tournament.matches.local_pool import LocalPool
pool = LocalPool(1)
print(SIGINT in pool.call(pthread_sigmask, SIG_BLOCK, []).result())
print(SIGINT in pthread_sigmask(SIG_BLOCK, []))
pool.close()
"""
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"True", b"False"]
