"""From a webhook's payload to the repositories it concerns. Nothing else in it is believed."""

import re
from dataclasses import dataclass
from typing import Any

from bot.model import is_repository
from bot.render.check_run import NAME

# Labels, edits and assignments change no verdict at once, and are frequent. The next sweep sees them.
_ISSUE_ACTIONS = ("opened", "closed", "reopened", "deleted", "transferred", "unlocked")
_PULL_ACTIONS = ("opened", "synchronize", "reopened", "edited")  # a merge is seen as a push


class Malformed(ValueError):
    pass


@dataclass(frozen=True)
class Pointer:
    names: tuple[str, ...] = ()  # the repositories to look at
    forget: tuple[str, ...] = ()
    installation: int | None = None
    standing: str = ""  # of the whole installation: deleted, suspend or unsuspend
    at: int | str | None = (
        None  # and where in them: an issue, a pull request, a commit, or a workflow run with its attempt
    )


def read_event(event: str, payload: dict[str, Any]) -> Pointer | None:
    """None for an event that changes nothing here."""
    action, installation = payload.get("action"), _installation(payload)
    if event == "push":
        name, ref = _name(payload.get("repository")), payload.get("ref")
        if not isinstance(ref, str):
            raise Malformed("a push needs a `ref`")
        branch = payload["repository"].get("default_branch")
        to_default = ref == f"refs/heads/{branch}" if branch else ref.startswith("refs/heads/")
        return Pointer((name,), (), installation) if to_default and not payload.get("deleted") else None
    if event == "issues":
        name = _name(payload.get("repository"))
        return Pointer((name,), (), installation) if action in _ISSUE_ACTIONS else None
    if event == "issue_comment":
        name = _name(payload.get("repository"))
        if action != "created" or not _may_be_command(payload.get("comment")):
            return None
        return Pointer((name,), (), installation, at=_number(payload.get("issue")))
    if event == "pull_request" and action in _PULL_ACTIONS:
        return Pointer((_name(payload.get("repository")),), (), installation, at=_number(payload.get("pull_request")))
    if event in ("check_run", "check_suite") and action == "rerequested":
        name, commit = _name(payload.get("repository")), _head(payload.get(event))
        return Pointer((name,), (), installation, at=commit) if payload[event].get("name", NAME) == NAME else None
    if event == "workflow_run" and action == "completed":
        return Pointer((_name(payload.get("repository")),), (), installation, at=_attempt(payload.get(event)))
    if event == "repository" and action in ("renamed", "transferred", "unarchived", "deleted"):
        name = _name(payload.get("repository"))
        if action == "deleted":
            return Pointer((), (name,), installation)
        return Pointer((name, *_former(name, payload.get("changes"))), (), installation)
    if event in ("installation", "installation_repositories") and installation is None:
        raise Malformed("an installation event needs `installation.id`")
    if event == "installation":
        names = _names(payload, "repositories")
        if action in ("deleted", "suspend"):
            return Pointer((), names if action == "deleted" else (), installation, action)
        return Pointer(names, (), installation, action if action == "unsuspend" else "")
    if event == "installation_repositories":
        return Pointer(_names(payload, "repositories_added"), _names(payload, "repositories_removed"), installation)
    return None


def _former(name: str, changes: Any) -> tuple[str, ...]:
    """The old name's job is redirected by GitHub, and then moves what is stored."""
    try:
        return (_name({"full_name": f"{name.partition('/')[0]}/{changes['repository']['name']['from']}"}),)
    except (KeyError, TypeError):
        return ()


def _may_be_command(comment: object) -> bool:
    """Stopgap's own posts name commands too, and must not start a sweep each."""
    if not isinstance(comment, dict):
        raise Malformed("a comment event needs a `comment`")
    body, user = comment.get("body"), comment.get("user")
    from_bot = isinstance(user, dict) and user.get("type") == "Bot"
    return isinstance(body, str) and "/stopgap" in body.lower() and not from_bot


def _number(thread: object) -> int:
    number = thread.get("number") if isinstance(thread, dict) else None
    if type(number) is not int or not 0 < number < 2**31:
        raise Malformed("an issue or a pull request needs a `number`")
    return number


def _head(check: object) -> str:
    commit = check.get("head_sha") if isinstance(check, dict) else None
    if not isinstance(commit, str) or not re.fullmatch("[0-9a-f]{40,64}", commit):
        raise Malformed("a check needs a `head_sha`")
    return commit


def _attempt(run: object) -> str:
    numbers = (run.get("id"), run.get("run_attempt", 1)) if isinstance(run, dict) else (None,)
    if not all(type(number) is int and 0 < number < 2**63 for number in numbers):
        raise Malformed("a workflow run needs an `id`, and a number as its `run_attempt`")
    return ".".join(map(str, numbers))


def _installation(payload: dict[str, Any]) -> int | None:
    found = payload.get("installation")
    id = found.get("id") if isinstance(found, dict) else None
    return id if isinstance(id, int) and 0 <= id < 2**63 else None


def _names(payload: dict[str, Any], field: str) -> tuple[str, ...]:
    repositories = payload.get(field) or []
    if not isinstance(repositories, list):
        raise Malformed(f"`{field}` must be a list")
    return tuple(map(_name, repositories))


def _name(repository: object) -> str:
    name = repository.get("full_name") if isinstance(repository, dict) else None
    if not isinstance(name, str) or not is_repository(name):
        raise Malformed("a repository needs a `full_name` of the form OWNER/NAME")
    return name
