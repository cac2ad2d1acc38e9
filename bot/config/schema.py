"""Generates the JSON Schema for editors from the config's classes. Run it to renew the copy under `rules/`."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from bot import rulebook
from bot.config.parse import CONFIG

FILE = rulebook.RULES / "stopgap.schema.json"
_EITHER = {
    "Version": (["minimum"], ["file", "pattern"]),
    "Pin": (["submodule"], ["file", "pattern"]),
}


class _AsLoaded(GenerateJsonSchema):
    """The loader takes each scalar as text and lets the key decide, where an editor has already given it a type."""

    def str_schema(self, schema: Any) -> dict[str, Any]:
        return {"type": ["string", "number", "boolean"]}

    def int_schema(self, schema: Any) -> dict[str, Any]:
        return {"type": ["integer", "string"], "pattern": r"^\d[\d_]*$"}

    def bool_schema(self, schema: Any) -> dict[str, Any]:
        return {"anyOf": [{"type": "boolean"}, {"enum": ["yes", "no", "on", "off", "true", "false"]}]}

    def nullable_schema(self, schema: Any) -> dict[str, Any]:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: Any) -> dict[str, Any]:
        """A key with no value means its default."""
        found = self.get_union_of_schemas([self.generate_inner(schema["schema"]), {"type": "null"}])
        default = schema.get("default")
        if default and isinstance(default, int | str):
            return found | {"default": default}
        return found

    def dict_schema(self, schema: Any) -> dict[str, Any]:
        found = super().dict_schema(schema)
        if "enum" not in (names := found.pop("propertyNames", {})):
            return found
        # Editors offer only the keys that `properties` lists.
        each = {"anyOf": [found["additionalProperties"], {"type": "null"}]}
        return found | {"properties": dict.fromkeys(names["enum"], each), "additionalProperties": False}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def generate() -> str:
    root = CONFIG.json_schema(schema_generator=_AsLoaded)
    notes = rulebook.load("config")
    notes = notes | {"Config": notes["Area"] | notes["Config"]}  # the top level is an area too
    for name, section in {"Config": root, **root["$defs"]}.items():
        del section["title"]
        section.pop("description", None)  # a docstring, written for developers
        for key, entry in section["properties"].items():
            note = notes[name][key]
            if isinstance(note, str):
                note = {"description": note}
            entry.update(note)
        if name in _EITHER:
            section["oneOf"] = [{"required": keys} for keys in _EITHER[name]]
    about = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "Stopgap's config"}
    root |= {"type": ["object", "null"], "definitions": root.pop("$defs")}
    return json.dumps(about | root, indent=2).replace("#/$defs/", "#/definitions/") + "\n"


if __name__ == "__main__":
    FILE.write_text(generate())
