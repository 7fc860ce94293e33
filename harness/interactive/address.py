"""A whole game as the query of a URL. Anything may have been typed there, so all is checked."""

import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, get_args
from urllib.parse import urlencode

from harness.errors import Faults, InputError
from harness.game import MARKS, Board
from harness.game.cells import cell_names, read_coordinates
from harness.inputs.values import Range, read_name, read_whole, shown
from harness.interactive.game import FIRST_MOVERS, Game
from harness.interactive.opponent import Motive
from harness.interactive.roster import DIALS, Entry, Roster, Settings
from harness.players.memory.knowledge import Reason

MIN_SIDE, MAX_K = 3, 99
TABS = ("knowledge", "game")  # only a pattern learner's page has tabs
_SETUP_KEYS = ("width", "height", "k", "mark", "first", "opponent")
_SWITCH = ("off", "on")
_KEYS = ("id", *_SETUP_KEYS, "gravity", *DIALS, "moves", "why", "tab", "scores", "explain")


@dataclass(frozen=True)
class Address:
    """`motive` is for the strategy's latest move. The fields after it say what the page shows."""

    game: Game
    entry: Entry
    settings: Settings = ()
    motive: Motive | None = None
    tab: str = TABS[0]
    scores: bool = False
    explain: bool = False

    @classmethod
    def parse(cls, query: Mapping[str, str], roster: Roster, max_side: int) -> "Address":
        """Settings that are left out take their defaults."""
        for key in query:
            if key not in _KEYS:
                raise InputError(f"the address has an unknown setting, {shown(key)}")
        faults, sizes, words = Faults(), dict[str, int](), dict[str, str]()
        sides = Range(MIN_SIDE, max_side)
        for name, allowed in {"width": sides, "height": sides, "k": Range(1, MAX_K)}.items():
            with faults.at(name):
                if query.get(name) or name != "k":
                    sizes[name] = read_whole(query.get(name, MIN_SIDE), allowed)
        choices = {
            "mark": MARKS,
            "first": FIRST_MOVERS,
            "tab": TABS,
            "scores": _SWITCH,
            "explain": _SWITCH,
            "gravity": _SWITCH,
        }
        for name, known in choices.items():
            with faults.at(name):
                words[name] = read_name(query.get(name, known[0]), known, "choice")
        if not re.fullmatch(r"[\w-]{0,40}", query.get("id", ""), re.ASCII):
            faults.add("a game's id is up to 40 letters and digits", "id")
        with faults.at():
            entry = roster.find(query.get("opponent", roster.default))
            settings = entry.read_settings({name: query[name] for name in DIALS if name in query})
        faults.raise_any()

        board = Board.parse(sizes | {"gravity": words["gravity"] == "on"})
        game = Game(query.get("id", ""), board, words["mark"], words["first"])
        game = _with_moves(game, query.get("moves", ""))
        motive = _read_motive(query["why"], game.board) if "why" in query else None
        scores, explain = words["scores"] == "on", words["explain"] == "on"
        return cls(game, entry, settings, motive, words["tab"], scores, explain)

    def restarted(self) -> "Address":
        """A new game with the same settings."""
        return replace(
            self, game=replace(self.game, id=secrets.token_hex(5), moves=()), motive=None
        )

    def query(self, **changes: Any) -> str:
        """The text after the `?`, with some of the attributes changed."""
        address = replace(self, **changes)
        game, board, motive = address.game, address.game.board, address.motive
        setup = (board.width, board.height, board.k, game.mark, game.first, address.entry.key)
        pairs = {
            "id": game.id,
            **dict(zip(_SETUP_KEYS, setup, strict=True)),
            "gravity": board.gravity and "on",
            **dict(address.settings),
            "tab": address.tab != TABS[0] and address.tab,
            "scores": address.scores and "on",
            "explain": address.explain and "on",
            "why": motive and "-".join(map(str, (motive.reason, *motive.pattern))),
            "moves": "-".join(map(str, game.moves)),
        }
        return urlencode({key: value for key, value in pairs.items() if value})


def query_of_form(form: Mapping[str, str]) -> dict[str, str]:
    """The form has every opponent's dials, under names like `two_ply.depth`."""
    query = {key: form[key] for key in (*_SETUP_KEYS, "gravity", "tab", "scores") if key in form}
    prefix = f"{form.get('opponent')}."
    return query | {name: form[prefix + name] for name in DIALS if prefix + name in form}


def setup_in(query: Mapping[str, str]) -> dict[str, str]:
    """The settings that the form has, as they were typed, right or wrong."""
    return {key: query[key] for key in (*_SETUP_KEYS, "gravity", *DIALS) if key in query}


def _with_moves(game: Game, text: str) -> Game:
    cells = read_coordinates(text) or (re.split(r"[-, ]", text) if text else [])
    for number, cell in enumerate(cells, start=1):
        try:
            game = game.play(cell)
        except InputError as error:
            raise InputError(f"move {number} can't be played: {error}") from None
    return game


def _read_motive(text: str, board: Board) -> Motive:
    word, *cells = text.lower().split("-")
    lines: list[tuple[int, ...]] = [()] if word == "random" else list(board.lines)
    for reason in get_args(Reason):
        for line in lines if reason == word else ():
            if cells in (list(map(str, line)), cell_names(line, board)):
                return Motive(reason, line)
    raise InputError(f"why: {shown(text)} isn't a reason and a line, such as block-1-2-3")
