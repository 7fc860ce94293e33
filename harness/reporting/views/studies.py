"""What `compare` and `tune` show."""

from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text

from harness.inputs.values import describe_value
from harness.reporting.blocks import Blocks, Cell, Table
from harness.stats import wording

if TYPE_CHECKING:
    from harness.studies.compare import Duel
    from harness.studies.tuning.verdict import Tuning

_TRIALS_SHOWN = 12


def duel_view(duel: "Duel") -> Blocks:
    pairs = ", ".join(f"{count:,}" for count in duel.pentanomial)
    lower, upper = duel.bounds
    figures = (duel.score, duel.score_low, duel.score_high)
    yield Text(duel.verdict, "bold")
    yield (
        f"In {duel.games:,} games on {duel.board}, {duel.a} won {duel.wins:,}, drew {duel.draws:,} "
        f"and lost {duel.losses:,}. That is a score of {wording.score_with_interval(*figures)}, "
        f"or {wording.elo_phrase(*figures)}."
    )
    yield from duel.findings
    if duel.decision != "undecided":
        risk = duel.alpha if duel.passed else duel.beta
        yield (
            f"Where this verdict is false, the test gives it in at most {100 * risk:g}% of runs. "
            "It stops as soon as it is sure, which can overstate a lead."
        )
    yield Text(
        f"Sequential test: {duel.decision}, with a log-likelihood ratio of {duel.llr:.2f} and "
        f"bounds of {lower:.2f} and {upper:.2f}. Pairs worth 0, ½, 1, 1½ and 2 points: {pairs}.",
        "dim",
    )


def tuning_view(tuning: "Tuning") -> Blocks:
    yield from _start_and_end(tuning) if tuning.evolved else _best_trials(tuning)
    verdict, *others = tuning.findings
    yield Text(verdict, "bold")
    yield from others
    yield from closing_line(tuning.games, tuning.out, "The trials and best.yaml")


def _start_and_end(tuning: "Tuning") -> Blocks:
    yield Text(f"Where {len(tuning.generations)} generations of CMA-ES led.", "dim")
    rows = [
        (name, describe_value(value), describe_value(tuning.leader[name]))
        for name, value in tuning.start.items()
    ]
    yield Table(("Parameter", "Start", "End"), rows)


def _best_trials(tuning: "Tuning") -> Blocks:
    from harness.studies.tuning.verdict import column_of, roles_of

    boards, total = tuning.board_columns, len(tuning.trials)
    best = tuning.trials.sort_values("score", ascending=False, kind="stable").to_dict("records")
    shown = [row for at, row in enumerate(best) if at < _TRIALS_SHOWN or roles_of(tuning, row)]
    some = f"{len(shown)} of {total}" if total > len(shown) else "The"
    yield Text(
        f"{some} trials. The highest scores are partly luck, so a play-off chose the leader.", "dim"
    )
    rows: list[list[Cell]] = [
        [
            *(describe_value(row[column_of(name)]) for name in tuning.start),
            f"{row['games']:,}",
            wording.percent(row["score"]),
            wording.interval(row["score_low"], row["score_high"]),
            *(wording.percent(row[column]) for column in boards),
            Text(", ".join(roles_of(tuning, row)), "bold") or Text(row["status"], "dim"),
        ]
        for row in shown
    ]
    if not any("start" in roles_of(tuning, row) for row in shown):
        role = Text("leader, " * (tuning.leader == tuning.start) + "start", "bold")
        figures = ["", wording.percent(tuning.start_score), "", *[""] * len(boards)]
        rows.append([*map(describe_value, tuning.start.values()), *figures, role])
    columns = [*tuning.start, "Games", "Score", "95% interval", *boards.values(), ""]
    yield Table(columns, rows, text_columns=0)


def closing_line(games: int, out: Path | None, what: str, remark: str = "") -> Blocks:
    where = f" {what} are in {out}; open {out / 'report.html'}" if out else ""
    return ["", f"{games:,} games{remark}.{where}"]
