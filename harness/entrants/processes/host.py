"""The process in which one user's entry lives. It answers pickled calls of `Host`'s methods."""

import faulthandler
import os
import pickle
import sys
import time
import warnings
from collections.abc import Callable
from operator import attrgetter
from typing import Any, NamedTuple

from harness.entrants.python import global_chance, user_code
from harness.entrants.python.pickling import pack, unseal
from harness.errors import HarnessWarning, InputError, RunError, Timeout
from harness.game import Batch
from harness.kernels import Array, clock
from harness.kernels.jit import load_numba
from harness.players.activity import ProcessTime
from harness.players.scorer import Scorer

_HEARTBEAT_SECONDS = 0.01


class ScorerFacts(NamedTuple):
    """What a Scorer says of itself. It may come to know better as it plays."""

    seconds_per_move: float
    memory_kind: str | None
    follows_games: bool
    depends_on_history: bool
    gives_scores: bool
    uses_chance: bool
    repeats: bool
    warning: str | None

    @classmethod
    def of(cls, scorer: Scorer) -> "ScorerFacts":
        return cls(
            seconds_per_move=scorer.seconds_per_move(),
            memory_kind=scorer.memory.kind if scorer.memory else None,
            follows_games=scorer.follows_games,
            depends_on_history=scorer.depends_on_history,
            gives_scores=scorer.gives_scores,
            uses_chance=scorer.uses_chance,
            repeats=scorer.repeats,
            warning=scorer.warning,
        )


class Host:
    """It keeps a scorer for each of the entry's players, under the number that the caller gave."""

    def __init__(self) -> None:
        self._scorers: dict[int, Scorer] = {}
        self._knows_numba = False
        user_code.on_each_move.append(self._notice_numba)

    def run(self, work: bytes) -> bytes:
        with user_code.starting():
            unsealed = unseal(work)
        return pack(unsealed(), sealed=True)

    def start(self, number: int, make_scorer: bytes, in_use: set[int]) -> None:
        for ended in self._scorers.keys() - in_use:
            self._scorers.pop(ended).close()
        self._scorers[number] = scorer = unseal(make_scorer)()
        if scorer.memory:
            scorer.memory.defers_failures = True

    def score(self, number: int, batch: Batch, candidates: Array, exact: bool) -> Any:
        scorer = self._scorers[number]
        scores = scorer.score(batch, candidates, exact)
        return scores, scorer.depths, scorer.uses_chance, scorer.repeats, scorer.warning

    def forward(self, number: int, method: str, *arguments: Any) -> Any:
        """Call any other method of a scorer, such as `label` or `memory.learn`."""
        return attrgetter(method)(self._scorers[number])(*arguments)

    def _notice_numba(self) -> None:
        """So that the clock stops while the user's own code compiles."""
        if not self._knows_numba and "numba" in sys.modules:
            self._knows_numba = True
            load_numba()


class _Overtime(BaseException):
    """Not an Exception, so that it isn't taken for the user's own."""


class _Stopwatch:
    """Times each move in processor seconds, and tells the parent that moves are being made."""

    def __init__(self, send: Callable[[Any], None]) -> None:
        self._send, self._phase = send, "working"
        self.reset(None)

    def reset(self, limit: float | None) -> None:
        self._limit, self.total, self.longest = limit, 0.0, 0.0
        self._began = self._paused_at = time.process_time()
        self._told = time.monotonic()

    def lap(self) -> None:
        if self._phase == "starting":
            return
        now = time.process_time()
        self.total += now - self._began
        self.longest, self._began = max(self.longest, now - self._began), now
        if self._limit is not None and self.longest > self._limit:
            raise _Overtime
        if time.monotonic() - self._told > _HEARTBEAT_SECONDS:
            self._told = time.monotonic()
            self._send(("working", None))

    def pause(self, begins: bool) -> None:
        if begins:
            self._paused_at = time.process_time()
        else:
            self._began += time.process_time() - self._paused_at
        self._send(("compiling" if begins else self._phase, None))

    def start(self, begins: bool) -> None:
        """The parent holds what lies between the two calls to `start_time`."""
        self.lap()
        self._phase, self._began = "starting" if begins else "working", time.process_time()
        self._send((self._phase, None))


def serve() -> None:
    # The pipes move out of the way of the user's `print` and `input`.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    faulthandler.enable()
    global_chance.are_shared = False
    warnings.simplefilter("ignore", HarnessWarning)

    def send(message: Any) -> None:
        replies.write(pickle.dumps(message))
        replies.flush()

    host, stopwatch = Host(), _Stopwatch(send)
    user_code.on_each_move.append(stopwatch.lap)
    user_code.on_starting.append(stopwatch.start)
    clock.on_pause.append(stopwatch.pause)
    send(("done", (None, ProcessTime())))
    while requests.peek():
        method, limit, arguments = pickle.load(requests)
        stopwatch.reset(limit)
        try:
            answer = getattr(host, method)(*arguments)
            stopwatch.lap()
            send(("done", (answer, ProcessTime(stopwatch.total, stopwatch.longest))))
        except _Overtime:
            send(("failed", Timeout(f"took more than {limit:g} s of processor time")))
        except (InputError, RunError) as error:
            send(("failed", error))
        except BaseException as error:
            send(("failed", RunError(user_code.describe_failure(error, "in its process"))))


if __name__ == "__main__":
    # Under its own name, so that what it pickles can be read by the parent.
    from harness.entrants.processes import host

    host.serve()
