"""Drawing a run's plots in a second process, while this one writes the tables."""

import gc
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent import futures
from functools import partial

from harness.reporting.file_names import PLOT_FORMATS
from harness.reporting.plot_files import Plots
from harness.tournament.config.plan import Pairing
from harness.tournament.matches.local_pool import LocalPool, usable_cores
from harness.tournament.results.pairing_totals import PairingTotals
from harness.tournament.storage.manifest import Manifest

_Totals = Mapping[Pairing, PairingTotals]


class Painter:
    """Its process loads Matplotlib during the games. If we have that already, it needs none."""

    def __init__(self, may_start_a_process: bool = False) -> None:
        self._pool = None
        if may_start_a_process and "matplotlib" not in sys.modules and usable_cores() > 1:
            self._pool = LocalPool(1)
            self._pool.call(_warm_up)

    def start(
        self, manifest: Manifest, totals: _Totals, formats: Collection[str]
    ) -> Callable[[], Plots]:
        """What it returns gives the plots, once they are done."""
        paint = partial(_paint, manifest, totals, [it for it in PLOT_FORMATS if it in formats])
        try:
            future = self._pool and self._pool.call(paint)
        except futures.BrokenExecutor:  # killed, perhaps hours ago, which needn't cost the report
            future = None
        return future.result if future else paint

    def close(self) -> None:
        if self._pool:
            self._pool.close()


def _paint(manifest: Manifest, totals: _Totals, formats: Sequence[str]) -> Plots:
    from harness.reporting.plots.drawings import images_of
    from harness.reporting.plots.tournament import tournament_plots
    from harness.tournament.results.leaderboard import leaderboards_of

    return images_of(tournament_plots(leaderboards_of(manifest, totals), manifest), formats)


def _warm_up() -> None:
    gc.disable()  # it would go through the libraries' objects again and again
    from harness.reporting.plots import style, tournament  # noqa: F401

    with style.plot_style():
        style.image_bytes(style.new_figure(1, 1, "Loads the fonts"))
    gc.freeze()
    gc.enable()
