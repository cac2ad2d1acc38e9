"""ETags, the rate limit and the expiry of tokens, for the GitHub stand-in."""

import hashlib
from datetime import timedelta

from flask import request


def routes(app, hub):
    hub.counted = []  # the requests that count against a limit: all of the API's but a 304
    hub.budget = None  # for REST, in an hour
    spent = []

    def is_api():
        return ".git/" not in request.path

    @app.before_request
    def limit():
        spent[:] = [] if spent and hub.now >= spent[0] + timedelta(hours=1) else spent
        if hub.budget is not None and len(spent) >= hub.budget and request.path.startswith("/repos/"):
            reset = str(int((spent[0] + timedelta(hours=1)).timestamp()))
            return (
                {"message": "API rate limit exceeded"},
                403,
                {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": reset},
            )
        return None

    @app.after_request
    def tag(response):
        if request.method == "GET" and response.status_code == 200 and response.is_json:
            # As on GitHub, it covers the token and the body, but not the links.
            digest = hashlib.sha256(request.headers.get("Authorization", "").encode() + response.data).hexdigest()
            response.headers["ETag"] = f'W/"{digest}"'
            if request.headers.get("If-None-Match") == response.headers["ETag"]:
                return app.response_class(status=304, headers={"ETag": response.headers["ETag"]})
        if is_api():
            hub.counted.append(f"{request.method} {request.full_path.rstrip('?')}")
            spent.extend([hub.now] * request.path.startswith("/repos/"))
        return response
