"""Two rewrites as one, where the second was made from the files that the first left."""

from collections.abc import Iterator, Sequence

from bot.rewrite.edits import FileChange, Obstacle, Rewrite, SameLines


def stacked(first: Rewrite, second: Rewrite) -> Rewrite:
    files = dict(first.files)
    for path, later in second.files.items():
        if earlier := files.get(path):
            later = FileChange(earlier.before, later.after, earlier.mode, tuple(_in_both(earlier.same, later.same)))
        files[path] = later
    manual = {*first.manual, *(obstacle_before(first, obstacle) for obstacle in second.manual)}
    return Rewrite(dict(sorted(files.items())), tuple(sorted(manual)))


def obstacle_before(rewrite: Rewrite, obstacle: Obstacle) -> Obstacle:
    return obstacle._replace(line=lines_before(rewrite, obstacle.path, obstacle.line)[0])


def lines_before(rewrite: Rewrite, path: str, line: int) -> range:
    """Where a line of the rewritten file came from: one line, or those of the edit that made it."""
    if path not in rewrite.files:
        return range(line, line + 1)
    change = rewrite.files[path]
    start, end = 0, len(change.before.splitlines())
    for run in change.same:
        if line <= run.after:
            end = run.before
            break
        if line <= run.after + run.length:
            was = line - run.after + run.before
            return range(was, was + 1)
        start = run.before + run.length
    return range(start + 1, max(end, start + 1) + 1)


def _in_both(first: Sequence[SameLines], second: Sequence[SameLines]) -> Iterator[SameLines]:
    for earlier in first:
        for later in second:
            start = max(earlier.after, later.before)
            end = min(earlier.after + earlier.length, later.before + later.length)
            if start < end:
                yield SameLines(start - earlier.after + earlier.before, start - later.before + later.after, end - start)
