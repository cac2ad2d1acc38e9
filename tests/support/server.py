"""The server, with the queues' threads replaced by a loop."""

import os
from datetime import timedelta

from bot.server.attempts import Shift
from bot.server.drain import drain, drain_checks
from bot.server.health import add_health_routes
from bot.server.uploads import add_upload_route
from bot.server.web import create_app
from bot.settings import Settings
from bot.store import open_database
from bot.store.damage import files_of
from bot.store.inbox import Inbox
from bot.store.totals import Totals
from tests.support.webhooks import SECRET, delivery


class Server:
    def __init__(self, hub, file):
        self.hub, self.settings = hub, Settings(os.environ)
        self.engine = open_database(file if isinstance(file, str) else f"sqlite:///{file}")
        self.inbox, self.totals, self.fence = Inbox(self.engine, timedelta(days=1)), Totals(self.engine), lambda: None
        app = create_app(SECRET, self.inbox, lambda: None)
        add_upload_route(app, self.settings, self.inbox, lambda: None)
        add_health_routes(app, self.inbox, self.totals, files_of(str(self.engine.url)))
        self.client = app.test_client()

    def send(self, event, id, **details):
        return self.client.post("/webhook", **delivery(event, id, **details)).status_code

    def comment(self, id, number, body, action="created", by="User"):
        comment = {"body": body, "user": {"type": by}}
        return self.send("issue_comment", id, action=action, issue={"number": number}, comment=comment)

    @property
    def due(self):
        return self.inbox.due_repositories(self.hub.now)

    def work(self):
        shift = Shift(self.inbox, self.totals, self.settings, lambda: self.hub.now, self.fence)
        for name in self.due:
            drain(name, shift)
        for name in self.inbox.due_checks(self.hub.now):
            drain_checks(name, shift)
