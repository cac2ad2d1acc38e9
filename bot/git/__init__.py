"""Every call to git."""

import os
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import NamedTuple

from bot.errors import StopgapError
from bot.git import process
from bot.git.edits import FileEdit, read_edits
from bot.git.process import GitError, without_credentials
from bot.git.remote import Remote, hosted_repository
from bot.model import Introduced
from bot.text import UTF16_MARKS

__all__ = [
    "OLDEST_VERSION",
    "FileEdit",
    "GitError",
    "Remote",
    "Repository",
    "hosted_repository",
    "version",
    "without_credentials",
]

OLDEST_VERSION = (2, 31)  # the first to take settings from the environment, which is how it gets a token


def version() -> tuple[int, ...]:
    return tuple(map(int, re.findall(rb"\d+", process.output(Path("/"), "version"))[:3]))


class Blob(NamedTuple):
    path: str
    id: str


class LogEntry(NamedTuple):
    id: str
    parents: tuple[str, ...]
    message: str


@dataclass(frozen=True)
class Repository:
    root: Path
    bare: bool
    own_folder: Path | None = None  # of a work tree: its `.git`

    @classmethod
    def around(cls, folder: Path) -> "Repository | None":
        """The repository that `folder` belongs to. One that git ignores belongs to none."""
        done = process.run(folder, "rev-parse", "--is-inside-work-tree", "--absolute-git-dir")
        if done.returncode:
            if b"not a git repository" in done.stderr:
                return None
            raise GitError(
                f"git cannot open {folder}: {process.complaint(done)}. Run `git status` there to see the remedy."
            )
        inside, _, git_dir = os.fsdecode(done.stdout).removesuffix("\n").partition("\n")
        if inside != "true":
            return cls(Path(git_dir), bare=True)
        root = Path(os.fsdecode(process.output(folder, "rev-parse", "--show-toplevel")).removesuffix("\n"))
        if root != folder and process.answer(folder, "check-ignore", "-q", ".") is not None:
            return None
        return cls(root, bare=False, own_folder=Path(git_dir))

    @classmethod
    def at(cls, folder: Path) -> "Repository | None":
        """The repository whose root is exactly `folder`."""
        if not folder.is_dir():
            return None
        found = cls.around(folder)
        if found and found.root == folder.resolve():
            return found
        return None

    @classmethod
    def create_bare(cls, folder: Path, branch: str) -> "Repository":
        """Makes the repository, or leaves it as it is if it exists and is whole."""
        from bot.git import soundness

        soundness.discard_if_damaged(folder)
        if not (folder / "objects" / "pack").is_dir():
            name = branch.removeprefix("refs/heads/")
            process.output(
                folder.parent, "init", "--quiet", "--bare", "--template=", f"--initial-branch={name}", str(folder)
            )
        soundness.seal(folder)
        os.utime(folder)  # clones are pruned by when they were last asked for
        return cls(folder, bare=True)

    def fetch(self, remote: Remote, ref: str, into: str) -> None:
        self._fetch(remote, "--", remote.url, f"+{ref}:{into}")

    def _fetch(self, remote: Remote, *args: str, settings: dict[str, str] | None = None) -> None:
        from bot.git import soundness

        remote.run(self.root, "fetch", "--quiet", "--no-tags", *args, timeout=3600, settings=settings)
        if not soundness.is_doubted(self.root):
            soundness.seal(self.root)

    def fetch_branches(self, remote: Remote, globs: Sequence[str]) -> None:
        """A name that matches nothing is no error, and a branch that is gone is dropped."""
        wide = [glob if "*" in glob else f"{glob}*" for glob in globs]
        refspecs = [f"+refs/heads/{glob}:refs/remotes/origin/{glob}" for glob in wide]
        self._fetch(remote, "--prune", "--", remote.url, *refspecs)

    def branches(self) -> dict[str, str]:
        """Each one's commit, the latest first. Where origin has one of the same name, that counts."""
        options = ("--sort=-committerdate", "--format=%(objectname) %(refname)", "refs/heads", "refs/remotes/origin")
        found: dict[str, str] = {}
        for line in os.fsdecode(process.output(self.root, "for-each-ref", *options)).split("\n")[:-1]:
            commit, _, ref = line.partition(" ")
            name = ref.removeprefix("refs/heads/").removeprefix("refs/remotes/origin/")
            if name != "HEAD" and (name not in found or ref.startswith("refs/remotes/")):
                found[name] = commit
        return found

    def line_since(self, old: str, tip: str) -> list[str]:
        """The branch's own commits after `old`, oldest first. Empty if this copy lacks that one."""
        options = ("--first-parent", "--reverse", "--end-of-options")
        commits = process.answer(self.root, "rev-list", *options, f"{old}..{tip}") or ""
        return commits.split()

    def merge_of(self, commit: str, tip: str) -> str | None:
        """The merge that brought a commit into the branch. None for one of the branch's own."""
        after = process.answer(self.root, "rev-list", "--ancestry-path", "--parents", f"{commit}..{tip}", "--") or ""
        first_parents = dict(line.split()[:2] for line in after.splitlines())
        merge, at = None, tip
        while at in first_parents:
            merge, at = at, first_parents[at]
        return None if at == commit else merge

    def first_with(self, text: str, path: str, tip: str) -> Introduced | None:
        """The commit that first put the text into a file, under any of its names."""
        options = ("--follow", "--format=%H %cs", f"-S{text}", tip, "--", path)
        log = process.answer(self.root, "--literal-pathspecs", "log", *options) or ""
        found = re.findall(r"(\w+) (\d{4}-\d\d-\d\d)", log)
        if not found:
            return None
        return Introduced(found[-1][0], date.fromisoformat(found[-1][1]))

    def ancestry(self, tip: str) -> set[str]:
        """That commit and all before it. Empty if they cannot be read."""
        return set((process.answer(self.root, "rev-list", "--end-of-options", tip, "--") or "").split())

    def fetch_commits(self, remote: Remote, refspec: str) -> None:
        """With no files, where the server can leave them out. A filter needs a named remote; its URL is not stored."""
        settings = {"remote.upstream.url": remote.url, "fetch.unpackLimit": "1"}  # a pack is all or nothing
        options = ("--no-recurse-submodules", "--filter=tree:0")
        self._fetch(remote, *options, "--", "upstream", refspec, settings=settings)

    def commit(self, revision: str) -> str | None:
        return process.answer(
            self.root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}"
        )

    def require_commit(self, revision: str) -> str:
        if not (commit := self.commit(revision)):
            raise StopgapError(f"{self.root} has no revision {revision!r}. Check the name, or fetch it first.")
        return commit

    def merge_base(self, base: str, heads: Sequence[str]) -> str | None:
        """Where `base` parts from `heads`, or from their merge if there are several. All are commits' ids."""
        return process.answer(self.root, "merge-base", base, *heads)

    def origin(self) -> str | None:
        url = process.answer(self.root, "config", "--get", "remote.origin.url")
        if url and ":" not in url:  # a path, which may be relative
            return str(self.root / url)
        return url

    def is_shallow(self) -> bool:
        return process.answer(self.root, "rev-parse", "--is-shallow-repository") == "true"

    def files_on_disk(self) -> dict[str, str]:
        """Tracked and unignored paths, each with its tag: H for plainly tracked, S for outside a sparse checkout."""
        rows = process.names(
            process.output(self.root, "ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard")
        )
        return {row[2:]: row[0] for row in rows}

    def blobs(self, commit: str, *paths: str) -> list[Blob]:
        """Each regular file: no symbolic link and no submodule. Asking for sizes would make it ten times slower."""
        rows = process.names(process.output(self.root, "ls-tree", "-r", "-z", commit, "--", *paths))
        return [_blob(row) for row in rows if row.startswith("100")]

    def executables(self, commit: str, paths: Sequence[str]) -> set[str]:
        rows = process.names(process.output(self.root, "--literal-pathspecs", "ls-tree", "-z", commit, "--", *paths))
        return {row.partition("\t")[2] for row in rows if row.startswith("100755")}

    def submodule(self, commit: str | None, path: str) -> str | None:
        """The commit that a submodule is at: in `commit`, or else in the index."""
        listing = ("ls-tree", "-z", commit) if commit else ("ls-files", "-z", "--stage")
        rows = process.names(process.output(self.root, "--literal-pathspecs", *listing, "--", path))
        found = (re.fullmatch(rf"160000 (?:commit )?(\w+)(?: 0)?\t{re.escape(path)}", row) for row in rows)
        return next((match[1] for match in found if match), None)

    def read(self, blobs: Sequence[str], limit: int) -> Iterator[bytes | None]:
        """The first `limit` bytes of each blob, or None for one that this copy lacks."""
        if not blobs:
            return
        with process.stream(self.root, "cat-file", "--batch", "--buffer", lines=blobs) as output:
            for _ in blobs:
                header = output.readline().split()
                if not header or header[-1] == b"missing":
                    yield None
                    continue
                size = int(header[-1])
                data = output.read(min(size, limit))
                for left in range(size + 1 - len(data), 0, -(2**20)):
                    output.read(min(left, 2**20))
                yield data if len(data) == min(size, limit) else None

    def existing(self, objects: Collection[str]) -> set[str]:
        """Those that this copy has, of names such as a blob's id or `COMMIT:PATH`."""
        names = [name for name in objects if "\n" not in name]
        if not names:
            return set()
        answers = process.output(self.root, "cat-file", "--batch-check", stdin=process.as_input(names)).split(b"\n")
        return {name for name, answer in zip(names, answers, strict=False) if not answer.endswith(b" missing")}

    def grep(
        self, commit: str | None, needles: Sequence[bytes], pathspecs: Sequence[str], patterns: Sequence[str] = ()
    ) -> list[str]:
        """The files of a commit, or the tracked ones on disk, that hold a needle or that git could not read.

        A byte-order mark counts only at a file's start. A word that is given in three spellings counts in any.
        A file that matches one of the Perl `patterns` counts too, and every file does if this git cannot tell.
        """
        options = ("-l", "-z", "-a", "--no-textconv", "--no-recurse-submodules", "--no-color", "-f", "-")
        args = (*options, *filter(None, [commit]), "--", *pathspecs)
        wanted = [*_patterns(needles), *(pattern.encode() for pattern in patterns)]
        done = process.run(self.root, "grep", "-P", *args, stdin=b"\n".join(wanted))
        if b"USE_LIBPCRE" in done.stderr:  # this git was built without -P
            if patterns:
                done = process.run(self.root, "grep", "-E", *args, stdin=b"^")
            else:
                done = process.run(self.root, "grep", "-F", *args, stdin=b"\n".join(needles))
        unread = re.findall(rb"(?ms)^error: (?:'[0-9a-f]+:|failed to stat ')(.*?)': ", done.stderr)
        if done.returncode not in (0, 1) or (b"error: " in done.stderr and not unread):
            raise GitError(f"git grep failed: {process.complaint(done)}")
        found = [name.removeprefix(f"{commit}:") for name in process.names(done.stdout)]
        return found + [os.fsdecode(path) for path in unread]

    def commits(self, tip: str, *, merges: bool) -> list[Introduced]:
        """The merges, or all the others; oldest first."""
        return self._dated("--merges" if merges else "--no-merges", "--date-order", tip)

    def main_line(self, tip: str) -> list[Introduced]:
        """The branch's own commits, oldest first."""
        return self._dated("--first-parent", tip)

    def _dated(self, *revisions: str) -> list[Introduced]:
        log = process.output(self.root, "log", "--reverse", "--format=%H %cs", *revisions, "--").decode()
        return [Introduced(sha, date.fromisoformat(day)) for sha, day in re.findall(r"(\w+) (\d{4}-\d\d-\d\d)", log)]

    def log(self, *revisions: str) -> list[LogEntry]:
        """Parents come first."""
        options = ("--reverse", "--topo-order", "-z", "--encoding=UTF-8", "--no-notes", "--format=%H %P%n%B")
        log = process.output(self.root, "log", *options, *revisions, "--").decode(errors="replace")
        entries = []
        for row in filter(None, log.split("\0")):
            ids, _, message = row.partition("\n")
            commit, *parents = ids.split()
            entries.append(LogEntry(commit, tuple(parents), message))
        return entries

    def subjects(self, tip: str, most: int) -> str:
        return process.output(self.root, "log", f"-{most}", "--format=%s", tip, "--").decode(errors="replace")

    def messages(self, commits: Collection[str]) -> dict[str, str]:
        if not commits:
            return {}
        options = ("--no-walk", "--stdin", "-z", "--encoding=UTF-8", "--format=%H %B")
        log = process.output(self.root, "log", *options, stdin=process.as_input(commits))
        return {commit: message[:4000] for commit, message in _messages(log).items()}

    def messages_since(self, base: str, heads: Sequence[str]) -> dict[str, str]:
        """In full, of the commits that `base` lacks; oldest first."""
        options = ("--reverse", "-z", "--encoding=UTF-8", "--format=%H %B")
        return _messages(process.output(self.root, "log", *options, *heads, f"^{base}", "--"))

    def edits(
        self, commits: Sequence[str], is_wanted: Callable[[str], bool], paths: Collection[str] = ()
    ) -> list[FileEdit]:
        """To all files, or to these. A merge is compared with each parent, unless it is given as `COMMIT PARENT`."""
        options = ("--stdin", "-r", "-m", "--root", "--no-renames", "--ignore-submodules", "-z")
        command = ("--literal-pathspecs", "diff-tree", *options, "--", *paths)
        return list(read_edits(process.output(self.root, *command, stdin=process.as_input(commits)), is_wanted))


def _patterns(needles: Sequence[bytes]) -> list[bytes]:
    """As few as are fast, since `git grep -P` reads each file once for each pattern.

    PCRE2 finds either of two words, or one word in any letter case, as fast as one spelling. With three words it can
    be many times slower.
    """
    # UTF-32's marks are those of UTF-16, with zero bytes before or after.
    patterns = [rb"\A\x00{0,2}" + _escaped(needle) for needle in needles if needle in UTF16_MARKS]
    words = [needle for needle in needles if needle and needle not in UTF16_MARKS]
    for stem in sorted({word.lower() for word in words}):
        spellings = [word for word in words if stem in word.lower()]
        if len(spellings) > 2:
            patterns.append(b"(?i)" + _escaped(stem))
            words = [word for word in words if word not in spellings]
    return patterns + [b"|".join(map(_escaped, words[at : at + 2])) for at in range(0, len(words), 2)]


def _escaped(needle: bytes) -> bytes:
    return b"".join(b"\\x%02x" % byte for byte in needle)


def _blob(row: str) -> Blob:
    entry, _, path = row.partition("\t")
    return Blob(path, entry.rpartition(" ")[2])


def _messages(log: bytes) -> dict[str, str]:
    messages = {}
    for row in filter(None, log.decode(errors="replace").split("\0")):
        commit, _, message = row.partition(" ")
        messages[commit] = message
    return messages
