"""What Kaggle gives an agent, in ConnectX or, without gravity, in its tic-tac-toe."""

from types import ModuleType
from typing import Any

from harness.game import Board

MARKS = (1, 2, 0)
# Kaggle's, in seconds, by whether there is gravity.
_ACT_TIMEOUT, _OVERAGE_TIME = {True: 2, False: 1}, {True: 60, False: 2}
_RUN_TIMEOUT = 1200


class Fields(dict[str, Any]):
    """Read by key, or as attributes."""

    def __init__(self, **fields: Any) -> None:
        super().__init__(fields)
        self.__dict__ = self

    def __reduce__(self) -> tuple[Any, ...]:
        # Agents copy their observations, and a copy too must have one value for both ways.
        return Fields, (), None, None, iter(self.items())


def observation(board: Board, grid: bytes) -> Fields:
    step = len(grid) - grid.count(2)
    return Fields(
        board=[MARKS[code] for code in grid],
        mark=MARKS[step % 2],
        step=step,
        remainingOverageTime=_OVERAGE_TIME[board.gravity],
    )


def configuration(board: Board, file: str | None) -> Fields:
    return Fields(
        rows=board.height,
        columns=board.width,
        inarow=board.k,
        episodeSteps=max(1000 * board.gravity, board.cells + 1),
        actTimeout=_ACT_TIMEOUT[board.gravity],
        timeout=_ACT_TIMEOUT[board.gravity],  # its older name
        agentTimeout=_OVERAGE_TIME[board.gravity],
        runTimeout=_RUN_TIMEOUT,
        __raw_path__=file,
    )


def agent_in(module: ModuleType) -> Any:
    """Its last callable, or None. A name that is bound twice keeps its first place."""
    return next(filter(callable, reversed(vars(module).values())), None)
