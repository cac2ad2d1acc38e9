"""Runs git, in a way that neither the environment nor a repository's own settings can change."""

import os
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from bot.errors import StopgapError

# A hook or a wrapper sets GIT_DIR, GIT_INDEX_FILE and others for its own repository. These only say how to connect.
_KEPT = ("GIT_SSH", "GIT_SSL_", "GIT_ASKPASS", "GIT_EXEC_PATH", "GIT_CONFIG_", "GIT_PROXY_", "GIT_CEILING_")
# Nothing that a repository's own settings name is run, and they do not change the output that is parsed here.
_SETTINGS = ("core.fsmonitor=false", f"core.hooksPath={os.devnull}", "log.showSignature=false", "color.ui=never")
SEAL = "stopgap-seal"  # a file in Stopgap's own clones; see `soundness`
_DAMAGE = (b"corrupt", b"inflate", b"unable to read", b"unable to unpack", b"ould not read", b"bad object", b"packfile")


class GitError(StopgapError):
    pass


def _command(folder: Path, args: Sequence[str]) -> list[str]:
    return ["git", "-C", str(folder), *(part for setting in _SETTINGS for part in ("-c", setting)), *args]


def _environment() -> dict[str, str]:
    """With this, git can reach no remote, not even to fill a partial clone."""
    inherited = {name: value for name, value in os.environ.items() if name[:4] != "GIT_" or name.startswith(_KEPT)}
    fixed = {"LC_ALL": "C", "GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0", "GIT_ALLOW_PROTOCOL": "none"}
    return {**inherited, **fixed, "GIT_NO_LAZY_FETCH": "1", "GIT_NO_REPLACE_OBJECTS": "1"}


def run(
    folder: Path,
    *args: str,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    timeout: float | None = None,
) -> subprocess.CompletedProcess[bytes]:
    try:
        environment = {**_environment(), **(env or {})}
        done = subprocess.run(
            _command(folder, args), input=stdin, capture_output=True, env=environment, timeout=timeout
        )
    except FileNotFoundError:
        raise GitError("git is not installed, or not on PATH. Install it.") from None
    except subprocess.TimeoutExpired:
        raise GitError(f"git {args[0]} had no answer in {timeout:.0f} seconds") from None
    _note_damage(folder, done.stderr)
    return done


def _note_damage(folder: Path, stderr: bytes) -> None:
    """A disk can spoil a file and leave its size and time. With no seal, the clone is checked before its next use."""
    if any(sign in stderr for sign in _DAMAGE):
        with suppress(OSError):
            (folder / SEAL).unlink()


@contextmanager
def stream(folder: Path, *args: str, lines: Iterable[str]) -> Iterator[IO[bytes]]:
    """For output that is too large to hold. Only that is a pipe, so neither side can wait for the other."""
    from tempfile import TemporaryFile

    with TemporaryFile() as given, TemporaryFile() as errors:
        given.write(as_input(lines))
        given.seek(0)
        command, pipe = _command(folder, args), subprocess.PIPE
        with subprocess.Popen(command, stdin=given, stdout=pipe, stderr=errors, env=_environment()) as process:
            assert process.stdout
            _widen(process.stdout)
            yield process.stdout
        errors.seek(0)
        done = subprocess.CompletedProcess(command, process.returncode, b"", errors.read())
        _note_damage(folder, done.stderr)
        if done.returncode:
            raise GitError(f"git {args[0]} failed: {complaint(done)}")


def _widen(pipe: IO[bytes]) -> None:
    """Linux can give a pipe more room, up to a quota. The two sides then take turns less often."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 2**20)


def as_input(lines: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{line}\n" for line in lines))


def complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    lines = done.stderr.decode(errors="replace").strip().splitlines() or [f"exit status {done.returncode}"]
    line = next((line for line in lines if line.startswith("fatal: ")), lines[-1]).removeprefix("fatal: ")
    return without_credentials(line).rstrip(".")


def output(folder: Path, *args: str, stdin: bytes = b"") -> bytes:
    done = run(folder, *args, stdin=stdin)
    if done.returncode:
        raise GitError(f"git {args[0]} failed: {complaint(done)}")
    return done.stdout


def answer(folder: Path, *args: str) -> str | None:
    """Its one line of output, or None if it fails."""
    done = run(folder, *args)
    if done.returncode:
        return None
    return os.fsdecode(done.stdout).removesuffix("\n")


def names(listing: bytes) -> list[str]:
    """The fields of what git prints with -z."""
    return list(filter(None, os.fsdecode(listing).split("\0")))


def without_credentials(text: str) -> str:
    return re.sub(r"(?<=://)[^/\s]*@", "", text)
