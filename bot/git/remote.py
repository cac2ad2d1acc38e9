"""A repository somewhere else: its URL, and the calls to git that reach it."""

import base64
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from bot.git import process
from bot.git.process import GitError, without_credentials
from bot.model import is_repository


class Hosted(NamedTuple):
    host: str
    name: str


def hosted_repository(url: str) -> Hosted | None:
    """The host and the OWNER/NAME of a remote's URL. A path on disk has neither."""
    match = re.fullmatch(r"(?:(?:https?|ssh|git)://)?(?:[^/@]+@)?([\w-][\w.-]*)(?::\d+/|[:/])(.+?)(?:\.git)?/?", url)
    if match and ":" in url and is_repository(match[2]):
        return Hosted(match[1].lower(), match[2])
    return None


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
        if ":" in self.url.split("/")[0]:
            return None
        return Path(self.url)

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
        done = process.run(folder, *args, env=env, timeout=timeout)
        if done.returncode:
            raise GitError(process.complaint(done))
        return done.stdout

    def tip(self, ref: str, timeout: float = 30) -> str | None:
        # Run outside any repository, so that none of its settings (a credential, an ssh command) apply.
        listing = self.run(Path("/"), "ls-remote", "--", self.url, ref, timeout=timeout)
        rows = (line.split("\t") for line in listing.decode(errors="replace").splitlines())
        return next((commit for commit, name in rows if name == ref), None)
