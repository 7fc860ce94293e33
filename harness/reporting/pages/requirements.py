"""What requirements.html shows, for a run or for one entry."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from harness.reporting.views.requirements import (
    KEY,
    entry_verdict,
    grades_table,
    outcome,
    qualifications,
    summary,
)
from harness.tournament.results.results import Results


def run_requirements(results: Results) -> dict[str, Any] | None:
    if not results.grades:
        return None
    return {"sentences": summary(results), "key": KEY, "table": grades_table(results.grades)}


def entry_requirements(
    results: Results, name: str, shown: Mapping[str, str]
) -> dict[str, Any] | None:
    """They cover every board. A reference has none. `shown` has what to call each entry."""
    own = [
        replace(it, against=shown[it.against], withdrawn=it.withdrawn and shown[it.withdrawn])
        for it in results.grades
        if it.strategy == name
    ]
    if not own:
        return None
    return {
        "sentences": [entry_verdict(results, name), *qualifications(own)],
        "key": KEY,
        "table": grades_table(own, with_entry=False),
        "outcome": outcome(own),
    }
