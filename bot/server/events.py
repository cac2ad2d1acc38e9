"""From a webhook's payload to the repositories it concerns. Nothing else in it is believed."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from bot.github.artifacts import why_foreign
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
    # Where in them: an issue, a pull request, a commit, or a workflow run with its attempt.
    at: int | str | None = None


def read_event(event: str, payload: dict[str, Any]) -> Pointer | None:
    """None for an event that changes nothing here."""
    if event not in READERS:
        return None
    pointer = READERS[event](payload)
    if not pointer:
        return None
    return replace(pointer, installation=_installation_id(payload))


def _push(payload: dict[str, Any]) -> Pointer | None:
    name, ref = _repository_name(payload), payload.get("ref")
    if not isinstance(ref, str):
        raise Malformed("a push needs a `ref`")
    if payload.get("deleted") or not ref.startswith("refs/heads/"):
        return None
    default = payload["repository"].get("default_branch")
    if default and ref != f"refs/heads/{default}":
        return None
    return Pointer((name,))


def _issues(payload: dict[str, Any]) -> Pointer | None:
    name = _repository_name(payload)
    if payload.get("action") not in _ISSUE_ACTIONS:
        return None
    return Pointer((name,))


def _issue_comment(payload: dict[str, Any]) -> Pointer | None:
    name = _repository_name(payload)
    if payload.get("action") != "created" or not _may_be_command(payload.get("comment")):
        return None
    return Pointer((name,), at=_number(payload.get("issue")))


def _pull_request(payload: dict[str, Any]) -> Pointer | None:
    if payload.get("action") not in _PULL_ACTIONS:
        return None
    return Pointer((_repository_name(payload),), at=_number(payload.get("pull_request")))


def _check(field: str, payload: dict[str, Any]) -> Pointer | None:
    if payload.get("action") != "rerequested":
        return None
    name, commit = _repository_name(payload), _head(payload.get(field))
    if payload[field].get("name", NAME) != NAME:
        return None
    return Pointer((name,), at=commit)


def _workflow_run(payload: dict[str, Any]) -> Pointer | None:
    if payload.get("action") != "completed":
        return None
    name, run = _repository_name(payload), _fields(payload.get("workflow_run"))
    attempt = _attempt(run)
    # Every workflow sends this event. One that is queued is checked again, against what the API says.
    if run.get("conclusion") == "skipped" or ("head_repository" in run and why_foreign(run, name)):
        return None
    return Pointer((name,), at=attempt)


def _repository(payload: dict[str, Any]) -> Pointer | None:
    if payload.get("action") == "deleted":
        return Pointer(forget=(_repository_name(payload),))
    if payload.get("action") not in ("renamed", "transferred", "unarchived"):
        return None
    name = _repository_name(payload)
    return Pointer((name, *_former(name, payload.get("changes"))))


def _installation(payload: dict[str, Any]) -> Pointer:
    _require_installation(payload)
    names = _names(payload, "repositories")
    match payload.get("action"):
        case "deleted":
            return Pointer(forget=names, standing="deleted")
        case "suspend":
            return Pointer(standing="suspend")
        case "unsuspend":
            return Pointer(names, standing="unsuspend")
        case _:
            return Pointer(names)


def _installation_repositories(payload: dict[str, Any]) -> Pointer:
    _require_installation(payload)
    return Pointer(_names(payload, "repositories_added"), forget=_names(payload, "repositories_removed"))


READERS: dict[str, Callable[[dict[str, Any]], Pointer | None]] = {
    "push": _push,
    "issues": _issues,
    "issue_comment": _issue_comment,
    "pull_request": _pull_request,
    "check_run": partial(_check, "check_run"),
    "check_suite": partial(_check, "check_suite"),
    "workflow_run": _workflow_run,
    "repository": _repository,
    "installation": _installation,
    "installation_repositories": _installation_repositories,
}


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
    body = comment.get("body")
    from_bot = _fields(comment.get("user")).get("type") == "Bot"
    return isinstance(body, str) and "/stopgap" in body.lower() and not from_bot


def _number(thread: object) -> int:
    number = _fields(thread).get("number")
    if type(number) is not int or not 0 < number < 2**31:
        raise Malformed("an issue or a pull request needs a `number`")
    return number


def _head(check: object) -> str:
    commit = _fields(check).get("head_sha")
    if not isinstance(commit, str) or not re.fullmatch("[0-9a-f]{40,64}", commit):
        raise Malformed("a check needs a `head_sha`")
    return commit


def _attempt(run: object) -> str:
    numbers = _fields(run).get("id"), _fields(run).get("run_attempt", 1)
    if not all(type(number) is int and 0 < number < 2**63 for number in numbers):
        raise Malformed("a workflow run needs an `id`, and a number as its `run_attempt`")
    return ".".join(map(str, numbers))


def _installation_id(payload: dict[str, Any]) -> int | None:
    id = _fields(payload.get("installation")).get("id")
    if isinstance(id, int) and 0 <= id < 2**63:
        return id
    return None


def _require_installation(payload: dict[str, Any]) -> None:
    if _installation_id(payload) is None:
        raise Malformed("an installation event needs `installation.id`")


def _repository_name(payload: dict[str, Any]) -> str:
    return _name(payload.get("repository"))


def _names(payload: dict[str, Any], field: str) -> tuple[str, ...]:
    repositories = payload.get(field) or []
    if not isinstance(repositories, list):
        raise Malformed(f"`{field}` must be a list")
    return tuple(map(_name, repositories))


def _name(repository: object) -> str:
    name = _fields(repository).get("full_name")
    if not isinstance(name, str) or not is_repository(name):
        raise Malformed("a repository needs a `full_name` of the form OWNER/NAME")
    return name


def _fields(value: object) -> dict[str, Any]:
    """What is no JSON object has none."""
    if isinstance(value, dict):
        return value
    return {}
