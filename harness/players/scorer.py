"""What the engine asks of every strategy: scores for a batch, and perhaps a memory."""

from abc import ABC, abstractmethod
from typing import Any

from harness.errors import RunError
from harness.game import Batch, Board, Games
from harness.kernels import Array
from harness.kernels.meter import Meter
from harness.players.activity import ProcessTime
from harness.search.evaluation import Horizon
from harness.search.lookahead import Lookahead
from harness.search.scores import Scores


class Memory(ABC):
    """What a learner knows, kept apart for each of many series that advance side by side.

    When a batch is scored, `batch.ids` gives each game's series.
    """

    kind: str  # its key in a memory file
    defers_failures = False  # if so, a `learn` that fails raises at that series' next move instead

    @abstractmethod
    def begin(self, keys: Array, saved: Any) -> None:
        """Start one series for each random key, from what `dump` once gave or from None.

        Raises InputError if `saved` is damaged.
        """

    @abstractmethod
    def learn(self, games: Games, side: int) -> None:
        """Take in one finished game for each series, played as `side` (0 for X, 1 for O)."""

    @abstractmethod
    def dump(self) -> Any:
        """The first series' memory as JSON data."""


class Scorer(ABC):
    """Scores moves on one board. A subclass's further parameters are its options.

    Its constructor raises InputError for a board that it can't play on.
    """

    # Otherwise scores depend on the position (and the memory) alone. Only then are they cached,
    # and only then are the strategy's move probabilities known.
    uses_chance = False
    repeats = True  # whether the seed fixes all its scores
    is_timed = False  # if so, the clock has a say in its scores, which counts as unseeded chance
    # If so, a referee gives it one game at a time, and that game's `batch.history`.
    follows_games = False
    # If so, it follows games, and its scores depend on the moves so far as well as the position.
    # It is asked for forced moves too, nothing is cached, and it has no exact odds.
    depends_on_history = False
    gives_scores = True  # otherwise it names one move, or likes all alike
    learns = False
    memory: Memory | None = None  # set wherever `learns` is
    warning: str | None = None  # something about the strategy that its user should be told
    # A searcher's (games,) plies looked ahead in the latest `score`; 0 in a row with no search.
    depths: Array | None = None
    lookahead: Lookahead | None = None  # where the alpha-beta search gives its scores

    def __init__(self, board: Board) -> None:
        self.board = board
        self.faults: dict[int, RunError] = {}

    @abstractmethod
    def score(self, batch: Batch, candidates: Array, exact: bool) -> Scores:
        """Score the candidates, a (games, words) array of cell sets.

        Unless `exact` is set, only the best scores must be right: a worse move may get any score
        that keeps it out of the tie, and a lone candidate any score at all. A game's scores
        never depend on the other games in the batch.
        """

    @property
    def may_forfeit(self) -> bool:
        """If so, `faults` has the rows that the latest `score` failed in."""
        return False

    def check(self) -> None:  # noqa: B027
        """Raise InputError for what takes too long for the constructor to find out."""

    def advice(self) -> str:
        """A further line for a failure of `score` that ends the work. It may take seconds."""
        return ""

    def label(self, score: float) -> str | None:
        """Words that say more than the number, such as "win in 3"."""
        return None

    def merit(self, score: float, label: str) -> str:
        """What a score says of its move, to follow "it", such as "scores 12"."""
        result, _, plies = label.partition(" in ")
        if not plies:
            return "wasn't searched" if label == "skipped" else f"scores {label}"
        if plies == "1":
            return "wins at once"
        return f"is found to {'win' if result == 'win' else 'lose'} within {plies} moves"

    def seconds_per_move(self) -> float:
        """A rough guess, for warning of very long runs and sizing budgets."""
        return 2e-8 * self.board.cells

    def take_printed(self) -> str:
        """What a process of its own has printed since the last call."""
        return ""

    def take_process_time(self) -> ProcessTime | None:
        """What `score` has cost a process of its own since the last call, if it has one."""
        return None

    def close(self) -> None:  # noqa: B027
        """Give back whatever it holds, such as another player."""


class LooksAhead(Scorer):
    """Scores by a search, to the depth or within the budget of its `lookahead`."""

    lookahead: Lookahead

    @abstractmethod
    def _search(
        self, batch: Batch, candidates: Array, exact: bool, horizon: Horizon, meter: Meter | None
    ) -> Scores: ...

    def score(self, batch: Batch, candidates: Array, exact: bool) -> Scores:
        scores, self.depths = self.lookahead.score(self._search, batch, candidates, exact)
        return scores

    def label(self, score: float) -> str | None:
        return self.lookahead.latest.label(score)

    def seconds_per_move(self) -> float:
        return self.lookahead.seconds_per_move(self.board)


class Indifferent(Scorer):
    """Every move scores 1."""

    gives_scores = False

    def score(self, batch: Batch, candidates: Array, exact: bool) -> Scores:
        scores = Scores.zeros(batch)
        scores.values[:] = 1.0
        return scores

    def seconds_per_move(self) -> float:
        return 5e-8
