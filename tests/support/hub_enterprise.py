"""What only enterprises have, for the GitHub stand-in: a server of their own, and IP allow lists."""

from flask import abort, g, request

REFUSAL = (
    "Although you appear to have the correct authorization credentials, the `{}` organization has an IP allow list "
    "enabled, and your IP address is not permitted to access this resource."
)


def routes(app, hub):
    hub.version = None  # of an Enterprise Server
    hub.allow_listed = set()  # the owners who refuse every token from here
    served = app.wsgi_app

    def below_the_prefix(environ, start_response):
        environ["PATH_INFO"] = environ["PATH_INFO"].removeprefix("/api/v3").replace("/api/graphql", "/graphql")
        return served(environ, start_response)

    app.wsgi_app = below_the_prefix

    @app.before_request
    def refuse_tokens():
        owner = (request.view_args or {}).get("owner")
        if g.login and owner in hub.allow_listed:
            abort(403, REFUSAL.format(owner))

    @app.get("/meta")
    def meta():
        return {"verifiable_password_authentication": False, "installed_version": hub.version}


def become_enterprise(hub, monkeypatch, version="3.18.0"):
    """Gives the address of its pages."""
    hub.version, hub.web_url, hub.url = version, hub.url, f"{hub.url}/api/v3"
    monkeypatch.setenv("GITHUB_API_URL", hub.url)
    return hub.web_url
