"""The package as users get it: from a wheel, outside the checkout, and with nowhere to write."""

import os
import runpy
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest
from support import MNK, ROOT, write

import harness

COMMANDS = [
    *("run", "score", "replay", "review", "report", "compare", "exact", "audit", "solve", "tune"),
    *("discover", "randomness", "play", "serve", "train", "knowledge", "list", "init", "check"),
]


def files_in(*packages):
    found = [(at, path) for at in packages for path in at.rglob("*.*") if path.suffix != ".pyc"]
    return sorted(path.relative_to(at) for at, path in found)


def test_a_wheel_works_outside_the_checkout_beside_a_users_strategies(tmp_path):
    source, home, work = tmp_path / "source", tmp_path / "venv", tmp_path / "work"
    for name in ("harness", "strategies"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    venv.create(home)
    # The dependencies are borrowed. A plain path entry doesn't bring the editable install along.
    (packages,) = home.glob("lib/*/site-packages")
    write(packages / "borrowed.pth", sysconfig.get_path("purelib"))
    pip = [home / "bin/python", "-m", "pip", "--quiet", "--disable-pip-version-check"]
    alone = ["--no-deps", "--no-build-isolation", "--ignore-installed"]
    wanted = files_in(source / "harness", source / "strategies")
    subprocess.check_call([*pip, "install", *alone, source])  # by way of a wheel
    assert files_in(packages / "harness", packages / "mnk_strategies") == wanted
    write(work / "strategies.py", "raise SystemExit('shadowed')")
    write(work / "strategies/__init__.py", "raise SystemExit('shadowed')")
    subprocess.check_call([home / "bin/mnk", "init"], cwd=work)
    # Each kernel is compiled afresh, so the run needs few: no search, and no lost games.
    write(work / "a.yaml", "games: 10\nboards: 5x5x6\nstrategies: [mine.py:corners, random]")
    for flags, compiles in [([], True), (["--out=again", "--jobs=1"], False)]:
        run = [home / "bin/mnk", "run", "a.yaml", *flags]
        cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        shown = subprocess.check_output(
            run, cwd=work, env=os.environ | cache, stderr=subprocess.STDOUT
        )
        assert (b"Compiling" in shown) == compiles
    assert len(harness.load(work / "results/a").games) == 10


def test_it_runs_with_nowhere_to_keep_compiled_code(tmp_path):
    """A file stands where each cache folder would go, which stops even root."""
    shutil.copytree(ROOT / "harness", tmp_path / "harness", ignore=lambda *_: ["__pycache__"])
    blocked = [write(tmp_path / name, "") for name in ("home", "harness/__pycache__")]
    unset = ("XDG_CACHE_HOME", "NUMBA_CACHE_DIR")
    environment = {key: value for key, value in os.environ.items() if key not in unset}
    shown = subprocess.check_output(
        [*MNK, "score", "X../.../...", "-s", "constant"],
        cwd=tmp_path,
        env=environment | {"HOME": str(blocked[0])},
    )
    assert b"plays 9" in shown
    assert not list(tmp_path.rglob("*.nbc"))


def test_every_kernel_works_when_loaded_from_the_cache(tmp_path, capsys):
    """A kernel that compiles well can still crash the next process, which only loads it."""
    script = """
        import harness
        from numba.core import event
        specs = {each.name: each.name for each in harness.list_strategies()}
        specs["ties"] = {"use": "subgame", "ties": "learned", "depth": 3}
        config = {"games": 2, "series": 2, "boards": ["3x3", "6x3x4"], "strategies": specs}
        config["gauntlet"] = ["random"]
        with event.install_recorder("numba:compile") as compiled:
            print(harness.run(config, jobs=1).standings.wins.tolist())
            print(harness.audit("subgame").blunder_positions)
        print(len(compiled.buffer))
    """
    runpy.run_path(str(write(tmp_path / "script.py", script)))
    first = capsys.readouterr().out.splitlines()
    second = subprocess.check_output([sys.executable, tmp_path / "script.py"], text=True)
    assert second.splitlines() == [*first[:2], "0"]


def test_help_loads_no_heavy_library():
    script = "import sys, harness.cli.app; print({'numpy', 'pandas', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script]) == b"set()\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_with_an_example(mnk, command):
    assert f"Example: mnk {command}" in mnk(command, "--help").out
    assert mnk(command, "-h").out == mnk(command, "--help").out


def test_every_public_name_exists_and_is_documented():
    for name in set(harness.__all__) - {"__version__"}:
        public = getattr(harness, name)
        doc = (public.__doc__ or "").strip()
        assert doc, name
        # A dataclass or named tuple without a docstring is given its signature as one.
        assert not doc.startswith(f"{public.__name__}("), name


def test_init_never_overwrites(mnk):
    mine = write("mine.py", "mine")
    assert (mnk("init").status, mine.read_text()) == (2, "mine")


def test_list_shows_options_with_their_defaults(mnk):
    listed = {each["name"]: each["options"] for each in mnk("list", "--json").json}
    assert listed["exponential"] == {"factor": 5, "attack": 1, "defense": 1, "depth": 1}
    assert "simulations" in mnk("list").out
