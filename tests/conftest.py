import gc
import inspect
import json
import math
import os
import shutil
import signal
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from unittest.mock import patch

import loky
import pytest
import typer
import warm_pool
from filelock import FileLock
from hypothesis import HealthCheck, settings
from numba.core.caching import NullCache
from numba.core.dispatcher import Dispatcher

from harness.api import painter
from harness.cli.app import main
from harness.game.streams import stream
from harness.kernels import clock
from harness.solver import tablebase
from harness.tournament.matches import local_pool, runner

# A background job ignores Ctrl-C, and the processes that the tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# As in `mnk` itself: the libraries' objects are never garbage, and our matrices are small.
gc.set_threshold(100_000)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# As in a pool's workers: glibc keeps freed memory, and doesn't ask the system for it again.
os.environ |= {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(128 << 20)}

# Playwright reads the stack for every call, and would search all modules for xdist's own code.
inspect.modulesbyfile["<string>"] = "__main__"
# Typer would build every subcommand again for each call of `main`.
typer.main.get_command = cache(typer.main.get_command)
# The tests go through far more small boards than a user does.
tablebase.tablebase_of = lru_cache(32)(tablebase.tablebase_of.__wrapped__)
# Every core has tests to run, so a pool starts only where a test asks for `jobs`.
runner.SECONDS_WORTH_A_POOL = local_pool.SECONDS_WORTH_A_POOL = math.inf
if os.name == "posix":
    loky.ProcessPoolExecutor = warm_pool.executor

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


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory, worker_id):
    """One for all the workers of this run."""
    own = tmp_path_factory.getbasetemp()
    return own if worker_id == "master" else own.parent


@pytest.fixture(scope="session", autouse=True)
def one_worker_compiles_each_kernel(shared_folder):
    """The others wait, and then find it in the cache."""
    compile_kernel = Dispatcher.compile

    def compile_in_turn(kernel, signature):
        if isinstance(kernel._cache, NullCache):
            return compile_kernel(kernel, signature)
        name = f"{kernel.py_func.__module__}.{kernel.py_func.__name__}"
        lock = FileLock(shared_folder / f"{name}.lock")
        with clock.paused(), lock:  # or the wait would count as a strategy's time
            return compile_kernel(kernel, signature)

    Dispatcher.compile = compile_in_turn


def pytest_runtest_logstart():
    """What earlier tests have left alive, such as compiled kernels, needs no second look."""
    gc.collect()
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


def _shape_of(manifest, totals):
    """What building a figure may fail on: too few games, a clean sweep, no times, odd settings."""
    config, pairings = manifest.config, set()
    for each in totals.values():
        works = each.stats.activity.values() if each.stats else ()
        are_timed = sorted({(done.positions > 0, done.processor_seconds > 0) for done in works})
        is_swept = each.played in each.by_outcome[[0, 4, 8]]  # all lost, all drawn or all won
        pairings.add((min(each.played, 2), is_swept, *are_timed))
    sizes = (len(config["strategies"]), len(manifest.withdrawn), len(totals))
    return sizes, sorted(pairings), manifest.sweeps


def _paint_new_shapes(built, manifest, totals, formats, paint=painter._paint):
    """Each kind of figure is built for the first run of each shape, since that may fail.

    The folder `built` has a file for each that any worker has built.
    """
    from matplotlib.figure import Figure

    from harness.reporting.plots import drawings

    if not all(name.isascii() and name.isprintable() for name in manifest.config["strategies"]):
        return paint(manifest, totals, formats)  # building finds the names that need a key

    def images_of(wanted, formats, draw=drawings.images_of):
        shape = _shape_of(manifest, totals)
        notes = {it: built / f"{it.kind}-{stream(shape)}.built" for it in wanted}
        plots = draw(
            [it._replace(draw=Figure) if notes[it].exists() else it for it in notes], formats
        )
        for note in notes.values():
            note.touch()
        return plots

    with patch.object(drawings, "images_of", images_of):
        return paint(manifest, totals, formats)


@pytest.fixture
def no_plots(monkeypatch, shared_folder):
    """Drawing takes most of a small run's time, so tests of other things get blank images."""
    monkeypatch.setattr("harness.reporting.plots.style.image_bytes", lambda *_: b"")
    monkeypatch.setattr(painter, "_paint", partial(_paint_new_shapes, shared_folder))
    # Finding losing moves takes a share of a run's time, which such a run has less of.
    monkeypatch.setattr("harness.tournament.results.findings.own_losses._affordable", lambda _: 1)


@pytest.fixture
def one_worker(monkeypatch):
    """Any pool has a single process, for tests of what reaches a worker and what comes back."""
    monkeypatch.setattr(runner, "LocalPool", lambda _: local_pool.LocalPool(1))


@pytest.fixture(autouse=True)
def no_trials(monkeypatch):
    """Trying forms of `as` takes a second for each failure. Its own tests override this."""
    monkeypatch.setattr("harness.entrants.adapters.advice._findings", lambda _: None)
    monkeypatch.setattr("harness.tournament.config.forecast.misreading", lambda *_: None)


def _installed(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        assert not os.environ.get("CI"), f"CI must install {names[0]}"
        pytest.skip(f"{names[0]} isn't on PATH")
    return path


@pytest.fixture(scope="module")
def playwright():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def browser(playwright):
    path = _installed("chromium-headless-shell", "chromium", "chromium-browser")
    with playwright.chromium.launch(executable_path=path, args=["--disable-gpu"]) as launched:
        yield launched


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def each_browser(request, playwright):
    """A tab in each, which a module's tests share."""
    if request.param == "chromium":
        with request.getfixturevalue("browser").new_page() as page:
            yield page
        return
    path = _installed("firefox-esr", "firefox")
    with playwright.firefox.launch(channel="moz-firefox", executable_path=path) as launched:
        yield launched.new_page()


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
