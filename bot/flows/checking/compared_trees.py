"""The two trees that a check compares, the config that it goes by, and the messages of the commits between them."""

from dataclasses import dataclass, replace
from functools import cached_property

from bot.changes.closings import Message
from bot.changes.findings import Finding
from bot.config import PATHS, Config, ConfigError
from bot.errors import StopgapError
from bot.flows.targets import Checkout, Options, read_config
from bot.git import Repository
from bot.render.words import capital
from bot.scan import Target
from bot.scan.tree import CommitTree, DiskTree, File, Tree


@dataclass(frozen=True)
class ComparedTrees:
    base: Target | None  # the merge base. None before a repository's first commit.
    head: Target
    messages: tuple[Message, ...] = ()
    findings: tuple[Finding, ...] = ()  # about the config
    warnings: tuple[str, ...] = ()
    merging: bool = False  # the work tree holds another branch's commits, which the base lacks
    default_tip: str | None = None  # the default branch's commit, where that is known for sure
    proposed: Config | None = (
        None  # the config that rules, with the `versions` that the change gives it, if they differ
    )


@dataclass(frozen=True)
class _TrackedTree(DiskTree):
    """pre-commit sets aside the edits that are not staged, but leaves untracked files where they are."""

    def files(self) -> list[File]:
        return [file for file in super().files() if file.path not in self._untracked]

    @cached_property
    def _untracked(self) -> set[str]:
        return (
            {path for path, tag in self.repository.files_on_disk().items() if tag == "?"} if self.repository else set()
        )


def compared_trees(checkout: Checkout, base: str, options: Options, *, untracked: bool = True) -> ComparedTrees:
    git = checkout.git
    if not git:
        raise StopgapError(f"check compares revisions, and {checkout.root} is not in a git repository. Give a clone.")
    tree: Tree
    if git.bare or options.rev is not None:
        tree = CommitTree(git, git.require_commit("HEAD" if options.rev is None else options.rev))
        tips = [tree.commit]
    else:
        tree = (DiskTree if untracked else _TrackedTree)(checkout.root, git)
        tips = [commit for name in ("HEAD", "MERGE_HEAD") if (commit := git.commit(name))]
    tip = git.require_commit(base) if tips or base != "HEAD" else None
    fork = _merge_base(git, base, tip, tips) if tip else None
    before = CommitTree(git, fork) if fork else None

    at_tip = CommitTree(git, tip) if tip else None
    project, config, proposed, findings, warnings = _rules(checkout, options, at_tip, before, tree)
    head = Target(
        tree, git, next(iter(tips), None), config, checkout.repository, project=project, folder=checkout.folder
    )
    log = git.messages_since(tip, tips) if tip else {}
    messages = tuple(Message(f"commit {commit[:9]}", text) for commit, text in log.items())
    merging = len(tips) > 1 and fork == tips[0]
    then = replace(head, tree=before, commit=fork) if before else None
    return ComparedTrees(then, head, messages, findings, warnings, merging, proposed=proposed)


def _merge_base(git: Repository, name: str, base: str, heads: list[str]) -> str:
    if heads and (found := git.merge_base(base, heads)):
        return found
    if git.is_shallow():
        raise StopgapError(
            f"This clone is too shallow to show where the change left {name}. "
            "Run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`."
        )
    raise StopgapError(f"{name} shares no history with the change. Give --base the branch that it will be merged into.")


def _rules(
    checkout: Checkout, options: Options, tip: Tree | None, before: Tree | None, head: Tree
) -> tuple[str, Config, Config | None, tuple[Finding, ...], tuple[str, ...]]:
    """The config at the base's tip rules both sides, so a change can neither excuse itself nor uncover old debt."""
    folder, cache = checkout.folder, checkout.cache
    ruling, warnings = None, []
    if options.config:
        ruling = read_config(head, folder, options.config, cache)
    elif tip and _config_file(tip, folder):
        try:
            ruling = read_config(tip, folder, None, cache)
        except ConfigError as error:
            warnings.append(f"The base's config is invalid, so it was not used. {error}")
    levels = ruling[1].check if ruling else Config().check

    findings, file, raised = [], _config_file(head, folder), None
    if file and file != (before and _config_file(before, folder)):
        try:
            project, proposed = read_config(head, folder, None, cache)
        except ConfigError as error:
            findings.append(
                Finding("invalid_config", levels.invalid_config, file[0], error.line, fault=capital(error.fault))
            )
        else:
            if ruling and not options.config and ruling[1] != proposed:
                warnings.append("The new config is valid. This check went by the base's, as it will until the merge.")
                raised = _with_versions(ruling[1], proposed)
            ruling = ruling or (project, replace(proposed, check=levels))
    return *(ruling or ("", Config())), raised, tuple(findings), tuple(warnings)


def _with_versions(config: Config, proposed: Config) -> Config | None:
    """None if that changes nothing."""
    areas = {
        name: replace(area, versions=proposed.areas.get(name, area).versions) for name, area in config.areas.items()
    }
    changed = replace(config, versions=proposed.versions, areas=areas)
    return None if changed == config else changed


def _config_file(tree: Tree, folder: str) -> tuple[str, bytes] | None:
    for name in (project + path for project in dict.fromkeys([folder, ""]) for path in PATHS):
        try:
            if (data := tree.read(name)) is not None:
                return name, data.replace(b"\r\n", b"\n")  # a checkout may have changed the line ends
        except OSError as error:
            raise StopgapError(f"The config {name} cannot be read: {error.strerror}. Restore it.") from None
    return None
