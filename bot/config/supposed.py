"""The config as it would be with the minimum versions that `--minimum` supposes."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from bot.config import VERSION_NAME, VERSION_PARTS, Config, Invalid, PlacedVersion, Version
from bot.errors import StopgapError

_PLACE = "--minimum"


def with_minimums(config: Config, minimums: Iterable[str]) -> Config:
    """Each is NAME=VERSION, and holds in every area."""
    for text in minimums:
        name, _, version = (piece.strip() for piece in text.replace(">=", "=").replace("==", "=").partition("="))
        try:
            if not VERSION_NAME.fullmatch(name):
                raise Invalid("has no name")
            config = _with_minimum(config, name.lower(), version)
        except Invalid:
            raise StopgapError(f"--minimum is {text!r}. Give it as NAME=VERSION, such as python=3.12.") from None
    return config


def _with_minimum(config: Config, name: str, version: str) -> Config:
    areas = dict(config.areas)
    for folder, area in config.areas.items():
        if name in map(str.lower, area.versions):
            areas[folder] = replace(area, versions=_versions(area.versions, name, version))
    return replace(config, versions=_versions(config.versions, name, version), areas=areas)


def _versions(versions: Mapping[str, Version], name: str, minimum: str) -> dict[str, Version]:
    key = next((key for key in versions if key.lower() == name), name)
    if key not in versions:
        return {**versions, key: PlacedVersion(minimum, path=_PLACE)}
    for macro, value in versions[key].macros.items():
        if not any(part in value for part in VERSION_PARTS):
            raise StopgapError(
                f"The config gives {macro} as a number, which cannot follow another minimum of {name}. "
                "Give it as a formula, such as `major * 100 + minor`."
            )
    supposed = PlacedVersion(minimum, macros=versions[key].macros, wrappers=versions[key].wrappers, path=_PLACE)
    return {**versions, key: supposed}
