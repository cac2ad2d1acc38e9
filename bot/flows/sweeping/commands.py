"""The part of a sweep that finds slash commands and works out their answers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from bot.commands import Answers, answer
from bot.commands.call import BranchChanges, CommandContext
from bot.commands.queue import LOOK_BACK, OUTSIDER_WINDOW, Pending, pending
from bot.github.client import GitHubError, RateLimited
from bot.github.issues import Issues
from bot.github.listener import recent_comments
from bot.github.observer import Observer
from bot.model import Assessment, Decision, Scan
from bot.plan.observed import Post
from bot.render.markdown import Place
from bot.scan import Target
from bot.scan.links import Home


@dataclass
class Commands:
    issues: Issues
    observer: Observer
    target: Target
    scan: Scan
    place: Place
    now: datetime
    branch_changes: BranchChanges
    recent: dict[int, list[Post]] = field(default_factory=dict)  # every comment that was listed, by thread
    _listed: dict[int, list[Post]] = field(default_factory=dict)
    _hinted: tuple[int, ...] = ()

    def read(self, hinted: Iterable[int]) -> None:
        """Raises GitHubError after a passing fault: the command that it hid may be the snooze that stops a notice."""
        if not self.issues.client.auth:  # GitHub tells only those who sign in what rights anyone has
            return
        dashboard = self.observer.observed.dashboard
        self.recent = recent_comments(self.issues, self.now - LOOK_BACK - OUTSIDER_WINDOW)
        # The dashboard lists the threads that hold decisions, unless it is gone or cannot be updated.
        if dashboard.locked if dashboard else any(not marker.gate for marker in self.scan.markers):
            self.recent |= recent_comments(self.issues, None)
        naming = {n: [post for post in posts if "stopgap" in post.body.lower()] for n, posts in self.recent.items()}
        self._listed = {number: posts for number, posts in naming.items() if posts}
        self._hinted = tuple(hinted)
        for number in self._hinted:  # the listing may lag behind a webhook
            self.observer.read(number, with_comments=True)
        deciding = [number for number, posts in self._listed.items() if self._has_records(posts)]
        for number in dict.fromkeys([*deciding, *(waiting.number for waiting in self._pending(strict=True))]):
            self.observer.read(number, with_comments=True)
            if (error := self.observer.unread.get(number)) and _may_pass(error):
                raise error

    def answers(self, judge: Callable[[Sequence[Decision]], list[Assessment]]) -> Answers:
        client, observed = self.issues.client, self.observer.observed
        context = CommandContext(
            observed,
            self.place,
            self.scan,
            self.now,
            judge,
            self._read_ref,
            lambda: client.faltered,
            self.observer.rights.can_write,
            self.branch_changes,
        )
        return answer(self._pending() if client.auth else [], context)

    def _has_records(self, posts: Sequence[Post]) -> bool:
        """Decisions; or two replies to one comment, of which one is to be deleted."""
        own = [post.block for post in posts if post.block and post.author.login in self.issues.accounts]
        return any(record.decisions for record in own) or len({record.key for record in own}) < len(own)

    def _pending(self, *, strict: bool = False) -> list[Pending]:
        def has_rights(login: str) -> bool | None:
            try:
                return self.observer.rights.can_triage(login)
            except GitHubError as error:
                if strict and _may_pass(error):
                    raise
                return None

        read = {number: thread.comments for number, thread in self.observer.observed.threads.items()}
        return pending({**self._listed, **read}, self.issues.accounts, self.now, has_rights, self._hinted)

    def _read_ref(self, text: str) -> str | None:
        """In a command, a bare number is this repository's as it is today."""
        home = Home(self.target.repository, self.target.config, self.target.repository)
        return next(filter(None, map(home.resolve, home.citations([text]))), None)


def _may_pass(error: GitHubError) -> bool:
    return error.passing or isinstance(error, RateLimited)
