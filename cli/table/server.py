"""The web server of `serve`: one page, its Screen, and the entries that change it.

Everything lies under a random key, which is the only way in. No file is served: the page holds its
own styles and scripts.
"""

import ipaddress
import logging
import secrets
import socket
import threading
from collections.abc import Sequence

import ifaddr
from flask import Flask, Response, abort, jsonify, request
from waitress.server import create_server

from cli.output.pages import page
from cli.table.screen import Screen, screen_of, take
from payoffs.text.errors import OptionName, SizeupError
from solver.fights.playthrough import Playthrough

LOOPBACK = "127.0.0.1"
_MOST_BYTES = 4096  # of a request's body. The longest entry is a side's turn, typed
_STALE = "The fight had moved on, so that was not played. This is where it stands."


class Table:
    """A Playthrough that several requests share. `screen` is always its latest."""

    def __init__(self, play: Playthrough) -> None:
        self.play = play
        self.lock = threading.Lock()  # held while the fight changes
        self.screen = screen_of(play, secrets.token_hex(8))
        self._last: tuple[str, object] | None = None  # played, with the version that it answered

    def enter(self, version: str, entry: object) -> Screen:
        """Play an entry if it answers the latest screen, and give the screen that follows."""
        with self.lock:
            if (version, entry) == self._last:  # sent again, since its reply was lost
                return self.screen
            if version != self.screen["version"]:
                return self.screen | {"note": _STALE}
            try:
                take(self.play, entry)
            except SizeupError as mistake:
                return self.screen | {"note": str(mistake)}
            self._last = version, entry
            self.screen = screen_of(self.play, secrets.token_hex(8))
            return self.screen


class Server:
    """Listens from the moment that it is made. `addresses` are the page's, the likeliest first."""

    def __init__(self, play: Playthrough, port: int, lan: bool) -> None:
        """Port 0 is any free one. With `lan` it listens on every network of this machine."""
        self.table, key = Table(play), secrets.token_urlsafe(16)
        hosts = [*lan_addresses(), LOOPBACK] if lan else [LOOPBACK]
        if lan and len(hosts) == 1:
            raise SizeupError(
                "this computer is on no network, so drop ", OptionName("lan", True), "."
            )
        try:
            listener = socket.create_server(("" if lan else LOOPBACK, port))
        except OSError as trouble:
            why = f"cannot listen on port {port}: {trouble.strerror}. Give another "
            raise SizeupError(why, OptionName("port"), ", or none.") from None
        self.addresses = [f"http://{host}:{listener.getsockname()[1]}/{key}/" for host in hosts]
        self._waitress = create_server(
            make_app(self.table, key, [*hosts, "localhost"]),
            sockets=[listener],
            max_request_body_size=_MOST_BYTES,
            max_request_header_size=4 * _MOST_BYTES,
            ident="Sizeup",
        )

    def run(self) -> None:
        """Serve until Ctrl-C. An entry that is being played is finished, and none follows it."""
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a busy moment is no news
        self._waitress.run()
        self.table.lock.acquire()
        self._waitress.close()


def lan_addresses() -> list[str]:
    """This machine's IPv4 addresses that a phone might reach. A home network's comes first."""
    found = [
        ipaddress.IPv4Address(each.ip)
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if each.is_IPv4
    ]
    usable = [address for address in found if not (address.is_loopback or address.is_link_local)]
    # Docker and VPNs mostly take 172.x and 10.x, and home routers 192.168.x.
    ranks = {192: 0, 10: 1, 172: 2}
    return [str(address) for address in sorted(usable, key=lambda a: ranks.get(a.packed[0], 3))]


def make_app(table: Table, key: str, hosts: Sequence[str]) -> Flask:
    """The application. It answers only to these `hosts`, whatever other name leads here."""
    app = Flask(__name__, static_folder=None)
    app.config.update(TRUSTED_HOSTS=list(hosts), MAX_CONTENT_LENGTH=_MOST_BYTES)
    app.json.sort_keys = False  # type: ignore[attr-defined]  # answers are offered in their order
    nonce = secrets.token_urlsafe(16)
    html = page("fight.html", title=table.play.position.title, nonce=nonce, offline=None)

    @app.before_request
    def refuse_strangers() -> None:
        given = (request.view_args or {}).get("given", "")
        if request.origin not in (None, f"http://{request.host}"):
            abort(403)
        if not secrets.compare_digest(given.encode(), key.encode()) and request.url_rule:
            abort(404)

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = (
            f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}';"
            " connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none';"
            " frame-ancestors 'none'"
        )
        response.headers["Cache-Control"] = "no-store"
        response.headers["Referrer-Policy"] = "same-origin"  # the address holds the key
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    @app.get("/<given>/")
    def the_page(given: str) -> str:
        return html

    @app.get("/<given>/screen")
    def the_screen(given: str) -> Response:
        return jsonify(table.screen)

    @app.post("/<given>/entry")
    def an_entry(given: str) -> Response:
        try:
            body = request.get_json()
        except RecursionError:  # brackets within brackets
            abort(400)
        match body:
            case {"version": str(version), "entry": entry}:
                return jsonify(table.enter(version, entry))
        abort(400)

    return app
