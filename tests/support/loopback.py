"""Serves a stand-in."""

import threading
from contextlib import contextmanager

from werkzeug.serving import make_server

from tests.support.hub_http import Quiet


@contextmanager
def on_loopback(app):
    """Yields its address."""
    server = make_server("127.0.0.1", 0, app, threaded=True, request_handler=Quiet)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
        server.server_close()
