"""A stand-in for the part of GitHub that registers an App and describes it. It is an Enterprise Server on loopback."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from urllib.parse import urlencode

import jwt
from cryptography.hazmat.primitives import serialization
from flask import Blueprint, Flask, abort, g, redirect, request
from werkzeug.exceptions import HTTPException
from werkzeug.serving import make_server

from tests.support import hub_http
from tests.support.hub import Fault

AT = "2030-01-07T12:00:00Z"
_LINKS = ("avatar", "events", "followers", "following", "gists", "html", "organizations", "received_events", "repos")


@dataclass
class Site:
    key: object
    url: str = ""
    owner: str | None = None  # an organisation
    manifest: dict = field(default_factory=dict)
    codes: set[str] = field(default_factory=set)
    secret: str | None = "0f1e2d3c4b5a69788796a5b4c3d2e1f0"
    hook: dict | None = None
    installations: list[dict] = field(default_factory=list)
    deliveries: list[int] = field(default_factory=list)  # the statuses of their answers
    outages: int = 0  # conversions that get a 502

    @property
    def pem(self):
        form = serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
        return self.key.private_bytes(*form).decode()

    def account(self, login, type="Organization"):
        links = {f"{name}_url": f"{self.url}/{login}" for name in (*_LINKS, "starred", "subscriptions")}
        facts = {"id": 1, "node_id": "O_1", "gravatar_id": "", "site_admin": False, "url": f"{self.url}/{login}"}
        return {"login": login, "type": type, **facts, **links}

    def app(self):
        return {
            "id": 777,
            "node_id": "A_777",
            "slug": "stopgap-for-acme",
            "owner": self.account(self.owner) if self.owner else self.account("alice", "User"),
            "name": self.manifest["name"],
            "description": self.manifest["description"],
            "external_url": self.manifest["url"],
            "html_url": f"{self.url}/github-apps/stopgap-for-acme",
            "created_at": AT,
            "updated_at": AT,
            "permissions": self.manifest["default_permissions"],
            "events": self.manifest["default_events"],
        }

    def install(self, login):
        id = 100 + len(self.installations)
        self.installations.append(
            {
                "id": id,
                "account": self.account(login),
                "app_id": 777,
                "app_slug": "stopgap-for-acme",
                "target_id": 1,
                "target_type": "Organization",
                "single_file_name": None,
                "repository_selection": "all",
                "access_tokens_url": f"{self.url}/api/v3/app/installations/{id}/access_tokens",
                "repositories_url": f"{self.url}/api/v3/installation/repositories",
                "html_url": f"{self.url}/organizations/{login}/settings/installations/{id}",
                "permissions": dict(self.manifest["default_permissions"]),
                "events": list(self.manifest["default_events"]),
                "created_at": AT,
                "updated_at": AT,
                "suspended_by": None,
                "suspended_at": None,
            }
        )
        return self.installations[-1]


@contextmanager
def serve(site: Site):
    app = Flask("site")
    app.register_blueprint(_api(site), url_prefix="/api/v3")
    app.register_error_handler(HTTPException, lambda error: ({"message": error.name}, error.code))

    @app.post("/settings/apps/new")
    @app.post("/organizations/<owner>/settings/apps/new")
    def register(owner=None):
        """As if the user had confirmed."""
        site.owner, site.manifest = owner, json.loads(request.form["manifest"])
        site.hook = {"url": site.manifest["hook_attributes"]["url"], "content_type": "json", "insecure_ssl": "0"}
        site.codes.add(code := "a180b1a3d263c81bc6441d7b990bae27d4c10679")
        return redirect(f"{site.manifest['redirect_url']}?{urlencode({'code': code, 'state': request.args['state']})}")

    server = make_server("127.0.0.1", 0, app, threaded=True, request_handler=hub_http.Quiet)
    site.url = f"http://127.0.0.1:{server.port}"
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield site
    finally:
        server.shutdown()
        server.server_close()


def _api(site):
    api = Blueprint("api", __name__)
    api.after_request(lambda response: hub_http.checker(response) if hub_http.checker else response)

    @api.before_request
    def require_app():
        if request.endpoint != "api.convert":
            token = request.headers.get("Authorization", "").removeprefix("Bearer ")
            try:
                jwt.decode(token, site.key.public_key(), ["RS256"], issuer="777")
            except jwt.PyJWTError:
                abort(401)

    @api.post("/app-manifests/<code>/conversions")
    def convert(code):
        if site.outages:
            site.outages -= 1
            g.fault = Fault("conversions", 502)
            abort(502)
        site.codes.remove(code if code in site.codes else abort(404))
        secrets = {"client_id": "Iv1.1", "client_secret": "the-client-secret", "webhook_secret": site.secret}
        return site.app() | secrets | {"pem": site.pem}, 201

    @api.get("/app")
    def about():
        return site.app()

    @api.route("/app/hook/config", methods=["GET", "PATCH"])
    def hook():
        site.secret = request.json["secret"] if request.method == "PATCH" else site.secret
        if not site.hook:  # the description has no answer for an App with no webhook
            g.fault = Fault("hook", 404)
            abort(404)
        return site.hook | ({"secret": "********"} if site.secret else {})

    @api.get("/app/hook/deliveries")
    def deliveries():
        same = {"delivered_at": AT, "redelivery": False, "duration": 0.1, "event": "ping", "action": None}
        same |= {"installation_id": None, "repository_id": None}
        return [
            {"id": id, "guid": f"guid-{id}", "status": str(status), "status_code": status, **same}
            for id, status in enumerate(site.deliveries)
        ][::-1]

    @api.get("/app/installations")
    def installations():
        return site.installations

    return api
