"""Puts a change on a branch through the git data API. No update is forced, so no commit can be lost."""

import base64
import hashlib
from typing import Any
from urllib.parse import quote

from bot.github.client import GitHubError, RateLimited
from bot.github.session import Session
from bot.plan.proposals import BranchChange, ChangedFile, Delivery, Proposal

_MOST_TRIES = 2
_MOST_INLINE = 2**16  # bytes of a file that travels inside its tree, which saves a request


def push(session: Session, proposal: Proposal) -> Delivery:
    branch = _Branch(session, proposal)
    base, rebased = branch.base()
    if rebased and not branch.has_same_files(base["sha"]):
        return Delivery("differs")
    seal, done = _seal(base["sha"], proposal), Delivery("current", rebased=rebased)
    failure: GitHubError | None = None
    for tries in range(_MOST_TRIES + 1):  # one more, to see whether the last was stored
        tip = branch.tip(proposal.branch)
        if tip and not _is_own(tip):
            return Delivery("taken")
        if tip and seal in tip["message"]:
            return done
        if tip and branch.is_ahead(tip, base):
            session.client.faltered = True  # so that the sweep is tried again
            raise GitHubError("the default branch has moved on since the scan")
        if tries == _MOST_TRIES:
            break
        done = Delivery("moved" if tip else "made", rebased=rebased)
        try:
            branch.advance(tip, base, seal)
            return done
        except GitHubError as error:
            # GitHub can store a write and then answer 502, and answers 422 if someone else got there first.
            if not (error.passing or error.status in (409, 422)):
                raise
            failure = error
    assert failure
    raise failure


def is_taken(session: Session, name: str) -> bool:
    """Whether the branch's last commit is someone else's."""
    tip = _Branch(session, Proposal(name, "", "", BranchChange())).tip(name)
    return bool(tip) and not _is_own(tip)


def is_refusal(error: GitHubError) -> bool:
    """Asking again will not help. A 401 may: an installation's token expires."""
    return not (error.passing or isinstance(error, RateLimited) or error.status == 401)


def _seal(base: str, proposal: Proposal) -> str:
    files = sorted((path, file.mode, _blob_id(file.after)) for path, file in proposal.change.files.items())
    return f"Stopgap-Change: {hashlib.sha256(ascii((base, files)).encode()).hexdigest()[:20]}"


def _is_own(commit: Any) -> bool:
    """The author cannot tell: a token may be a person's, and an amended commit keeps its author and its message."""
    return f"Stopgap-Tree: {commit['tree']['sha']}" in commit["message"].splitlines()


def _parents(tip: Any, base: Any) -> list[str]:
    if not tip:
        return [base["sha"]]
    if any(parent["sha"] == base["sha"] for parent in tip["parents"]):
        return [tip["sha"]]
    return [tip["sha"], base["sha"]]


def _blob_id(data: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


class _Branch:
    def __init__(self, session: Session, proposal: Proposal) -> None:
        self._client, self._proposal = session.client, proposal
        self._path, self._default = f"/repos/{session.repository.name}", session.repository.default_branch

    def base(self) -> tuple[Any, bool]:
        """The scanned commit; or, where that came from a mirror with a history of its own, GitHub's latest."""
        if commit := self._find(f"git/commits/{self._proposal.base}"):
            return commit, False
        if commit := self.tip(self._default):
            return commit, True
        raise GitHubError("GitHub shows neither the scanned commit nor the default branch", 404)

    def has_same_files(self, commit: str) -> bool:
        """Otherwise the change would undo what differs."""
        for path, file in self._proposal.change.files.items():
            if file.before is None:
                continue
            there = self._find(f"contents/{quote(path)}", ref=commit)
            if there and (not isinstance(there, dict) or there["sha"] != _blob_id(file.before)):
                return False
        return True

    def is_ahead(self, tip: Any, base: Any) -> bool:
        """Another run has built it on a later commit. An older tree on top of that would undo what came between."""
        parents = [parent["sha"] for parent in tip["parents"]]
        if base["sha"] in parents or not (latest := self.tip(self._default)):
            return False
        return bool(latest["sha"] in parents)

    def tip(self, branch: str) -> Any:
        ref = self._find(f"git/ref/heads/{quote(branch)}")
        if not ref:
            return None
        return self._client.get(f"{self._path}/git/commits/{ref['object']['sha']}")

    def advance(self, tip: Any, base: Any, seal: str) -> None:
        """The old tip is a parent. So this is a fast-forward, which GitHub refuses if anyone has pushed since."""
        entries = [self._entry(path, file) for path, file in sorted(self._proposal.change.files.items())]
        tree = self._store("trees", base_tree=base["tree"]["sha"], tree=entries)
        message = f"{self._proposal.message}\n\n{seal}\nStopgap-Tree: {tree}"
        commit = self._store("commits", message=message, tree=tree, parents=_parents(tip, base))
        refs, name = f"{self._path}/git/refs", self._proposal.branch
        if tip:
            self._client.write("PATCH", f"{refs}/heads/{quote(name)}", {"sha": commit, "force": False})
        else:
            self._client.write("POST", refs, {"ref": f"refs/heads/{name}", "sha": commit})

    def _entry(self, path: str, file: ChangedFile) -> dict[str, str]:
        entry, text = {"path": path, "mode": file.mode, "type": "blob"}, file.after.decode(errors="replace")
        if 0 < len(file.after) <= _MOST_INLINE and text.encode() == file.after and "\0" not in text:
            return entry | {"content": text}
        return entry | {"sha": self._store("blobs", content=base64.b64encode(file.after).decode(), encoding="base64")}

    def _store(self, kind: str, **body: object) -> str:
        return str(self._client.repeatable_post(f"{self._path}/git/{kind}", body)["sha"])

    def _find(self, path: str, **query: str) -> Any:
        try:
            return self._client.get(f"{self._path}/{path}", **query)
        except GitHubError as error:
            if error.status not in (404, 422):
                raise
            return None
