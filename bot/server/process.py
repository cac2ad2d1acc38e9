"""Starts the server: gunicorn with one process, in which threads answer requests and run the jobs."""

import logging
import socket

from flask import Flask
from gunicorn.app.base import BaseApplication

from bot.errors import StopgapError
from bot.github.client import GitHubError
from bot.github.session import App
from bot.server.uploads import add_upload_route
from bot.server.web import create_app
from bot.server.worker import Worker
from bot.settings import AppKey, Settings
from bot.store import open_database
from bot.store.inbox import Inbox

log = logging.getLogger("stopgap")


def run(settings: Settings, host: str) -> None:
    """Whatever can be wrong with the settings is found here, where it can still be said in one line."""
    key, port = settings.app, settings.port
    if not key:
        raise StopgapError("serve runs as a GitHub App. Set STOPGAP_APP_ID and STOPGAP_PRIVATE_KEY_FILE.")
    _ = settings.webhook_secret, settings.sweep_interval, settings.jira
    app = App(settings.api_url, key)
    open_database(settings.database_url).dispose()
    listener = _listen(host, port)
    logging.basicConfig(format="[%(asctime)s] [%(levelname)s] %(message)s", datefmt="%Y-%m-%d %H:%M:%S %z")
    log.setLevel(logging.INFO)
    logging.getLogger("apscheduler.scheduler").setLevel(logging.ERROR)  # a tick that overlaps another is no news
    try:
        log.info("Running as %s, with its data in %s", app.login(), settings.data_dir)
    except GitHubError as error:
        log.warning("The App's credentials could not be checked: %s. Events are stored until it answers.", error)
    _Server(settings, key, listener.detach()).run()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise StopgapError(f"Cannot listen on {host}:{port}: {cause}. Choose another PORT or --host.") from None


class _Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings, key: AppKey, listener: int) -> None:
        self._settings, self._key, self._listener = settings, key, listener
        self._worker: Worker | None = None
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self._listener}",
            "workers": 1,
            "worker_class": "gthread",
            "threads": 8,
            "graceful_timeout": 20,
            "control_socket_disable": True,
            "worker_exit": self._stop,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        """Called after gunicorn has forked, as threads and database connections must be."""
        inbox = Inbox(open_database(self._settings.database_url), self._settings.sweep_interval)
        self._worker = Worker(self._settings, inbox, self._key)
        self._worker.start()
        app = create_app(self._settings.webhook_secret, inbox, self._worker.wake)
        add_upload_route(app, self._settings, inbox, self._worker.wake)
        return app

    def _stop(self, arbiter: object, process: object) -> None:
        if self._worker:
            self._worker.stop()
