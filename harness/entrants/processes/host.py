"""The process in which one user's entry lives. It answers pickled calls of `Host`'s methods."""

import faulthandler
import os
import pickle
import sys
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from harness.entrants.identity import code_hashes
from harness.entrants.kinds.learner import LearnerInstances
from harness.entrants.options import FOR_LEARNERS, SHARED
from harness.entrants.python import user_code
from harness.entrants.python.pickling import pack
from harness.entrants.spec import Spec
from harness.errors import HarnessWarning, InputError, RunError, Timeout
from harness.game import Batch, Board
from harness.game.geometry import geometry
from harness.kernels import Array, clock
from harness.kernels.jit import load_numba
from harness.players.scorer import Scorer

_HEARTBEAT_SECONDS = 0.01


class ScorerState(NamedTuple):
    """What a Scorer has come to know of itself."""

    uses_chance: bool
    repeats: bool
    warning: str | None

    @classmethod
    def of(cls, scorer: Scorer) -> "ScorerState":
        return cls(scorer.uses_chance, scorer.repeats, scorer.warning)


class OnBoard(NamedTuple):
    seconds_per_move: float
    memory_kind: str | None
    state: ScorerState


class Description(NamedTuple):
    """All that the harness needs of an entry whose code it doesn't load.

    `parcel` is the pickled Spec, which only a host opens. In `plain`, NULs enclose each path.
    """

    parcel: bytes
    use: str
    is_object: bool
    name: str
    doc: str
    plain: dict[str, Any]
    options: dict[str, Any]
    hashes: dict[str, str]
    is_learner: bool
    boards: dict[Board, OnBoard]


class Host:
    _spec: Spec
    _scorer: Scorer

    def load(self, parcel: bytes, folder: Path) -> None:
        self._spec = Spec.parse(pickle.loads(parcel), folder)
        self._spec.strategy  # noqa: B018 - runs the user's file
        if "numba" in sys.modules:  # so that the clock stops while the user's own code compiles
            load_numba()

    def change(self, options: Mapping[str, Any], folder: Path) -> None:
        self._spec = self._spec.with_options(options, folder)

    def apply(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return function(self._spec, *arguments)

    def describe(self, boards: Sequence[Board]) -> Description:
        spec, on_boards = self._spec, {}
        for board in boards:
            user_code.begin_move()
            with spec.player(board) as player:
                scorer = player.scorer
                kind = scorer.memory.kind if scorer.memory else None
                on_boards[board] = OnBoard(scorer.seconds_per_move(), kind, ScorerState.of(scorer))
        return Description(
            parcel=pack(spec),
            use=spec.origin.use,
            is_object=spec.origin.given is not None,
            name=spec.name,
            doc=spec.doc,
            plain=spec.plain(lambda path: f"\0{path}\0"),
            options={name: spec.options[name] for name in SHARED | FOR_LEARNERS},
            hashes=code_hashes(spec),
            is_learner=spec.is_learner,
            boards=on_boards,
        )

    def start(self, board: Board) -> None:
        self._scorer = self._spec.scorer(board)
        if isinstance(self._scorer.memory, LearnerInstances):
            self._scorer.memory.defers_failures = True

    def score(self, ply: int, arrays: list[Array], candidates: Array, exact: bool) -> Any:
        board = self._scorer.board
        scores = self._scorer.score(Batch(board, geometry(board), ply, *arrays), candidates, exact)
        return scores, ScorerState.of(self._scorer)

    def label(self, score: float) -> str | None:
        return self._scorer.label(score)

    def remember(self, method: str, *arguments: Any) -> Any:
        return getattr(self._scorer.memory, method)(*arguments)


class _Overtime(BaseException):
    """Not an Exception, so that it isn't taken for the user's own."""


class _Stopwatch:
    """Times each move in processor seconds, and tells the parent that moves are being made."""

    def __init__(self, send: Callable[[Any], None]) -> None:
        self._send = send
        self.reset(None)

    def reset(self, limit: float | None) -> None:
        self._limit, self.longest = limit, 0.0
        self._began = self._paused_at = time.process_time()
        self._told = time.monotonic()

    def lap(self) -> None:
        now = time.process_time()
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
        self._send(("compiling" if begins else "working", None))


def serve() -> None:
    # The pipes move out of the way of the user's `print` and `input`.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    faulthandler.enable()
    warnings.simplefilter("ignore", HarnessWarning)

    def send(message: Any) -> None:
        replies.write(pickle.dumps(message))
        replies.flush()

    host, stopwatch = Host(), _Stopwatch(send)
    user_code.on_each_move.append(stopwatch.lap)
    clock.on_pause.append(stopwatch.pause)
    send(("done", (None, 0.0)))
    while requests.peek():
        method, limit, arguments = pickle.load(requests)
        stopwatch.reset(limit)
        try:
            answer = getattr(host, method)(*arguments)
            stopwatch.lap()
            send(("done", (answer, stopwatch.longest)))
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
