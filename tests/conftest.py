import gc
import json
import os
import shutil
import signal
from dataclasses import dataclass

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings
from numba.core.caching import NullCache
from numba.core.dispatcher import Dispatcher

from harness.cli.app import main

# A background job ignores Ctrl-C, and the processes that the tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# As in `mnk` itself: the libraries' objects are never garbage, and our matrices are small.
gc.set_threshold(100_000)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait for a process or a browser."""
    return os.cpu_count() + 1


@pytest.fixture(scope="session", autouse=True)
def one_worker_compiles_each_kernel(tmp_path_factory):
    """The others wait, and then find it in the cache."""
    locks, compile_kernel = tmp_path_factory.getbasetemp().parent, Dispatcher.compile

    def compile_in_turn(kernel, signature):
        if isinstance(kernel._cache, NullCache):
            return compile_kernel(kernel, signature)
        with FileLock(locks / f"{kernel.py_func.__module__}.{kernel.py_func.__name__}.lock"):
            return compile_kernel(kernel, signature)

    Dispatcher.compile = compile_in_turn


def pytest_collection_finish():
    gc.freeze()


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call():
    """A changed environment needs a new fork server, and pytest changes it for every test."""
    os.environ.pop("PYTEST_CURRENT_TEST", None)


@dataclass
class Reply:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def mnk(capfd, tmp_path, monkeypatch):
    """Runs the command in this process, with an empty folder to work in."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capfd.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return Reply(stopped.value.code, *capfd.readouterr())

    return run


@pytest.fixture
def no_plots(monkeypatch):
    """Drawing takes most of a small run's time, so tests of other things get blank images."""
    monkeypatch.setattr("harness.reporting.plots.style.image_bytes", lambda *_: b"")


@pytest.fixture(autouse=True)
def no_trials(monkeypatch):
    """Trying forms of `as` takes a second for each failure. Its own tests override this."""
    monkeypatch.setattr("harness.entrants.adapters.advice._findings", lambda _: None)
    monkeypatch.setattr("harness.tournament.config.forecast.misreading", lambda *_: None)


@pytest.fixture(scope="module")
def browser():
    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if chromium is None:
        assert not os.environ.get("CI"), "CI must install Chromium"
        pytest.skip("Chromium isn't on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium)
        yield launched
        launched.close()
