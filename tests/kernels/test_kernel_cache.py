"""Compiled code is kept between processes, but never when it is stale or damaged."""

import os
import shutil
import subprocess
import sys

from support import ROOT, write

PLUG_IN = """
    from harness.kernels.jit import kernel
    from .parts.deep import factor
"""
KERNEL = """
    @kernel
    def answer_{}():
        return factor()
"""
PART = """
    from harness.inputs.further import NUMBER
    from harness.kernels.jit import inlined

    @inlined
    def factor():
        return 2 * NUMBER
"""
DAMAGES = [("nbi", b""), ("nbi", b"\x80\x04cnowhere\nnothing\n."), ("nbc", b"")]


def test_a_damaged_cache_is_rebuilt_and_a_change_in_any_source_is_noticed(tmp_path):
    """The kernels reach a subfolder of their own package, and through it the harness."""
    shutil.copytree(ROOT / "harness", tmp_path / "harness", ignore=lambda *_: ["__pycache__"])
    write(tmp_path / "plug_in/code.py", PLUG_IN + "".join(map(KERNEL.format, range(4))))
    write(tmp_path / "plug_in/parts/deep.py", PART)
    write(tmp_path / "harness/inputs/further.py", "NUMBER = 3")

    def answers_and_hits(kernels):
        script = f"""if True:
            from plug_in import code
            for number in range({kernels}):
                answer = getattr(code, f"answer_{{number}}")
                print(answer(), len(answer.compiled.stats.cache_hits))
        """
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        command = [sys.executable, "-B", "-c", script]
        shown = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
        return shown.splitlines()

    assert answers_and_hits(4) == 4 * ["6 0"]
    for number, (suffix, damage) in enumerate(DAMAGES):
        (file,) = (tmp_path / "cache").rglob(f"*answer_{number}*.{suffix}")
        file.write_bytes(damage)
    assert answers_and_hits(4) == ["6 0", "6 0", "6 0", "6 1"]
    assert answers_and_hits(4) == 4 * ["6 1"]

    write(tmp_path / "plug_in/parts/deep.py", PART.replace("2 *", "5 *"))
    assert answers_and_hits(1) == ["15 0"]
    write(tmp_path / "harness/inputs/further.py", "NUMBER = 4")
    assert answers_and_hits(1) == ["20 0"]
