"""A bot: code that is shown a board and returns its move."""

import inspect
from typing import Any

from harness.entrants.adapters import advice
from harness.entrants.adapters.adapted import Adapted
from harness.entrants.adapters.bot_scorer import BotScorer
from harness.entrants.adapters.form import Form
from harness.entrants.kinds import Kind, Settings
from harness.entrants.options import Misfit, Option, parameters_after
from harness.entrants.python.signatures import signature_of
from harness.entrants.state.copies import Copies
from harness.entrants.state.scorer import StatefulBotScorer
from harness.entrants.state.trial import State, Subject, find_state
from harness.errors import InputError
from harness.game import Board
from harness.players.scorer import Scorer


class BotKind(Kind):
    def accepts(self, strategy: Any) -> bool:
        return isinstance(strategy, Adapted) and strategy.form.role == "bot"

    def options(self, strategy: Adapted) -> dict[str, Option]:
        return options_after_the_board(strategy)

    def scorer(self, strategy: Adapted, board: Board, settings: Settings) -> Scorer:
        if settings.state is State.GAME:
            return StatefulBotScorer(Copies(board, strategy, settings.options))
        return BotScorer(board, strategy, settings.options)

    def state(self, form: Form, subject: Subject) -> State:
        return State(form.state) if form.state else find_state(subject)


def options_after_the_board(adapted: Adapted) -> dict[str, Option]:
    function = adapted.declaration
    try:
        options = parameters_after(function, "board")
    except Misfit as misfit:
        raise InputError(f"{misfit}{advice.on_misfit(function, adapted.code)}") from None
    if inspect.isfunction(function) and next(iter(signature_of(function).parameters)) == "self":
        raise InputError(
            f"{function.__name__} is a method: give an instance's, or file.py:Class.method"
        )
    return {name: it for name, it in options.items() if name not in ("k", adapted.mark_parameter)}
