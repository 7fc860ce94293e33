"""A message names an argument to Python code, and a flag to the command."""

import ast
import re

import pytest
from support import ROOT, write

import harness

CONFIG = {"games": 4, "strategies": ["random", "two_ply"]}
# Only the command reaches these.
COMMAND_ONLY = (
    "cli/",
    "interactive/",
    "reporting/views/projects.py",
    "reporting/views/replay.py",
    "api/starter/",
)


@pytest.mark.parametrize(
    ("call", "to_python", "typed", "to_command"),
    [
        (
            lambda: harness.compare("random", "two_ply", max_games=1),
            "max_games: ",
            "compare random two_ply --max-games 1",
            "--max-games: ",
        ),
        (
            lambda: harness.compare("random", "two_ply", openings="gone.txt"),
            "openings: ",
            "compare random two_ply --openings gone.txt",
            "--openings: ",
        ),
        (
            lambda: harness.exact("random", "two_ply", random_plies=-1),
            "random_plies: ",
            "exact random two_ply --random-plies -1",
            "--random-plies: ",
        ),
        (
            lambda: harness.exact("mcts", "two_ply"),
            "with `harness.run` or `harness.compare`",
            "exact mcts two_ply",
            "with `mnk run` or `mnk compare`",
        ),
        (
            lambda: [harness.run(CONFIG, out="out", seed=seed, jobs=1) for seed in (1, 2)],
            "Add force=True to replace it, or choose another `out`",
            "run a.yaml --out out --seed 2",
            "Add --force to replace it, or choose another --out",
        ),
    ],
)
def test_each_caller_is_told_in_its_own_words(call, to_python, typed, to_command, mnk, no_plots):
    write("a.yaml", str(CONFIG))
    with pytest.raises(harness.InputError, match=re.escape(to_python)):
        call()
    assert to_command in mnk(*typed.split()).err
    with pytest.raises(harness.InputError, match=re.escape(to_python)):
        call()


def test_no_message_spells_a_flag_or_a_command_itself():
    spelled = set()
    for path in (ROOT / "harness").rglob("*.py"):
        if not path.relative_to(ROOT / "harness").as_posix().startswith(COMMAND_ONLY):
            nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
            docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
            for node in nodes:
                if isinstance(node, ast.Constant) and node not in docstrings:
                    found = re.findall(r"(?<![\w-])--[a-z][\w-]*|`mnk \w*", str(node.value))
                    spelled |= {(path.name, each) for each in found}
    assert spelled == {("version_1.py", "--force")}  # a released sentence, which names both
