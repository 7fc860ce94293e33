"""What Kaggle's ConnectX gives an agent: an observation, and a configuration."""

from typing import Any

from harness.game import Board

MARKS = (1, 2, 0)
_ACT_TIMEOUT, _OVERAGE_TIME = 2, 60  # Kaggle's, in seconds


class Fields(dict[str, Any]):
    """Read by key, or as attributes."""

    def __init__(self, **fields: Any) -> None:
        super().__init__(fields)
        self.__dict__ = self

    def __reduce__(self) -> tuple[Any, ...]:
        # Agents copy their observations, and a copy too must have one value for both ways.
        return Fields, (), None, None, iter(self.items())


def observation(grid: bytes) -> Fields:
    step = len(grid) - grid.count(2)
    board = [MARKS[code] for code in grid]
    return Fields(board=board, mark=MARKS[step % 2], step=step, remainingOverageTime=_OVERAGE_TIME)


def configuration(board: Board) -> Fields:
    return Fields(
        rows=board.height,
        columns=board.width,
        inarow=board.k,
        actTimeout=_ACT_TIMEOUT,
        timeout=_ACT_TIMEOUT,  # its older name
    )
