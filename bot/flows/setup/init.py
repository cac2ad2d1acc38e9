"""A first config for a repository, from a scan that goes by none."""

from dataclasses import replace
from pathlib import Path

from bot import config, rulebook
from bot.config import Config
from bot.errors import Refused, StopgapError
from bot.flows.scan import run_scan
from bot.flows.setup.starter import SCHEMA, starter_config
from bot.flows.targets import Checkout, Options, tree_of
from bot.model import Scan
from bot.scan import Target
from bot.scan.survey import survey
from bot.settings import Settings

_INSTEAD = "`stopgap init --print` shows what it would write."


def schema() -> str:
    return (rulebook.RULES / SCHEMA).read_text(encoding="utf-8")


def draft(checkout: Checkout, options: Options, settings: Settings) -> tuple[Scan, str]:
    tree, commit = tree_of(checkout, options.rev)
    target = Target(tree, checkout.git, commit, Config(), checkout.repository)
    target = replace(target, project=checkout.folder, folder=checkout.folder)
    scan = run_scan(target, options, settings)
    return scan, starter_config(scan, survey(target, scan, checkout.cache))


def free_place(checkout: Checkout) -> Path:
    """Where the config goes. It is asked before the scan, which may be long."""
    if checkout.git and checkout.git.bare:
        raise StopgapError(f"{checkout.root} is a bare repository, which has no place for a file. {_INSTEAD}")
    # The root's config governs a folder until that has one of its own.
    for file in (checkout.root / project / name for project in (checkout.folder, "") for name in config.PATHS):
        if file.exists() or file.is_symlink():
            raise Refused(f"There is already a config, {file}, so nothing was written. {_INSTEAD}")
    file = checkout.root / checkout.folder / config.PATHS[0]
    if file.parent.is_symlink():
        raise Refused(f"{file.parent} is a link, and git would not keep a config behind it. {_INSTEAD}")
    return file


def write(file: Path, text: str) -> list[Path]:
    """The files that it made. The schema has no address on the web, so editors get a copy beside the config."""
    file.parent.mkdir(exist_ok=True)
    copy = file.with_name(SCHEMA)
    contents = {file: text}
    if not copy.exists() and not copy.is_symlink():
        contents[copy] = schema()
    for path, content in contents.items():
        with path.open("xb") as stream:
            stream.write(content.encode())
    return list(contents)
