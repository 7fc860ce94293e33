"""The progress bar of long work."""

import sys
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

_COMPILING = "Compiling for this machine, which later runs needn't do..."
_SECONDS_BEFORE_A_FORECAST = 15.0  # until then the time has mostly gone on starting up
_NO_FORECAST = "{l_bar}{bar}| {n_fmt}/{total_fmt}{unit} [{elapsed}{postfix}]"

# Each bar, and how far it was when it last gave way to that message.
_bars: WeakKeyDictionary[Any, float | None] = WeakKeyDictionary()


def progress_bar(
    shown: bool, total: int | None, unit: str, done: int = 0, fleeting: bool = False
) -> Any:
    """A tqdm bar on standard error that later adds the time left; silent unless `shown`.

    A `fleeting` bar appears only once the work has taken a while, and goes when it is done.
    """
    bar = _bar_class()(
        total=total,
        initial=done,
        unit=f" {unit}",
        unit_scale=True,
        disable=not shown,
        dynamic_ncols=True,
        smoothing=0,
        delay=1.0 if fleeting else 0,
        leave=not fleeting,
        # A log file keeps every redraw, so it gets few.
        mininterval=0.1 if sys.stderr is not None and sys.stderr.isatty() else 5.0,
    )
    _bars[bar] = None
    return bar


@cache
def _bar_class() -> Any:
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        @property
        def format_dict(self) -> Any:
            values = super().format_dict
            is_early = self.total and values["elapsed"] < _SECONDS_BEFORE_A_FORECAST
            return values | {"bar_format": _NO_FORECAST} if is_early else values

    return Bar


def say_compiling() -> None:
    """In the place of any bar, which would stand still, until it next moves."""
    for bar, said_at in list(_bars.items()):
        if not bar.disable and said_at != bar.n:
            _bars[bar], bar.delay = bar.n, 0
            bar.display(_COMPILING)


def end_compiling() -> None:
    """Keep that time out of the bars' rates."""
    for bar in list(_bars):
        bar.unpause()
