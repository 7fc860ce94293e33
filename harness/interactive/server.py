"""Running the page behind waitress, for this computer only."""

import errno
import logging
import os
import socket
import sys
from contextlib import suppress

import waitress

from harness.errors import InputError
from harness.game import Board
from harness.interactive.game import Game
from harness.interactive.opponent import Opponent
from harness.interactive.roster import Roster
from harness.interactive.web import create_app

HOST = "127.0.0.1"
# Some strategies have other kernels for boards that are too large to solve, and for gravity.
_WARM_UP_BOARDS = (Board(3, 3, 3), Board(7, 7, 5), Board(7, 6, 4, gravity=True))


def serve(roster: Roster, port: int, max_side: int) -> None:
    """Serve until Ctrl-C. Port 0 is any free one."""
    with _claim(port) as listener:
        print("Getting the strategies ready; the first time, they are compiled.", file=sys.stderr)
        _warm_up(roster)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # waiting is no fault
        server = waitress.create_server(create_app(roster, max_side), sockets=[listener])
        print(f"Play at http://{HOST}:{listener.getsockname()[1]}/ (Ctrl-C stops)", flush=True)
        server.run()


def _claim(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        is_taken = error.errno == errno.EADDRINUSE
        why = (
            "is already in use" if is_taken else f"can't be used ({os.strerror(error.errno or 0)})"
        )
        raise InputError(
            f"port {port} {why}. Choose another with --port, or any free one with --port 0"
        ) from None


def _warm_up(roster: Roster) -> None:
    """Load the installed strategies' kernels, so that no reply has to wait for the compiler."""
    for entry in roster.installed.values():
        for board in _WARM_UP_BOARDS:
            with suppress(InputError):  # it may refuse the board
                opponent = Opponent(entry.spec, board, entry.name)
                game, _ = opponent.reply(Game("", board).play(board.cells))
                opponent.assess(game)
                while not game.is_over:
                    game = game.play(game.position.legal_moves[0].cell)
                opponent.teach(game)
