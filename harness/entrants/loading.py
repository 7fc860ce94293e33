"""A user's entry as the harness knows it when only a host process may load its code."""

import hashlib
import numbers
import os
import random
import re
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from harness.entrants.catalog import Origin, installed
from harness.entrants.identity import code_hashes
from harness.entrants.limits import Limits
from harness.entrants.options import SHARED
from harness.entrants.processes.command import Command
from harness.entrants.processes.host import Description, OnBoard
from harness.entrants.processes.hosted import HostProcess
from harness.entrants.processes.hosted_scorer import HostedScorer
from harness.entrants.python.pickling import pack
from harness.entrants.spec import Spec
from harness.errors import InputError, RunError
from harness.files import user_path
from harness.game import Batch, Board, Position
from harness.inputs.values import canonical
from harness.kernels import Array
from harness.players.memory.file import MemoryFile
from harness.players.scorer import Scorer

_GAMES_TRIED = 3
_BOARDS_TRIED = 3


class LoadFailure(InputError):
    """A user's entry doesn't load. `hashes` are of the files that could be read."""

    printed = ""
    hashes: Mapping[str, str] = {}


class _ProgramInside:
    """In a list of an entry's code: a command."""


@dataclass(frozen=True, eq=False, kw_only=True)
class SupervisedSpec(Spec):
    """Its `options` are only those that all strategies share. A host knows the others."""

    known: Description = field(repr=False)

    @classmethod
    def of(cls, known: Description, limits: Limits) -> "SupervisedSpec":
        origin = Origin(known.use, given=known.use if known.is_object else None)
        return cls(origin, known.options, known=known, limits=limits)

    def with_options(self, given: Mapping[str, Any], folder: Path = Path()) -> Spec:
        if not given:
            return self
        calls = [("change", given, folder), ("describe", list(self.known.boards))]
        return self.of(_in_a_host(self.known.parcel, Path(), self.limits, calls), self.limits)

    def apply(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """`function(spec, *arguments)` for the real spec."""
        return _in_a_host(self.known.parcel, Path(), self.limits, [("apply", function, *arguments)])

    @property
    def doc(self) -> str:
        return self.known.doc

    @property
    def is_learner(self) -> bool:
        return self.known.is_learner

    @property
    def name(self) -> str:
        return self.known.name

    def plain(self, moved: Callable[[str], str] = str) -> dict[str, Any]:
        shared = {name: self.options[name] for name in SHARED}
        return dict(_with_paths(self.known.plain, moved)) | shared

    def seconds_per_move(self, board: Board) -> float:
        return self._on(board).seconds_per_move

    def scorer(self, board: Board) -> Scorer:
        return HostedScorer(board, self.known.parcel, self._on(board), self.limits)

    def _on(self, board: Board) -> OnBoard:
        if board not in self.known.boards:
            more = _in_a_host(self.known.parcel, Path(), self.limits, [("describe", [board])])
            self.known.boards.update(more.boards)
        return self.known.boards[board]


code_hashes.register(SupervisedSpec, lambda spec: dict(spec.known.hashes))


def supervised_spec(entry: Any, folder: Path, boards: Sequence[Board], limits: Limits) -> Spec:
    """A config's entry, checked on the boards. A user's is loaded in a process of its own.

    Raises LoadFailure if that fails.
    """
    if isinstance(entry, SupervisedSpec):
        return replace(entry, limits=limits)
    code = _users_code_in(entry)
    try:
        if all(isinstance(each, _ProgramInside) for each in code):
            spec = Spec.parse(entry, folder)
            # A program has a process of its own already, but a strategy around one needs a host.
            if spec.is_program or not code:
                spec = replace(spec, limits=limits) if code else spec
                for board in boards:
                    spec.check(board)
                return spec
    except InputError as error:
        raise LoadFailure(*error.faults) if code else error from None
    try:
        known = _in_a_host(_packed(entry, code), folder, limits, [("describe", boards)])
    except LoadFailure as failure:
        failure.hashes = _readable_hashes(code, folder)
        raise
    return SupervisedSpec.of(known, limits)


def try_out(entry: Any, folder: Path, boards: Sequence[Board], limits: Limits) -> list[str]:
    """What goes wrong when a user's entry is asked about a few positions of each board."""
    limits = replace(limits, faults="stop", move_time=limits.move_time or limits.start_time)
    if not _users_code_in(entry):
        return []
    try:
        spec = supervised_spec(entry, folder, boards[:_BOARDS_TRIED], limits)
        for board in boards[:_BOARDS_TRIED]:
            with closing(spec.scorer(board)) as scorer:
                if scorer.memory:
                    scorer.memory.begin(np.zeros(1, np.uint64), None)
                answers = {}
                enough = time.monotonic() + limits.start_time
                for position in _some_positions(board):
                    if time.monotonic() < enough:
                        batch = Batch.of([position])
                        answers[position] = scorer.score(batch, batch.legal, exact=False).values
                if spec.is_program and not scorer.uses_chance:
                    _check_determinism(scorer, answers)
                if scorer.warning:
                    return [scorer.warning]
    except (InputError, RunError) as error:
        return [str(error)]
    return []


def _check_determinism(scorer: Scorer, answers: Mapping[Position, Array]) -> None:
    for key, (position, before) in enumerate(answers.items(), start=1):
        batch = Batch.of([position], np.array([key], np.uint64))
        if (scorer.score(batch, batch.legal, exact=False).values != before).any():
            raise RunError(f"is called `deterministic`, but gave two answers for {position}")


def _some_positions(board: Board) -> list[Position]:
    """Each first move's reply on a small board, and the starts and ends of some random games."""
    chance, start = random.Random(0), Position(board)
    middle = len(start.legal_moves) // 2
    positions = [start, *map(start.play, start.legal_moves[max(0, middle - 4) : middle + 5])]
    for _ in range(_GAMES_TRIED):
        game = [start]
        while not game[-1].result:
            game.append(game[-1].play(chance.choice(game[-1].legal_moves)))
        positions += game[2:4] + game[-3:]
    return [position for position in dict.fromkeys(positions) if not position.result]


def _in_a_host(parcel: bytes, folder: Path, limits: Limits, calls: list[tuple[Any, ...]]) -> Any:
    """What the last of the calls returns, in a process that lives only for them."""
    with closing(HostProcess(limits)) as host:
        try:
            for method, *arguments in [("load", parcel, folder), *calls]:
                answer = host.call(method, limits.start_time, *arguments)
        except (InputError, RunError) as error:
            is_input = isinstance(error, InputError)
            failure = LoadFailure(*error.args if is_input else [f"{error} when it was loaded"])
            failure.printed = host.take_printed()
            raise failure from None
    return answer


def _users_code_in(entry: Any) -> list[Any]:
    """The texts in an entry that name a Python file, its commands, and objects not installed."""
    entry = getattr(entry, "_spec", entry)  # what harness.heuristic returned
    if isinstance(entry, SupervisedSpec):
        return [entry]
    if isinstance(entry, Spec):
        origin = entry.origin
        own = [origin.use] if origin.file else [origin.given] * (origin.given is not None)
        return own + _users_code_in([*entry.options.values()])
    if isinstance(entry, Command):
        return [_ProgramInside()]
    if isinstance(entry, Mapping):
        entry = [*entry.keys(), *entry.values()]
    if isinstance(entry, list | tuple):
        return [code for part in entry for code in _users_code_in(part)]
    if isinstance(entry, str):
        if canonical(entry) == "program" or re.search(r"use\W+program\b", entry, re.IGNORECASE):
            return [_ProgramInside()]
        return [entry] if re.search(r"\.py\s*:", entry, re.IGNORECASE) else []
    is_data = entry is None or isinstance(entry, numbers.Number | os.PathLike | MemoryFile)
    return [] if is_data or any(entry is known for known in installed().values()) else [entry]


def _packed(entry: Any, code: list[Any]) -> bytes:
    try:
        return pack(entry, code)
    except Exception as error:
        raise LoadFailure(f"it can't be sent to a process of its own: {error}") from None


def _readable_hashes(code: list[Any], folder: Path) -> dict[str, str]:
    hashes = {}
    for name in (text.rpartition(":")[0].strip() for text in code if isinstance(text, str)):
        with suppress(OSError, ValueError):
            hashes[name] = hashlib.sha256(user_path(name, folder).read_bytes()).hexdigest()
    return hashes


def _with_paths(value: Any, moved: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {_with_paths(key, moved): _with_paths(each, moved) for key, each in value.items()}
    if isinstance(value, list):
        return [_with_paths(each, moved) for each in value]
    if isinstance(value, str):
        return re.sub("\0(.*?)\0", lambda path: moved(path[1]), value)
    return value
