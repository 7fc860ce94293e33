"""Asking players for their moves: one batch for all the games that wait for one player."""

from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from harness.errors import RunError
from harness.game import Batch
from harness.kernels import Array
from harness.kernels.clock import working_seconds
from harness.players.activity import Activity
from harness.players.player import Player


class Answer(NamedTuple):
    """A cell for each game of a batch, the rows whose cell means nothing, and the work done."""

    cells: Array
    faults: dict[int, RunError]
    activity: Activity


# Games under way. It yields the player to move and a batch, and is sent the answer.
Play = Generator[tuple[Player, Batch], Answer, None]


def play_alone(play: Play) -> None:
    answer: Any = None  # a generator is first sent None
    while True:
        try:
            player, batch = play.send(answer)
        except StopIteration:
            return
        answer = _answer(player, batch)


def play_in_lockstep(plays: Iterable[Play]) -> None:
    """Run them to their ends. Joining their batches changes no game, since each has its own key."""
    answers: dict[Play, Any] = dict.fromkeys(plays)
    while answers:
        waiting: dict[tuple[Player, int], dict[Play, Batch]] = defaultdict(dict)
        for play, answer in answers.items():
            try:
                player, batch = play.send(answer)
            except StopIteration:
                continue
            waiting[player, batch.ply][play] = batch
        answers = {}
        for (player, _), batches in waiting.items():
            answers.update(zip(batches, _answers(player, list(batches.values())), strict=True))


def _answers(player: Player, batches: list[Batch]) -> Iterator[Answer]:
    whole, start = _answer(player, _joined(batches)), 0
    for batch in batches:
        stop = start + len(batch)
        faults = {row - start: error for row, error in whole.faults.items() if start <= row < stop}
        yield Answer(whole.cells[start:stop], faults, _share(whole.activity, start, stop))
        start = stop


def _answer(player: Player, batch: Batch) -> Answer:
    began, player.activity = working_seconds(), Activity(moves=len(batch))
    cells = player.choose(batch)
    player.activity.seconds = max(0.0, working_seconds() - began)
    return Answer(cells, player.faults, player.activity)


def _joined(batches: list[Batch]) -> Batch:
    names = ("empty", "crosses", "codes", "keys", "ids")
    arrays: dict[str, Any] = {
        name: np.concatenate([getattr(batch, name) for batch in batches]) for name in names
    }
    return replace(batches[0], **arrays)


def _share(whole: Activity, start: int, stop: int) -> Activity:
    """What falls to some of one call's moves. The shares add up to the whole."""

    def of_count(total: int) -> int:
        return total * stop // whole.moves - total * start // whole.moves

    positions = of_count(whole.positions)
    of_work = positions / max(whole.positions, 1)
    return replace(
        whole,
        moves=stop - start,
        seconds=whole.seconds * (stop - start) / whole.moves,
        positions=positions,
        position_seconds=whole.position_seconds * of_work,
        processor_seconds=whole.processor_seconds * of_work,
        searches=of_count(whole.searches),
        total_depth=of_count(whole.total_depth),
    )
