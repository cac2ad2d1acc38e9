"""Makes the changes that `/stopgap probe`, `/stopgap remove` and the policy ask for, and takes them to GitHub."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from bot.commands.call import Misuse, Unready
from bot.errors import StopgapError
from bot.flows.gather.background import lookups_in
from bot.flows.patching.groups import remove_group
from bot.flows.patching.probing import probe
from bot.flows.patching.rewriting import removal
from bot.github.branches import is_refusal, is_taken, push
from bot.github.client import GitHubError
from bot.github.issues import Issues
from bot.github.observer import Observer
from bot.github.removals import Removals
from bot.github.session import Session
from bot.model import Marker, Scan
from bot.owners import Owners, read_owners
from bot.plan.actions import Action, Outcome
from bot.plan.proposals import BranchChange, ChangedFile, Delivery, Proposal, Removal
from bot.render.words import listed
from bot.results import manifest
from bot.rewrite.diff import digest_of
from bot.rewrite.edits import CannotRewrite, Rewrite
from bot.scan import Target
from bot.verdicts import Assessment

_LEFT_ALONE = {"taken": "it has someone else's commits", "differs": "GitHub's files differ"}


class GitBranchChanges:
    """For one sweep. A command runs again in each round, so everything is worked out once."""

    def __init__(self, session: Session, issues: Issues, observer: Observer, target: Target) -> None:
        self.login = session.login
        self._session = session
        self._observer = observer
        self._target = target
        self._removals = Removals(issues)
        self.lookups = lookups_in(target, session.client)
        self._changes: dict[object, BranchChange] = {}
        self._open: dict[int, Removal] | GitHubError | None = None
        self._delivered: dict[str, Delivery] = {}
        self._taken: dict[str, bool | None] = {}

    def probe(self, scan: Scan, markers: Sequence[Marker], tests: str) -> BranchChange:
        def make() -> BranchChange:
            made = probe(self._target, scan, markers, tests)
            note = ChangedFile(None, manifest.write_manifest(manifest.Manifest(made.tests)), "100644")
            change = _change(made.rewrite)
            return replace(
                change, files={**change.files, manifest.PATH: note}, filters=made.filters, left=frozenset(made.left)
            )

        return self._once(("probe", tests), markers, make)

    def removal(self, scan: Scan, markers: Sequence[Marker], keep: bool) -> BranchChange:
        return self._once(keep, markers, lambda: _change(removal(self._target, scan, markers, keep=keep)))

    def as_many_as_can_go(self, scan: Scan, items: Sequence[Assessment]) -> BranchChange:
        def make() -> BranchChange:
            made = remove_group(self._target, scan, items)
            return replace(_change(made.rewrite), left=frozenset(one.item.marker.id for one in made.refused))

        markers = [item.marker for item in items]
        change = self._once("group", markers, make)
        if not change.files:
            return replace(change, left=frozenset(marker.id for marker in markers))
        return change

    @cached_property
    def owners(self) -> Owners:
        return read_owners(self._target.tree.read)

    def is_taken(self, pull: Removal) -> bool | None:
        if pull.branch not in self._taken:
            try:
                self._taken[pull.branch] = is_taken(self._session, pull.branch)
            except GitHubError:
                self._taken[pull.branch] = None
        return self._taken[pull.branch]

    def read_latest(self) -> None:
        """The listing of issues may lag behind, or leave pull requests out. Raises GitHubError."""
        self._observer.add_removals(self._removals.listing(most=1, state="all", sort="updated", direction="desc"))

    def refusal(self, scan: Scan, command: str, markers: Sequence[Marker]) -> str:
        """Why `/stopgap probe` or `/stopgap remove` would make no branch. Empty if it would make one."""
        change = self.probe(scan, markers, "") if command == "probe" else self.removal(scan, markers, keep=False)
        if any(file.before is not None for file in change.files.values()):
            return ""
        for path, _, why in (*change.refused, *change.manual):
            return f"{path}: {why}" if path else why
        return "it would change no file"

    def _once(self, how: object, markers: Sequence[Marker], make: Callable[[], BranchChange]) -> BranchChange:
        key = how, frozenset(marker.id for marker in markers)
        if key not in self._changes:
            try:
                self._changes[key] = replace(make(), lookups=self.lookups)
            except CannotRewrite as refusal:
                self._changes[key] = BranchChange(refused=refusal.obstacles)
            except StopgapError as error:  # one command must not end the sweep
                self._changes[key] = BranchChange(refused=[("", 0, str(error))])
        return self._changes[key]

    def open_removals(self) -> list[Removal]:
        if self._open is None:
            try:
                self._open = {pull.number: pull for pull in self._removals.listing(state="open")}
            except GitHubError as error:
                self._open = error
        if not isinstance(self._open, GitHubError):
            return [pull for _, pull in sorted(self._open.items()) if pull.open]
        if is_refusal(self._open):
            raise Misuse("I may not read this repository's pull requests. Give Stopgap write access to them.")
        raise Unready(f"the pull requests could not be listed ({self._open})")

    def delivered(self, key: str) -> Delivery | None:
        return self._delivered.get(key)

    def deliver(self, action: Action) -> Outcome:
        """A refusal is kept for the reply. After a passing fault there is none, so the next sweep runs it again."""
        assert action.proposal
        try:
            done = self._deliver(action, action.proposal)
        except GitHubError as error:
            self._open = None  # the pull request may be there all the same
            if not is_refusal(error):
                return Outcome(action, str(error))
            done = Delivery("refused", refusal=str(error))
        self._delivered[action.key] = done
        if why := _LEFT_ALONE.get(done.branch):
            action = replace(action, summary=f"Leave the branch {action.proposal.branch} alone: {why}.")
        if done.pull and not done.pull.open and done.branch == "current" and action.type != "close_pull":
            action = replace(action, summary=f"Leave pull request #{done.pull.number} alone: it is closed.")
        if done.unasked:
            action = replace(
                action, summary=f"{action.summary} GitHub would not ask {listed(done.unasked)} to review it."
            )
        if done.pull:
            self._observer.add_removals([done.pull])
        return Outcome(action, done.refusal, done.pull.number if done.pull else None)

    def _deliver(self, action: Action, proposal: Proposal) -> Delivery:
        if not (record := proposal.record):
            return push(self._session, proposal)
        pull = self._removals.of_branch(proposal.branch, record)
        if pull and not pull.open:
            return Delivery("current", pull)
        if not pull and not proposal.change.files:
            raise GitHubError("GitHub does not list the pull request just now")
        done = Delivery("current", pull)
        if proposal.change.files:
            done = replace(push(self._session, proposal), pull=pull)
        if done.branch in _LEFT_ALONE:
            return done
        try:
            if not pull:
                pull, is_draft = self._removals.open(action, proposal.branch, record)
                unasked = self._removals.ask_for_reviews(pull, proposal.owners, self.login)
                done = replace(done, no_drafts=not is_draft, unasked=unasked)
            elif pull.record.key:  # a person's description stays theirs
                pull = self._removals.update(pull, action.title, proposal)
        except GitHubError as error:
            if not is_refusal(error):
                raise
            return replace(done, refusal=str(error))
        if isinstance(self._open, dict):  # a listing may lag behind
            self._open[pull.number] = replace(pull, record=record)
        return replace(done, pull=pull)


def _change(rewrite: Rewrite) -> BranchChange:
    # A name that is not UTF-8 would reach GitHub as another file's.
    if odd := [path for path in rewrite.files if path.encode(errors="replace").decode() != path]:
        return BranchChange(refused=[(path, 1, "GitHub's API takes no file name that is not UTF-8") for path in odd])
    files = {
        path: ChangedFile(file.before, file.after, file.mode)
        for path, file in rewrite.files.items()
        if file.after != file.before
    }
    return BranchChange(files, manual=rewrite.manual, digest=digest_of(rewrite))
