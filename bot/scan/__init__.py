"""A tree to its markers and their links. It never uses the network."""

import contextlib
import threading
from collections.abc import Iterator
from dataclasses import dataclass, replace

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


def scan(target: Target, *, history: bool, cache: Cache, progress: Progress | None = None) -> Scan:
    def compute() -> Scan:
        with listing_meanwhile(target.tree):
            from bot.scan.stages import run_stages  # loads the rules and the readers, which a cached scan does without

        return run_stages(target, history, cache, progress)

    version = None
    with contextlib.suppress(GitError):
        version = target.tree.version if cache.folder else None
    # A missing blob or a shallow history may be mended by the next run.
    is_shallow = bool(history and target.git and target.git.is_shallow())
    key = ("scan", version, target, history, is_shallow)
    result = cache.through(key, compute, lambda found: found.complete and not found.notes) if version else compute()
    notes = (*result.notes, *target.notes)
    if target.config.renumbers and not result.dated:
        notes += ("`renumbered` needs the history, so a bare number may be linked to the wrong repository.",)
    return replace(result, notes=notes)


@contextlib.contextmanager
def listing_meanwhile(tree: Tree) -> Iterator[None]:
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
