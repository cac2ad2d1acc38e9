"""Every call to git."""

import base64
import os
import re
import subprocess
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import IO
from urllib.parse import unquote

from bot.errors import StopgapError
from bot.git.patches import FilePatch, read_patches
from bot.model import Introduced, is_repository

# A hook or a wrapper sets GIT_DIR, GIT_INDEX_FILE and others for its own repository. These only say how to connect.
_KEPT = ("GIT_SSH", "GIT_SSL_", "GIT_ASKPASS", "GIT_EXEC_PATH", "GIT_CONFIG_", "GIT_PROXY_", "GIT_CEILING_")
# Nothing that a repository's own settings name is run, and they do not change the output that is parsed here.
_SETTINGS = ("core.fsmonitor=false", f"core.hooksPath={os.devnull}", "log.showSignature=false", "color.ui=never")
_DIFF_TREE = ("diff-tree", "--stdin", "-r", "-m", "--root", "--no-renames", "--ignore-submodules")
OLDEST_VERSION = (2, 31)  # the first to take settings from the environment, which is how it gets a token


class GitError(StopgapError):
    pass


def _command(folder: Path, args: Sequence[str]) -> list[str]:
    return ["git", "-C", str(folder), *(part for setting in _SETTINGS for part in ("-c", setting)), *args]


def _environment() -> dict[str, str]:
    """With this, git can reach no remote, not even to fill a partial clone."""
    inherited = {name: value for name, value in os.environ.items() if name[:4] != "GIT_" or name.startswith(_KEPT)}
    fixed = {"LC_ALL": "C", "GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0", "GIT_ALLOW_PROTOCOL": "none"}
    return {**inherited, **fixed, "GIT_NO_LAZY_FETCH": "1", "GIT_NO_REPLACE_OBJECTS": "1"}


def _run(
    folder: Path,
    *args: str,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    timeout: float | None = None,
) -> subprocess.CompletedProcess[bytes]:
    try:
        environment = {**_environment(), **(env or {})}
        return subprocess.run(
            _command(folder, args), input=stdin, capture_output=True, env=environment, timeout=timeout
        )
    except FileNotFoundError:
        raise GitError("git is not installed, or not on PATH. Install it.") from None
    except subprocess.TimeoutExpired:
        raise GitError(f"git {args[0]} had no answer in {timeout:.0f} seconds") from None


@contextmanager
def _stream(folder: Path, *args: str, lines: Iterable[str]) -> Iterator[IO[bytes]]:
    """For output that is too large to hold. Only that is a pipe, so neither side can wait for the other."""
    from tempfile import TemporaryFile

    with TemporaryFile() as given, TemporaryFile() as errors:
        given.write(_lines(lines))
        given.seek(0)
        command, pipe = _command(folder, args), subprocess.PIPE
        with subprocess.Popen(command, stdin=given, stdout=pipe, stderr=errors, env=_environment()) as process:
            assert process.stdout
            yield process.stdout
        if process.returncode:
            errors.seek(0)
            done = subprocess.CompletedProcess(command, process.returncode, b"", errors.read())
            raise GitError(f"git {args[0]} failed: {_complaint(done)}")


def _lines(lines: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{line}\n" for line in lines))


def _complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    lines = done.stderr.decode(errors="replace").strip().splitlines() or [f"exit status {done.returncode}"]
    line = next((line for line in lines if line.startswith("fatal: ")), lines[-1]).removeprefix("fatal: ")
    return without_credentials(line).rstrip(".")


def _output(folder: Path, *args: str, stdin: bytes = b"") -> bytes:
    done = _run(folder, *args, stdin=stdin)
    if done.returncode:
        raise GitError(f"git {args[0]} failed: {_complaint(done)}")
    return done.stdout


def _answer(folder: Path, *args: str) -> str | None:
    done = _run(folder, *args)
    return None if done.returncode else os.fsdecode(done.stdout).removesuffix("\n")


def _names(output: bytes) -> list[str]:
    return [os.fsdecode(name) for name in output.split(b"\0") if name]


def version() -> tuple[int, ...]:
    return tuple(map(int, re.findall(rb"\d+", _output(Path("/"), "version"))[:3]))


def without_credentials(text: str) -> str:
    return re.sub(r"(?<=://)[^/\s]*@", "", text)


def hosted_repository(url: str) -> tuple[str, str] | None:
    """The host and the OWNER/NAME of a remote's URL. A path on disk has neither."""
    match = re.fullmatch(r"(?:(?:https?|ssh|git)://)?(?:[^/@]+@)?([\w-][\w.-]*)(?::\d+/|[:/])(.+?)(?:\.git)?/?", url)
    return (match[1].lower(), match[2]) if match and ":" in url and is_repository(match[2]) else None


@dataclass(frozen=True)
class Remote:
    url: str
    token: str | None = None

    def __repr__(self) -> str:
        return without_credentials(self.url)

    @property
    def folder(self) -> Path | None:
        """Where it is, if it is on this machine."""
        if self.url.startswith("file://"):
            return Path(unquote(self.url.removeprefix("file://")))
        return None if ":" in self.url.split("/")[0] else Path(self.url)

    def run(self, folder: Path, *args: str, timeout: float, settings: Mapping[str, str] | None = None) -> bytes:
        # The token travels in the environment: a command line is public, and a clone's config stays on disk.
        env = {"GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh"}
        env |= {"GIT_HTTP_LOW_SPEED_LIMIT": "1", "GIT_HTTP_LOW_SPEED_TIME": "60"}
        settings = dict(settings or {})
        if self.token:
            basic = base64.b64encode(f"x-access-token:{self.token}".encode()).decode()
            settings[f"http.{self.url}.extraHeader"] = f"Authorization: Basic {basic}"
        for index, (key, value) in enumerate(settings.items(), int(os.environ.get("GIT_CONFIG_COUNT") or 0)):
            env["GIT_CONFIG_COUNT"] = str(index + 1)
            env[f"GIT_CONFIG_KEY_{index}"], env[f"GIT_CONFIG_VALUE_{index}"] = key, value
        done = _run(folder, *args, env=env, timeout=timeout)
        if done.returncode:
            raise GitError(_complaint(done))
        return done.stdout

    def tip(self, ref: str, timeout: float = 30) -> str | None:
        # Run outside any repository, so that none of its settings (a credential, an ssh command) apply.
        listing = self.run(Path("/"), "ls-remote", "--", self.url, ref, timeout=timeout)
        rows = (line.split("\t") for line in listing.decode(errors="replace").splitlines())
        return next((commit for commit, name in rows if name == ref), None)


@dataclass(frozen=True)
class Repository:
    root: Path
    bare: bool

    @classmethod
    def around(cls, folder: Path) -> "Repository | None":
        """The repository that `folder` belongs to. One that git ignores belongs to none."""
        done = _run(folder, "rev-parse", "--is-inside-work-tree", "--absolute-git-dir")
        if done.returncode:
            if b"not a git repository" in done.stderr:
                return None
            raise GitError(f"git cannot open {folder}: {_complaint(done)}. Run `git status` there to see the remedy.")
        inside, _, git_dir = os.fsdecode(done.stdout).removesuffix("\n").partition("\n")
        if inside != "true":
            return cls(Path(git_dir), bare=True)
        root = Path(os.fsdecode(_output(folder, "rev-parse", "--show-toplevel")).removesuffix("\n"))
        ignored = root != folder and _answer(folder, "check-ignore", "-q", ".") is not None
        return None if ignored else cls(root, bare=False)

    @classmethod
    def at(cls, folder: Path) -> "Repository | None":
        """The repository whose root is exactly `folder`."""
        found = cls.around(folder) if folder.is_dir() else None
        return found if found and found.root == folder.resolve() else None

    @classmethod
    def create_bare(cls, folder: Path, branch: str) -> "Repository":
        """Makes the repository, or leaves it as it is if it exists."""
        if not (folder / "objects" / "pack").is_dir():
            name = branch.removeprefix("refs/heads/")
            _output(folder.parent, "init", "--quiet", "--bare", "--template=", f"--initial-branch={name}", str(folder))
        os.utime(folder)  # clones are pruned by when they were last asked for
        return cls(folder, bare=True)

    def fetch(self, remote: Remote, ref: str, into: str) -> None:
        remote.run(self.root, "fetch", "--quiet", "--no-tags", "--", remote.url, f"+{ref}:{into}", timeout=3600)

    def fetch_branches(self, remote: Remote, globs: Sequence[str]) -> None:
        """A name that matches nothing is no error, and a branch that is gone is dropped."""
        wide = [glob if "*" in glob else f"{glob}*" for glob in globs]
        refspecs = [f"+refs/heads/{glob}:refs/remotes/origin/{glob}" for glob in wide]
        remote.run(self.root, "fetch", "--quiet", "--no-tags", "--prune", "--", remote.url, *refspecs, timeout=3600)

    def branches(self) -> dict[str, str]:
        """Each one's commit, the latest first. Where origin has one of the same name, that counts."""
        options = ("--sort=-committerdate", "--format=%(objectname) %(refname)", "refs/heads", "refs/remotes/origin")
        found: dict[str, str] = {}
        for line in os.fsdecode(_output(self.root, "for-each-ref", *options)).split("\n")[:-1]:
            commit, _, ref = line.partition(" ")
            name = ref.removeprefix("refs/heads/").removeprefix("refs/remotes/origin/")
            if name != "HEAD" and (name not in found or ref.startswith("refs/remotes/")):
                found[name] = commit
        return found

    def line_since(self, old: str, tip: str) -> list[str]:
        """The branch's own commits after `old`, oldest first. Empty if this copy lacks that one."""
        return (
            _answer(self.root, "rev-list", "--first-parent", "--reverse", "--end-of-options", f"{old}..{tip}") or ""
        ).split()

    def fetch_commits(self, remote: Remote, refspec: str) -> None:
        """With no files, where the server can leave them out. A filter needs a named remote; its URL is not stored."""
        settings = {"remote.upstream.url": remote.url, "fetch.unpackLimit": "1"}  # a pack is all or nothing
        options = ("--quiet", "--no-tags", "--no-recurse-submodules", "--filter=tree:0")
        remote.run(self.root, "fetch", *options, "--", "upstream", refspec, timeout=3600, settings=settings)

    def commit(self, revision: str) -> str | None:
        return _answer(self.root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")

    def require_commit(self, revision: str) -> str:
        if not (commit := self.commit(revision)):
            raise StopgapError(f"{self.root} has no revision {revision!r}. Check the name, or fetch it first.")
        return commit

    def merge_base(self, base: str, heads: Sequence[str]) -> str | None:
        """Where `base` parts from `heads`, or from their merge if there are several. All are commits' ids."""
        return _answer(self.root, "merge-base", base, *heads)

    def origin(self) -> str | None:
        url = _answer(self.root, "config", "--get", "remote.origin.url")
        return str(self.root / url) if url and ":" not in url else url

    def is_shallow(self) -> bool:
        return _answer(self.root, "rev-parse", "--is-shallow-repository") == "true"

    def files_on_disk(self) -> dict[str, str]:
        """Tracked and unignored paths, each with its tag: H for plainly tracked, S for outside a sparse checkout."""
        rows = _names(_output(self.root, "ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard"))
        return {row[2:]: row[0] for row in rows}

    def blobs(self, commit: str, *paths: str) -> list[tuple[str, str, int | None]]:
        """Path, id and size (None if this copy lacks it) of each regular file: no symbolic link and no submodule."""
        done = _run(self.root, "ls-tree", "-r", "-l", "-z", commit, "--", *paths)
        # In a partial clone git would fetch a blob to tell its size. There the size is given as 0.
        listing = _output(self.root, "ls-tree", "-r", "-z", commit, "--", *paths) if done.returncode else done.stdout
        rows = (([*entry.split(), "0"], path) for entry, _, path in (row.partition("\t") for row in _names(listing)))
        return [(path, row[2], int(row[3]) if row[3].isdigit() else None) for row, path in rows if row[0][:3] == "100"]

    def executables(self, commit: str, paths: Sequence[str]) -> set[str]:
        rows = _names(_output(self.root, "--literal-pathspecs", "ls-tree", "-z", commit, "--", *paths))
        return {row.partition("\t")[2] for row in rows if row.startswith("100755")}

    def submodule(self, commit: str | None, path: str) -> str | None:
        """The commit that a submodule is at: in `commit`, or else in the index."""
        listing = ("ls-tree", "-z", commit) if commit else ("ls-files", "-z", "--stage")
        rows = _names(_output(self.root, "--literal-pathspecs", *listing, "--", path))
        found = (re.fullmatch(rf"160000 (?:commit )?(\w+)(?: 0)?\t{re.escape(path)}", row) for row in rows)
        return next((match[1] for match in found if match), None)

    def read(self, blobs: Sequence[str], limit: int) -> Iterator[bytes | None]:
        """The first `limit` bytes of each blob, or None for one that this copy lacks."""
        if not blobs:
            return
        with _stream(self.root, "cat-file", "--batch", lines=blobs) as output:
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
        answers = _output(self.root, "cat-file", "--batch-check", stdin=_lines(names)).split(b"\n") if names else []
        return {name for name, answer in zip(names, answers, strict=False) if not answer.endswith(b" missing")}

    def grep(self, commit: str | None, needles: Iterable[bytes], pathspecs: Sequence[str]) -> list[str]:
        """The files of a commit, or the tracked ones on disk, that hold a needle or that git could not read."""
        args = ("grep", "-l", "-z", "-F", "-a", "--no-textconv", "--no-recurse-submodules", "--no-color", "-f", "-")
        done = _run(self.root, *args, *filter(None, [commit]), "--", *pathspecs, stdin=b"\n".join(needles))
        unread = re.findall(rb"(?ms)^error: (?:'[0-9a-f]+:|failed to stat ')(.*?)': ", done.stderr)
        if done.returncode not in (0, 1) or (b"error: " in done.stderr and not unread):
            raise GitError(f"git grep failed: {_complaint(done)}")
        return [name.removeprefix(f"{commit}:") for name in _names(done.stdout)] + [
            os.fsdecode(path) for path in unread
        ]

    def commits(self, tip: str, *, merges: bool) -> list[Introduced]:
        """The merges, or all the others; oldest first."""
        options = ("--merges" if merges else "--no-merges", "--reverse", "--date-order", "--format=%H %cs")
        log = _output(self.root, "log", *options, tip, "--")
        return [
            Introduced(sha, date.fromisoformat(day))
            for sha, day in re.findall(r"(\w+) (\d{4}-\d\d-\d\d)", log.decode())
        ]

    def main_line(self, tip: str) -> list[tuple[Introduced, list[str]]]:
        """The branch's own commits, oldest first, each with the paths in which it differs from the one before."""
        options = ("--first-parent", "-m", "--root", "--reverse", "--no-renames", "--name-only", "--no-relative", "-z")
        line: list[tuple[Introduced, list[str]]] = []
        for field in _names(_output(self.root, "log", *options, "--format=/%H %cs", tip, "--")):
            if header := re.fullmatch(r"/(\w+) (\d{4}-\d\d-\d\d)", field):  # no path begins with a slash
                line.append((Introduced(header[1], date.fromisoformat(header[2])), []))
            elif line:
                line[-1][1].append(field if line[-1][1] else field.removeprefix("\n"))
        return line

    def log(self, *revisions: str) -> list[tuple[str, tuple[str, ...], str]]:
        """Each commit's id, parents and message; parents first."""
        options = ("--reverse", "--topo-order", "-z", "--encoding=UTF-8", "--no-notes", "--format=%H %P%n%B")
        log = _output(self.root, "log", *options, *revisions, "--").decode(errors="replace")
        rows = (row.partition("\n") for row in log.split("\0") if row)
        return [(ids.split()[0], tuple(ids.split()[1:]), message) for ids, _, message in rows]

    def subjects(self, tip: str, most: int) -> str:
        return _output(self.root, "log", f"-{most}", "--format=%s", tip, "--").decode(errors="replace")

    def messages(self, commits: Collection[str]) -> dict[str, str]:
        options = ("--no-walk", "--stdin", "-z", "--encoding=UTF-8", "--format=%H %B")
        log = _output(self.root, "log", *options, stdin=_lines(commits)) if commits else b""
        return {
            sha: text[:4000]
            for sha, _, text in (row.partition(" ") for row in log.decode(errors="replace").split("\0"))
        }

    def messages_since(self, base: str, heads: Sequence[str]) -> dict[str, str]:
        """In full, of the commits that `base` lacks; oldest first."""
        options = ("--reverse", "-z", "--encoding=UTF-8", "--format=%H %B")
        log = _output(self.root, "log", *options, *heads, f"^{base}", "--").decode(errors="replace")
        return {sha: text for sha, _, text in (row.partition(" ") for row in log.split("\0") if row)}

    def patches(self, commits: Sequence[str], needles: Sequence[str], pathspecs: Sequence[str]) -> list[FilePatch]:
        """What the commits did to lines that hold a needle."""
        regex = "|".join(re.sub(r"[][\\.^$*+?(){}|]", r"\\\g<0>", needle) for needle in needles)
        options = ("-p", "-U0", "--full-index", "--text", "--no-ext-diff", "--no-textconv", f"-G{regex}")
        with _stream(self.root, *_DIFF_TREE, *options, "--", *pathspecs, lines=commits) as output:
            return list(read_patches(output, [needle.encode() for needle in needles]))

    def lacking(self, commits: Sequence[str], pathspecs: Sequence[str]) -> set[str]:
        """The paths that the commits change and of which this copy lacks a version."""
        output = _output(self.root, *_DIFF_TREE, "-z", "--no-commit-id", "--", *pathspecs, stdin=_lines(commits))
        fields = _names(output)
        paths = {
            blob: path
            for row, path in zip(fields[::2], fields[1::2], strict=True)
            for blob in row.split()[2:4]
            if blob.strip("0")
        }
        return {paths[blob] for blob in paths.keys() - self.existing(paths)}
