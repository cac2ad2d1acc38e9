"""The HTTP side: check the signature, store the event, answer. The work comes afterwards."""

import hashlib
import hmac
import json
import logging
from collections.abc import Callable
from datetime import UTC, datetime

from flask import Flask, request
from sqlalchemy.exc import DBAPIError

from bot.server.events import Malformed, read_event
from bot.store.inbox import Inbox

log = logging.getLogger("stopgap")
Answer = tuple[dict[str, str], int]


def create_app(secret: str, inbox: Inbox, wake: Callable[[], None]) -> Flask:
    """`wake` asks for the inbox to be looked at now. It must return at once."""
    app = Flask("stopgap", static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = 26 * 2**20  # GitHub sends up to 25 MB

    @app.post("/webhook")
    def webhook() -> Answer:
        body = request.get_data()
        expected = "sha256=" + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()
        if not hmac.compare_digest(expected.encode(), request.headers.get("X-Hub-Signature-256", "").encode()):
            log.warning("Refused a webhook with a bad signature. Is STOPGAP_WEBHOOK_SECRET the App's?")
            return {"error": "The signature does not match. Check the webhook secret."}, 401
        event = request.headers.get("X-GitHub-Event", "")
        try:
            payload = json.loads(body)
            if not isinstance(payload, dict) or not event:
                raise Malformed("send a JSON object, with the X-GitHub-Event header")
            pointer = read_event(event, payload)
        except (ValueError, RecursionError) as error:
            detail = error if isinstance(error, Malformed) else "it is not JSON; use the content type application/json"
            return {"error": f"Malformed event: {detail}."}, 400
        if not pointer:
            return {"status": "ignored"}, 200
        if pointer.forget or pointer.uninstalled:
            inbox.forget(pointer.forget, pointer.installation if pointer.uninstalled else None)
        # With the body's digest, two events that a sender gave one delivery id are both kept.
        key = f"{request.headers.get('X-GitHub-Delivery', '')[:64]}:{hashlib.sha256(body).hexdigest()[:12]}"
        where = f"{event}:{pointer.at}" if pointer.at else event
        inbox.add(pointer.names, key, where, pointer.installation, datetime.now(UTC))
        wake()
        return {"status": "accepted"}, 202

    @app.get("/healthz")
    def healthz() -> Answer:
        return {"status": "ok"}, 200

    @app.errorhandler(DBAPIError)
    def database_failed(error: DBAPIError) -> Answer:
        log.error("An event could not be stored: %s", error.orig)
        return {"error": "The event could not be stored. Redeliver it, or wait for the next timed sweep."}, 503

    return app
