import gc
import json
import math
import os
import shutil
import signal
from dataclasses import dataclass
from functools import cache, lru_cache

import pytest
import typer
from filelock import FileLock
from hypothesis import HealthCheck, settings
from numba.core.caching import NullCache
from numba.core.dispatcher import Dispatcher

from harness.api import painter
from harness.cli.app import main
from harness.kernels import clock
from harness.solver import tablebase
from harness.tournament.matches import local_pool, runner

# A background job ignores Ctrl-C, and the processes that the tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# As in `mnk` itself: the libraries' objects are never garbage, and our matrices are small.
gc.set_threshold(100_000)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# Typer would build every subcommand again for each call of `main`.
typer.main.get_command = cache(typer.main.get_command)
# The tests go through far more small boards than a user does.
tablebase.tablebase_of = lru_cache(32)(tablebase.tablebase_of.__wrapped__)
# Every core has tests to run, so a pool starts only where a test asks for `jobs`.
runner.SECONDS_WORTH_A_POOL = local_pool.SECONDS_WORTH_A_POOL = math.inf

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
        lock = FileLock(locks / f"{kernel.py_func.__module__}.{kernel.py_func.__name__}.lock")
        with clock.paused(), lock:  # or the wait would count as a strategy's time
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


_blank_plots = {}


def _paint_once(manifest, totals, formats, paint=painter._paint):
    """Many tests repeat a run. Its figures are built the first time, since that may fail."""
    outcomes = [each.by_outcome.tolist() for each in totals.values()]
    works = [
        done for each in totals.values() if each.stats for done in each.stats.activity.values()
    ]
    are_timed = [(done.positions > 0, done.processor_seconds > 0) for done in works]
    key = repr((manifest.config, manifest.sweeps, manifest.withdrawn, outcomes, are_timed, formats))
    if key not in _blank_plots:
        _blank_plots[key] = paint(manifest, totals, formats)
    return _blank_plots[key]


@pytest.fixture
def no_plots(monkeypatch):
    """Drawing takes most of a small run's time, so tests of other things get blank images."""
    monkeypatch.setattr("harness.reporting.plots.style.image_bytes", lambda *_: b"")
    monkeypatch.setattr(painter, "_paint", _paint_once)


@pytest.fixture
def one_worker(monkeypatch):
    """Any pool has a single process, for tests of what reaches a worker and what comes back."""
    monkeypatch.setattr(runner, "LocalPool", lambda _: local_pool.LocalPool(1))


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
        launched = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        yield launched
        launched.close()


@pytest.fixture(scope="module")
def window(browser):
    """Chromium takes far longer to open a window than a tab, so a blank tab keeps this one open."""
    with browser.new_context() as context:
        context.new_page()
        yield context


@pytest.fixture
def new_tab(window):
    with window.new_page() as page:
        yield page
