"""A finished study in a version-1 folder, whose baseline was the mean of eight tie orders."""

from pathlib import Path

import pandas as pd

from harness.errors import InputError, argument
from harness.studies.randomness.answer import answer
from harness.studies.randomness.effects import units_against
from harness.studies.randomness.verdicts import RandomnessStudy
from harness.tournament.config.plan import Plan
from harness.tournament.config.study_settings import RandomnessSettings
from harness.tournament.storage.manifest import Manifest

_ORDERS = 8
_SHARED_COLUMNS = dict.fromkeys(["board", "strategy", "variant", "verdict"], "str")
_SHARED_COLUMNS |= dict.fromkeys(["difference", "low", "high"], "float")
_SERIES_COLUMNS = _SHARED_COLUMNS | {"games": "int"}
_FINDINGS_COLUMNS = _SHARED_COLUMNS | {"opponent": "str", "method": "str"}
_FINDINGS_COLUMNS |= dict.fromkeys(["score", "baseline", "baseline_min", "baseline_max"], "float")
_NOTE = (
    "These are the stored results of an earlier release. Its baseline was only eight tie orders, "
    "and its intervals leave out the luck of drawing them, so a verdict may be wrong even where "
    "it is called exact. A fresh run (--force) corrects them; in Python that is force=True."
)


def stored_study(
    out: Path, wanted: Manifest, settings: RandomnessSettings
) -> RandomnessStudy | None:
    """The wanted study as it was stored, if the folder has it in version 1. Changes no file."""
    try:
        stored = Manifest.read(out)
    except InputError:  # claiming the folder will say what is wrong, if anything
        return None
    if stored.format_version != 1 or not stored.complete or stored.conflicts_with(wanted):
        return None
    findings = _read_table(out / "randomness.csv", _FINDINGS_COLUMNS)
    series = _read_table(out / "series.csv", _SERIES_COLUMNS)
    games = _games_played(findings, stored.plan, settings)
    remedy = "A fresh run (--force) corrects these stored results; in Python that is force=True."
    sentences = [*answer(findings, series), remedy]
    return RandomnessStudy(sentences, settings.margin, games, [_NOTE], out, findings, series)


def _read_table(path: Path, columns: dict[str, str]) -> pd.DataFrame:
    try:
        table = pd.read_csv(path, dtype=str, keep_default_na=False)
        table = table.astype(dict.fromkeys(table.columns, "float") | columns)
    except (OSError, ValueError, KeyError):
        table = pd.DataFrame()
    if table.empty:
        raise InputError(
            f"{path} is missing or damaged. Add {argument('force', True)} to play the study afresh"
        )
    # Names that look like formulas were written with an apostrophe in front.
    return table.replace(r"^'(?=\s*[=+\-@])", "", regex=True)


def _games_played(findings: pd.DataFrame, plan: Plan, settings: RandomnessSettings) -> int:
    played = findings[findings.method == "simulated"]
    games = 0
    for _, rows in played.groupby(["board", "strategy", "opponent"]):
        conditions, units = units_against(rows.opponent.iloc[0], plan, settings)
        games += (_ORDERS + len(rows)) * 2 * units * conditions.unit_pairs
    return games
