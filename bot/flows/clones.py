"""Stopgap's own clones, and the check that a user's clone is the default branch."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock

from bot.errors import Refused, StopgapError
from bot.flows.targets import Checkout, Options, github_repository
from bot.git import GitError, Remote, Repository
from bot.settings import Settings

_BRANCH = "refs/heads/default"  # whatever GitHub calls it


@contextmanager
def exclusive(repository: str, purpose: str, settings: Settings) -> Iterator[None]:
    """Keeps out other processes that share the data folder."""
    with FileLock(settings.folder("locks") / f"{_folder_name(repository, settings)}.{purpose}"):
        yield


def own_clone(
    repository: str, settings: Settings, token: str | None, *, branch: str | None, fetch: bool
) -> tuple[Checkout, str]:
    """A bare clone in the data folder, and the default branch's tip. With no `branch`, the remote says which it is."""
    folder = settings.folder("clones") / f"{_folder_name(repository, settings)}.git"
    remote, ref = _remote(repository, settings, token), f"refs/heads/{branch}" if branch else "HEAD"
    with exclusive(repository, "clone", settings):
        if not (fetch or remote.folder or folder.exists()):
            raise StopgapError(f"{repository} is no folder here, and GitHub was not reached. Give the path of a clone.")
        git = Repository.create_bare(folder, _BRANCH)
        try:
            if fetch or remote.folder:
                # A process that was killed may have left these, and the lock above says that none is running.
                for stale in (folder / f"{_BRANCH}.lock", folder / "packed-refs.lock"):
                    stale.unlink(missing_ok=True)
                git.fetch(remote, ref, _BRANCH)
        except GitError as error:
            # A mirror on this machine that lacks its largest blobs cannot be fetched from, but it can be read.
            mirror = Repository.at(remote.folder) if remote.folder else None
            if mirror and (tip := mirror.commit(ref)):
                return Checkout(mirror.root, "", mirror, repository), tip
            advice = "Check the name and the token, or set STOPGAP_GIT_URL."
            raise GitError(f"{repository} could not be fetched from {remote!r}: {error}. {advice}") from None
    if not (tip := git.commit(_BRANCH)):
        raise StopgapError(f"{repository} has never been fetched, and GitHub was not reached. Run it again online.")
    return Checkout(folder, "", git, repository), tip


def default_branch_commit(
    checkout: Checkout, options: Options, branch: str, settings: Settings, token: str | None
) -> str:
    """The commit that `--apply` may read. Anything else could tell an issue what is not true of the default branch."""
    git, ref = checkout.git, f"refs/heads/{branch}"
    instead = f"or run `stopgap sweep {checkout.repository} --apply`"
    assert git
    if origin := git.origin():
        hosted = github_repository(origin, settings)
        remote = _remote(hosted, settings, token) if hosted else Remote(origin)
        try:
            tip = remote.tip(ref)
        except GitError as error:
            raise GitError(
                f"--apply must compare this clone with {remote!r}, and cannot: {error}. Mend `origin`, {instead}."
            ) from None
    else:
        tip = git.commit(ref)
    if not tip:
        raise Refused(
            f"{'Origin' if origin else 'This clone'} lacks the default branch, {branch}. Check --repo, {instead}."
        )
    wanted = git.require_commit(options.rev) if options.rev else git.commit("HEAD")
    if wanted != tip and wanted == git.commit(ref):
        raise Refused(f"This clone's {branch} differs from origin's. Pull or push first, {instead}.")
    if wanted != tip:
        raise Refused(
            f"--apply reads only the tip of {branch}, and {options.rev or 'HEAD'} is not that. Switch to it, {instead}."
        )
    return tip


def _remote(repository: str, settings: Settings, token: str | None) -> Remote:
    url = settings.git_url(repository)
    return Remote(url, token if url.startswith(settings.web_url + "/") else None)  # GitHub's token goes to GitHub alone


def _folder_name(repository: str, settings: Settings) -> str:
    source = hashlib.sha256(settings.git_url(repository.lower()).encode()).hexdigest()[:8]
    return f"{repository.lower().replace('/', '+')}-{source}"
