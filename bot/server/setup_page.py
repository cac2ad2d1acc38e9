"""The loopback page of `stopgap setup`: it sends the browser to GitHub with the manifest, and takes the answer."""

import base64
import json
import secrets
import socket
import threading
from collections.abc import Callable
from html import escape

from flask import Flask, Response, request
from werkzeug.serving import WSGIRequestHandler, make_server

from bot.errors import Refused, StopgapError
from bot.flows.setup.register import Registration
from bot.github.registration import AppManifest

_HOST = "127.0.0.1"
_NOWHERE = f"http://{_HOST}:1/done"  # browsers refuse this port, so the code stays in the address bar


def as_data_url(manifest: AppManifest, state: str) -> str:
    """The whole page in an address, for a browser that cannot reach this machine."""
    return "data:text/html;base64," + base64.b64encode(_form(manifest, state, _NOWHERE).encode()).decode()


def serve_once(
    manifest: AppManifest, registration: Registration, port: int, opened: Callable[[str, int], None]
) -> None:
    """Returns when the App is registered. `opened` is told the page's address and port."""
    try:
        listener = socket.create_server((_HOST, port))
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise StopgapError(f"Cannot listen on port {port}: {cause}. Choose another --port.") from None
    port = listener.getsockname()[1]
    entry = secrets.token_urlsafe(12)  # other users of this machine lack the path
    app = Flask("stopgap", static_folder=None)
    ended, turn = threading.Event(), threading.Lock()
    failures: list[StopgapError] = []

    @app.get(f"/{entry}")
    def start() -> str:
        return _form(manifest, registration.state, f"http://{_HOST}:{port}/done")

    @app.get("/done")
    def done() -> Response:
        try:
            with turn:
                made = registration.app or registration.finish(request.full_path)
            link = f'<a href="{escape(made.url)}/installations/new">Install it on your repositories</a>.'
            response = Response(_page(f"The App is registered, and its secrets are saved. {link}"))
        except Refused as error:
            return Response(_page(escape(str(error))), 400)
        except StopgapError as error:
            failures.append(error)
            response = Response(_page(escape(str(error))), 500)
        response.call_on_close(ended.set)
        return response

    with listener:
        # With threads, since a browser opens connections ahead of time and leaves them idle.
        server = make_server(_HOST, port, app, threaded=True, request_handler=_Unlogged, fd=listener.fileno())
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            opened(f"http://{_HOST}:{port}/{entry}", port)
            while not ended.wait(2) and not (registration.app or failures):  # the browser may have left
                pass
        finally:
            server.shutdown()
            turn.acquire()  # a key that is on its way is saved, even after Ctrl-C
    if failures:
        raise failures[0]


class _Unlogged(WSGIRequestHandler):
    def log(self, type: str, message: str, *args: object) -> None:
        """The address holds the code that buys the key."""


def _form(manifest: AppManifest, state: str, redirect_url: str) -> str:
    value = json.dumps(manifest.as_json(redirect_url), separators=(",", ":"))
    value = escape(value, quote=False).replace("'", "&#39;")  # half the length, with its double quotes left alone
    return _page(
        f'<form method="post" action="{escape(manifest.form_url(state))}">'
        f"<input type=hidden name=manifest value='{value}'>"
        f"<button>Register the App on {escape(manifest.web_url)}</button></form>"
    )


def _page(body: str) -> str:
    return f"<!doctype html><meta charset=utf-8><title>Stopgap</title><h1>Stopgap</h1>{body}"
