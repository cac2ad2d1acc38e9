"""Webhook deliveries as GitHub signs them."""

import hmac
import json

from tests.support.hub import INSTALLATION

SECRET = "test-secret"


def delivery(event, id, secret=SECRET, body=None, **payload):
    about = {"repository": {"full_name": "acme/widget", "default_branch": "main"}, "installation": {"id": INSTALLATION}}
    data = json.dumps(about | payload).encode() if body is None else body
    signature = "sha256=" + hmac.digest(secret.encode(), data, "sha256").hex()
    return {
        "data": data,
        "headers": {"X-GitHub-Event": event, "X-GitHub-Delivery": id, "X-Hub-Signature-256": signature},
    }
