"""A config's `require`: the score that every other entry must reach against each reference."""

from collections.abc import Mapping
from typing import Any

from harness.errors import Faults, InputError
from harness.inputs.values import Range, is_nothing, listing, read_own_name, read_real, shown
from harness.tournament.config.entries import Entries
from harness.tournament.config.plan import Plan

# Each reference's name, and the least score against it.
Bars = dict[str, float]

_EXAMPLE = "as in `require: {random: 90%}`"


def read_bars(value: object, entries: Entries, plan: Plan) -> Bars:
    """A glob's or sweep's name sets a bar for each of its entries that has none of its own."""
    if is_nothing(value):
        return {}
    if not isinstance(value, Mapping):
        raise InputError(f"expected a score for each name, {_EXAMPLE}, not {shown(value)}")
    faults = Faults()
    groups: dict[tuple[str, ...], float] = {}
    for name, bar in value.items():
        with faults.at(str(name)):
            references = tuple(entries.named([name]))
            if references in groups:
                raise InputError(f"there is a bar for {listing(map(repr, references))} already")
            groups[references] = _read_bar(bar)
            _check_references(references, entries)
    faults.raise_any()
    widest_first = sorted(groups, key=len, reverse=True)
    narrowest = {name: groups[group] for group in widest_first for name in group}
    bars = {name: narrowest[name] for group in groups for name in group}
    _check_pairings(bars, plan)
    return bars


def stored_bars(config: Mapping[str, Any]) -> Bars:
    """The bars in a manifest's config."""
    stored = config.get("require", {})
    if not isinstance(stored, dict):
        raise InputError(f"`require` can't be {shown(stored)}")
    return {
        read_own_name(name, config["strategies"]): read_real(bar, Range(0, 1))
        for name, bar in stored.items()
    }


def _read_bar(value: object) -> float:
    bar = read_real(value)
    if 0 <= bar <= 1:
        return bar
    if 1 < bar <= 100 and "%" not in str(value):
        raise InputError(
            f"a score is at most 1. For {bar:g} percent write {bar:g}% or {bar / 100:g}"
        )
    raise InputError(f"a score is from 0% to 100%, not {shown(value)}")


def _check_references(references: tuple[str, ...], entries: Entries) -> None:
    for name in references:
        if name in entries.unloaded:
            reason = entries.unloaded[name].reason
            raise InputError(f"no entry can be judged against {name!r}: it doesn't load: {reason}")


def _check_pairings(bars: Bars, plan: Plan) -> None:
    judged = [name for name in plan.names if name not in bars]
    if bars and not judged:
        raise InputError(
            "it names every entry, so none is left to judge. Name only the opponents to score "
            f"against, {_EXAMPLE}"
        )
    outsiders = [name for name in judged if plan.gauntlet and name not in plan.gauntlet]
    unmet = [name for name in bars if name not in plan.gauntlet]
    if outsiders and unmet:
        references = listing(map(repr, unmet))
        raise InputError(
            f"with this `gauntlet`, {listing(map(repr, outsiders))} would never play "
            f"{references}. Add {references} to `gauntlet`"
        )
