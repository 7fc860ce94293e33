"""Fresh copies of a bot, each as if its author's program had just been started."""

import copy
import gc
import time
from typing import Any

import psutil

from harness.entrants.adapters.adapted import Adapted
from harness.entrants.adapters.bot_scorer import BotScorer
from harness.entrants.python import user_code
from harness.game import Board

_MOST_GARBAGE_BYTES = 32 << 20
_SHARE_FOR_COLLECTING = 0.05  # of the time


class Copies:
    """Makes fresh copies of a bot. The `bot` itself is never asked, and so stays as it was."""

    def __init__(self, board: Board, bot: Adapted, options: dict[str, Any]) -> None:
        self.board, self._bot, self._options = board, bot, options
        self._process = psutil.Process()
        self._size, self._collect_at = self._process.memory_info().rss, time.monotonic() + 1

    def make(self, side: int | None) -> BotScorer:
        """One that plays X (0), O (1) or both. Raises InputError if it doesn't load."""
        with user_code.starting():
            self._free_old_copies()
            bot = self._bot.afresh()
            return BotScorer(self.board, bot, self._options_for(bot), side)

    def _options_for(self, fresh: Adapted) -> dict[str, Any]:
        """Its own, since a bot may keep its state in an option, such as a default of `[]`."""
        options = dict(self._options)
        for old, new in zip(self._bot.parameters, fresh.parameters, strict=True):
            value = options.get(old.name, old)
            if value is old.default:
                options[old.name] = new.default
            elif isinstance(value, list | dict):
                options[old.name] = copy.deepcopy(value)
        return options

    def _free_old_copies(self) -> None:
        """A class is a cycle, and Python's collector goes by objects' number, not their size."""
        now, growth = time.monotonic(), self._process.memory_info().rss - self._size
        if growth > _MOST_GARBAGE_BYTES or now > self._collect_at:
            gc.collect()
            self._collect_at = now + (time.monotonic() - now) / _SHARE_FOR_COLLECTING
            self._size = self._process.memory_info().rss
