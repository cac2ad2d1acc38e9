"""YAML to `Config`, with errors that give the line."""

import dataclasses
import difflib
import typing
from typing import Any

import yaml
from pydantic import TypeAdapter, ValidationError

from bot.config import Config, ConfigError, Invalid

Keys = tuple[str | int, ...]
_MAX_VALUES = 20_000  # aliases let a few lines stand for billions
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
    lines: dict[Keys, int] = {(): 1}
    try:
        node = yaml.compose(data, yaml.SafeLoader)
        plain = _plain(node, (), lines, name) if node else None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ConfigError(name, line, f"not valid YAML ({error.problem}). Check quotes and indentation.") from None
    except yaml.YAMLError:
        raise ConfigError(name, None, "not readable as text. Save it as UTF-8.") from None
    except (ValueError, OverflowError):
        raise ConfigError(name, None, "a \\U escape names no character. Put the text in single quotes.") from None
    except RecursionError:
        raise ConfigError(name, None, "nested too deeply, or an alias refers to itself. Flatten it.") from None
    try:
        return TypeAdapter(Config).validate_python({} if plain is None else plain)
    except ValidationError as error:
        raise ConfigError(name, *_explain(error, lines)) from None


def _plain(node: yaml.Node, keys: Keys, lines: dict[Keys, int], name: str) -> Any:
    """Scalars stay text, so that the schema decides their type and `6.10` is never 6.1."""
    lines.setdefault(keys, node.start_mark.line + 1)
    if len(lines) > _MAX_VALUES:
        raise ConfigError(name, None, f"more than {_MAX_VALUES} values once aliases are expanded. Shorten it.")
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, (*keys, index), lines, name) for index, item in enumerate(node.value)]
    if not isinstance(node, yaml.MappingNode):
        return None if node.tag.endswith(":null") else node.value
    mapping = {}
    for key_node, value_node in node.value:
        key, line = key_node.value, key_node.start_mark.line + 1
        if not isinstance(key, str):
            raise ConfigError(name, line, "a key must be plain text. Put it in quotes.")
        if (*keys, key) in lines:
            raise ConfigError(name, line, f"`{key}` is already on line {lines[*keys, key]}. Merge the two.")
        lines[*keys, key] = line
        value = _plain(value_node, (*keys, key), lines, name)
        # `exclude:` with its items commented out means the default. An unknown key must still reach the schema.
        if value is not None or key not in _valid_keys(keys):
            mapping[key] = value
    return mapping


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
