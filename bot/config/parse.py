"""YAML to `Config`, with errors that give the line."""

import dataclasses
import difflib
import types
import typing
from datetime import date
from typing import Any

from pydantic_core import CoreSchema, SchemaValidator, ValidationError, core_schema

from bot.config import Config, ConfigError, Invalid
from bot.config.document import Keys, read_document

_SCALARS: dict[type, CoreSchema] = {
    str: core_schema.str_schema(),
    int: core_schema.int_schema(),
    bool: core_schema.bool_schema(),
    date: core_schema.date_schema(),
}
_EXPECTED = {
    "tuple_type": "must be a list, such as [a, b]",
    "dict_type": "must be a mapping of keys to values",
    "dataclass_type": "must be a mapping of keys to values",
    "string_type": "must be a single piece of text",
    "int_parsing": "must be a whole number",
    "int_type": "must be a whole number",
    "bool_parsing": "must be true or false",
    "bool_type": "must be true or false",
    "missing": "is missing; add it",
}


def parse_config(data: bytes, name: str) -> Config:
    plain, lines = read_document(data, name, _valid_keys)
    try:
        config: Config = SchemaValidator(_schema(Config)).validate_python({} if plain is None else plain)
    except ValidationError as error:
        raise ConfigError(name, *_explain(error, lines)) from None
    return config


def _schema(kind: Any) -> CoreSchema:
    """What pydantic's `TypeAdapter` would build. Loading that takes a tenth of the time of a whole scan."""
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if dataclasses.is_dataclass(kind):
        fields = dataclasses.fields(kind)
        named = [core_schema.dataclass_field(field.name, _with_default(field), kw_only=True) for field in fields]
        arguments = core_schema.dataclass_args_schema("section", named, extra_behavior="forbid")
        names, checks = [field.name for field in fields], hasattr(kind, "__post_init__")
        return core_schema.dataclass_schema(typing.cast(type, kind), arguments, names, post_init=checks)
    if origin is tuple:
        return core_schema.tuple_variable_schema(_schema(parts[0]))
    if origin is dict:
        return core_schema.dict_schema(_schema(parts[0]), _schema(parts[1]))
    if origin is typing.Literal:
        return core_schema.literal_schema(list(parts))
    if origin in (typing.Union, types.UnionType):
        either = core_schema.union_schema([_schema(part) for part in parts if part is not types.NoneType])
        return core_schema.nullable_schema(either) if types.NoneType in parts else either
    return _SCALARS[kind]


def _with_default(field: "dataclasses.Field[Any]") -> CoreSchema:
    schema = _schema(field.type)
    if field.default_factory is not dataclasses.MISSING:
        return core_schema.with_default_schema(schema, default_factory=field.default_factory)
    return (
        schema
        if field.default is dataclasses.MISSING
        else core_schema.with_default_schema(schema, default=field.default)
    )


def _explain(error: ValidationError, lines: dict[Keys, int]) -> tuple[int, str]:
    # A misspelt key also makes the right one "missing"; the misspelling is the cause.
    fault = min(error.errors(), key=lambda item: item["type"] == "missing")
    cause = fault.get("ctx", {}).get("error")
    wanted = (*fault["loc"], *(cause.keys if isinstance(cause, Invalid) else ()))
    keys = next(wanted[:size] for size in range(len(wanted), -1, -1) if wanted[:size] in lines)
    line = lines[keys]
    if fault["type"] == "unexpected_keyword_argument" or wanted[-1:] == ("[key]",):
        valid = _valid_keys(keys[:-1])
        nearest = difflib.get_close_matches(str(keys[-1]), valid, n=1, cutoff=0.5)
        hint = f"Did you mean `{nearest[0]}`?" if nearest else f"The keys here are {', '.join(valid)}."
        return line, f"unknown key `{keys[-1]}`. {hint}"
    shown = wanted if fault["type"] == "missing" else keys
    subject = "`" + ".".join(key for key in shown if isinstance(key, str)) + "`" if shown else "the file"
    if isinstance(cause, Invalid):
        return line, f"{subject} {cause}."
    if fault["type"].startswith("date"):
        return line, f"{subject} must be a date, such as 2020-04-27."
    if keys[:1] == ("check",) and fault["type"] == "literal_error":
        return line, f"{subject} must be off, note, warn or fail."
    never = " or `never`" if keys[-1:] == ("reopen_after_days",) else ""
    return line, f"{subject} {_EXPECTED.get(fault['type'], 'is wrong: ' + fault['msg'])}{never}."


def _valid_keys(keys: Keys) -> list[str]:
    schema: Any = Config
    for key in keys:
        if dataclasses.is_dataclass(schema):
            schema = {field.name: field.type for field in dataclasses.fields(schema)}.get(str(key))
        elif typing.get_origin(schema) in (dict, tuple):
            schema = typing.get_args(schema)[typing.get_origin(schema) is dict]
        else:
            return []
    if dataclasses.is_dataclass(schema):
        return sorted(field.name for field in dataclasses.fields(schema))
    return sorted(typing.get_args(typing.get_args(schema)[0])) if typing.get_origin(schema) is dict else []
