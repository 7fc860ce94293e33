"""The one loop that plays games: batches in lockstep, two players taking turns."""

from collections import defaultdict
from collections.abc import Generator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from harness.errors import RunError
from harness.game import Batch, Board, Games, Openings, streams
from harness.game.batch import FAULT_KINDS, History
from harness.game.openings import NO_MOVE
from harness.kernels import Array
from harness.players import choice
from harness.players.activity import Activity, Forfeits
from harness.players.player import DEALT_ORDER, Player
from harness.tournament.config.plan import MAX_GAMES
from harness.tournament.matches.lockstep import Answer, Play, play_alone

_BATCH_BYTES = 1 << 22  # small enough for the processor's cache
_SMALLEST_BATCH, _LARGEST_BATCH = 256, 32_768


@dataclass
class Referee:
    """Plays the games. Its seed, board and openings, and the players' names, fix them."""

    board: Board
    seed: int = 0
    openings: Openings = field(default_factory=Openings)
    activity: dict[str, Activity] = field(default_factory=lambda: defaultdict(Activity))

    def keys(self, x: str, o: str, numbers: Array) -> Array:
        """(games,) uint64: the random keys of the games with these numbers (from 0)."""
        return streams.game_keys(streams.stream("game", self.seed, self.board, x, o), numbers)

    def series_keys(self, name: str, opponent: str, starts: Array) -> Array:
        """(series,) uint64: a player's random keys for the series from these game numbers."""
        return streams.draws(self.keys(name, opponent, starts), 0, streams.FOR_SERIES)

    def play(self, x: Player, o: Player, numbers: Array, later: list[Play] | None = None) -> Games:
        """Play the games with these numbers (from 0). Nobody learns from them.

        Games that can share batches with other matches go into `later`, if that is given.
        They stay blank until it is passed to `play_in_lockstep`.
        """
        games = Games.blank(self.board, len(numbers))
        bytes_per_game = 2 * (len(self.board.lines) + self.board.cells) + 32
        size = min(max(_BATCH_BYTES // bytes_per_game, _SMALLEST_BATCH), _LARGEST_BATCH)
        if _follow_games(x, o):
            size, later = 1, None
        if DEALT_ORDER in (x.options.ties, o.options.ties):
            later = None  # a player holds the orders of one batch at a time
        for start in range(0, len(numbers), size):
            rows = slice(start, start + size)
            self._deal_tie_orders((x, o), numbers[rows])
            play = self._play_batch(x, o, numbers[rows], games[rows])
            if later is None:
                play_alone(play)
            else:
                later.append(play)
        return games

    def play_series(
        self, first: Player, second: Player, starts: Array, pairs: int, swap: bool = True
    ) -> tuple[Games, ...]:
        """Play one series of `pairs` pairs from each game number in `starts`, side by side.

        Returns the games with `first` as X, series after series, and unless `swap` is off those
        with `second` as X. Both players keep what they learned until their next series begins.
        """
        seatings = [(first, second), (second, first)][: 1 + swap]
        played = tuple(Games.blank(self.board, len(starts) * pairs) for _ in seatings)
        width = 1 if _follow_games(first, second) else len(starts)
        for begun in range(0, len(starts), width):
            some = starts[begun : begun + width]
            for x, o in ((first, second), (second, first)):
                x.begin_series(self.series_keys(x.name, o.name, some))
            self._deal_tie_orders((first, second), some)
            for pair in range(pairs):
                rows = slice(begun * pairs + pair, (begun + width) * pairs, pairs)
                for (x, o), record in zip(seatings, played, strict=True):
                    record[rows] = self.play_and_learn(x, o, some + pair)
        return played

    def play_next(self, learner: Player, opponent: Player, game: int) -> int:
        """The learner's half points from one game (from 0) of a single series that it begins."""
        x, o = (opponent, learner) if game % 2 else (learner, opponent)
        # Namesakes share their random keys, so then each game needs a number of its own.
        number = game if x.name == o.name else game // 2
        result = int(self.play_and_learn(x, o, np.array([number])).results[0])
        return 2 - result if game % 2 else result

    def play_and_learn(self, x: Player, o: Player, numbers: Array) -> Games:
        """Play the next game of each series that the players have begun, and teach it to both."""
        games = Games.blank(self.board, len(numbers))
        play_alone(self._play_batch(x, o, numbers, games))
        x.learn(games, side=0)
        o.learn(games, side=1)
        return games

    def _deal_tie_orders(self, players: tuple[Player, Player], numbers: Array) -> None:
        """An order for each pair, or each series, that begins at these game numbers."""
        for player in players:
            if player.options.ties == DEALT_ORDER:
                orders = streams.stream("dealt order", self.seed, self.board, player.name)
                player.order_keys = streams.game_keys(orders, numbers)

    @cached_property
    def _listed_cells(self) -> Array:
        return self.openings.listed_cells(self.board)

    def _play_batch(self, x: Player, o: Player, numbers: Array, record: Games) -> Play:
        batch = Batch.start(self.board, self.keys(x.name, o.name, numbers))
        if self.openings.random_plies:
            # No names in this stream, so that every pairing gets the same openings.
            keys = streams.game_keys(streams.stream("opening", self.seed, self.board), numbers)
            area = self.openings.area(self.board)
            while batch.ply < self.openings.random_plies:
                batch.advance(choice.draw_evenly(batch.legal & area, keys, batch.ply), record)
        listed = self._listed_cells
        while len(batch):
            player = o if batch.side else x
            if player.scorer.follows_games:
                opening_plies = int(self.openings.lengths(int(numbers[0]), 1)[0])
                batch.history = History(tuple(record.moves[0, : batch.ply].tolist()), opening_plies)
            if batch.ply < listed.shape[1]:
                cells = listed[numbers[batch.ids] % len(listed), batch.ply]
                rows = np.flatnonzero(cells == NO_MOVE)
                faults: dict[int, RunError] = {}
                if len(rows):
                    cells[rows], faults = yield from self._ask(player, batch.take(rows))
                faults = {int(rows[row]): error for row, error in faults.items()}
            else:
                cells, faults = yield from self._ask(player, batch)
            if faults:
                kinds = self._note_forfeits(player.name, faults, batch, numbers)
                batch, cells = batch.forfeit(kinds, record), cells[kinds == 0]
            batch.advance(cells.astype(np.uint16, copy=False), record)

    def _ask(
        self, player: Player, batch: Batch
    ) -> Generator[tuple[Player, Batch], Answer, tuple[Array, dict[int, RunError]]]:
        answer = yield player, batch
        self.activity[player.name].add(answer.activity)
        return answer.cells, answer.faults

    def _note_forfeits(
        self, name: str, faults: dict[int, RunError], batch: Batch, numbers: Array
    ) -> Array:
        """(games,) int8: each game's kind of fault, or 0."""
        kinds, games = np.zeros(len(batch), np.int8), numbers[batch.ids] + 1
        kinds[list(faults)] = [FAULT_KINDS.index(error.fault) for error in faults.values()]
        # A presumed fault is no case to show, so any real one comes before it.
        games[[row for row, error in faults.items() if error.is_presumed]] += MAX_GAMES
        for kind in np.unique(kinds[kinds != 0]):
            rows = np.flatnonzero(kinds == kind)
            row = rows[games[rows].argmin()]
            (position,) = batch.take(np.array([row])).positions()
            first = Forfeits(len(rows), int(games[row]), str(position), str(faults[row]))
            self.activity[name].add(Activity(forfeits={FAULT_KINDS[kind]: first}))
        return kinds


def _follow_games(*players: Player) -> bool:
    return any(player.scorer.follows_games for player in players)
