"""Loads what release 0.1.0 wrote. tests/compatibility/README.md says what that is."""

import itertools
import json
import sqlite3
import subprocess
from contextlib import closing
from datetime import datetime
from pathlib import Path

from tests.support.hub import Comment, Event, Issue
from tests.support.hub_pulls import Pull

FOLDER = Path(__file__).parents[1] / "compatibility/0.1.0"
_TIMES = ("now", "at", "edited", "closed_at", "filed")


def stored_json(name):
    return json.loads((FOLDER / name).read_bytes())


def restore_code(code, name):
    """Every branch, with the commit hashes that the posts name."""
    with (FOLDER / f"{name}.git-export").open("rb") as stream:
        subprocess.run(["git", "fast-import", "--quiet"], stdin=stream, cwd=code.path, check=True)
    code.git("reset", "--quiet", "--hard")


def restore_database(file):
    """With SQLite the job queues have a file of their own."""
    file.parent.mkdir(exist_ok=True)
    for path, dump in ((file, "story.sql"), (f"{file}.jobs", "story.jobs.sql")):
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(f"PRAGMA synchronous=OFF; {(FOLDER / dump).read_text()}")


def restore_github(hub):
    stored = json.loads((FOLDER / "story.github.json").read_bytes(), object_hook=_with_times)
    hub.now, hub.ids = stored["now"], itertools.count(6000)  # past the id of every stored comment
    for name, issues in stored["repos"].items():
        repo = hub.repos.get(name) or hub.repo(name)
        for fields in issues:
            fields["comments"] = [Comment(**comment) for comment in fields.get("comments", ())]
            fields["events"] = [Event(**event) for event in fields.get("events", ())]
            repo.issues[fields["number"]] = Issue(hub, **fields)
    hub.pulls.update({pull["number"]: Pull(**pull) for pull in stored["pulls"]})
    hub.merged.update({commit: hub.repos["acme/widget"].issues[number] for commit, number in stored["merged"].items()})


def stored_blocks():
    """The last line of each of Stopgap's posts."""
    issues = stored_json("story.github.json")["repos"]["acme/widget"]
    posts = [post for issue in issues for post in (issue, *issue.get("comments", ()))]
    return [post["body"].splitlines()[-1] for post in posts if post["author"] == "stopgap[bot]"]


def _with_times(fields):
    return fields | {name: datetime.fromisoformat(fields[name]) for name in _TIMES if name in fields}


# The fields of JSON that hold sentences, whose wording may change.
_WORDING = ("reason", "why", "doubt", "remark", "summary")


def broken_promises(old, new, where="$"):
    """Where `new` lacks or changes something that `old` has. JSON may gain fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        found = [f"{where}.{key} is gone" for key in old if key not in new]
        for key in old.keys() & new.keys() - set(_WORDING):
            found += broken_promises(old[key], new[key], f"{where}.{key}")
        return found
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        pairs = enumerate(zip(old, new, strict=True))
        return [fault for at, pair in pairs for fault in broken_promises(*pair, f"{where}[{at}]")]
    if old == new:
        return []
    return [f"{where} was {old!r}, and is {new!r}"]


def by_id(report):
    """A report with its markers by id, since a later release may find more."""
    return report | {"markers": {marker["id"]: marker for marker in report["markers"]}}
