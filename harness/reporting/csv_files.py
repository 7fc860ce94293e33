"""Tables as CSV files that a spreadsheet opens safely."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from harness.files import write_atomically

_LOOKS_LIKE_A_FORMULA = re.compile(r"\s*[=+\-@]")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    safe = table.rename(columns=_as_text)
    for column in safe.select_dtypes(exclude=["number", "bool"]):
        safe[column] = safe[column].map(_as_text)
    text = safe.to_csv(index=False, float_format="%.12g", lineterminator="\n")
    write_atomically(path, text)


def _as_text(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and _LOOKS_LIKE_A_FORMULA.match(value) else value
