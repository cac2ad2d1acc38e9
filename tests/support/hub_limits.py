"""ETags and the rate limits, for the GitHub stand-in. It states a limit, as GitHub does, once a test has set one."""

import hashlib
from datetime import timedelta

from flask import request


def routes(app, hub):
    hub.counted = []  # the requests that count against a limit: all of the API's but a 304
    hub.budget = None  # for REST, in an hour
    hub.stopwatch = None  # with one, a write within a second of the last is refused
    spent, written = [], []

    def is_api():
        return ".git/" not in request.path

    def is_core():
        return request.path.startswith("/repos/")

    def headers():
        reset = (spent[0] if spent else hub.now) + timedelta(hours=1)
        return {
            "X-RateLimit-Resource": "core",
            "X-RateLimit-Remaining": str(max(0, hub.budget - len(spent))),
            "X-RateLimit-Reset": str(int(reset.timestamp())),
        }

    @app.before_request
    def limit():
        spent[:] = [] if spent and hub.now >= spent[0] + timedelta(hours=1) else spent
        if hub.budget is not None and len(spent) >= hub.budget and is_core():
            return {"message": "API rate limit exceeded"}, 403, headers()
        if hub.stopwatch and request.method != "GET" and is_core():
            if written and hub.stopwatch() - written[-1] < 1:
                return {"message": "You have exceeded a secondary rate limit."}, 403, {"Retry-After": "60"}
            written.append(hub.stopwatch())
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
            spent.extend([hub.now] * is_core())
        if hub.budget is not None and is_core():
            response.headers.update(headers())
        return response
