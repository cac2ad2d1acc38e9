"""Starts `serve` and `worker`. The first is gunicorn with one process, in which threads answer requests."""

import gc
import os
import socket
import threading

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from bot.errors import StopgapError
from bot.github.client import GitHubError
from bot.github.session import App
from bot.server.child import DAMAGED, ChildWorker
from bot.server.health import add_health_routes
from bot.server.logs import adopt, log, start_logging
from bot.server.uploads import add_upload_route
from bot.server.web import create_app
from bot.settings import AppKey, Settings
from bot.store import database_to_serve, open_database
from bot.store.damage import Damaged, files_of
from bot.store.inbox import Inbox
from bot.store.totals import Totals
from bot.trackers.catalogue import TRACKERS


def serve(settings: Settings, host: str, *, worker: bool) -> None:
    key, port = _app_key(settings), settings.port
    _ = settings.webhook_secret  # it is checked as it is read
    damage = None
    try:
        open_database(settings.database_url).dispose()
    except Damaged as error:
        damage = error
    listener = _listen(host, port)
    _announce(settings, key)
    if damage:
        log.error("%s", damage)
    _Server(settings, listener.detach(), worker).run()


def work(settings: Settings, *, child: bool) -> None:
    from bot.server import worker  # `serve` itself does without DBOS

    key = _app_key(settings)
    if child:
        start_logging(settings.secrets)
    else:
        _announce(settings, key)
    try:
        worker.work(settings, key, child=child)
    except Damaged as error:
        if not child:
            raise
        log.error("%s", error)
        os._exit(DAMAGED)  # a thread is still reading standard input


def _app_key(settings: Settings) -> AppKey:
    """Whatever can be wrong with the settings is found here, where it can still be said in one line."""
    if not (key := settings.app):
        raise StopgapError("This runs as a GitHub App. Set STOPGAP_APP_ID and STOPGAP_PRIVATE_KEY_FILE.")
    _ = settings.sweep_interval  # it is checked as it is read
    for tracker in TRACKERS:
        tracker.check_settings(settings)
    App(settings.api_url, key)  # it refuses a key that cannot sign
    return key


def _announce(settings: Settings, key: AppKey) -> None:
    start_logging(settings.secrets)
    try:
        log.info("Running as %s, with its data in %s", App(settings.api_url, key).login(), settings.data_dir)
    except GitHubError as error:
        log.warning("The App's credentials could not be checked: %s. Events are stored until it answers.", error)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise StopgapError(f"Cannot listen on {host}:{port}: {cause}. Choose another PORT or --host.") from None


class _Log(Logger):  # type: ignore[misc]
    def setup(self, cfg: object) -> None:
        super().setup(cfg)
        adopt(self.error_log.name)


class _Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings, listener: int, with_worker: bool) -> None:
        self._settings, self._listener, self._with_worker = settings, listener, with_worker
        self._worker: ChildWorker | None = None
        self._lifeline = os.pipe()  # only the main process keeps its writing end
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self._listener}",
            "workers": 1,
            "worker_class": "gthread",
            "threads": 8,
            "graceful_timeout": 20,
            "control_socket_disable": True,
            "logger_class": _Log,
            "worker_exit": self._stop,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        """Called after gunicorn has forked, as threads and database connections must be."""
        os.close(self._lifeline[1])
        threading.Thread(target=self._end_with_parent, daemon=True).start()
        engine = database_to_serve(self._settings.database_url)
        inbox = Inbox(engine, self._settings.sweep_interval)
        if self._with_worker:
            self._worker = ChildWorker()
        app = create_app(self._settings.webhook_secret, inbox, self._wake)
        add_upload_route(app, self._settings, inbox, self._wake)
        add_health_routes(app, inbox, Totals(engine), files_of(self._settings.database_url))
        gc.freeze()  # or each full collection would walk all that was imported, while webhooks wait
        return app

    def _wake(self) -> None:
        if self._worker:
            self._worker.wake()

    def _end_with_parent(self) -> None:
        """After a kill -9 of the main process, gunicorn would keep the port from a restart for seconds."""
        os.read(self._lifeline[0], 1)
        os._exit(1)  # an event is stored before it is answered, so none that was accepted is lost

    def _stop(self, arbiter: object, process: object) -> None:
        if self._worker:
            self._worker.stop()
