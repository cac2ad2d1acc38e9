"""From what the user typed to the tree and config to scan."""

import sys
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from bot import config
from bot.config import Config
from bot.errors import StopgapError
from bot.flows import lifted_files
from bot.git import Repository, hosted_repository
from bot.model import Progress, is_repository
from bot.scan import Target, get_ready
from bot.scan.cache import Cache
from bot.scan.tree import CommitTree, DiskTree, Tree
from bot.settings import Settings


@dataclass(frozen=True)
class Options:
    rev: str | None = None
    repo: str | None = None
    config: Path | None = None
    history: bool = True
    cache: bool = True
    progress: Progress | None = None
    minimums: tuple[str, ...] = ()  # each as NAME=VERSION

    def __post_init__(self) -> None:
        if self.repo is not None and not is_repository(self.repo):
            raise StopgapError(f"--repo is {self.repo!r}. Give it as OWNER/NAME, such as acme/widget.")


@dataclass(frozen=True)
class Checkout:
    """A folder on this machine, and what git knows of it."""

    root: Path
    folder: str  # below the root: "" or "a/b/"
    git: Repository | None
    repository: str | None
    cache: Cache = Cache()


@dataclass(frozen=True)
class _FoundConfig:
    config: Config
    project: str = ""  # the folder that it belongs to
    notes: tuple[str, ...] = ()


def cache_of(options: Options, settings: Settings) -> Cache:
    if not options.cache:
        return Cache()
    try:
        return Cache(settings.folder("scans"))
    except StopgapError:  # a data folder that cannot be written to only costs time
        return Cache()


def locate(path: str, options: Options, settings: Settings) -> Checkout:
    """It also puts back the files of a trial that was killed there."""
    checkout = _checkout(path, options, settings)
    lifted_files.recover(checkout.root, journal_in(checkout, settings))
    return checkout


def journal_in(checkout: Checkout, settings: Settings) -> Path:
    return lifted_files.journal_of(checkout.root, checkout.git.own_folder if checkout.git else None, settings)


def _checkout(path: str, options: Options, settings: Settings) -> Checkout:
    try:
        folder = Path(path).resolve(strict=True)
    except (OSError, RuntimeError):
        raise StopgapError(f"{path} does not exist. Give the path of a repository or a folder.") from None
    if not folder.is_dir():
        raise StopgapError(f"{path} is a file. Give the folder or the repository that holds it.")
    git, cache = Repository.around(folder), cache_of(options, settings)
    if not git:
        return Checkout(folder, "", None, options.repo, cache)
    inside = ""
    if not git.bare:
        inside = "".join(f"{part}/" for part in folder.relative_to(git.root).parts)
    return Checkout(git.root, inside, git, options.repo or github_repository(git.origin(), settings), cache)


def github_repository(url: str | None, settings: Settings) -> str | None:
    """OWNER/NAME, if the URL is GitHub's. The same name on another forge would be a stranger's repository."""
    hosted = hosted_repository(url or "")
    if hosted and _is_this_github(hosted.host, settings):
        return hosted.name
    return None


def _is_this_github(host: str, settings: Settings) -> bool:
    """A host may be an alias in SSH's config, such as github-work or github.com-work."""
    if "github.com" in settings.hosts:
        return "github" in host or host == urlsplit(settings.web_url).hostname
    own = settings.hosts[0].partition(":")[0]
    is_alias = host.startswith(f"{own}-") or ("github" in host and "." not in host)
    return host == own or host.endswith(f".{own}") or is_alias


def tree_of(checkout: Checkout, rev: str | None) -> tuple[Tree, str | None]:
    """The files to read, and the commit that they are or stand on."""
    git = checkout.git
    if rev is not None and not git:
        raise StopgapError(f"--rev needs a git repository, and {checkout.root} is not in one. Leave it out.")
    if not git:
        return DiskTree(checkout.root, None), None
    if rev is None and not git.bare:
        return DiskTree(checkout.root, git), git.commit("HEAD")
    commit = git.require_commit("HEAD" if rev is None else rev)
    return CommitTree(git, commit), commit


def target_of(checkout: Checkout, options: Options) -> Target:
    tree, commit = tree_of(checkout, options.rev)
    found = _find_config(tree, checkout.folder, options.config, checkout.cache)
    return Target(
        tree,
        checkout.git,
        commit,
        _supposing(found.config, options.minimums),
        checkout.repository,
        project=found.project,
        folder=checkout.folder,
        notes=found.notes,
    )


def _supposing(found: Config, minimums: tuple[str, ...]) -> Config:
    if not minimums:
        return found
    from bot.config.supposed import with_minimums  # loads `packaging`, which a scan does without

    return with_minimums(found, minimums)


def at_commit(target: Target, commit: str) -> Target | None:
    """The same target at another commit, if the clone has it."""
    if not target.git or not target.git.commit(commit):
        return None
    return replace(target, tree=CommitTree(target.git, commit), commit=commit)


def read_config(tree: Tree, folder: str, given: Path | None, cache: Cache) -> tuple[str, Config]:
    """The folder that the config belongs to, and the config."""
    found = _find_config(tree, folder, given, cache)
    return found.project, found.config


def _find_config(tree: Tree, folder: str, given: Path | None, cache: Cache) -> _FoundConfig:
    name = str(given)
    try:
        if given:
            return _FoundConfig(_parse(given.read_bytes(), name, _path_in(tree, given), cache, tree))
        for project in dict.fromkeys([folder, ""]):
            found = {}
            for name in (project + path for path in config.PATHS):
                if (data := tree.read(name)) is not None:
                    found[name] = data
            if found:
                used, *ignored = found
                notes = tuple(f"{other} is ignored, because {used} is there too. Merge the two." for other in ignored)
                return _FoundConfig(_parse(found[used], used, used, cache, tree), project, notes)
    except OSError as error:
        raise StopgapError(f"The config {name} cannot be read: {error.strerror}. Check its path.") from None
    return _FoundConfig(Config())


def _path_in(tree: Tree, given: Path) -> str:
    """For verdicts, which may be posted. So a path outside the repository is not told."""
    file = given.resolve()
    if file.is_relative_to(tree.root):
        return file.relative_to(tree.root).as_posix()
    return "--config"


def _parse(data: bytes, name: str, path: str, cache: Cache, tree: Tree) -> Config:
    def parse() -> Config:
        if "pydantic" in sys.modules or "bot.scan.stages" in sys.modules:
            return _validate(data, name, path)
        from bot.scan.parallel import beside

        # A new config means a new scan, and the two take about as long to load. So each gets a core.
        return beside(partial(_validate, data, name, path), partial(get_ready, tree))

    return cache.through(("config", data, path), parse)


def _validate(data: bytes, name: str, path: str) -> Config:
    from bot.config.parse import parse_config  # pydantic takes longer to load than a cached scan to run

    return parse_config(data, name, path)
