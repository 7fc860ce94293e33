"""A tuning's plot: a curve for one parameter, a heat map for two, a panel each, or generations."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from harness.inputs.values import describe_value, is_number
from harness.kernels import Array
from harness.reporting import palette
from harness.reporting.plots import style
from harness.reporting.plots.drawings import Drawing
from harness.studies.tuning.verdict import Tuning, column_of
from harness.tournament.config.parameters import Span
from harness.tournament.config.study_settings import TuneSettings

_PANELS_ACROSS = 3
_SMOOTHING_STEPS = 60
_MOST_ROWS = 60


@dataclass(frozen=True)
class Axis:
    """Where a parameter's values lie in a plot: choices evenly, a range on its own scale."""

    name: str
    space: Span | list[Any]

    @classmethod
    def of(cls, name: str, space: Span | list[Any]) -> "Axis":
        if isinstance(space, list) and all(map(is_number, space)):
            space = sorted(space)
        return cls(name, space)

    def place(self, value: Any) -> float:
        """NaN for a value that is off the axis, as a starting value may be."""
        if isinstance(self.space, list):
            return self.space.index(value) if value in self.space else math.nan
        if not (is_number(value) and self.space.low <= value <= self.space.high):
            return math.nan
        return math.log(value) if self.space.log else float(value)

    def share(self, value: Any) -> float:
        """How far along the axis the value lies, from 0 to 1."""
        steps = self.steps()
        return float((self.place(value) - steps[0]) / (np.ptp(steps) or 1))

    def places(self, trials: pd.DataFrame) -> Array:
        return np.array([self.place(value) for value in trials[column_of(self.name)]])

    def steps(self) -> Array:
        if isinstance(self.space, list):
            return np.arange(len(self.space), dtype=float)
        return np.linspace(
            self.place(self.space.low), self.place(self.space.high), _SMOOTHING_STEPS
        )

    def label(self, axis: Any) -> None:
        if isinstance(self.space, list):
            values = self.space[:: math.ceil(len(self.space) / 14)]
        elif self.space.log and self.space.high > 4 * self.space.low:
            decades = math.log10(self.space.high / self.space.low)
            leading = (1, 2, 3, 5) if decades < 2.5 else (1,)
            values = [float(f"{digit}e{power}") for power in range(-30, 30) for digit in leading]
        else:
            ticks = MaxNLocator(6, integer=self.space.integer).tick_values(
                self.space.low, self.space.high
            )
            values = [float(f"{tick:.10g}") for tick in ticks]
        values = [value for value in values if not math.isnan(self.place(value))]
        axis.set_ticks(
            list(map(self.place, values)), [style.label(describe_value(v)) for v in values]
        )
        axis.set_label_text(style.legible(self.name))


def tuning_plots(tuning: Tuning, settings: TuneSettings) -> list[Drawing]:
    return [Drawing("tuning", None, partial(_figure, tuning, settings))]


def _figure(tuning: Tuning, settings: TuneSettings) -> Figure:
    axes = [Axis.of(name, space) for name, space in settings.parameters.items()]
    if tuning.evolved:
        return _evolution(tuning, axes)
    boards = tuning.board_columns
    panels = len(axes) if len(axes) != 2 else 1 + len(boards)
    across = min(panels, _PANELS_ACROSS)
    down = math.ceil(panels / across)
    figure = style.new_figure(
        3.2 + 4.4 * across, 0.8 + 4 * down, f"Tuning {style.label(tuning.strategy)}"
    )
    plots = [figure.add_subplot(down, across, index + 1) for index in range(panels)]
    if len(axes) == 2:
        for plot, column in zip(plots, ["score", *boards], strict=True):
            _heat_map(plot, tuning, axes[0], axes[1], column)
            if boards:
                plot.set_title(boards.get(column, "Mean of the boards"))
    else:
        for plot, axis in zip(plots, axes, strict=True):
            _curve(plot, tuning, axis, boards, joined=len(axes) == 1)
    handles = {
        label: handle
        for plot in plots
        for handle, label in zip(*plot.get_legend_handles_labels(), strict=True)
    }
    figure.legend(handles.values(), handles, loc="outside lower center", ncols=4)
    return figure


def _evolution(tuning: Tuning, axes: list[Axis]) -> Figure:
    names = [axis.name for axis in axes]
    height = max(4.5, 1.6 + 0.26 * min(len(axes), _MOST_ROWS))
    figure = style.new_figure(12, height, f"Tuning {style.label(tuning.strategy)}")
    scores, weights = figure.subplots(1, 2, width_ratios=(3, 2))
    column = tuning.generation_column
    trials = tuning.trials[tuning.trials[column] > 0]
    scores.plot(trials[column], trials.score, ".", color=palette.FAINT, alpha=0.3, label="Trials")
    scores.plot(tuning.generations, color=palette.WIN, lw=2, label="Mean of the generation")
    scores.axhline(tuning.start_score, color=palette.INK, ls=":", lw=1, label="Starting score")
    scores.set(xlabel="Generation", ylabel="Score")
    scores.xaxis.set_major_locator(MaxNLocator(integer=True))
    scores.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))

    starts, ends = (
        np.array([axis.share(values[axis.name]) for axis in axes])
        for values in (tuning.start, tuning.leader)
    )
    rows = np.arange(len(axes))
    weights.hlines(rows, starts, ends, color=palette.FAINT, lw=1)
    weights.plot(starts, rows, "o", color="white", mec=palette.INK, label="Start")
    weights.plot(ends, rows, "o", color=palette.WIN, label="Leader")
    named = slice(None, None, math.ceil(len(axes) / _MOST_ROWS))
    weights.set_yticks(rows[named], [style.label(name) for name in names[named]])
    weights.set_xticks([0, 1], ["Low", "High"])
    weights.set(xlim=(-0.05, 1.05), ylim=(len(axes) - 0.5, -0.5), xlabel="Place in its range")
    figure.legend(loc="outside lower center", ncols=5)
    return figure


def _curve(plot: Axes, tuning: Tuning, axis: Axis, boards: dict[str, str], joined: bool) -> None:
    trials = tuning.trials.iloc[np.argsort(axis.places(tuning.trials), kind="stable")]
    places, line = axis.places(trials), "-" if joined else "none"
    if joined:
        band: dict[str, Any] = {
            "color": palette.WIN,
            "alpha": 0.2,
            "lw": 0,
            "label": "95% interval",
        }
        plot.fill_between(places, trials.score_low, trials.score_high, **band)
    for index, (column, board) in enumerate(boards.items(), start=1):
        looks = style.line_style(index, linestyle=line, lw=1, ms=3.5)
        plot.plot(places, trials[column], label=board, **looks)
    label = "Mean of the boards" if boards else "Trials"
    plot.plot(places, trials.score, color=palette.WIN, marker="o", ms=4, ls=line, lw=2, label=label)
    for name, values, dashes in (("Start", tuning.start, ":"), ("Leader", tuning.leader, "--")):
        if not math.isnan(place := axis.place(values[axis.name])):
            plot.axvline(place, color=palette.INK, ls=dashes, lw=1, label=name)
    axis.label(plot.xaxis)
    plot.set_ylabel("Score")
    plot.yaxis.set_major_formatter(PercentFormatter(1))
    plot.grid(axis="y")


def _heat_map(plot: Axes, tuning: Tuning, across: Axis, up: Axis, column: str) -> None:
    """Each spot takes the scores of the trials near it; in a grid, exactly its own trial's."""
    trials = tuning.trials
    xs, ys, scores = across.places(trials), up.places(trials), trials[column].to_numpy()
    dx, dy = (
        (axis.steps()[:, None] - at) / (np.ptp(axis.steps()) or 1)
        for axis, at in ((across, xs), (up, ys))
    )
    weights = (dy[:, None] ** 2 + dx[None] ** 2 + 1e-9) ** -2.0
    surface = weights @ scores / weights.sum(axis=2)
    # The worst trials would otherwise use up the colours that tell the good ones apart.
    floor = min(float(np.quantile(scores, 0.15)), scores.max() - 0.01)
    limits: dict[str, Any] = {"cmap": "viridis", "vmin": floor, "vmax": scores.max()}
    mesh = plot.pcolormesh(across.steps(), up.steps(), surface, shading="nearest", **limits)
    plot.figure.colorbar(mesh, ax=plot, format=PercentFormatter(1), label="Score", extend="min")
    if isinstance(across.space, list) and isinstance(up.space, list) and len(trials) <= 80:
        texts, inks = (
            [f"{100 * it:.1f}" for it in scores],
            map(palette.ink_on, mesh.to_rgba(scores)),
        )
        style.write_numbers(plot, np.column_stack([xs, ys]) - [0, 0.28], texts, inks)
    else:
        plot.scatter(xs, ys, s=14, color="white", edgecolors=palette.INK, lw=0.5, label="Trials")
    for name, values, marker in (("Start", tuning.start, "s"), ("Leader", tuning.leader, "*")):
        spot = across.place(values[across.name]), up.place(values[up.name])
        size = 70 if marker == "s" else 220
        plot.scatter(
            *spot, s=size, marker=marker, color="white", edgecolors=palette.INK, label=name
        )
    across.label(plot.xaxis)
    up.label(plot.yaxis)
