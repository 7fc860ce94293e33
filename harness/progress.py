"""The progress bar of long work."""

import sys
from typing import Any


def progress_bar(
    shown: bool, total: int | None, unit: str, done: int = 0, fleeting: bool = False
) -> Any:
    """A tqdm bar on standard error with the rate and the time left; silent unless `shown`.

    A `fleeting` bar appears only once the work has taken a while, and goes when it is done.
    """
    from tqdm import tqdm

    return tqdm(
        total=total,
        initial=done,
        unit=f" {unit}",
        unit_scale=True,
        disable=not shown,
        dynamic_ncols=True,
        smoothing=0.1,
        delay=1.0 if fleeting else 0,
        leave=not fleeting,
        # A log file keeps every redraw, so it gets few.
        mininterval=0.1 if sys.stderr is not None and sys.stderr.isatty() else 5.0,
    )
