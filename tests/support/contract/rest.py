"""Requests and answers against the OpenAPI description."""

import json
import re
from functools import cache, lru_cache
from urllib.parse import unquote

from tests.support.contract import descriptions, exemptions
from tests.support.contract.schemas import Shape, follow, shape

VERSION = "2022-11-28"  # what the description is of; it lists later versions' changes apart
_ERROR = {"$ref": "#/components/schemas/basic-error"}


class Operation:
    def __init__(self, method, template):
        item = descriptions.load("rest")["paths"][template]
        self.node = item[method]
        parameters = [follow(one) for one in (*item.get("parameters", ()), *self.node.get("parameters", ()))]
        self.in_path = {one["name"]: one for one in parameters if one["in"] == "path"}
        self.in_query = {one["name"]: one for one in parameters if one["in"] == "query"}
        self.shapes = {(one["in"], one["name"]): shape(exemptions.of_parameter(one)) for one in parameters}
        self.pattern = re.compile(re.sub(r"\\{(.+?)\\}", self._segment, re.escape(template)))
        self.names = re.findall("{(.+?)}", template)
        self.body = follow(self.node.get("requestBody", {}))
        self.body_shape = _json_shape(self.body)
        self._answers = {}

    def _segment(self, match):
        return "(.+)" if self.in_path[match[1].replace("\\", "")].get("x-multi-segment") else "([^/]+)"

    def request_problems(self, path, query, data):
        for name, text in zip(self.names, self.pattern.fullmatch(path).groups(), strict=True):
            yield from self._parameter_problems("path", name, unquote(text))
        for name, text in query:
            if name in self.in_query:
                yield from self._parameter_problems("query", name, text)
            else:
                yield f"unknown query parameter `{name}`"
        for name, parameter in self.in_query.items():
            if parameter.get("required") and name not in dict(query):
                yield f"the query parameter `{name}` is missing"
        if not data:
            yield from ["the body is missing"] * self.body.get("required", False)
        elif not self.body_shape:
            yield "it takes no JSON body"
        else:
            yield from (f"body {problem}" for problem in self.body_shape.problems(json.loads(data)))

    def _parameter_problems(self, place, name, text):
        expected = self.shapes[place, name]
        is_text = expected.node.get("type") == "string" or not re.fullmatch(r"-?(0|[1-9]\d*)|true|false", text)
        for problem in expected.problems(text if is_text else json.loads(text)):
            yield f"{place} parameter `{name}`{problem.removeprefix('/')}"
        if name == "per_page" and text.isdecimal() and int(text) > 100:  # the description has this only in its prose
            yield "`per_page` is over 100"

    def describes(self, status):
        return str(status) in self.node["responses"]

    def answer(self, status, data):
        """The body, filled in, and what is wrong with it."""
        if status not in self._answers:
            described = _json_shape(follow(self.node["responses"].get(str(status), {})))
            self._answers[status] = described or (shape(_ERROR) if status >= 400 else None)
        if not (expected := self._answers[status]):
            return data, ["the answer should have no body"] if data and status < 300 else []
        try:
            value = expected.filled(json.loads(data))
        except ValueError:
            return data, ["the answer is not JSON"]
        return json.dumps(value).encode(), [f"answer {problem}" for problem in expected.problems(value)]


def _json_shape(node) -> Shape | None:
    schema = node.get("content", {}).get("application/json", {}).get("schema")
    return shape(schema) if schema else None


_operation = cache(Operation)


@cache
def _templates(method):
    """With their literal parts, and the most literal first: `issues/comments` is not an issue's number."""
    paths = descriptions.load("rest")["paths"]
    found = [(template, re.split("{.+?}", template)) for template in paths if method in paths[template]]
    return sorted(found, key=lambda pair: -len("".join(pair[1])))


@lru_cache(4096)
def find(method, path):
    for template, literals in _templates(method := method.lower()):
        if literals[-1] in path and all(part in path for part in literals):
            operation = _operation(method, template)
            if operation.pattern.fullmatch(path):
                return operation
    return None
