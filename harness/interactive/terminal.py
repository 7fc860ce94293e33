"""A person against a strategy in the terminal. Moves may be typed or piped in."""

import io
import secrets
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from rich.text import Text

from harness.errors import InputError
from harness.game.board import unwinnable_note
from harness.game.cells import cell_name, column_letters, read_typed_cell
from harness.game.columns import cell_of_column
from harness.inputs.values import printable, shown
from harness.interactive import wording
from harness.interactive.game import Game
from harness.interactive.opponent import Opponent
from harness.reporting.blocks import Diagram
from harness.reporting.media.terminal import show
from harness.reporting.views.learners import knowledge_view
from harness.reporting.views.scores import describe_choice


class TerminalPlay:
    """One game after another. Each is like `first_game`, whose `seed` fixes their chance."""

    def __init__(self, opponent: Opponent, first_game: Game) -> None:
        self._opponent, self._game, self._seed = opponent, first_game, first_game.seed
        self._number = 1
        self._outcomes: dict[int, str | None] = {}
        self._commands = {
            "undo": self._undo,
            "hint": self._hint,
            "why": self._why,
            "again": self._again,
        }
        if opponent.knows_patterns:
            self._commands["knowledge"] = self._knowledge

    def run(self) -> None:
        """Play until `quit` or the end of input."""
        game, name = self._game, self._opponent.name
        _say(f"You are {game.mark.upper()} against {name} on {game.board}.", "bold")
        goal = unwinnable_note(game.board) or f"{game.board.k} in a row wins"
        _say(f"{wording.sentence(goal)} {self._help()}")
        self._go_on()
        for word in self._words():
            if word in ("quit", "q", "exit"):
                break
            try:
                self._obey(word)
            except _Mistake as mistake:
                _say(str(mistake), "yellow")
        counts = Counter(self._outcomes.values())
        if len(self._outcomes) > 1:
            _say(f"You won {counts['win']}, drew {counts['draw']} and lost {counts['loss']}.")

    def _words(self) -> Iterator[str]:
        """Each answer to the prompt. A pipe may hold several on a line, and they are echoed."""
        is_typed = sys.stdin.isatty()
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        waiting: list[str] = []
        while True:
            over = self._game.is_over
            prompt = "again, undo or quit? " if over else f"Your move ({self._game.mark.upper()}): "
            print(prompt, end="", flush=True)
            while not waiting:
                line = ""
                try:
                    line = sys.stdin.readline()
                finally:
                    if not line:  # the end of input or Ctrl-C: leave the prompt's line
                        print()
                if not line:
                    return
                waiting = [line.strip()] if is_typed else line.split()
            if not is_typed:
                print(printable(waiting[0][:60]))
            yield waiting.pop(0).lower()

    def _obey(self, word: str) -> None:
        for name, command in self._commands.items():
            if word in (name, name[0]):
                return command()
        if word in ("", "?", "help"):
            raise _Mistake(self._help())
        try:
            cell = int(word) if word == "0" else read_typed_cell(word)
        except InputError:
            raise _Mistake(f"{shown(word)} isn't a cell or a command. {self._help()}") from None
        game = self._game
        try:
            if game.board.gravity and isinstance(cell, int) and not game.is_over:
                cell = cell_of_column(cell, game.board, game.position.taken)
            self._game = game.play(cell)
        except InputError as error:
            raise _Mistake(wording.sentence(str(error))) from None
        return self._go_on()

    def _help(self) -> str:
        board = self._game.board
        middle = cell_name(board.height // 2 * board.width + board.width // 2 + 1, board)
        cell = f"a cell, such as {middle}" if column_letters(board) else "a cell's number"
        if board.gravity:
            cell = f"a column, from 1 to {board.width}"
        return f"Type {cell}, or {', '.join(self._commands)} or quit."

    def _go_on(self) -> None:
        """Let the strategy reply, and show where the game stands."""
        opponent, reply = self._opponent, None
        if self._game.awaits_computer:
            self._game, motive = opponent.reply(self._game)
            reply = wording.describe_reply(self._game, opponent, motive)
        game = self._game
        has_learned = opponent.teach(game)  # first, so that what is on the screen is on the disk
        self._draw(reply)
        if game.is_over:
            self._outcomes[self._number] = game.outcome
            _say(wording.describe_outcome(game, opponent.name), "bold")
        if has_learned:
            _say(f"{opponent.name} has taken this game in.")

    def _draw(self, caption: str | None) -> None:
        game = self._game
        print()
        highlighted = game.position.winning_cells or game.moves[-1:]
        show(Diagram(game.shown, highlighted, {} if game.board.gravity else None))
        if caption:
            _say(caption)

    def _undo(self) -> None:
        earlier = self._game.undone()
        if earlier is None:
            raise _Mistake("You have no move to take back.")
        cell, self._game = self._game.name_of(len(earlier.moves)), earlier
        self._outcomes.pop(self._number, None)
        self._draw(f"Took back {cell}.")

    def _hint(self) -> None:
        if self._game.is_over:
            raise _Mistake("The game is over, so there is no move to score.")
        assessment = self._opponent.assess(self._game)
        show(Diagram(replace(assessment, position=self._game.shown)))
        _say(f"In your place {self._opponent.name} {describe_choice(assessment, 'starred')}.")
        _say(assessment.reason)
        for note in wording.describe_scores(assessment):
            _say(note, "dim")

    def _why(self) -> None:
        if (ply := self._game.latest_reply) is None:
            raise _Mistake(f"{self._opponent.name} hasn't moved yet.")
        _say(self._opponent.look_back(self._game, ply).reason)

    def _again(self) -> None:
        self._number += 1
        seed = self._seed and f"{self._seed}, game {self._number}"
        self._game = replace(self._game, id=secrets.token_hex(8), seed=seed, moves=())
        self._go_on()

    def _knowledge(self) -> None:
        knowledge = self._opponent.knowledge(self._game)
        assert knowledge is not None
        show(*knowledge_view(knowledge))


class _Mistake(Exception):
    """The person typed something that can't be done, and will be asked again."""


def _say(text: str, style: str = "") -> None:
    show(Text(printable(text), style))
