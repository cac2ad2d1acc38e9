"""What a tree pins its dependencies to."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from bot.config import Pin, expand, pattern
from bot.git import GitError
from bot.model import IssueRef, Marker
from bot.scan import Target
from bot.scan.tree import CommitTree, DiskTree
from bot.text import decode

_REVISION = re.compile(r"(?!.*\.\.)\w[\w.+/@-]{0,199}", re.ASCII)  # nothing that git reads as an option or a range
_MAX_MATCHES = 10


@dataclass(frozen=True)
class Pinned:
    repository: str
    path: str
    revision: str = ""  # a commit or a tag
    fault: str = ""  # why there is none, as a clause in Stopgap's own words

    @property
    def warning(self) -> str:
        return f"The pin in {self.path} was not found: {self.fault}."


def read_pins(target: Target) -> list[Pinned]:
    """One for each match: a file may pin a dependency once for each platform, and all of them need the fix."""
    return list(dict.fromkeys(found for pin in target.config.pins for found in _read(pin, target)))


def _read(pin: Pin, target: Target) -> list[Pinned]:
    path, tree = target.project + (pin.file or pin.submodule), target.tree

    def fault(why: str) -> list[Pinned]:
        return [Pinned(pin.repo, path, fault=why)]

    try:
        if pin.submodule:
            commit = target.git and target.git.submodule(tree.commit if isinstance(tree, CommitTree) else None, path)
            if not commit:
                return fault("there is no such submodule")
            return [Pinned(pin.repo, path, commit)]
        if isinstance(tree, DiskTree) and (tree.root / path).resolve() != tree.root.resolve() / path:
            return fault("there is no such file")  # a link may lead out of the tree, and a commit would not follow it
        data = tree.read(path)
    except (OSError, RuntimeError, GitError):
        return fault("it could not be read")
    if data is None:
        return fault("there is no such file")
    text = decode(data).encode(errors="replace").decode()
    revisions = list(dict.fromkeys(expand(pin.ref, match) for match in pattern(pin.pattern).finditer(text)))
    if not revisions:
        return fault("the config's pattern matches nothing there")
    if len(revisions) > _MAX_MATCHES:
        return fault("the config's pattern matches too much there")
    if not all(map(_REVISION.fullmatch, revisions)):
        return fault("what the config's pattern finds there is no commit or tag")
    return [Pinned(pin.repo, path, revision) for revision in revisions]


def waits_on(marker: Marker, pins: Iterable[Pinned]) -> bool:
    """Whether it cites a ticket in one of those dependencies."""
    issues = list(filter(None, map(IssueRef.parse, marker.tracking)))
    return any(issue.is_in(pin.repository) for pin in pins for issue in issues)
