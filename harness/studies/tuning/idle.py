"""Finding the parameters that have no effect on any game's result."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from harness.studies.tuning.trials import Trial, TrialRunner

# Most parameters show an effect within a few games, and then play no more.
_FIRST_ROUNDS = 8
_LENGTH = 4  # times `games`


def idle_in_grid(runner: TrialRunner, trials: Sequence[Trial]) -> list[str]:
    """Those whose choices gave the same results, whatever the other parameters were."""

    def is_idle(name: str) -> bool:
        rows: dict[str, list[Trial]] = defaultdict(list)
        for trial in trials:
            rows[repr(trial.values | {name: None})].append(trial)
        return all(len(row) > 1 and all(_alike(row[0], it) for it in row) for row in rows.values())

    return list(filter(is_idle, runner.settings.parameters))


def idle_beside(runner: TrialRunner, leader: Trial) -> list[str]:
    """Those that leave the leader's results as they are, at either end or with any choice."""
    probes = {}
    for name, space in runner.settings.parameters.items():
        ends = space if isinstance(space, list) else map(space.nearest, (space.low, space.high))
        if others := [value for value in ends if value != leader.values[name]]:
            probes[name] = [runner.trial(leader.values | {name: value}) for value in others]
    most = min(leader.rounds, _LENGTH * runner.rounds)
    for rounds in sorted({min(_FIRST_ROUNDS, most), min(runner.rounds, most), most}):
        runner.extend([trial for trials in probes.values() for trial in trials], rounds)
        probes = {
            name: its for name, its in probes.items() if all(_alike(leader, it) for it in its)
        }
    return list(probes)


def _alike(first: Trial, second: Trial) -> bool:
    rounds = min(first.rounds, second.rounds)
    return np.array_equal(first.scores[:, :rounds], second.scores[:, :rounds])
