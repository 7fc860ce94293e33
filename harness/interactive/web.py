"""The routes of `mnk serve`. A GET only shows a game; every move and lesson comes by POST."""

import mimetypes
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlencode

from flask import Flask, Response, abort, g, redirect, render_template, request
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException

from harness.errors import InputError, RunError
from harness.inputs.values import encodable, printable, shown
from harness.interactive.address import MAX_K, MIN_SIDE, Address, query_of_form, setup_in
from harness.interactive.named_games import NAMED_GAMES
from harness.interactive.opponent import Opponent
from harness.interactive.page import describe_page
from harness.interactive.roster import DIALS, Roster

_OUR_HOSTS = r"(127\.0\.0\.1|localhost)(:[0-9]+)?"
_MAX_FORM_BYTES = 100_000
# Some systems map these to text/plain, which a browser refuses under `nosniff`.
_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; "
        "img-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_app(roster: Roster, max_side: int) -> Flask:
    for suffix, media_type in _STATIC_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=_MAX_FORM_BYTES)
    app.jinja_env.undefined = StrictUndefined
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.before_request(_refuse_other_sites)
    app.after_request(_add_headers)
    for kind in (InputError, RunError, HTTPException):
        app.register_error_handler(kind, _error_page)

    def parse(query: Mapping[str, str]) -> Address:
        address = g.address = Address.parse(query, roster, max_side)  # for a page of faults
        return address

    def requested() -> Address:
        for key, values in request.args.lists():
            if len(values) > 1:
                raise InputError(f"the address gives {shown(key)} twice")
        return parse(request.args)

    def opponent_of(address: Address) -> Opponent:
        return roster.opponent(address.entry, address.settings, address.game.board)

    def go_on(address: Address) -> Any:
        """Let the strategy reply and learn, then send the browser to the game as it stands."""
        opponent = opponent_of(address)
        if address.game.awaits_computer:
            game, motive = opponent.reply(address.game)
            address = replace(address, game=game, motive=motive)
        opponent.teach(address.game)
        return redirect(f"/game?{address.query()}", 303)

    def form_page(query: Mapping[str, str], error: Exception | None = None) -> tuple[str, int]:
        entries, setup = roster.entries(), setup_in(query)
        status, _, faults = _describe(error) if error else (200, "", [])
        return _page(
            "setup.html",
            setup=setup,
            chosen=entries.get(setup.get("opponent", ""), entries[roster.default]),
            entries=entries.values(),
            named_games=[
                game
                for game in NAMED_GAMES
                if game.board.width <= max_side and set(game.levels.values()) <= set(entries)
            ],
            opens_form=bool(request.args) or len(entries) > len(roster.installed),
            faults=faults,
            dials=DIALS,
            min_side=MIN_SIDE,
            max_side=max_side,
            max_k=MAX_K,
        ), status

    @app.get("/")
    def show_form() -> tuple[str, int]:
        try:
            return form_page(dict(parse_qsl(requested().query())))
        except InputError as error:
            return form_page(request.args, error)

    @app.get("/game")
    def show_game() -> str:
        address = requested()
        return _page("game.html", **describe_page(address, opponent_of(address)))

    @app.post("/new")
    def start_game() -> Any:
        query = query_of_form(request.form)
        try:
            return go_on(parse(query).restarted())
        except (InputError, RunError) as error:
            return form_page(query, error)

    @app.post("/again")
    def start_again() -> Any:
        return go_on(requested().restarted())

    @app.post("/move")
    def make_move() -> Any:
        address = requested()
        if not address.game.awaits_computer:
            address = replace(address, game=address.game.play(request.form.get("cell", "")))
        elif "cell" in request.form:
            raise InputError("it is the computer's move")
        return go_on(address)

    return app


def _refuse_other_sites() -> None:
    """Another site can make a browser send requests here, but not forge these headers."""
    host = request.headers.get("Host", "").lower()
    if not re.fullmatch(_OUR_HOSTS, host):
        abort(400, "This server answers only to 127.0.0.1 and localhost.")
    if request.method == "POST":
        origin = request.headers.get("Origin", f"http://{host}")
        site = request.headers.get("Sec-Fetch-Site", "same-origin")
        if origin != f"http://{host}" or site not in ("same-origin", "none"):
            abort(403, "Moves are taken only from this server's own pages.")


def _page(template: str, **values: object) -> str:
    return encodable(render_template(template, **values))


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    if response.mimetype == "text/html":
        response.cache_control.no_store = True  # a learner may know more by the next visit
    return response


def _error_page(error: Exception) -> tuple[str, int]:
    status, title, faults = _describe(error)
    address, game = g.get("address"), None
    if address and request.method == "POST":
        game = address.query()
    elif address and isinstance(error, RunError):
        game = address.query(scores=False, explain=False)  # either may be what failed
    setup = urlencode(setup_in(request.args))
    return _page("error.html", title=title, faults=faults, game=game, setup=setup), status


def _describe(error: Exception) -> tuple[int, str, list[str]]:
    """The status, a title and the faults."""
    if isinstance(error, HTTPException):
        status, title, faults = error.code or 500, error.name, [error.description or ""]
    elif isinstance(error, InputError):
        status, title, faults = 400, "That game can't be played", list(map(str, error.faults))
    else:
        status, title, faults = 500, "The game can't go on", [str(error)]
    advice = g.address.entry.advice_on(str(error)) if "address" in g else []
    return status, title, [printable(fault) for fault in faults + advice]
