"""The scorer that stands for a user's entry in a host process."""

import itertools
import math
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

import numpy as np

from harness.entrants.limits import COSTLY_FAULTS
from harness.entrants.processes.host import ScorerFacts
from harness.entrants.processes.hosts import Guest, HostProcess
from harness.entrants.processes.restarting import RestartingScorer
from harness.errors import InputError, RunError
from harness.game import Batch, Board, Games
from harness.kernels import Array, cellsets
from harness.players.scorer import Memory, Scorer
from harness.search.scores import Scores

_MOST_ROWS = 4096
_SECONDS_A_REQUEST = 0.25
_NUMBERS = itertools.count()


class HostedScorer(RestartingScorer):
    """Stands for the scorer of a user's entry, which lives in a host process."""

    def __init__(
        self, board: Board, guest: Guest, make_scorer: Callable[[], Scorer], facts: ScorerFacts
    ) -> None:
        super().__init__(board, guest.limits)
        self._guest, self._make_scorer, self._facts = guest, guest.pack(make_scorer), facts
        self._number = next(_NUMBERS)
        self.follows_games, self.warning = facts.follows_games, facts.warning
        self.depends_on_history, self.gives_scores = facts.depends_on_history, facts.gives_scores
        self.uses_chance, self.repeats = facts.uses_chance, facts.repeats
        self._hosted_memory = _HostedMemory(self, facts.memory_kind) if facts.memory_kind else None
        self.memory = self._hosted_memory
        self.learns = self.memory is not None
        self._rows_at_once = 1

    def new_process(self) -> HostProcess:
        return self._guest.join(self._number)

    def prepare(self) -> None:
        self.call("start", self.limits.start_time, self._make_scorer, self._process.users)
        if self._hosted_memory:
            self._hosted_memory.begin_again()

    def call(self, method: str, seconds: float | None, *arguments: Any) -> Any:
        """A method of `Host`, for this scorer."""
        return self.running().call(method, seconds, self._number, *arguments)

    def close(self) -> None:
        self._printed = self.take_printed()
        if self._process is not None:
            self._process.leave(self._number)
            self._process = None

    def score(self, batch: Batch, candidates: Array, exact: bool) -> Scores:
        """Asks about many positions at once. Only a position that fails alone is at fault."""
        scores, self.faults = Scores.zeros(batch), {}
        self.depths = depths = np.zeros(len(batch), np.int64)
        rows = cellsets.rows_with_a_choice(candidates, exact or self.depends_on_history)
        if self._hosted_memory and (failure := self._hosted_memory.take_failure()):
            for row in range(len(batch)):
                self._fail_in(failure, batch, row)
            return scores
        done = suspect_until = 0
        while done < len(rows) and not self.is_past_hope:
            some = rows[done : done + (1 if done < suspect_until else self._rows_at_once)]
            try:
                answer, depths[some] = self._ask(batch.take(some), candidates[some], exact)
                scores.values[some], scores.tolerance[some] = answer
            except RunError as error:
                self._rows_at_once = 1
                if len(some) > 1:
                    suspect_until = done + len(some)
                    continue
                self._fail_in(error, batch, int(some[0]))
                suspect_until = 0
            done += len(some)
        if done < len(rows):
            self.give_up(rows[done:].tolist())
        return scores

    def advice(self) -> str:
        with suppress(RunError):
            if self.is_running:
                return cast(str, self.call("forward", self.limits.start_time, "advice"))
        return ""

    def label(self, score: float) -> str | None:
        return cast(str | None, self.call("forward", self.limits.start_time, "label", score))

    def seconds_per_move(self) -> float:
        return self._facts.seconds_per_move

    def _fail_in(self, error: RunError, batch: Batch, row: int) -> None:
        if error.fault in COSTLY_FAULTS:  # the host names the position in the others
            (position,) = batch.take(np.array([row])).positions()
            error = type(error)(f"{error} in {position} on {self.board}")
        self.fail(error, row)

    def _ask(self, batch: Batch, candidates: Array, exact: bool) -> tuple[Scores, Array | int]:
        """The scores, and the depths that they come from."""
        process, limit, began = self.running(), self.limits.move_time, time.monotonic()
        answer = self.call("score", limit, batch, candidates, exact)
        scores, depths, uses_chance, repeats, warning = answer
        self.charge(process.latest_call)
        # What one process found out stays true of the next.
        self.uses_chance |= uses_chance
        self.repeats &= repeats
        self.warning = self.warning or warning
        # A batch-scoring class makes all its moves in one, which must stay well within the limit.
        load = max(
            (time.monotonic() - began) / _SECONDS_A_REQUEST,
            2 * process.latest_call.longest_move / (limit or math.inf),
        )
        if load > 1 or len(batch) == self._rows_at_once:
            self._rows_at_once = int(np.clip(len(batch) / max(load, 1 / 8), 1, _MOST_ROWS))
        return scores, 0 if depths is None else depths


class _HostedMemory(Memory):
    """A process that dies takes the memories with it, and its series begin again."""

    def __init__(self, scorer: HostedScorer, kind: str) -> None:
        self._scorer, self.kind = scorer, kind
        self._failure: RunError | None = None

    def begin(self, keys: Array, saved: Any) -> None:
        self._start = keys, saved
        if self._scorer.is_running:
            self._attempt("begin", self._scorer.limits.start_time, keys, saved)

    def begin_again(self) -> None:
        self._call("begin", self._scorer.limits.start_time, *self._start)

    def learn(self, games: Games, side: int) -> None:
        if not self._scorer.is_past_hope:
            self._attempt("learn", self._scorer.limits.move_time, games, side)

    def dump(self) -> Any:
        return self._call("dump", self._scorer.limits.start_time)

    def take_failure(self) -> RunError | None:
        """What went wrong between two games, which the next move pays for."""
        failure, self._failure = self._failure, None
        return failure

    def _call(self, method: str, seconds: float | None, *arguments: Any) -> Any:
        return self._scorer.call("forward", seconds, f"memory.{method}", *arguments)

    def _attempt(self, method: str, seconds: float | None, *arguments: Any) -> None:
        try:
            self._call(method, seconds, *arguments)
        except (InputError, RunError) as error:
            kind = type(error) if isinstance(error, RunError) else RunError
            self._failure = kind(f"{error}, in `{method}`, before its move")
            if not self._scorer.may_forfeit:
                raise kind(f"{error}, in `{method}`") from None
