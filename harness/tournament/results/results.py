"""What `harness.run` and `harness.load` return."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from harness.tournament.results import findings
from harness.tournament.results.leaderboard import BoardSummary
from harness.tournament.results.tables import build_tables
from harness.tournament.round_robin import Tournament
from harness.tournament.storage import game_files
from harness.tournament.storage.manifest import Manifest


class Results:
    """A tournament's results.

    `standings`, `comparisons`, `pairings`, `timing`, `learning` and `games` are DataFrames with
    the columns of the files of those names. `findings` and `warnings` are sentences. `config`
    has every default filled in, and `out` is the folder, if there is one.
    """

    def __init__(self, tournament: Tournament, manifest: Manifest, out: Path | None) -> None:
        plan = tournament.plan
        self._tournament, self._manifest = tournament, manifest
        self._boards = [BoardSummary(plan, board, tournament.records) for board in plan.boards]
        self._tables = build_tables(self._boards)
        self.out = out
        self.config: dict[str, Any] = manifest.config
        self.games_played = tournament.games_played
        self.complete = self.games_played == plan.total_games
        self.standings: pd.DataFrame = self._tables["standings"]
        self.comparisons: pd.DataFrame = self._tables["comparisons"]
        self.pairings: pd.DataFrame = self._tables["pairings"]
        self.timing: pd.DataFrame = self._tables["timing"]
        self.learning: pd.DataFrame = self._tables["learning"]
        self.findings = [text for board in self._boards for text in findings.findings(board)]
        self.warnings = [text for board in self._boards for text in findings.caveats(board)]
        if not self.complete:
            share = f"{self.games_played:,} of {plan.total_games:,} games"
            self.warnings.insert(
                0, f"This run is partial: {share}. `mnk run --resume` finishes it."
            )

    @cached_property
    def games(self) -> pd.DataFrame:
        """Every game. This reads them all, at about 200 bytes a game on 3x3."""
        return game_files.to_frame(self._tournament.game_files())

    def to_dict(self) -> dict[str, Any]:
        return {
            "out": None if self.out is None else str(self.out),
            "games": self.games_played,
            "complete": self.complete,
            "standings": rows_of(self.standings),
            "comparisons": rows_of(self.comparisons),
            "findings": self.findings,
            "warnings": self.warnings,
        }

    def __repr__(self) -> str:
        return f"Results of {self.games_played:,} games\n{self.standings}"


def rows_of(table: pd.DataFrame) -> list[dict[str, Any]]:
    """A table's rows as JSON data, with None for a missing number."""
    text = json.dumps(table.to_dict("records"))
    rows: list[dict[str, Any]] = json.loads(text, parse_constant=lambda _: None)
    return rows
