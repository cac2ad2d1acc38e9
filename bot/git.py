"""Every call to git."""

import base64
import os
import re
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from urllib.parse import unquote

from bot.errors import StopgapError
from bot.model import Introduced, is_repository

# A hook or a wrapper sets GIT_DIR, GIT_INDEX_FILE and others for its own repository. These only say how to connect.
_KEPT = ("GIT_SSH", "GIT_SSL_", "GIT_ASKPASS", "GIT_EXEC_PATH", "GIT_CONFIG_", "GIT_PROXY_", "GIT_CEILING_")
# Nothing that a repository's own settings name is run, and they do not change the output that is parsed here.
_SETTINGS = ("core.fsmonitor=false", f"core.hooksPath={os.devnull}", "log.showSignature=false", "color.ui=never")


class GitError(StopgapError):
    pass


def _run(
    folder: Path,
    *args: str,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    timeout: float | None = None,
) -> subprocess.CompletedProcess[bytes]:
    """Runs git. It can reach no remote, not even to fill a partial clone, unless `env` allows a protocol."""
    inherited = {name: value for name, value in os.environ.items() if name[:4] != "GIT_" or name.startswith(_KEPT)}
    fixed = {"LC_ALL": "C", "GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0", "GIT_ALLOW_PROTOCOL": "none"}
    command = ["git", "-C", str(folder), *(part for setting in _SETTINGS for part in ("-c", setting)), *args]
    try:
        environment = {**inherited, **fixed, "GIT_NO_LAZY_FETCH": "1", **(env or {})}
        return subprocess.run(command, input=stdin, capture_output=True, env=environment, timeout=timeout)
    except FileNotFoundError:
        raise GitError("git is not installed, or not on PATH. Install it.") from None
    except subprocess.TimeoutExpired:
        raise GitError(f"git {args[0]} had no answer in {timeout:.0f} seconds") from None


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

    def run(self, folder: Path, *args: str, timeout: float) -> bytes:
        # The token travels in the environment: a command line is public, and a clone's config stays on disk.
        env = {"GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh"}
        env |= {"GIT_HTTP_LOW_SPEED_LIMIT": "1", "GIT_HTTP_LOW_SPEED_TIME": "60"}
        if self.token:
            index = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
            basic = base64.b64encode(f"x-access-token:{self.token}".encode()).decode()
            env["GIT_CONFIG_COUNT"] = str(index + 1)
            env[f"GIT_CONFIG_KEY_{index}"] = f"http.{self.url}.extraHeader"
            env[f"GIT_CONFIG_VALUE_{index}"] = f"Authorization: Basic {basic}"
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
        return cls(folder, bare=True)

    def fetch(self, remote: Remote, ref: str, into: str) -> None:
        remote.run(self.root, "fetch", "--quiet", "--no-tags", "--", remote.url, f"+{ref}:{into}", timeout=3600)

    def commit(self, revision: str) -> str | None:
        return _answer(self.root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")

    def require_commit(self, revision: str) -> str:
        if not (commit := self.commit(revision)):
            raise StopgapError(f"{self.root} has no revision {revision!r}. Check the name, or fetch it first.")
        return commit

    def origin(self) -> str | None:
        url = _answer(self.root, "config", "--get", "remote.origin.url")
        return str(self.root / url) if url and ":" not in url else url

    def is_shallow(self) -> bool:
        return _answer(self.root, "rev-parse", "--is-shallow-repository") == "true"

    def files_on_disk(self) -> dict[str, bool]:
        """Tracked and unignored paths, each with whether a sparse checkout leaves it out."""
        rows = _names(_output(self.root, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"))
        return {row[2:]: row[0] == "S" for row in rows}

    def blobs(self, commit: str, *paths: str) -> dict[str, str]:
        """The blob id of each regular file. Symbolic links and submodules are left out."""
        rows = (row.partition("\t") for row in _names(_output(self.root, "ls-tree", "-r", "-z", commit, "--", *paths)))
        return {path: entry.split()[2] for entry, _, path in rows if entry.startswith("100")}

    def read(self, blobs: Sequence[str]) -> list[bytes | None]:
        """Each blob's content, or None for one that this copy lacks."""
        output = _output(self.root, "cat-file", "--batch", stdin="".join(f"{blob}\n" for blob in blobs).encode())
        contents: list[bytes | None] = []
        position = 0
        for _ in blobs:
            end = output.index(b"\n", position)
            header = output[position:end].split()
            size = -1 if header[-1] == b"missing" else int(header[-1])
            contents.append(None if size < 0 else output[end + 1 : end + 1 + size])
            position = end + size + 2
        return contents

    def grep(self, commit: str, needles: Iterable[bytes], pathspecs: Sequence[str]) -> tuple[list[str], list[str]]:
        """The files that hold a needle, and those that could not be read: git says so only on standard error."""
        args = ("grep", "-l", "-z", "-F", "-a", "--no-textconv", "--no-recurse-submodules", "--no-color", "-f", "-")
        done = _run(self.root, *args, commit, "--", *pathspecs, stdin=b"\n".join(needles))
        unread = re.findall(rb"(?ms)^error: '[0-9a-f]+:(.*?)': unable to read", done.stderr)
        if done.returncode > 1 or (b"error: " in done.stderr and not unread):
            raise GitError(f"git grep failed: {_complaint(done)}")
        return [name[len(commit) + 1 :] for name in _names(done.stdout)], [os.fsdecode(path) for path in unread]

    def changes(self, commit: str, regex: str, pathspecs: Sequence[str]) -> list[tuple[Introduced, str]]:
        """Commit and patch for each commit whose changed lines match, oldest first."""
        options = ("-p", "-U0", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-color", "--root")
        log = _output(
            self.root, "log", "--format=%x00%H %cs", *options, "--reverse", f"-G{regex}", commit, "--", *pathspecs
        )
        parts = re.split(r"(?m)^\0([0-9a-f]+) (\d{4}-\d\d-\d\d)$", log.decode("latin-1"))
        rows = zip(parts[1::3], parts[2::3], parts[3::3], strict=True)
        return [(Introduced(sha, date.fromisoformat(day)), patch) for sha, day, patch in rows]

    def blame(self, commit: str, path: str) -> list[tuple[Introduced, str]]:
        """Commit and text for each line of the file."""
        options = ("--line-porcelain", "-w", "--no-textconv", "--ignore-revs-file=")
        output = _output(self.root, "blame", *options, commit, "--", path).decode(errors="replace")
        row = r"(?ms)^([0-9a-f]{40,}) .*?^committer-time (\d+)\ncommitter-tz (\S+)$.*?^\t([^\n]*)"
        return [(Introduced(sha, _day(int(time), zone)), text) for sha, time, zone, text in re.findall(row, output)]


def _day(time: int, zone: str) -> date:
    """In the committer's time zone, as `git log` shows it."""
    hours, minutes = divmod(abs(int(zone)), 100)
    offset = timedelta(hours=hours, minutes=minutes) * (-1 if zone.startswith("-") else 1)
    return (datetime.fromtimestamp(time, UTC) + offset).date()
