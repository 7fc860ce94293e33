"""A strategy with all its options, as plain data. `loading.py` makes one."""

import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial, wraps
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from harness.entrants import kinds
from harness.entrants.adapters.form import Form
from harness.entrants.catalog import Origin
from harness.entrants.definitions import LineHeuristic
from harness.entrants.limits import Limits
from harness.entrants.options import FOR_LEARNERS, Option
from harness.entrants.processes.host import ScorerFacts
from harness.entrants.processes.hosted_scorer import HostedScorer
from harness.entrants.processes.hosts import Guest
from harness.entrants.python import user_code
from harness.entrants.python.code_text import sha256
from harness.entrants.state.trial import State, Subject
from harness.files import NamesFiles
from harness.game import Board
from harness.inputs.values import describe_value, encodable
from harness.players.player import Player, SharedOptions
from harness.players.scorer import Scorer

T = TypeVar("T")


def _once_a_board(find: Callable[["Spec", Board], T]) -> Callable[["Spec", Board], T]:
    """Keeps a method's answers in this process, for as long as the spec lives."""
    answers: WeakKeyDictionary[Spec, dict[Board, T]] = WeakKeyDictionary()

    @wraps(find)
    def found(spec: "Spec", board: Board) -> T:
        known = answers.setdefault(spec, {})
        if board not in known:
            known[board] = find(spec, board)
        return known[board]

    return found


@dataclass(frozen=True, eq=False)
class Spec:
    """Nothing here runs the user's code, but for `ask` and the methods that take a board.

    `kind` names a module in `kinds/`. `options` has every option's value, and `changed` names
    those that the user gave. `limits` bind it where it plays in a process of its own. Specs that
    came from one loading, such as a tuning's trials, have the same `entry`, and share a host.
    Only a spec that is `prepared` for a board has a `known_state` or `known_facts`.
    """

    origin: Origin
    kind: str
    doc: str
    form: Form | None
    has_memory: bool
    declared: dict[str, Option]
    options: dict[str, Any]
    changed: tuple[str, ...] = ()
    limits: Limits = field(default_factory=Limits)
    entry: uuid.UUID = field(default_factory=uuid.uuid4)
    known_state: State | None = None
    known_facts: ScorerFacts | None = None

    @property
    def name(self) -> str:
        """What to call it where the user gave no name, such as `exponential(factor=3)`."""
        plain = self.plain()
        changes = ", ".join(f"{name}={describe_value(plain.get(name))}" for name in self.changed)
        return encodable(f"{self.origin.use}({changes})" if changes else self.origin.use)

    @property
    def is_program(self) -> bool:
        return self.kind == "program"

    @property
    def is_learner(self) -> bool:
        """Whether it has a memory, even a frozen one."""
        return self.has_memory or self.options["ties"] == "learned"

    @property
    def learns(self) -> bool:
        return self.is_learner and bool(self.options["learn"])

    @property
    def is_users(self) -> bool:
        """Whether the user brought any of its code."""
        return self.is_program or self._needs_a_host

    @property
    def time_budget(self) -> float | None:
        """The seconds that its `time` gives each move, or that of a strategy inside it."""
        own = self.options["time"] if self.option("time").limits else None
        return own or max(filter(None, (part.time_budget for part in self._parts)), default=None)

    @property
    def objects(self) -> list[Any]:
        """The Python objects that were given for it, and for the strategies inside it."""
        return [*self.origin.objects, *(each for part in self._parts for each in part.objects)]

    @property
    def hashes(self) -> dict[str, str]:
        """A SHA-256 for each of the user's files and objects that the strategy depends on."""
        hashes = dict(self.origin.hashes)
        for value in self.options.values():
            for part in _specs_in(value):
                for label, sha in part.hashes.items():
                    known = hashes.get(label, sha)  # two lambdas share a label
                    hashes[label] = sha if known == sha else sha256(known + sha)
            if isinstance(value, NamesFiles):
                hashes |= value.hashes
        return hashes

    def plain(self, moved: Callable[[str], str] = str) -> dict[str, Any]:
        """As a config writes it, every default filled in. `moved` rewrites the paths of files."""
        plain: dict[str, Any] = {"use": self.origin.plain(moved)}
        if self.form:
            plain["as"] = self.form.plain(moved)
        for name, value in self.options.items():
            is_hidden = value is None and self.option(name).is_hidden_if_unset
            is_hidden |= name in FOR_LEARNERS and not self.is_learner
            if not is_hidden and (_is_data(value) or name in self.changed):
                plain[name] = plain_value(value, moved)
        return plain

    def option(self, name: str) -> Option:
        """Its declaration. One that only `**kwargs` takes has the plainest."""
        return self.declared.get(name) or Option()

    def player(self, board: Board, name: str | None = None) -> Player:
        """The strategy at work. Raises InputError if it can't play on the board."""
        shared = SharedOptions(**self._values_for("player"))
        return Player(name or self.name, self.scorer(board), shared)

    @_once_a_board
    def prepared(self, board: Board) -> "Spec":
        """With what trying it has shown, so that other processes all play it alike, untried."""
        facts = self._facts_on(board) if self._is_hosted else None
        return replace(self._with_states(board), known_facts=facts)

    def scorer(self, board: Board) -> Scorer:
        if self._is_hosted:
            make = partial(replace(self._with_states(board), limits=Limits()).scorer, board)
            hosted = HostedScorer(board, self._guest, make, self._facts_on(board))
            hosted.is_timed = bool(self.time_budget)
            return hosted
        state, strategy = self.state(board), self.origin.resolve()[0]
        user_code.begin_move()  # creating it has a time limit apart from loading it
        options, search = self._values_for_code(strategy), self._values_for("search")
        settings = kinds.Settings(options, search, self.limits, state)
        scorer = kinds.named(self.kind).scorer(strategy, board, settings)
        if self.time_budget:
            scorer.is_timed, scorer.uses_chance, scorer.repeats = True, True, False
        return scorer

    def check(self, board: Board) -> None:
        """Raises InputError if it can't play on the board."""
        self._facts_on(board)

    def seconds_per_move(self, board: Board) -> float:
        """A rough guess."""
        return self._facts_on(board).seconds_per_move

    def depends_on_history(self, board: Board) -> bool:
        return self._facts_on(board).depends_on_history

    @_once_a_board
    def state(self, board: Board) -> State:
        """Whether it keeps state through a game. Its kind may try it to find out."""
        if self.known_state or not self.form:
            return self.known_state or State.NONE
        code = repr((self.form, self._values_for("code"), self.origin.use, self.hashes))
        subject = Subject(partial(_code_and_options, self), sha256(code), self._guest, board)
        return kinds.named(self.kind).state(self.form, subject)

    def ask(self, question: Callable[["Spec"], T]) -> T:
        """The answer to a question that runs its code, from a process that may do so."""
        if self._is_hosted:
            return self._guest.run(partial(question, replace(self, limits=Limits())))
        return question(self)

    @property
    def _parts(self) -> list["Spec"]:
        """The strategies that its options name."""
        return [part for value in self.options.values() for part in _specs_in(value)]

    @property
    def _needs_a_host(self) -> bool:
        """A program has a process of its own already, but a strategy around one doesn't."""
        given = (part for name in self.changed for part in _specs_in(self.options[name]))
        return self.origin.is_users or any(part.is_users for part in given)

    @property
    def _is_hosted(self) -> bool:
        return self.limits.supervises and self._needs_a_host

    @property
    def _guest(self) -> Guest:
        return Guest(self.entry, self.limits, self.objects)

    @_once_a_board
    def _facts_on(self, board: Board) -> ScorerFacts:
        return self.known_facts or self._with_states(board).ask(partial(_find_facts, board=board))

    def _with_states(self, board: Board) -> "Spec":
        """With its own known, and those of the strategies inside it."""
        parts = {
            name: value._with_states(board)
            for name, value in self.options.items()
            if isinstance(value, Spec)
        }
        return replace(self, options=self.options | parts, known_state=self.state(board))

    def _values_for_code(self, strategy: Any) -> dict[str, Any]:
        """With a user's code's own defaults, since ours may be copies or stand-ins."""
        options = self._values_for("code")
        own = kinds.named(self.kind).options(strategy) if self.origin.is_users else {}
        for name, option in own.items():
            if name in options and options[name] is self.declared[name].default:
                options[name] = option.default
        return options

    def _values_for(self, receiver: str) -> dict[str, Any]:
        return {
            name: _bind_lines(value) if self.option(name).names == "line weights" else value
            for name, value in self.options.items()
            if self.option(name).goes_to == receiver
        }


def _find_facts(spec: Spec, board: Board) -> ScorerFacts:
    with spec.player(board) as player:
        player.scorer.check()
        return ScorerFacts.of(player.scorer)


def _code_and_options(spec: Spec) -> tuple[Any, dict[str, Any]]:
    code = spec.origin.resolve()[0]
    return code, spec._values_for_code(code)


def _specs_in(value: Any) -> list[Spec]:
    parts = value if isinstance(value, dict) else [value]
    return [part for part in parts if isinstance(part, Spec)]


def _bind_lines(weights: Mapping[Spec, float]) -> dict[LineHeuristic, float]:
    """With each Spec as a function of (mine, theirs, k)."""
    bound = {}
    for part, weight in weights.items():
        line = part.origin.resolve()[0]
        bound[LineHeuristic(partial(line.function, **part._values_for_code(line)))] = weight
    return bound


def _is_data(value: Any) -> bool:
    """Whether a config can spell the value. A default that it can't is left to the function."""
    if isinstance(value, dict):
        return all(isinstance(key, str | Spec) and _is_data(each) for key, each in value.items())
    if isinstance(value, list):
        return all(map(_is_data, value))
    if isinstance(value, float):
        return abs(value) < float("inf")
    return value is None or isinstance(value, str | int | Spec | NamesFiles)


def plain_value(value: Any, moved: Callable[[str], str] = str) -> Any:
    if isinstance(value, Spec):
        plain = value.plain(moved)
        given = ("as", *value.changed) if value.origin.form else value.changed
        return {name: plain.get(name) for name in ("use", *given)} if given else plain["use"]
    if isinstance(value, NamesFiles):
        return value.plain(moved)
    if isinstance(value, Mapping):
        return {
            describe_value(plain_value(key, moved)): plain_value(each, moved)
            for key, each in value.items()
        }
    if isinstance(value, list | tuple):
        return [plain_value(item, moved) for item in value]
    return value if _is_data(value) else repr(value)
