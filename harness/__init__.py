"""Seeded tournaments, statistics and exact answers for heuristics on any m,n,k board.

The names in `__all__` are the public API. Everything else may change between releases.
"""

import importlib
from typing import TYPE_CHECKING, Any

from harness.version import VERSION as __version__

if TYPE_CHECKING:
    from harness.api.comparing import compare
    from harness.api.learning import knowledge, train
    from harness.api.projects import check, init, list_strategies
    from harness.api.scoring import evaluate_heuristic, score
    from harness.api.solving import audit, exact, solve
    from harness.api.studies import randomness, tune
    from harness.api.tournaments import load, replay, report, run
    from harness.entrants.definitions import LineHeuristic, line_heuristic, preset
    from harness.entrants.heuristics import heuristic
    from harness.entrants.python.turn import Turn
    from harness.errors import HarnessWarning, InputError, RunError
    from harness.game.board import Board
    from harness.game.position import Move, Position
    from harness.inputs.values import Range
    from harness.tournament.results.results import Results

# Each name is imported on first use, so that `mnk --help` needn't wait for Numba or pandas.
_MODULES = {
    "errors": ["HarnessWarning", "InputError", "RunError"],
    "game.board": ["Board"],
    "game.position": ["Move", "Position"],
    "inputs.values": ["Range"],
    "entrants.definitions": ["LineHeuristic", "line_heuristic", "preset"],
    "entrants.heuristics": ["heuristic"],
    "entrants.python.turn": ["Turn"],
    "tournament.results.results": ["Results"],
    "api.scoring": ["evaluate_heuristic", "score"],
    "api.tournaments": ["load", "replay", "report", "run"],
    "api.projects": ["check", "init", "list_strategies"],
    "api.comparing": ["compare"],
    "api.solving": ["audit", "exact", "solve"],
    "api.learning": ["knowledge", "train"],
    "api.studies": ["randomness", "tune"],
}

__all__ = [
    "Board",
    "HarnessWarning",
    "InputError",
    "LineHeuristic",
    "Move",
    "Position",
    "Range",
    "Results",
    "RunError",
    "Turn",
    "__version__",
    "audit",
    "check",
    "compare",
    "evaluate_heuristic",
    "exact",
    "heuristic",
    "init",
    "knowledge",
    "line_heuristic",
    "list_strategies",
    "load",
    "preset",
    "randomness",
    "replay",
    "report",
    "run",
    "score",
    "solve",
    "train",
    "tune",
]


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            globals()[name] = getattr(importlib.import_module(f"harness.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module 'harness' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
