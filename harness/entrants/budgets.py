"""A search's budget for each move: how its options settle one another, and how it is spent."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from harness.entrants.options import MAX_DEPTH, Option
from harness.entrants.python import user_code
from harness.errors import Faults, InputError
from harness.game import Turns
from harness.inputs.values import canonical
from harness.kernels.meter import Meter
from harness.search.evaluation import Horizon
from harness.search.lookahead import Lookahead


def reconciled(
    declared: Mapping[str, Option],
    before: Mapping[str, Any],
    options: Mapping[str, Any],
    given: Collection[str],
) -> dict[str, Any]:
    """The options once they have been changed. Of them all, the user has `given` some.

    A default gives way to a budget: `time` unsets `simulations`, and either budget unsets the
    default `depth`, which would be a cap. So a stored config, with its defaults filled in, has
    neither. They come back when the budget goes.
    """
    names = names_of_limits(declared)
    budgets = [names[each] for each in ("work", "time") if each in names]
    settled = dict(options)
    if len(budgets) == 2 and all(options[name] for name in budgets):
        if all(name in given for name in budgets):
            raise InputError("give `{}` or `{}`, not both: a move has one budget".format(*budgets))
        settled |= {name: None for name in budgets if name not in given}
    if any(settled[name] for name in budgets):
        depth, is_new = names.get("depth"), not any(before[name] for name in budgets)
        if depth and is_new and depth not in given and options[depth] == declared[depth].default:
            settled[depth] = None
        return settled
    for name in names.values():
        if settled[name] is None and declared[name].default is not None:
            if name in given and before[name] is not None:
                others = " or ".join(f"`{each}`" for each in budgets if each != name)
                raise InputError(f"`{name}` needs a value{others and f', unless {others} is set'}")
            settled[name] = declared[name].default
    return settled


def names_of_limits(declared: Mapping[str, Option]) -> dict[str, str]:
    """The option, if any, that limits each of "depth", "work" and "time"."""
    return {option.limits: name for name, option in declared.items() if option.limits}


def without_unknown_budgets(
    given: Mapping[str, Any], known: Collection[str], use: str, faults: Faults
) -> dict[str, Any]:
    """A budget for a strategy that takes none is a fault, which says who does."""
    unknown = {"nodes", "time"} - {canonical(name) for name in known}
    kept = dict(given)
    for key in (key for key in given if canonical(str(key)) in unknown):
        del kept[key]
        faults.add(
            f"{use} has no option {key!r}. Line heuristics, `shapes`, evaluations and `ultimate` "
            "take `nodes` or `time`, and `mcts` and `monte_carlo` take `time`",
            key,
        )
    return kept


def lookahead(
    win_unit: float,
    seconds_per_node: float,
    depth: int | None = None,
    beam: int | None = None,
    nodes: int | None = None,
    time: float | None = None,
) -> Lookahead:
    """From the values of a heuristic's options `FOR_SEARCH`."""
    deepest = Horizon(depth or (MAX_DEPTH if nodes or time else 1), win_unit, beam or 0)
    return Lookahead(deepest, nodes, time, seconds_per_node, user_code.begin_move)


def metered(
    turns: Turns, seconds: float | None, seconds_per_node: float
) -> Iterator[tuple[Turns, Meter | None]]:
    """Each row by itself, with a clock that starts as it is yielded. With no time, all at once."""
    if not seconds:
        yield turns, None
        return
    for row in turns.rows[:, None]:
        user_code.begin_move()
        yield turns._replace(rows=row), Meter.of_time(seconds, seconds_per_node)
