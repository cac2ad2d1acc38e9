"""How a few files changed on a branch, and which commits came after another."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from bot.git import Repository, process
from bot.model import Introduced


class FileStep(NamedTuple):
    commit: str
    at: datetime
    before: str  # the file's blob; zeros if there was none
    after: str


def file_steps(
    repository: Repository, starts: Sequence[str], tip: str, paths: Sequence[str], words: Collection[str]
) -> dict[str, list[FileStep]]:
    """By path, the branch's own commits that changed a line with one of the words, since the earliest of `starts`."""
    start = process.answer(repository.root, "merge-base", "--octopus", tip, *starts)
    if not start or start == tip:
        return {}
    regex = "|".join(re.sub(r"[][\\.^$*+?(){}|]", r"\\\g<0>", word) for word in sorted(words))
    walk = ("--first-parent", "-m", "--reverse", "--raw", "--no-abbrev", "--no-renames", "--no-relative", "-z")
    options = (*walk, "--no-textconv", "--text", "--no-show-signature", f"-G{regex}", "--format=/%H %ct")
    log = process.output(repository.root, "--literal-pathspecs", "log", *options, f"{start}..{tip}", "--", *paths)
    steps = defaultdict(list)
    commit, at = "", datetime.min.replace(tzinfo=UTC)
    fields = iter(process.names(log))
    for field in fields:
        if header := re.fullmatch(r"/(\w+) (\d+)", field):
            commit, at = header[1], datetime.fromtimestamp(int(header[2]), UTC)
        else:
            before, after = field.split()[2:4]
            steps[next(fields)].append(FileStep(commit, at, before, after))
    return steps


def descendants(repository: Repository, commit: str, among: Collection[str]) -> set[str]:
    """Those that contain `commit`, as it does itself. This copy must have them all."""
    revisions = process.as_input([f"^{commit}", *among])
    found = process.output(repository.root, "rev-list", "--ancestry-path", "--stdin", stdin=revisions)
    return {commit, *found.decode().split()}.intersection(among)


def last_before(repository: Repository, tip: str, time: datetime) -> str | None:
    """The commit that the branch was at, as far as its dates tell."""
    return process.answer(
        repository.root, "rev-list", "-1", "--first-parent", f"--before={time.isoformat()}", tip, "--"
    )


def last_changes(repository: Repository, commit: str | None, path: str, lines: Sequence[int]) -> dict[int, Introduced]:
    """By line, the commit that wrote it, white space aside. With no commit, the lines are those of the file on disk."""
    options = ["--line-porcelain", "-w", "--no-textconv", *(f"-L{line},{line}" for line in lines)]
    blame = process.output(repository.root, "blame", *options, *filter(None, [commit]), "--", path)
    entry = rb"(?ms)^([0-9a-f]{40,}) \d+ (\d+).*?^committer-time (\d+)\ncommitter-tz ([+-]\d{4})$"
    found = {}
    for sha, line, time, zone in re.findall(entry, blame):
        if sha.strip(b"0"):  # or it is not committed yet
            day = datetime.fromtimestamp(int(time), datetime.strptime(zone.decode(), "%z").tzinfo).date()
            found[int(line)] = Introduced(sha.decode(), day)
    return found
