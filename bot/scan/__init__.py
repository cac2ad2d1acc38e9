"""A tree to its markers and their links. It never uses the network."""

import contextlib
import importlib
import threading
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from bot.config import Config
from bot.git import GitError, Repository
from bot.model import Progress, Scan
from bot.scan.cache import Cache
from bot.scan.tree import Tree


@dataclass(frozen=True)
class Target:
    """What to scan. Paths are relative to the tree's root; a folder is "" or ends with a slash."""

    tree: Tree
    git: Repository | None
    commit: str | None
    config: Config
    repository: str | None
    parent: str | None = None  # of a fork: bare numbers mean its issues
    project: str = ""  # the folder that the config belongs to. Nothing outside it is read.
    folder: str = ""  # the folder to report on. The rest of the project is read too, as it may switch a macro on.
    notes: tuple[str, ...] = ()  # about the config, and worth a warning
    hosts: tuple[str, ...] = ("github.com",)  # whose links name an issue that this GitHub has


def scan(target: Target, *, history: bool, cache: Cache, progress: Progress | None = None) -> Scan:
    compute = partial(_scan_afresh, target, history, cache, progress)
    if key := _cache_key(target, history, cache):
        # A missing blob or a shallow history may be mended by the next run.
        result = cache.through(key, compute, keep=lambda found: found.complete and not found.notes)
    else:
        result = compute()
    notes = (*result.notes, *target.notes)
    if target.config.renumbers and not result.dated:
        notes += ("`renumbered` needs the history, so a bare number may be linked to the wrong repository.",)
    return replace(result, notes=notes)


def get_ready(tree: Tree) -> None:
    """Does what a scan of the tree needs first, whatever its config."""
    with _listing_meanwhile(tree):
        importlib.import_module("bot.scan.stages")
    from bot.scan.reading import warm_up

    with contextlib.suppress(GitError):  # the scan asks again, and reports it
        warm_up(tree.files())


def _scan_afresh(target: Target, history: bool, cache: Cache, progress: Progress | None) -> Scan:
    with _listing_meanwhile(target.tree):
        from bot.scan.stages import run_stages  # loads the rules and the readers, which a cached scan does without

    return run_stages(target, history, cache, progress)


def _cache_key(target: Target, history: bool, cache: Cache) -> object:
    """None if the scan cannot be cached."""
    if not cache.folder:
        return None
    try:
        version = target.tree.version
    except GitError:
        return None
    if not version:
        return None
    is_shallow = bool(history and target.git and target.git.is_shallow())
    return ("scan", version, target, history, is_shallow)


@contextlib.contextmanager
def _listing_meanwhile(tree: Tree) -> Iterator[None]:
    """Has git list the files on the other core."""
    listing = threading.Thread(target=_list_files, args=[tree])
    listing.start()
    try:
        yield
    finally:
        listing.join()


def _list_files(tree: Tree) -> None:
    with contextlib.suppress(GitError):  # the scan asks again, and reports it
        tree.files()
