"""Who passes a config's `require`, as the terminal, the report and the review's pages say it."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from harness.inputs.values import listing
from harness.reporting.blocks import Blocks, Cell, Heading, Table
from harness.reporting.direction import fenced
from harness.stats import wording
from harness.tournament.results.requirements import Grade
from harness.tournament.results.results import Results

KEY = (
    "An entry passes if its score reaches the bar. That is settled when more games are unlikely to "
    "change it."
)
_WORDS = {True: "pass", False: "fail", None: "not judged"}
_STYLES = {True: "blue", False: "bold dark_orange", None: "dim"}
_ENTRIES_NAMED = 12


def requirements_view(results: Results) -> Blocks:
    if results.grades:
        yield Heading("Requirements")
        yield Text(KEY, "dim")
        yield grades_table(results.grades)
        verdict, *others = (fenced(it, results.config["strategies"]) for it in summary(results))
        yield Text(verdict, "bold")
        yield from others


def grades_table(grades: Sequence[Grade], with_entry: bool = True) -> Table:
    """It has a column for the board only if it covers several."""
    columns: dict[str, Sequence[Cell]] = {
        "Board": [it.board for it in grades],
        "Strategy": [it.strategy for it in grades],
        "Against": [it.against for it in grades],
        "Result": [Text(_WORDS[it.passed], _STYLES[it.passed]) for it in grades],
        "Settled": ["; ".join([_how_settled(it), *_forfeits(it)]) for it in grades],
        "Required": [_bar(it.required) for it in grades],
        "Score": [_score(it) for it in grades],
        "95% interval": [_interval(it) for it in grades],
    }
    if len({it.board for it in grades}) == 1:
        del columns["Board"]
    if not with_entry:
        del columns["Strategy"]
    rows = list(zip(*columns.values(), strict=True))
    return Table(list(columns), rows, text_columns=list(columns).index("Required"))


def outcome(grades: Sequence[Grade]) -> str:
    """One entry's "pass", "fail" or "not judged", over all its grades."""
    found = {it.passed for it in grades}
    return _WORDS[next(each for each in (False, None, True) if each in found)]


def summary(results: Results) -> list[str]:
    """The verdict on the run, and then what qualifies it."""
    by_entry: dict[str, list[Grade]] = {}
    for grade in results.grades:
        by_entry.setdefault(grade.strategy, []).append(grade)
    passing = [name for name, own in by_entry.items() if outcome(own) == "pass"]
    failing = [name for name, own in by_entry.items() if outcome(own) == "fail"]
    if len(by_entry) == 1:
        verdict = entry_verdict(results, next(iter(by_entry)))
    else:
        meet = "meets" if len(passing) == 1 else "meet"
        verdict = f"{len(passing)} of {len(by_entry)} entries {meet} every requirement"
        verdict += f"{_so_far(results)}."
        if failing:
            fail = "fails" if len(failing) == 1 else "fail"
            verdict += f" {listing(failing, _ENTRIES_NAMED)} {fail}."
    return [verdict, *qualifications(results.grades)]


def entry_verdict(results: Results, name: str) -> str:
    own = [it for it in results.grades if it.strategy == name]
    if name in results.manifest.withdrawn:
        return f"{name} fails the requirements, because it was withdrawn."
    if missed := sum(it.passed is False for it in own):
        which = f"{missed} of the {len(own)} requirements" if own[1:] else "the requirement"
        return f"{name} fails {which}{_so_far(results)}."
    if unjudged := sum(it.passed is None for it in own):
        which = f"{unjudged} of the {len(own)} requirements" if own[1:] else "the requirement"
        return f"{name} can't be judged on {which}{_so_far(results)}."
    return f"{name} meets {'every' if own[1:] else 'the'} requirement{_so_far(results)}."


def qualifications(grades: Sequence[Grade]) -> Iterator[str]:
    for name in dict.fromkeys(it.against for it in grades if it.withdrawn == it.against):
        yield f"{name} was withdrawn, so no entry is judged against it, and the run doesn't pass."
    for name in dict.fromkeys(it.against for it in grades if it.is_walkover):
        yield (
            f"Where {name} played no game to its end, the score shows nothing, so the entry isn't "
            f"judged and the run doesn't pass. Mend the fault of {name}, and run again."
        )
    if unsettled := [it for it in grades if it.games and not it.settled]:
        are = "isn't" if len(unsettled) == 1 else "aren't"
        text = f"{wording.counted(len(unsettled), 'result')} {are} settled"
        yield f"{text}, and might go the other way with more games."
    if any(it.repetition for it in grades):
        yield (
            "Where the games repeat, neither side used chance, so the score is true of those few "
            "games only. Random openings would try more positions."
        )


def _so_far(results: Results) -> str:
    return "" if results.complete else " so far, in a partial run"


def _how_settled(grade: Grade) -> str:
    if grade.withdrawn:
        return f"{grade.withdrawn} was withdrawn"
    if not grade.games:
        return "no game was played out" if grade.is_walkover else "no games yet"
    if grade.settled:
        return "yes: the games repeat" if grade.repetition else "yes"
    if grade.games_needed is None:
        return "no: exactly on the bar"
    if grade.repetition:
        return f"no: needs {grade.games_needed:,} games, to repeat all alike"
    return f"no: needs about {wording.roughly(grade.games_needed)} games"


def _forfeits(grade: Grade) -> Iterator[str]:
    for name, games in zip((grade.strategy, grade.against), grade.forfeits, strict=True):
        if games:
            yield f"{name} forfeited {wording.counted(games, 'game')}"


def _bar(required: float) -> str:
    return f"{100 * required:.10g}%"


def _score(grade: Grade) -> str:
    """With enough digits to stand on its own side of the bar: 89.96% is no 90.0%."""
    if not grade.games:
        return ""
    bar = round(100 * grade.required, 12)
    for digits in range(1, 12):
        if (round(100 * grade.score, digits) >= bar) == grade.passed:
            break
    return wording.percent(grade.score, digits)


def _interval(grade: Grade) -> str:
    """None for games that repeat, as they are no sample."""
    is_sample = grade.games and not grade.repetition
    return wording.interval(grade.score_low, grade.score_high) if is_sample else ""
