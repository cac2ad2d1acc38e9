"""YAML to `Config`, with errors that give the line."""

import dataclasses
import difflib
import typing
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from bot.config import PATHS, Area, Config, ConfigError, Invalid, PlacedVersion, Version
from bot.config.document import Keys, read_document

CONFIG = TypeAdapter(Config)
_EXPECTED = {
    "tuple_type": "must be a list, such as [a, b]",
    "dict_type": "must be a mapping of keys to values",
    "dataclass_type": "must be a mapping of keys to values",
    "string_type": "must be a single piece of text",
    "int_parsing": "must be a whole number",
    "int_type": "must be a whole number",
    "bool_parsing": "must be true or false",
    "bool_type": "must be true or false",
}


def parse_config(data: bytes, name: str, path: str = PATHS[0]) -> Config:
    """Errors give its `name`, and verdicts its `path`."""
    plain, lines = read_document(data, name, _valid_keys)
    if plain is None:
        return Config()
    try:
        config: Config = CONFIG.validate_python(plain)
    except ValidationError as error:
        raise ConfigError(name, *_explain(error, lines)) from None
    areas = {
        folder: dataclasses.replace(area, versions=_placed(area, ("areas", folder), path, lines))
        for folder, area in config.areas.items()
    }
    return dataclasses.replace(config, versions=_placed(config, (), path, lines), areas=areas)


def _placed(area: Area, keys: Keys, path: str, lines: dict[Keys, int]) -> dict[str, Version]:
    placed: dict[str, Version] = {}
    for name, version in area.versions.items():
        entry = (*keys, "versions", name)
        placed[name] = PlacedVersion(**vars(version), path=path, line=lines.get((*entry, "minimum"), lines[entry]))
    return placed


def _explain(error: ValidationError, lines: dict[Keys, int]) -> tuple[int, str]:
    """The line of the first fault, and a sentence about it."""
    # A misspelt key also makes the right one "missing"; the misspelling is the cause.
    fault = min(error.errors(), key=lambda item: item["type"] == "missing")
    wanted = fault["loc"]
    if isinstance(cause := fault.get("ctx", {}).get("error"), Invalid):
        wanted += cause.keys
    keys = wanted
    while keys not in lines:  # down to the part that the file has
        keys = keys[:-1]
    if fault["type"] == "unexpected_keyword_argument" or wanted[-1:] == ("[key]",):
        return lines[keys], _unknown_key(keys)
    if fault["type"] == "missing":
        return lines[keys], f"{_subject(wanted)} is missing; add it."
    return lines[keys], f"{_subject(keys)} {_complaint(fault, keys)}."


def _unknown_key(keys: Keys) -> str:
    valid = _valid_keys(keys[:-1])
    if nearest := difflib.get_close_matches(str(keys[-1]), valid, n=1, cutoff=0.5):
        return f"unknown key `{keys[-1]}`. Did you mean `{nearest[0]}`?"
    return f"unknown key `{keys[-1]}`. The keys here are {', '.join(valid)}."


def _subject(keys: Keys) -> str:
    if not keys:
        return "the file"
    return "`" + ".".join(key for key in keys if isinstance(key, str)) + "`"


def _complaint(fault: ErrorDetails, keys: Keys) -> str:
    if isinstance(cause := fault.get("ctx", {}).get("error"), Invalid):
        return str(cause)
    if fault["type"].startswith("date"):
        return "must be a date, such as 2020-04-27"
    if keys[:1] == ("check",) and fault["type"] == "literal_error":
        return "must be off, note, warn or fail"
    expected = _EXPECTED.get(fault["type"], f"is wrong: {fault['msg']}")
    if keys[-1:] == ("reopen_after_days",):
        return f"{expected} or `never`"
    return expected


def _valid_keys(keys: Keys) -> list[str]:
    section: Any = Config
    for key in keys:
        section = _type_below(section, key)
    if dataclasses.is_dataclass(section):
        return sorted(field.name for field in dataclasses.fields(section))
    if typing.get_origin(section) is dict:
        key_type, _ = typing.get_args(section)
        return sorted(typing.get_args(key_type))  # those of a Literal
    return []


def _type_below(section: Any, key: str | int) -> Any:
    if dataclasses.is_dataclass(section):
        return {field.name: field.type for field in dataclasses.fields(section)}.get(str(key))
    if typing.get_origin(section) is dict:
        return typing.get_args(section)[1]
    if typing.get_origin(section) is tuple:
        return typing.get_args(section)[0]
    return None
