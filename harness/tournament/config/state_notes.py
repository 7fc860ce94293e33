"""Telling the user what trying their bots showed about state."""

from collections.abc import Container

from harness.entrants.state.trial import State
from harness.inputs.values import listing
from harness.tournament.config.reading import Config


def state_found_notes(config: Config) -> list[str]:
    names = _tried(config, State.GAME)
    note = (
        "the moves of {} depend on earlier calls, so a fresh copy plays each game and side. "
        "That is slower, but right. Set `state: game` in `as` to end this warning"
    )
    return [note.format(listing(map(repr, names), len(names)))] if names else []


def state_unknown_notes(config: Config, failing: Container[str]) -> list[str]:
    names = [name for name in _tried(config, State.UNKNOWN) if name not in failing]
    note = (
        "{} couldn't be tried for state, being too slow or impossible to copy, so one copy plays "
        "all games. In `as`, set `state: game` for a bot that keeps track of a game, or else "
        "`state: none`"
    )
    return [note.format(listing(map(repr, names), len(names)))] if names else []


def _tried(config: Config, state: State) -> list[str]:
    return [
        name
        for name, spec in config.strategies.items()
        if spec.form and not spec.form.state and state in map(spec.state, config.plan.boards)
    ]
