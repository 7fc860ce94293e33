"""Results with their plots and tables, which are added here as they know nothing of reports.

pandas takes a second to import and Matplotlib another, so each is imported only when needed.
"""

from typing import TYPE_CHECKING

from harness.inputs.values import read_name
from harness.reporting.file_names import TABLE_SUFFIXES
from harness.reporting.media.papers import formatted
from harness.reporting.views.tables import tournament_table
from harness.tournament.results import results

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Results(results.Results):
    __doc__ = results.Results.__doc__

    def plot(self, kind: str = "results", board: object = None) -> "Figure":
        """One of the report's plots, by default on the first board.

        `kind` is "results", "head_to_head", "sides" or "speed"; or "learning", "sweep", "budget"
        or "boards" where the run has series, a sweep, a swept budget or several boards.
        """
        from harness.reporting.plots.drawings import chosen_figure
        from harness.reporting.plots.tournament import tournament_plots

        return chosen_figure(tournament_plots(self.leaderboards, self.manifest), kind, board)

    def table(self, name: str = "standings", format: str = "markdown", board: object = None) -> str:
        """A table with rounded figures, as "markdown" or "latex"; by default of all boards.

        `name` is "standings", "overall", "comparisons", "pairings", "timing" or "faults"; or
        "requirements" where the run has any.
        """
        format = read_name(format, TABLE_SUFFIXES, "format")
        return formatted(tournament_table(self, name, board), format)

    def _repr_html_(self) -> str:
        from harness.reporting.media.notebook import as_html
        from harness.reporting.views.tournament import results_view

        return as_html(results_view(self, in_full=True))
