"""OpenAPI's schemas as strict JSON Schema, and the filling in of what they require."""

from functools import cache, cached_property

import jsonschema_rs

from tests.support.contract import descriptions, exemptions

_NOWHERE = "http://127.0.0.1:0/filled-in"
_TEXTS = {"date-time": "2001-01-01T00:00:00Z", "date": "2001-01-01", "email": "nobody@example.invalid"}
_TEXTS |= {"uri": _NOWHERE, "uri-template": _NOWHERE}
_KEPT = ("type", "format", "enum", "pattern", "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems")


def follow(node):
    while "$ref" in node:
        _, _, kind, name = node["$ref"].split("/")
        node = descriptions.load("rest")["components"][kind][name]
    return node


def shape(node):
    return _named(node["$ref"]) if "$ref" in node else Shape(node)


@cache
def _named(ref):
    node = follow({"$ref": ref})
    return Shape(exemptions.amended(ref.rpartition("/")[2], node))


def _merge(one, other):
    one, other = follow(one), follow(other)
    fields = one.get("properties", {}) | other.get("properties", {})
    required = [*one.get("required", ()), *other.get("required", ())]
    return one | other | ({"properties": fields} if fields else {}) | {"required": required}


class Shape:
    """One schema. An object that lists its fields may have no others, which is stricter than OpenAPI."""

    def __init__(self, node):
        for part in node.get("allOf", ()):
            node = _merge({key: value for key, value in node.items() if key != "allOf"}, part)
        self.node, self.nullable = node, node.get("nullable", False)
        # GitHub's `oneOf` branches overlap, so it is read as `anyOf`.
        shared = {key: value for key, value in node.items() if key not in ("oneOf", "anyOf")}
        branches = node.get("oneOf") or node.get("anyOf") or ()
        self.branches = [Shape(_merge(shared, one)) if "properties" in node else shape(one) for one in branches]
        self.fields = {name: shape(field) for name, field in node.get("properties", {}).items()}
        self.required = list(dict.fromkeys(node.get("required", ())))
        self.items = shape(node["items"]) if "items" in node else None

    @cached_property
    def schema(self):
        if self.branches:
            return {"anyOf": [one.schema for one in self.branches] + [{"type": "null"}] * self.nullable}
        schema = {key: self.node[key] for key in _KEPT if key in self.node}
        if self.nullable and "type" in schema:
            schema["type"] = [schema["type"], "null"]
        if self.nullable and "enum" in schema:
            schema["enum"] = [*schema["enum"], None]
        if self.items:
            schema["items"] = self.items.schema
        others = self.node.get("additionalProperties", not self.fields)
        return schema | {
            "properties": {name: field.schema for name, field in self.fields.items()},
            "required": self.required,
            "additionalProperties": shape(others).schema if isinstance(others, dict) else others,
        }

    @cached_property
    def _validator(self):
        return jsonschema_rs.Draft7Validator(self.schema, validate_formats=True)

    def problems(self, value):
        if self._validator.is_valid(value):
            return []
        if self.branches:
            return self._nearest(value).problems(value)
        errors = self._validator.iter_errors(value)
        return [f"/{'/'.join(map(str, error.instance_path))}: {_brief(error.message)}" for error in errors]

    def filled(self, value):
        """With a blank for each required field that it lacks. What it has is left as it is."""
        if not isinstance(value, dict | list):
            return value
        if self.branches:
            return self._nearest(value).filled(value)
        if isinstance(value, list):
            return [self.items.filled(item) for item in value] if self.items else value
        fields = self.fields
        return self._blanks | {key: fields[key].filled(item) if key in fields else item for key, item in value.items()}

    def _nearest(self, value):
        def distance(branch):
            keys = value.keys() if isinstance(value, dict) else set()
            is_other_kind = isinstance(value, list) != bool(branch.items)
            return is_other_kind, len(keys - branch.fields.keys()), len(branch.required - keys)

        return min(self.branches, key=distance)

    @cached_property
    def _blanks(self):
        return {name: self.fields[name].blank if name in self.fields else None for name in self.required}

    @cached_property
    def blank(self):
        if self.nullable:
            return None
        if self.branches:
            return self.branches[0].blank
        if "enum" in self.node:
            return self.node["enum"][0]
        number, text = (
            self.node.get("minimum", 0),
            _TEXTS.get(self.node.get("format"), "0" * self.node.get("minLength", 0)),
        )
        blanks = {"string": text, "integer": number, "number": number, "boolean": False, "array": []}
        return blanks.get(self.node.get("type"), self._blanks)


def _brief(message):
    """A message starts with the whole value, and ends with what is wrong with it."""
    return message if len(message) < 300 else f"{message[:150]} ... {message[-150:]}"
