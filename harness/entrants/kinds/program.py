"""`use: program`: a command in any language, and the scorer that asks it."""

import math
import re
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from time import perf_counter
from typing import Annotated, Any, Literal

from harness.entrants.kinds import Kind, Settings
from harness.entrants.limits import Limits, read_time_limit
from harness.entrants.options import Option, parameters_after
from harness.entrants.processes import gomocup
from harness.entrants.processes.command import Command, Folder, read_env
from harness.entrants.processes.line import LineProcess
from harness.entrants.processes.one_core import on_one_core
from harness.entrants.processes.program import ProgramProcess
from harness.entrants.processes.restarting import RestartingScorer
from harness.entrants.python.user_scorer import seeds_of
from harness.errors import InputError, RunError, about
from harness.game import Batch, Board, Position
from harness.game.batch import History
from harness.inputs.values import describe_value, listing, printable, read_untyped, shown
from harness.kernels import Array, cellsets, clock
from harness.players.scorer import Scorer
from harness.search.scores import Scores

_FIRST_CALLS_CHECKED = 16
_USUAL_ENGINE_SECONDS = 1.0
_QUICK_ANSWER_SECONDS = 0.001
_QUESTIONS_WORTH_ONE_CORE = 8


def _read_info(value: object) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"expected entries such as {{max_node: 10000}}, not {shown(value)}")
    info = {str(key): read_untyped(each) for key, each in value.items()}
    for key, each in info.items():
        is_text = isinstance(each, str | int | float) and str(each).isprintable()
        if not (is_text and re.fullmatch(r"\w+", key)):
            raise InputError(f"{shown(key)} must be one word, and its value one line")
        if key.lower() == "timeout_turn":
            raise InputError("set the engine's time with `time`, in seconds")
        if key.lower() == "rule" and each != 0:
            raise InputError("the only rule here is 0: five or more in a row win")
    return {key: int(each) if isinstance(each, bool) else each for key, each in info.items()}


class ProgramKind(Kind):
    def accepts(self, strategy: Any) -> bool:
        return strategy is Program

    def options(self, strategy: Any) -> dict[str, Option]:
        return parameters_after(Program, "board", "limits")

    def reconciled(self, options: dict[str, Any]) -> dict[str, Any]:
        if not isinstance(command := options["command"], Command):
            return options
        with about("command"):
            command = command.starting_in(options["folder"])
        return options | {"command": command}

    def scorer(self, strategy: Any, board: Board, settings: Settings) -> Scorer:
        return Program(board, settings.limits, **settings.options)


class Program(RestartingScorer):
    """A program in any language, which is started once and asked through its standard input."""

    def __init__(
        self,
        board: Board,
        limits: Limits,
        command: Annotated[Command, Option(Command.read, names="file")],
        protocol: Literal["line", "gomocup"] = "line",
        deterministic: bool = False,
        time: Annotated[float | None, Option(read_time_limit)] = None,
        info: Annotated[dict[str, Any], Option(_read_info)] = {},  # noqa: B006
        folder: Annotated[
            Folder | None, Option(Folder.read, names="file", is_hidden_if_unset=True)
        ] = None,
        env: Annotated[dict[str, str] | None, Option(read_env, is_hidden_if_unset=True)] = None,
    ) -> None:
        super().__init__(board, limits)
        self._command = replace(command.starting_in(folder), env=env or {})
        self._time, self._info, self._comes_to_rest = time, info, True
        self.follows_games = self._is_engine = protocol == "gomocup"
        self.uses_chance = not deterministic
        self.repeats = deterministic or not self._is_engine  # an engine gets no seed
        self._calls, self._can_restart, self._is_quick = 0, True, False
        if self._is_engine:
            gomocup.check_board(board)
        elif time or info:
            raise InputError("`time` and `info` are for `protocol: gomocup`")

    def check(self) -> None:
        if self._is_engine:
            if self._engine_seconds >= (self.limits.move_time or math.inf):
                raise InputError(f"`time` must be below the `move_time`, {self.limits.move_time:g}")
            try:
                self._process = self.new_process()
            except OSError as error:
                raise InputError(f"it couldn't be started: {error}") from None
            self._process.start()

    def seconds_per_move(self) -> float:
        if not self._is_engine:
            return 1e-4
        nodes = self._info.get("max_node")
        by_nodes = 1e-3 + 1e-5 * nodes if isinstance(nodes, int) and nodes > 0 else math.inf
        return min(self._engine_seconds, by_nodes)

    def new_process(self) -> ProgramProcess:
        if not self._is_engine:
            before = self._process.next_start_time if self._process else math.inf
            start_time = min(self.limits.start_time, before)
            return LineProcess(self._command, replace(self.limits, start_time=start_time))
        info = {key: describe_value(value) for key, value in self._info.items()}
        settings = gomocup.settings(self._engine_seconds, self.limits, info)
        return gomocup.GomocupProcess(self._command, self.limits, self.board, settings)

    def prepare(self) -> None:
        if self._is_engine:
            self._process.start()
            # INFO has no answer, yet it may set the engine to work, as on clearing a hash table.
            # One that spins while it waits for input is waited for only once.
            if self._comes_to_rest:
                self._comes_to_rest = self._process.comes_to_rest(self.limits.start_time)
            self._process.start_timing()

    def score(self, batch: Batch, candidates: Array, exact: bool) -> Scores:
        rows, began = cellsets.rows_with_a_choice(candidates, exact), clock.working_seconds()
        with ExitStack() as sharing:
            if self._is_quick and len(rows) >= _QUESTIONS_WORTH_ONE_CORE and self.is_running:
                sharing.enter_context(on_one_core(self._process.pid))
            values = self._answers(batch, rows, sharing)
        if len(rows) and not self._is_engine:
            self._is_quick = clock.working_seconds() - began < _QUICK_ANSWER_SECONDS * len(rows)
        return Scores.of_unknown_terms(values, cellsets.to_masks(candidates, self.board.cells))

    def _answers(self, batch: Batch, rows: Array, sharing: ExitStack) -> Array:
        """(games, cells): its scores in those rows, and 0 elsewhere."""
        values, self.faults, answered = Scores.zeros(batch).values, {}, None
        asked = batch.take(rows)
        for row, position, bits in zip(
            rows.tolist(), asked.positions(), seeds_of(asked), strict=True
        ):
            if self.is_past_hope:
                self.give_up(rows[rows >= row].tolist())
                break
            seed = bits >> 33  # so that it fits an int in any language
            try:
                scores = self._ask(position, seed, batch.history)
            except RunError as error:
                sharing.close()  # or the next process would inherit the one core
                where = f"was asked about {position} on {self.board}"
                self.fail(type(error)(f"{where}, and {error}{self._last_words(error)}"), row)
                continue
            for cell, score in scores.items():
                values[row, cell] = score
            answered, self.gives_scores = (position, seed, scores), len(scores) > 1
        if answered and self.uses_chance and self.repeats:
            self._spot_check(*answered)
        return values

    def close(self) -> None:
        if self.is_running:
            self._process.dismiss()

    @property
    def _engine_seconds(self) -> float:
        return self._time or (self.limits.move_time or 2 * _USUAL_ENGINE_SECONDS) / 2

    def _ask(
        self, position: Position, seed: int, history: History | None = None
    ) -> dict[int, float]:
        process, asked_at = self.running(), perf_counter()
        try:
            scores: dict[int, float] = (
                {self._ask_engine(position, history or History(())): 1.0}
                if self._is_engine
                else process.ask(position, seed)
            )
            self.charge(self._process.time_since(asked_at))
        except BaseException as error:
            if getattr(error, "fault", None) != "illegal":  # it may still be thinking
                self._process.close()
            raise
        return scores

    def _ask_engine(self, position: Position, history: History) -> int:
        moves = gomocup.order_of_play(position, history.moves, self._process.moves)
        if self._process.needs_restart(moves):
            self._can_restart = self._can_restart and self._process.restart()
            if not self._can_restart:
                self.close()
        engine = self.running()
        cell = int(engine.ask(moves))
        if not self.warning and (keys := [key for key in self._info if key in engine.objections]):
            self.warning = (
                f"may be ignoring {listing(map(repr, keys))} in its `info`: "
                f"the engine said {shown(engine.objections[keys[0]])}"
            )
        return cell

    def _last_words(self, error: RunError) -> str:
        """Outside a run there is no log to look in."""
        self._printed = self.take_printed()
        last = self._printed.strip().rpartition("\n")[2]
        return (
            f". It last printed {printable(last[:200])!r}"
            if last and error.fault == "crash"
            else ""
        )

    def _spot_check(self, position: Position, seed: int, scores: dict[int, float]) -> None:
        self._calls += 1
        if self._calls <= _FIRST_CALLS_CHECKED and self.is_running:
            with suppress(RunError):
                self.repeats = self._ask(position, seed) == scores
        if not self.repeats:
            self.warning = (
                "gave two different answers to one question, so the seed can't reproduce its "
                "games. If it uses chance, seed that from the number that ends each question"
            )
