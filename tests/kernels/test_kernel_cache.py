"""Compiled code is kept between processes, but never when it is stale or damaged."""

import os
import shutil
import subprocess

import pytest
from support import MNK, ROOT, write

PLUG_IN = """
    from harness.kernels.jit import kernel
    from .parts.deep import factor

    @kernel
    def answer():
        return factor()
"""
PART = """
    from harness.inputs.further import NUMBER
    from harness.kernels.jit import inlined

    @inlined
    def factor():
        return 2 * NUMBER
"""


@pytest.fixture
def answer(tmp_path):
    """Runs a kernel that reaches a subfolder of its own package, and through it the harness."""
    shutil.copytree(ROOT / "harness", tmp_path / "harness", ignore=lambda *_: ["__pycache__"])
    write(tmp_path / "plug_in/code.py", PLUG_IN)
    write(tmp_path / "plug_in/parts/deep.py", PART)
    write(tmp_path / "harness/inputs/further.py", "NUMBER = 3")
    script = "from plug_in.code import answer as f; print(f(), len(f.compiled.stats.cache_hits))"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    command = [MNK[0], "-B", "-c", script]
    return lambda: subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)


def test_a_change_in_any_source_that_a_kernel_reaches_is_noticed(answer, tmp_path):
    assert (answer(), answer()) == ("6 0\n", "6 1\n")
    write(tmp_path / "plug_in/parts/deep.py", PART.replace("2 *", "5 *"))
    assert answer() == "15 0\n"
    write(tmp_path / "harness/inputs/further.py", "NUMBER = 4")
    assert answer() == "20 0\n"


def test_an_empty_or_damaged_cache_is_rebuilt(answer, tmp_path):
    answer()
    for suffix, damage in [("nbi", b""), ("nbi", b"\x80\x04cnowhere\nnothing\n."), ("nbc", b"")]:
        (file,) = (tmp_path / "cache").rglob(f"*.{suffix}")
        file.write_bytes(damage)
        assert (answer(), answer()) == ("6 0\n", "6 1\n")
