"""The terminal output of compare and tune."""

from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Group
from rich.text import Text

from harness.inputs.values import describe_value, printable
from harness.reporting.media.terminal import plain_table
from harness.stats import wording

if TYPE_CHECKING:
    from harness.studies.compare import Duel
    from harness.studies.tuning.verdict import Tuning

_TRIALS_SHOWN = 12


def render_duel(duel: "Duel") -> Group:
    pairs = ", ".join(f"{count:,}" for count in duel.pentanomial)
    lower, upper = duel.bounds
    return Group(
        Text(printable(f"{duel.decision}: {duel.verdict}"), "bold"),
        *(Text(printable(finding)) for finding in duel.findings),
        Text(
            f"{duel.games:,} games on {duel.board}: {duel.wins:,} won, {duel.draws:,} drawn and "
            f"{duel.losses:,} lost, a score of {wording.percent(duel.score)}.\n"
            f"Pairs worth 0, ½, 1, 1½ and 2 points: {pairs}.\n"
            f"Log-likelihood ratio {duel.llr:.2f}; the bounds are {lower:.2f} and {upper:.2f}."
        ),
    )


def render_tuning(tuning: "Tuning") -> Group:
    verdict, *others = map(printable, tuning.findings)
    closing = closing_line(tuning.games, tuning.out, "The trials and best.yaml")
    search = _start_and_end(tuning) if tuning.evolved else _best_trials(tuning)
    return Group(search, Text(), Text(verdict, "bold"), *map(Text, others), closing)


def _start_and_end(tuning: "Tuning") -> Group:
    table = plain_table("Parameter", "Start", "End", text_columns=1)
    for name, value in tuning.start.items():
        cells = (name, describe_value(value), describe_value(tuning.leader[name]))
        table.add_row(*(Text(printable(cell)) for cell in cells))
    heading = f"\nWhere {len(tuning.generations)} generations of CMA-ES led."
    return Group(Text(heading, "dim"), table)


def _best_trials(tuning: "Tuning") -> Group:
    from harness.studies.tuning.verdict import column_of

    boards = tuning.board_columns
    columns = ["Games", "Score", "95% interval", *boards.values(), ""]
    table = plain_table(*tuning.start, *columns, text_columns=0)
    best = tuning.trials.sort_values("score", ascending=False, kind="stable").head(_TRIALS_SHOWN)
    for row in best.to_dict("records"):
        table.add_row(
            *(Text(printable(describe_value(row[column_of(name)]))) for name in tuning.start),
            f"{row['games']:,}",
            wording.percent(row["score"]),
            Text(wording.interval(row["score_low"], row["score_high"])),
            *(wording.percent(row[column]) for column in boards),
            Text(row["status"], "dim"),
        )
    some = (
        f"The best {len(best)} of {len(tuning.trials)}" if len(tuning.trials) > len(best) else "The"
    )
    return Group(Text(f"\n{some} trials. The top ones flatter themselves.", "dim"), table)


def closing_line(games: int, out: Path | None, what: str) -> Text:
    where = f" {what} are in {out}; open {out / 'report.html'}" if out else ""
    return Text(f"\n{games:,} games.{where}")
