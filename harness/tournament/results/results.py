"""What `harness.run` and `harness.load` return."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import pandas as pd

from harness.errors import command
from harness.game.json_data import as_json_data
from harness.tournament.config.plan import Pairing
from harness.tournament.results.entry_tables import faults_table, overall_table
from harness.tournament.results.findings.summary import caveats, findings
from harness.tournament.results.findings.thinking_time import clock_note, overruns
from harness.tournament.results.leaderboard import leaderboards_of
from harness.tournament.results.pairing_totals import PairingTotals
from harness.tournament.results.requirements import grades_of, requirements_table
from harness.tournament.results.tables import build_table, learning_table, with_swept_options
from harness.tournament.storage.stored_strategies import StoredRun


class Results:
    """A tournament's results.

    `standings`, `overall`, `comparisons`, `pairings`, `faults`, `timing`, `learning` and `games`
    are DataFrames with the columns of the files of those names. `findings` and `warnings` are
    sentences, and `withdrawn` lists each such `strategy` with its `reason`. `config` has every
    default filled in, and `out` is the folder, if there is one. `requirements` has the rows of
    requirements.csv, and `passed` is false unless all of them pass in a complete run.
    """

    def __init__(self, run: StoredRun, totals: Mapping[Pairing, PairingTotals]) -> None:
        manifest, plan = run.manifest, run.manifest.plan
        self.run, self.manifest, self.out = run, manifest, run.store.out
        specs, gone = manifest.config["strategies"], manifest.withdrawn
        self.leaderboards = leaderboards_of(manifest, totals)
        self._gone = {name: gone[name] for name in specs if name in gone}
        self.withdrawn = [
            {"strategy": name, "reason": it.reason} for name, it in self._gone.items()
        ]
        self.config: dict[str, Any] = manifest.config
        self.games_played = sum(each.games for each in totals.values())
        self.complete = self.games_played == plan.total_games
        self.grades = grades_of(manifest, self.leaderboards)
        self.passed = all(self.complete and grade.passed for grade in self.grades)
        self.findings = [text for board in self.leaderboards for text in findings(board)]
        self.findings += clock_note(specs)
        self.warnings = [text for board in self.leaderboards for text in caveats(board)]
        self.warnings += [text for board in self.leaderboards for text in overruns(board, specs)]
        if not self.complete:
            share = f"{self.games_played:,} of {plan.total_games:,} games"
            self.warnings.insert(
                0, f"This run is partial: {share}. {command('run', resume=True)} finishes it."
            )

    # A table takes as long to build as a small run to play, so each waits until it is asked for.
    pairings = cached_property(lambda self: build_table("pairings", self.leaderboards))
    comparisons = cached_property(lambda self: build_table("comparisons", self.leaderboards))
    timing = cached_property(lambda self: build_table("timing", self.leaderboards))
    overall = cached_property(lambda self: overall_table(self.leaderboards, self._gone))
    faults = cached_property(lambda self: faults_table(self.leaderboards, self._gone))
    requirements = cached_property(lambda self: requirements_table(self.grades))
    learning = cached_property(lambda self: learning_table(self.leaderboards))

    @cached_property
    def standings(self) -> pd.DataFrame:
        return with_swept_options(build_table("standings", self.leaderboards), self.manifest.sweeps)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """By name, but for `learning`, which can have millions of rows."""
        names = ["pairings", "standings", "comparisons", "timing", "overall", "faults"]
        names += ["requirements"] if self.grades else []
        return {name: getattr(self, name) for name in names}

    @cached_property
    def games(self) -> pd.DataFrame:
        """Every game. This reads them all, at about 200 bytes a game on 3x3."""
        return self.run.store.frame(self.manifest.plan)

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        names = ["out", "complete", "standings", "comparisons", "findings", "warnings"]
        names += ["overall", "faults", "withdrawn", "requirements", "passed"]
        data = {"games": self.games_played} | {name: getattr(self, name) for name in names}
        return dict(as_json_data(data))

    def __repr__(self) -> str:
        return f"Results of {self.games_played:,} games\n{self.standings}"
