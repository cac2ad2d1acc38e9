"""The commit that introduced each marker."""

import glob
import re
from collections import defaultdict
from collections.abc import Sequence

from bot import languages, rulebook
from bot.git import Repository
from bot.model import Introduced, Marker
from bot.scan.sightings import name_finder


def date_markers(repository: Repository, commit: str, markers: Sequence[Marker]) -> dict[str, Introduced]:
    """By marker id. Gates are left out: there are thousands, and no one asks their age."""
    macros = [marker for marker in markers if marker.kind == "workaround"]
    skips = [marker for marker in markers if marker.kind == "skip" and not marker.gate]
    return _date_macros(repository, commit, macros) | _date_skips(repository, commit, skips)


def _date_macros(repository: Repository, commit: str, macros: Sequence[Marker]) -> dict[str, Introduced]:
    """One pass over the log. Blame would give the last reformatting, not the first appearance."""
    if not macros:
        return {}
    pathspecs = sorted({_files_like(site.path) for marker in macros for site in marker.sites})
    needles = "|".join(rulebook.load("markers")["workaround"]["needles"])
    first: dict[str, Introduced] = {}
    for origin, patch in repository.changes(commit, needles, pathspecs):
        for line in patch.split("\n"):
            if line.startswith("+") and re.search(needles, line):
                for match in name_finder().finditer(line):
                    first.setdefault(match["name"], origin)
    return {marker.id: first[marker.name] for marker in macros if marker.name in first}


def _files_like(path: str) -> str:
    """A pathspec that finds the file wherever it has been, and no data file: a copy may lack those."""
    name = path.rpartition("/")[2]
    stem, _, extension = name.rpartition(".")
    if stem and extension.lower() not in languages.data_extensions():
        return f":(glob)**/*.{glob.escape(extension)}"
    return f":(glob)**/{glob.escape(name)}"


def _date_skips(repository: Repository, commit: str, skips: Sequence[Marker]) -> dict[str, Introduced]:
    """Calls of one macro look alike, so only blame can tell them apart."""
    by_path = defaultdict(list)
    for skip in skips:
        by_path[skip.sites[0].path].append(skip)
    committed = repository.blobs(commit) if skips else {}
    dates = {}
    for path in by_path.keys() & committed.keys():
        lines = repository.blame(commit, path)
        for skip in by_path[path]:
            for origin, text in lines[skip.sites[0].line - 1 :][:1]:
                if skip.name in text:  # uncommitted edits may have shifted the lines
                    dates[skip.id] = origin
    return dates
