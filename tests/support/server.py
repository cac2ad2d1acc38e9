"""The server, with the queues' threads replaced by a loop."""

import os
from datetime import timedelta

from bot.server.drain import drain, drain_checks
from bot.server.uploads import add_upload_route
from bot.server.web import create_app
from bot.settings import Settings
from bot.store import open_database
from bot.store.inbox import Inbox
from tests.support.webhooks import SECRET, delivery


class Server:
    def __init__(self, hub, file):
        self.hub, self.settings = hub, Settings(os.environ)
        self.inbox = Inbox(open_database(f"sqlite:///{file}"), timedelta(days=1))
        app = create_app(SECRET, self.inbox, lambda: None)
        add_upload_route(app, self.settings, self.inbox, lambda: None)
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
        for name in self.due:
            drain(name, self.inbox, self.settings, lambda: self.hub.now)
        for name in self.inbox.due_checks(self.hub.now):
            drain_checks(name, self.inbox, self.settings, lambda: self.hub.now)
