"""A whole discovery: learn, choose a table, judge it on fresh games, and see what it knows."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd

from harness.kernels import Array
from harness.progress import progress_bar
from harness.stats import wording
from harness.stats.intervals import Estimate
from harness.studies.discovery import judging
from harness.studies.discovery.choices import Choices, Effect, effect_of, sample_choices
from harness.studies.discovery.habits import rules_of_thumb
from harness.studies.discovery.judging import Judge, Options, pair_scores, score_fields
from harness.studies.discovery.learning import DEFAULT_GAMES
from harness.studies.discovery.names import usual_name
from harness.studies.discovery.table import Table
from harness.studies.discovery.verdict import Discovery, board_caveats, verdict_on
from harness.tournament.matches.outcomes import half_points

T = TypeVar("T")
U = TypeVar("U")

_CHECKPOINTS = 8
_TOP_SIZES = (5, 10, 20)


class Checkpoint(NamedTuple):
    """The table after so many games, and its (opponents, pairs) outcomes in the choosing games."""

    games: int
    options: Options
    outcomes: Array


class Study:
    """`checkpoints` grows as it learns, so `best` can be asked after an interruption."""

    def __init__(self, games: int, depth: int, progress: bool) -> None:
        self.games, self.depth, self._progress = games, depth, progress
        self.checkpoints: list[Checkpoint] = []
        self._latest: tuple[int, Table]

    def learn(self, tables: Iterable[tuple[int, Table]], judge: Judge) -> None:
        with progress_bar(self._progress, self.games, "games") as bar:
            bar.set_description_str("Learning", refresh=False)
            stage, counted = 0, 0
            for games, table in tables:
                bar.update(games - counted)
                counted, self._latest = games, (games, table)
                if (reached := games * _CHECKPOINTS // self.games) > stage or not self.checkpoints:
                    stage, options = reached, judging.options_of(table)
                    outcomes = judge.outcomes(options, judge.choosing)
                    self.checkpoints.append(Checkpoint(games, options, outcomes))
                    score = wording.percent(pair_scores(outcomes).mean(), 0)
                    bar.set_postfix_str(f"scores {score}", refresh=False)

    def best(self) -> tuple[int, Options]:
        """The latest table and its games, unless the last checkpoint is clearly behind another."""
        (games, table), last = self._latest, self.checkpoints[-1]
        leader = max(self.checkpoints, key=lambda each: pair_scores(each.outcomes).mean())
        leads = pair_scores(leader.outcomes) - pair_scores(last.outcomes)
        low, _ = Estimate.of(leads, 2 * len(leads), (-1.0, 1.0)).interval()
        return (leader.games, leader.options) if low > 0 else (games, judging.options_of(table))

    def conclude(self, judge: Judge, out: Path | None) -> Discovery:
        plan, (chosen_at, options) = judge.config.plan, self.best()
        board, count = plan.boards[0], len(options["shapes"])
        sizes = [size for size in _TOP_SIZES if size < count]
        choices = sample_choices(options, plan)
        weights = self._ranked(options, choices, board.k)
        tables = [judging.keeping(options, list(weights["shape"][:size])) for size in sizes]
        *cut, fresh = self._each(
            "Judging", "tables", lambda it: judge.outcomes(it, judge.fresh), [*tables, options]
        )
        scores = pd.DataFrame(_by_opponent(fresh))
        learning = [
            {"learnt_from": each.games} | row
            for each in self.checkpoints
            for row in _by_opponent(each.outcomes)
        ]
        top = [
            {"shapes": size} | score_fields(outcomes)
            for size, outcomes in zip([*sizes, count], [*cut, fresh], strict=True)
        ]
        is_better, warnings = bool((scores.score_low > 0.5).all()), board_caveats(fresh, board)
        if not is_better and not warnings and self.games < DEFAULT_GAMES:
            warnings.append(
                f"More games of self-play may find a better table: it had {self.games:,}, and the "
                f"default is {DEFAULT_GAMES:,}."
            )
        return Discovery(
            board=board,
            games=self.games,
            depth=self.depth,
            seed=plan.conditions.seed,
            chosen_at=chosen_at,
            strategy={"use": "shapes", "tuned_for": str(board)} | options,
            verdict=verdict_on(scores),
            is_better=is_better,
            scores=scores,
            learning=pd.DataFrame(learning),
            weights=weights,
            top=pd.DataFrame(top),
            rules_of_thumb=rules_of_thumb(choices) if choices else [],
            warnings=warnings,
            out=out,
        )

    def _ranked(self, options: Options, choices: Choices | None, k: int) -> pd.DataFrame:
        """`importance` is a shape's share of all the shapes' losses."""

        def effect(shape: str) -> Effect:
            return effect_of(shape, options, choices) if choices else Effect(0.0, 0.0)

        shapes = list(options["shapes"])
        moves_changed, losses = np.reshape(
            self._each("Ranking", "shapes", effect, shapes), (-1, 2)
        ).T
        table = {
            "shape": shapes,
            "to_move": [options["shapes"][shape] for shape in shapes],
            "waiting": [options["their_shapes"][shape] for shape in shapes],
            "importance": losses / (losses.sum() or 1),
            "moves_changed": moves_changed,
            "name": [usual_name(shape, k) for shape in shapes],
        }
        order = ["importance", "moves_changed"]
        return pd.DataFrame(table).sort_values(order, ascending=False, ignore_index=True)

    def _each(self, doing: str, unit: str, work: Callable[[T], U], items: list[T]) -> list[U]:
        done = []
        with progress_bar(self._progress, len(items), unit, fleeting=True) as bar:
            bar.set_description_str(doing, refresh=False)
            for item in items:
                done.append(work(item))
                bar.update()
        return done


def _by_opponent(outcomes: Array) -> list[dict[str, object]]:
    rows = []
    for opponent, own in zip(judging.OPPONENTS, outcomes, strict=True):
        losses, draws, wins = np.bincount(half_points(own).ravel(), minlength=3).tolist()
        counts = {"wins": wins, "draws": draws, "losses": losses}
        rows.append({"opponent": opponent} | score_fields(own[None]) | counts)
    return rows
