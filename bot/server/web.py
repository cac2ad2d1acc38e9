"""The HTTP side: check the signature, store the event, answer. The work comes afterwards."""

import hashlib
import hmac
import json
import re
from collections.abc import Callable
from datetime import UTC, datetime

from flask import Flask, request
from sqlalchemy.exc import SQLAlchemyError

from bot.server.events import Malformed, Pointer, read_event
from bot.server.logs import about, log
from bot.store import cause
from bot.store.inbox import Inbox

Answer = tuple[dict[str, str], int]


def create_app(secret: str, inbox: Inbox, wake: Callable[[], None]) -> Flask:
    """`wake` asks for the inbox to be looked at now. It must return at once."""
    app = Flask("stopgap", static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = 26 * 2**20  # GitHub sends up to 25 MB

    @app.post("/webhook")
    def webhook() -> Answer:
        delivery = re.sub(r"[^\w-]", "", request.headers.get("X-GitHub-Delivery", "")[:64])
        with about(delivery=delivery):
            try:
                return receive(delivery)
            except SQLAlchemyError as error:
                log.error("An event could not be stored: %s", cause(error))
                return {"error": "The event could not be stored. Stopgap will ask for it again."}, 503

    def receive(delivery: str) -> Answer:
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
        except Malformed as error:
            return _refuse(str(error))
        except (ValueError, RecursionError):
            return _refuse("it is not JSON; use the content type application/json")
        if not pointer:
            return {"status": "ignored"}, 200
        # With the body's digest, two events that a sender gave one delivery id are both kept.
        _store(pointer, f"{delivery}:{hashlib.sha256(body).hexdigest()[:12]}", event, inbox)
        log.info("%s: stored an event, %s", ", ".join(pointer.names[:3]) or "An installation", event)
        wake()
        return {"status": "accepted"}, 202

    return app


def _refuse(fault: str) -> Answer:
    log.warning("Refused a malformed webhook: %s.", fault)
    return {"error": f"Malformed event: {fault}."}, 400


def _store(pointer: Pointer, key: str, event: str, inbox: Inbox) -> None:
    now, installation = datetime.now(UTC), pointer.installation
    if pointer.forget or pointer.standing == "deleted":
        inbox.repositories.erase(pointer.forget, installation, whole=pointer.standing == "deleted")
    elif pointer.standing and installation is not None:
        inbox.repositories.set_suspended(installation, pointer.standing == "suspend")
    if pointer.at:
        event = f"{event}:{pointer.at}"
    inbox.add(pointer.names, key, event, installation, now)
