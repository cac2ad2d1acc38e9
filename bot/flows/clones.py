"""Stopgap's own clones, and the check that a user's clone is the default branch."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from bot.errors import Refused, StopgapError
from bot.flows.targets import Checkout, Options, github_repository
from bot.git import GitError, Remote, Repository, hosted_repository
from bot.git.soundness import is_doubted
from bot.github.checks import Pull
from bot.model import is_repository
from bot.settings import Settings

_BRANCH = "refs/heads/default"  # whatever GitHub calls it
_BASE, _HEAD = "refs/stopgap/base", "refs/stopgap/head"  # of the pull request that was fetched last


@contextmanager
def exclusive(repository: str, purpose: str, settings: Settings) -> Iterator[None]:
    """Keeps out other processes that share the data folder."""
    with FileLock(settings.folder("locks") / f"{_folder_name(repository, settings)}.{purpose}"):
        yield


def own_clone(
    repository: str, settings: Settings, token: str | None, *, branch: str | None, fetch: bool
) -> tuple[Checkout, str]:
    """A bare clone in the data folder, and the default branch's tip. With no `branch`, the remote says which it is."""
    folder = _clone_folder(repository, settings)
    remote = _remote(repository, settings, token)
    ref = f"refs/heads/{branch}" if branch else "HEAD"
    with exclusive(repository, "clone", settings):
        if not (fetch or remote.folder or folder.exists()):
            raise StopgapError(f"{repository} is no folder here, and GitHub was not reached. Give the path of a clone.")
        git = _create(folder, repository, settings)
        try:
            if fetch or remote.folder:
                # A process that was killed may have left these, and the lock above says that none is running.
                for stale in (folder / f"{_BRANCH}.lock", folder / "packed-refs.lock"):
                    stale.unlink(missing_ok=True)
                try:
                    git.fetch(remote, ref, _BRANCH)
                except GitError:
                    if remote.folder or not is_doubted(folder):
                        raise
                    _create(folder, repository, settings).fetch(remote, ref, _BRANCH)  # the fetch met damage
        except GitError as error:
            # A mirror on this machine that lacks its largest blobs cannot be fetched from, but it can be read.
            mirror = _mirror(remote)
            if mirror and (tip := mirror.commit(ref)):
                return Checkout(mirror.root, "", mirror, repository), tip
            advice = "Check the name and the token, or set STOPGAP_GIT_URL."
            raise GitError(f"{repository} could not be fetched from {remote!r}: {error}. {advice}") from None
    if not (tip := git.commit(_BRANCH)):
        state = "has never been fetched, or its clone was damaged"
        raise StopgapError(f"{repository} {state}, and GitHub was not reached. Run it again online.")
    return Checkout(folder, "", git, repository), tip


def pull_clone(repository: str, pull: Pull, settings: Settings, token: str | None) -> tuple[Checkout, str, str]:
    """The same clone, the tip of a pull request's base, and its head. Its own lock keeps sweeps from waiting on it."""
    folder = _clone_folder(repository, settings)
    remote, base = _remote(repository, settings, token), f"refs/heads/{pull.base_branch}"
    git = _create(folder, repository, settings)

    def fetched(source: Remote, ref: str, into: str) -> str:
        (folder / f"{into}.lock").unlink(missing_ok=True)
        git.fetch(source, ref, into)
        return git.require_commit(into)

    with exclusive(repository, "pulls", settings):
        try:
            tip = fetched(remote, base, _BASE)
        except GitError as error:
            mirror = _mirror(remote)
            if mirror and (found := mirror.commit(base)) and mirror.commit(pull.head):
                return Checkout(mirror.root, "", mirror, repository), found, pull.head
            raise GitError(f"{pull.base_branch} could not be fetched from {remote!r}: {error}.") from None
        checkout, cause = Checkout(folder, "", git, repository), "it has been replaced"
        # GitHub keeps a fork's commits under refs/pull/, which may lag behind a push, and which a mirror may lack.
        for ref in (f"refs/pull/{pull.number}/head", pull.head):
            try:
                if fetched(remote, ref, _HEAD) == pull.head:
                    return checkout, tip, pull.head
            except GitError as error:
                cause = str(error)
        if source := _mirror_of_head(repository, pull, settings):
            with suppress(GitError):
                branch = fetched(source, f"refs/heads/{pull.head_branch}", _HEAD)
                return checkout, tip, git.commit(pull.head) or branch
    raise GitError(f"Commit {pull.head[:9]} could not be fetched from {remote!r}: {cause}.")


def pinned_clone(repository: str, revision: str, settings: Settings, token: str | None) -> tuple[Repository, str]:
    """A dependency's history up to a commit or a tag, and that commit. A branch pins nothing, so it is not found."""
    remote, tag = _remote(repository, settings, token), f"refs/tags/{revision}"
    digits = ""
    if re.fullmatch(r"[0-9a-fA-F]{7,64}", revision):
        digits = revision.lower()
    if mirror := _mirror(remote):
        if mirror.is_shallow():
            raise GitError("its mirror is shallow, and may lack a revert")
        if commit := mirror.commit(tag) or _commit_by_id(mirror, digits):
            return mirror, commit
        raise GitError(f"its mirror has no commit or tag {revision}")
    # It has no files, so it is kept apart from the clone that a sweep of the same repository reads.
    folder = settings.folder("upstreams") / f"{_folder_name(repository, settings)}.git"
    with exclusive(repository, "upstream", settings):
        git = Repository.create_bare(folder, _BRANCH)
        if commit := _commit_by_id(git, digits):
            return git, commit
        for stale in (*folder.glob("*.lock"), *folder.glob("refs/**/*.lock")):
            stale.unlink()
        if len(digits) in (40, 64):
            git.fetch_commits(remote, f"+{digits}:refs/pins/{digits}")
        elif remote.tip(tag):  # asked each time, since a tag can be moved
            git.fetch_commits(remote, f"+{tag}:{tag}")
            commit = git.commit(tag)
        elif digits:  # a server takes no abbreviation
            git.fetch_commits(remote, "+refs/heads/*:refs/branches/*")
        if not (commit := commit or _commit_by_id(git, digits)):
            raise GitError(f"it has no commit or tag {revision}")
        return git, commit


def _commit_by_id(git: Repository, digits: str) -> str | None:
    """Not a branch or a tag whose name only looks like an id."""
    if digits and (commit := git.commit(digits)) and commit.startswith(digits):
        return commit
    return None


def _mirror(remote: Remote) -> Repository | None:
    """The remote itself, if it is on this machine."""
    if not remote.folder:
        return None
    return Repository.at(remote.folder)


def _mirror_of_head(repository: str, pull: Pull, settings: Settings) -> Remote | None:
    """Where STOPGAP_GIT_URL has the head's branch. A fork's `main` must not be taken for the repository's own."""
    home = pull.head_repository
    if not (home and is_repository(home)) or (url := settings.git_url(home)) == f"{settings.web_url}/{home}.git":
        return None
    if home.lower() != repository.lower() and url == settings.git_url(repository):
        return None
    return Remote(url)


def fetch_watched(
    git: Repository, repository: str, globs: Sequence[str], settings: Settings, token: str | None
) -> None:
    """Into Stopgap's own clone. If that fails, the branches are shown as they last were."""
    if globs and git.root.is_relative_to(settings.folder("clones")):
        with exclusive(repository, "clone", settings), suppress(GitError):
            git.fetch_branches(_remote(repository, settings, token), globs)


def default_branch_commit(
    checkout: Checkout, options: Options, branch: str, settings: Settings, token: str | None
) -> str:
    """The commit that `--apply` may read. Anything else could tell an issue what is not true of the default branch."""
    git, ref = checkout.git, f"refs/heads/{branch}"
    instead = f"or run `stopgap sweep {checkout.repository} --apply`"
    assert git
    if origin := git.origin():
        remote = Remote(origin)
        if hosted := github_repository(origin, settings):
            remote = _remote(hosted, settings, token)
        elif checkout.repository and (other := hosted_repository(origin)) and "github" in other.host:
            remote = _remote(checkout.repository, settings, token)  # --repo has named its mirror on this server
        try:
            tip = remote.tip(ref)
        except GitError as error:
            raise GitError(
                f"--apply must compare this clone with {remote!r}, and cannot: {error}. Mend `origin`, {instead}."
            ) from None
    else:
        tip = git.commit(ref)
    if not tip:
        holder = "Origin" if origin else "This clone"
        raise Refused(f"{holder} lacks the default branch, {branch}. Check --repo, {instead}.")
    wanted = git.require_commit(options.rev) if options.rev else git.commit("HEAD")
    if wanted != tip and wanted == git.commit(ref):
        raise Refused(f"This clone's {branch} differs from origin's. Pull or push first, {instead}.")
    if wanted != tip:
        raise Refused(
            f"--apply reads only the tip of {branch}, and {options.rev or 'HEAD'} is not that. Switch to it, {instead}."
        )
    return tip


def last_known_tip(git: Repository, branch: str, settings: Settings) -> str | None:
    """The default branch's commit as this clone last saw it. A local branch may hold what was never pushed."""
    if git.root.resolve().parent == (settings.data_dir / "clones").resolve():
        return git.commit(_BRANCH)
    if git.origin() and not git.bare:
        return git.commit(f"refs/remotes/origin/{branch}")
    return git.commit(f"refs/heads/{branch}")


def _create(folder: Path, repository: str, settings: Settings) -> Repository:
    with exclusive(repository, "create", settings):  # a sweep and a check may both be the first
        return Repository.create_bare(folder, _BRANCH)


def _remote(repository: str, settings: Settings, token: str | None) -> Remote:
    url = settings.git_url(repository)
    if url.startswith(settings.web_url + "/"):  # GitHub's token goes to GitHub alone
        return Remote(url, token)
    return Remote(url)


def _clone_folder(repository: str, settings: Settings) -> Path:
    return settings.folder("clones") / f"{_folder_name(repository, settings)}.git"


def _folder_name(repository: str, settings: Settings) -> str:
    source = hashlib.sha256(settings.git_url(repository.lower()).encode()).hexdigest()[:8]
    return f"{repository.lower().replace('/', '+')}-{source}"
