"""Registers the App, and keeps its secrets. GitHub shows the key once, so the file is made before the App is."""

import base64
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO
from urllib.parse import parse_qs, urlsplit

from bot.errors import Refused, StopgapError
from bot.github.client import GitHubError
from bot.github.registration import Registered, convert
from bot.github.session import App

_RESERVED = b"# `stopgap setup` did not finish. This file holds nothing, and can be deleted.".ljust(8191) + b"\n"
_PLAIN = re.compile(r"[A-Za-z0-9+/=_.-]+")  # a shell, Docker and systemd each have their own quoting, so none is used


@dataclass
class Registration:
    api_url: str
    file: BinaryIO
    state: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    app: Registered | None = None  # once its secrets are on disk
    warning: str = ""

    def finish(self, address: str) -> Registered:
        """`address` is where GitHub sent the browser. After Refused, it can be called again."""
        query = parse_qs(urlsplit("?" + address.strip().partition("?")[2]).query)
        state = query.get("state", [""])[0]
        code = query.get("code", [""])[0]
        if not code or not secrets.compare_digest(state.encode(), self.state.encode()):
            raise Refused("That is not GitHub's answer to this run of `stopgap setup`: its `code` or `state` is wrong.")
        try:
            app = convert(self.api_url, code)
        except GitHubError as error:
            advice = "Try again within the hour."
            if error.status in (404, 422):
                advice = "The code is used up or too old. Delete the App in GitHub's settings, and start again."
            raise Refused(f"The App's key could not be fetched: {error}. {advice}") from None
        secret = app.webhook_secret or ""
        if not _PLAIN.fullmatch(secret):
            secret = secrets.token_hex(32)
        self._save(app, secret)
        self.app = app
        if secret != app.webhook_secret:
            self._set_webhook_secret(app, secret)
        return app

    def _save(self, app: Registered, secret: str) -> None:
        values = {
            "GITHUB_API_URL": self.api_url,
            "STOPGAP_APP_ID": app.key.app_id,
            "STOPGAP_PRIVATE_KEY": base64.b64encode(app.key.private_key.encode()).decode(),
            "STOPGAP_WEBHOOK_SECRET": secret,
        }
        try:
            self.file.seek(0)
            self.file.write("".join(f"{name}={value}\n" for name, value in values.items()).encode())
            self.file.truncate()
            os.fsync(self.file.fileno())
        except OSError as error:
            advice = f"In the settings of {app.url}, generate a private key and set a webhook secret."
            raise StopgapError(f"The App exists, but its secrets were not saved: {error.strerror}. {advice}") from None

    def _set_webhook_secret(self, app: Registered, secret: str) -> None:
        try:
            App(self.api_url, app.key).client.write("PATCH", "/app/hook/config", {"secret": secret})
        except StopgapError as error:
            advice = "Copy STOPGAP_WEBHOOK_SECRET from the file to the App's settings."
            self.warning = f"The webhook secret could not be set: {error}. {advice}"


@contextmanager
def registration(api_url: str, path: Path) -> Iterator[Registration]:
    """Takes the file, and its room on the disk. It is deleted again unless it comes to hold the secrets."""
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    except FileExistsError:
        raise Refused(f"{path} exists, and may hold another App's key. Move it, or name another --file.") from None
    except OSError as error:
        raise StopgapError(f"{path} cannot be written: {error.strerror}. Name another --file.") from None
    started = Registration(api_url, os.fdopen(descriptor, "wb"))
    try:
        with started.file as file:
            if os.fstat(descriptor).st_mode & 0o077:
                raise StopgapError(f"Its disk would let others read {path}. Name a --file on another disk.")
            file.write(_RESERVED)
            file.flush()
            yield started
    finally:
        if not started.app:
            path.unlink(missing_ok=True)
