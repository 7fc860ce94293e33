"""A scorer that asks another process, and outlives its faults."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import Any

from harness.entrants.limits import COSTLY_FAULTS, Limits
from harness.entrants.processes.child import LOG_BYTES, ChildProcess
from harness.errors import Crash, InputError, RunError
from harness.game import Board
from harness.kernels import clock
from harness.players.activity import ProcessTime
from harness.players.scorer import Scorer


class RestartingScorer(Scorer):
    """Starts its process when it is first needed, and again whenever it has died.

    With `faults: forfeit` a position that fails goes into `faults`, and otherwise raises.
    """

    def __init__(self, board: Board, limits: Limits) -> None:
        super().__init__(board)
        self.limits = limits
        self._process: Any = None
        self._printed = ""
        self._costly_faults: list[RunError] = []
        self._process_time = ProcessTime()

    @abstractmethod
    def new_process(self) -> ChildProcess: ...

    @abstractmethod
    def prepare(self) -> None:
        """Get a new process ready for questions."""

    @property
    def may_forfeit(self) -> bool:
        return self.limits.forfeits

    def running(self) -> Any:
        """Its process. Raises RunError if one can't be got ready."""
        if not self.is_running:
            self._printed = self.take_printed()
            with clock.paused():
                try:
                    self._process = self.new_process()
                    self.prepare()
                except (InputError, RunError, OSError) as error:
                    self.close()
                    raise Crash(f"couldn't be started: {error}") from None
        return self._process

    @property
    def is_running(self) -> bool:
        return self._process is not None and not self._process.is_closed

    def fail(self, error: RunError, row: int) -> None:
        """Charge a fault to one position."""
        if error.fault in COSTLY_FAULTS:
            self._costly_faults.append(error)
        if error.fault == "timeout" and (limit := self.limits.move_time):
            self.charge(ProcessTime(limit, limit))
        if not self.may_forfeit:
            raise error from None
        self.faults[row] = error

    @property
    def is_past_hope(self) -> bool:
        """It is sure to be withdrawn, so waiting for it again would only cost time."""
        return len(self._costly_faults) > self.limits.max_faults

    def give_up(self, rows: Iterable[int]) -> None:
        error = type(self._costly_faults[-1])("was no longer asked, being past `max_faults`")
        error.is_presumed = True
        self.faults |= dict.fromkeys(rows, error)

    def charge(self, used: ProcessTime) -> None:
        self._process_time = self._process_time.plus(used)

    def take_process_time(self) -> ProcessTime:
        used, self._process_time = self._process_time, ProcessTime()
        return used

    def take_printed(self) -> str:
        printed, self._printed = self._printed, ""
        return (printed + (self._process.take_printed() if self._process else ""))[:LOG_BYTES]
