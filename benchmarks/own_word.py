"""Counts the lines with a project's own word and a ticket that a scan with no config finds and links.

python -m benchmarks.own_word CLONE OWNER/NAME WORD [--rev REV]
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

STOPGAP = str(Path(sys.executable).with_name("stopgap"))
TARGET = 0.9
# A standard's paper is none.
TICKET = re.compile(r"\b(?!(?:CWG|LWG|UTF)-)[A-Za-z]{2,}-(\d{2,})|\w#(\d+)|/(?:issues|pull)/(\d+)")


def lines_with_a_ticket(clone: str, rev: str, word: str) -> dict[tuple[str, int], str]:
    """The first ticket's number, by path and line. It is git that finds them, and not Stopgap."""
    command = ["git", "-C", clone, "grep", "-nwIz", word, rev, "--", ":!*.md"]
    found = {}
    for row in subprocess.run(command, capture_output=True, text=True, check=False).stdout.splitlines():
        path, line, text = row.split("\0", 2)
        if ticket := TICKET.search(text.partition(word)[2]):
            found[path.removeprefix(f"{rev}:"), int(line)] = ticket[ticket.lastindex or 0]
    return found


def tickets_by_site(clone: str, rev: str, repository: str) -> dict[tuple[str, int], list[str]]:
    command = [STOPGAP, "scan", clone, "--rev", rev, "--repo", repository, "--no-history", "--format", "json"]
    with tempfile.TemporaryDirectory() as data:
        env = os.environ | {"STOPGAP_DATA_DIR": data, "GITHUB_API_URL": "http://127.0.0.1:0"}
        markers = json.loads(subprocess.run(command, env=env, stdout=subprocess.PIPE, check=True).stdout)["markers"]
    return {
        (site["path"], site["line"]): [link["ref"] for link in marker["links"] if link["role"] == "tracks"]
        for marker in markers
        for site in marker["sites"]
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("clone", "repository", "word"):
        parser.add_argument(name)
    parser.add_argument("--rev", default="HEAD")
    args = parser.parse_args()
    wanted = lines_with_a_ticket(args.clone, args.rev, args.word)
    if not wanted:
        sys.exit(f"No line of {args.clone} at {args.rev} has {args.word} and a ticket.")
    sites = tickets_by_site(args.clone, args.rev, args.repository)
    linked = [at for at, number in wanted.items() if any(re.search(rf"\D{number}$", ref) for ref in sites.get(at, ()))]
    for path, line in sorted(wanted.keys() - set(linked)):
        print(f"{'unlinked' if (path, line) in sites else 'missed'} {path}:{line}")
    print(f"{len(wanted)} lines, {len(wanted.keys() & sites.keys())} found, {len(linked)} linked")
    return int(len(linked) < TARGET * len(wanted))


if __name__ == "__main__":
    sys.exit(main())
