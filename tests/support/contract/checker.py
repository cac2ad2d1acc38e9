"""Looks at each exchange as it leaves the stand-in, fills the answer in, and keeps what was wrong."""

import json
import re
import traceback
from functools import lru_cache
from urllib.parse import parse_qsl, urlsplit

import pytest
from flask import g, request

from tests.support.contract import exemptions, rest


class Checker:
    def __init__(self):
        self.violations = []

    def __call__(self, response):
        if not exemptions.NOT_API.search(request.path):
            try:
                problems = _problems(response)
            except Exception:  # or the product would see a 500, try again, and perhaps pass
                problems = [f"could not be checked: {traceback.format_exc()}"]
            self.violations += (f"{request.method} {request.full_path.rstrip('?')}: {one}" for one in problems)
        return response

    def take(self):
        found, self.violations = self.violations, []
        return list(dict.fromkeys(found))

    def settle(self):
        if found := self.take():
            pytest.fail("\n".join(["Not as GitHub describes its API:", *found[:20]]), pytrace=False)


def _problems(response):
    url = urlsplit(request.environ["RAW_URI"])  # a label's %2F is not a slash
    path, status = re.sub("^/api(/v3)?(?=/)", "", url.path), response.status_code  # Enterprise Server's prefixes
    injected = bool(g.get("fault") and g.fault.status)
    if (request.method, path) == ("POST", "/graphql"):
        found = _graphql(request.get_data(), response.get_data() if status == 200 and not injected else None)
        is_known = injected or status == 200 or exemptions.undescribed(request, response)
        return found if is_known else [*found, f"GitHub does not answer {status} here"]
    if not (operation := rest.find(request.method, path)):
        return ["GitHub has no such route"]
    found = _request(operation, path, url.query, request.get_data())
    if request.headers.get("X-GitHub-Api-Version", rest.VERSION) != rest.VERSION:
        found = [*found, f"the description is of API version {rest.VERSION}"]
    if injected:
        return found
    if not (operation.describes(status) or exemptions.undescribed(request, response)):
        return [*found, f"GitHub does not answer {status} here"]
    if status == 304:
        return found
    data, wrong = _answer(operation, status, response.get_data())
    response.set_data(data)
    return [*found, *wrong]


@lru_cache(4096)
def _request(operation, path, query, data):
    return list(operation.request_problems(path, parse_qsl(query, keep_blank_values=True), data))


@lru_cache(1024)
def _answer(operation, status, data):
    return operation.answer(status, data)


@lru_cache(1024)
def _graphql(asked, answer):
    from tests.support.contract import graph  # slow to import, and many runs send no query

    return graph.problems(json.loads(asked), None if answer is None else json.loads(answer))
