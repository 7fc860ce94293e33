"""Tables as CSV files that a spreadsheet opens safely."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from harness.files import write_atomically
from harness.kernels import Array

_LOOKS_LIKE_A_FORMULA = re.compile(r"\s*[=+\-@]")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    safe = table.rename(columns=_as_text)
    for column in safe.select_dtypes(exclude=["number", "bool"]):
        safe[column] = safe[column].map(_as_text)
    text = safe.to_csv(index=False, float_format="%.12g", lineterminator="\n")
    write_atomically(path, text)


def write_long_csv(
    columns: Sequence[str], blocks: Iterable[tuple[Sequence[str], Sequence[Array]]], path: Path
) -> None:
    """The same, a block at a time: texts that begin all its rows, then columns of whole numbers."""

    def chunks() -> Iterator[bytes]:
        yield _row(columns)
        for texts, numbers in blocks:
            start, lines = _row([*texts, ""])[:-1], _number_lines(numbers)
            yield from (start, lines[:-1].replace(b"\n", b"\n" + start), b"\n")

    write_atomically(path, chunks())


def _row(texts: Sequence[str]) -> bytes:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(map(_as_text, texts))
    return line.getvalue().encode()


def _number_lines(columns: Sequence[Array]) -> bytes:
    lines, table = io.BytesIO(), pa.table({str(n): column for n, column in enumerate(columns)})
    pyarrow.csv.write_csv(table, lines, pyarrow.csv.WriteOptions(include_header=False))
    return lines.getvalue()


def _as_text(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and _LOOKS_LIKE_A_FORMULA.match(value) else value
