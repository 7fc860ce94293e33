"""exact.json: the exact odds that a run worked out, so that its report needs no strategy."""

import json
from contextlib import suppress
from pathlib import Path

from harness.files import write_atomically

NAME = "exact.json"
FORMAT_VERSION = 1

# By board, X and O: the chances of X's win, a draw and O's win.
ExactOdds = dict[tuple[str, str, str], tuple[float, ...]]


def write_exact_odds(out: Path, odds: ExactOdds) -> None:
    rows = [[*seating, *chances] for seating, chances in odds.items()]
    write_atomically(out / NAME, json.dumps({"format_version": FORMAT_VERSION, "odds": rows}))


def read_exact_odds(out: Path) -> ExactOdds:
    """None are known if the file is missing or damaged. Running the config writes it again."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        rows = json.loads((out / NAME).read_bytes())["odds"]
        return {(b, x, o): (float(w), float(d), float(lost)) for b, x, o, w, d, lost in rows}
    return {}
