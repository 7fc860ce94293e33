"""Who takes part in the study of randomness: each subject's versions, and its opponents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from harness.entrants.chance import scores_use_chance
from harness.entrants.loading import load_spec, with_options
from harness.entrants.spec import Spec
from harness.errors import InputError
from harness.game import Board, streams
from harness.kernels import Array
from harness.players.player import DEALT_ORDER
from harness.studies.games import unless_it_forfeits
from harness.tournament.config.reading import Config
from harness.tournament.config.study_settings import RandomnessSettings

RANDOM, BEST_RESPONSE, LEARNER = "random", "best response", "opponent_model"
RANDOM_TIES = "random ties"


@dataclass(frozen=True)
class Subject:
    """A strategy on one board, with each kind of chance. The first variant has random ties.

    `opponents` are by name. The best response has no spec.
    """

    board: Board
    name: str
    variants: dict[str, Spec]
    opponents: dict[str, Spec | None]

    @property
    def baseline(self) -> Spec:
        """It keeps to one tie order for a pair or a series, and gets another for the next."""
        plain = self.variants[RANDOM_TIES]
        return replace(plain, options=plain.options | {"ties": DEALT_ORDER})

    def in_order(self, ranks: Array) -> Spec:
        """With ties going to the cell of lowest rank, (cells,)."""
        return with_options(self.variants[RANDOM_TIES], {"ties": (ranks.argsort() + 1).tolist()})


def drawn_ranks(board: Board, seed: int, orders: range) -> Array:
    """(orders, cells) uint64: each cell's rank in those of the seed's tie orders."""
    numbers = np.arange(orders.start * board.cells, orders.stop * board.cells)
    return streams.game_keys(streams.stream("ties", seed, board), numbers).reshape(-1, board.cells)


def subjects_of(config: Config, settings: RandomnessSettings) -> list[Subject]:
    reasons = {name: _why_not(spec, config.plan.boards) for name, spec in config.strategies.items()}
    for name in settings.subjects:
        if reasons[name]:
            raise InputError(
                f"randomness.subjects: {name!r} can't play without chance: {reasons[name]}"
            )
    names = settings.subjects or [name for name, reason in reasons.items() if not reason]
    if not names:
        raise InputError(
            "no strategy in the config can play without chance; add one, such as two_ply"
        )
    return [
        _subject(config, settings, board, name) for board in config.plan.boards for name in names
    ]


def _subject(config: Config, settings: RandomnessSettings, board: Board, name: str) -> Subject:
    plain = with_options(
        config.strategies[name], {"epsilon": 0, "temperature": 0, "ties": "random"}
    )
    variants = {
        f"epsilon {each:g}": with_options(plain, {"epsilon": each}) for each in settings.epsilon
    }
    random = load_spec(RANDOM)
    others = {
        f"{other} (config)" if other in (RANDOM, BEST_RESPONSE, LEARNER) else other: spec
        for other, spec in config.strategies.items()
        if other != name and not spec.learns and spec.plain() != random.plain()
    }
    return Subject(
        board,
        name,
        {RANDOM_TIES: plain} | variants,
        {RANDOM: random, **others, BEST_RESPONSE: None, LEARNER: load_spec(LEARNER)},
    )


def _why_not(spec: Spec, boards: Sequence[Board]) -> str | None:
    """Why the strategy can't be a subject."""
    if spec.learns or spec.options["ties"] == "learned":
        return "it is a learner"
    with unless_it_forfeits(spec):
        if any(spec.depends_on_history(board) for board in boards):
            return "it keeps track of a game, so its moves can't be changed for it"
        if any(scores_use_chance(spec, board) for board in boards):
            return "its scores themselves involve chance"
    return None
