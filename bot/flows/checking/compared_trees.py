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
    proposed: Config | None = None  # the config that rules, with the change's `versions`, if they differ


@dataclass(frozen=True)
class _Rules:
    project: str
    config: Config
    proposed: Config | None = None
    findings: tuple[Finding, ...] = ()
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class _TrackedTree(DiskTree):
    """pre-commit sets aside the edits that are not staged, but leaves untracked files where they are."""

    def files(self) -> list[File]:
        return [file for file in super().files() if file.path not in self._untracked]

    @cached_property
    def _untracked(self) -> set[str]:
        if not self.repository:
            return set()
        return {path for path, tag in self.repository.files_on_disk().items() if tag == "?"}


def compared_trees(checkout: Checkout, base: str, options: Options, *, untracked: bool = True) -> ComparedTrees:
    git = checkout.git
    if not git:
        raise StopgapError(f"check compares revisions, and {checkout.root} is not in a git repository. Give a clone.")
    tree, tips = _head(checkout, git, options, untracked)
    head = Target(tree, git, next(iter(tips), None), Config(), checkout.repository, folder=checkout.folder)
    if not tips and base == "HEAD":  # before the first commit
        return _ruled(ComparedTrees(None, head), _rules(checkout, options, None, None, tree))
    tip = git.require_commit(base)
    fork = _merge_base(git, base, tip, tips)
    before = replace(head, tree=CommitTree(git, fork), commit=fork)
    messages = tuple(Message(f"commit {commit[:9]}", text) for commit, text in git.messages_since(tip, tips).items())
    trees = ComparedTrees(before, head, messages, merging=len(tips) > 1 and fork == tips[0])
    return _ruled(trees, _rules(checkout, options, CommitTree(git, tip), before.tree, tree))


def _head(checkout: Checkout, git: Repository, options: Options, untracked: bool) -> tuple[Tree, list[str]]:
    """The changed tree, and the commits that it builds on."""
    if git.bare or options.rev is not None:
        tree = CommitTree(git, git.require_commit("HEAD" if options.rev is None else options.rev))
        return tree, [tree.commit]
    tips = [commit for name in ("HEAD", "MERGE_HEAD") if (commit := git.commit(name))]
    if untracked:
        return DiskTree(checkout.root, git), tips
    return _TrackedTree(checkout.root, git), tips


def _ruled(trees: ComparedTrees, rules: _Rules) -> ComparedTrees:
    base = trees.base and replace(trees.base, config=rules.config, project=rules.project)
    head = replace(trees.head, config=rules.config, project=rules.project)
    return replace(
        trees, base=base, head=head, findings=rules.findings, warnings=rules.warnings, proposed=rules.proposed
    )


def _merge_base(git: Repository, name: str, base: str, heads: list[str]) -> str:
    if heads and (found := git.merge_base(base, heads)):
        return found
    if git.is_shallow():
        raise StopgapError(
            f"This clone is too shallow to show where the change left {name}. "
            "Run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`."
        )
    raise StopgapError(f"{name} shares no history with the change. Give --base the branch that it will be merged into.")


def _rules(checkout: Checkout, options: Options, tip: Tree | None, before: Tree | None, head: Tree) -> _Rules:
    """The config at the base's tip rules both sides, so a change can neither excuse itself nor uncover old debt."""
    folder, cache = checkout.folder, checkout.cache
    rules = _Rules("", Config())
    has_config = False
    if options.config:
        rules = _Rules(*read_config(head, folder, options.config, cache))
        has_config = True
    elif tip and _config_file(tip, folder):
        try:
            rules = _Rules(*read_config(tip, folder, None, cache))
            has_config = True
        except ConfigError as error:
            rules = replace(rules, warnings=(f"The base's config is invalid, so it was not used. {error}",))

    file = _config_file(head, folder)
    if not file or (before and file == _config_file(before, folder)):
        return rules
    levels = rules.config.check
    try:
        project, proposed = read_config(head, folder, None, cache)
    except ConfigError as error:
        finding = Finding("invalid_config", levels.invalid_config, file[0], error.line, fault=capital(error.fault))
        return replace(rules, findings=(finding,))
    if not has_config:
        return replace(rules, project=project, config=replace(proposed, check=levels))
    if options.config or rules.config == proposed:
        return rules
    warning = "The new config is valid. This check went by the base's, as it will until the merge."
    return replace(rules, proposed=_with_versions(rules.config, proposed), warnings=(warning,))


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
