from .api.comparing import compare as compare
from .api.discovering import discover as discover
from .api.exporting import export as export
from .api.learning import knowledge as knowledge, train as train
from .api.projects import check as check, init as init, list_strategies as list_strategies
from .api.results import Results as Results
from .api.reviewing import replay as replay, review as review
from .api.scoring import evaluate_heuristic as evaluate_heuristic, score as score
from .api.solving import audit as audit, exact as exact, solve as solve
from .api.studies import randomness as randomness, tune as tune
from .api.tournaments import load as load, report as report, run as run
from .entrants.definitions import (
    LineHeuristic as LineHeuristic,
    bot as bot,
    evaluation as evaluation,
    line_heuristic as line_heuristic,
    preset as preset,
)
from .entrants.heuristics import heuristic as heuristic
from .entrants.python.turn import Turn as Turn
from .errors import HarnessWarning as HarnessWarning, InputError as InputError, RunError as RunError
from .game.board import Board as Board
from .game.position import Move as Move, Position as Position
from .inputs.values import Range as Range
from .version import __version__ as __version__
