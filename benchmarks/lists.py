"""Counts how many entries of a file of expected results a scan finds and links. docs/benchmarks.md has the figures.

python benchmarks/lists.py CLONE PATH [--rev REV]
"""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path

STOPGAP = str(Path(sys.executable).with_name("stopgap"))
# The standard's own issues (LWG, CWG) and names such as UTF-8 are no tickets.
TICKET = re.compile(r"(?:\b(?!LWG|CWG|EWG|UTF|ISO)[A-Z][A-Za-z]+-|#|/issues/)(\d{3,})\b")
WANTED = 0.9


def cited_by_line(text: str) -> dict[int, set[str]]:
    """For each entry, the numbers of the tickets in the comment that heads it. It shares no code with the scan."""
    entries: dict[int, set[str]] = {}
    cited: set[str] = set()
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip() or (line.startswith("#") and number - 1 in entries):
            cited = set()
        if line.startswith("#"):
            cited = cited | set(TICKET.findall(line))
        elif line.strip():
            entries[number] = cited
    return entries


def tracked_by_line(clone: str, rev: str, path: str) -> dict[int, set[str]]:
    command = [STOPGAP, "scan", clone, "--rev", rev, "--no-history", "--format", "json"]
    found = {}
    for marker in json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["markers"]:
        if marker["kind"] == "skip" and marker["sites"][0]["path"] == path:
            refs = [link["ref"] for link in marker["links"] if link["role"] == "tracks"]
            found[marker["sites"][0]["line"]] = {re.findall(r"\d+", ref)[-1] for ref in refs}
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone")
    parser.add_argument("path")
    parser.add_argument("--rev", default="HEAD")
    given = parser.parse_args()
    show = ["git", "-C", given.clone, "show", f"{given.rev}:{given.path}"]
    cited = cited_by_line(subprocess.run(show, stdout=subprocess.PIPE, check=True, text=True).stdout)
    tracked = tracked_by_line(given.clone, given.rev, given.path)
    citing = [line for line in cited if cited[line]]
    found = len(cited.keys() & tracked.keys())
    linked = sum(bool(cited[line] & tracked.get(line, set())) for line in citing)
    wrong = sum(bool(numbers - cited.get(line, set())) for line, numbers in tracked.items())
    print(f"found {found} of {len(cited)}; linked {linked} of the {len(citing)} that cite a ticket")
    print(f"{wrong} have a link that their heading does not give")
    return 0 if found >= WANTED * len(cited) and linked >= WANTED * len(citing) else 1


if __name__ == "__main__":
    sys.exit(main())
