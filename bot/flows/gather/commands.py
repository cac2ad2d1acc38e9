"""Finds the slash commands that have no reply yet, and works out their answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from bot.assess.facts import Facts
from bot.commands import Answers, answer
from bot.commands.call import BranchChanges, CommandContext
from bot.commands.queue import LOOK_BACK, OUTSIDER_WINDOW, Pending, pending
from bot.github.client import GitHubError, RateLimited
from bot.github.issues import Issues
from bot.github.listener import recent_comments
from bot.github.observer import Observer
from bot.plan.observed import Post
from bot.policy import resolve_policy
from bot.render.markdown import Place
from bot.scan import Target
from bot.scan.links import read_ref
from bot.settings import own_hosts


@dataclass
class Commands:
    issues: Issues
    observer: Observer
    target: Target
    place: Place
    branch_changes: BranchChanges
    hinted: Sequence[int]  # threads where a webhook saw what may be a command
    recent: dict[int, list[Post]] = field(default_factory=dict)  # every comment that was listed, by thread
    _listed: dict[int, list[Post]] = field(default_factory=dict)

    def read(self, now: datetime, *, with_old: bool) -> None:
        """`with_old` looks for decisions in older comments too.

        Raises GitHubError after a passing fault: the command that it hid may be the snooze that stops a notice.
        """
        if not self.issues.client.auth:  # GitHub tells only those who sign in what rights anyone has
            return
        self.recent = recent_comments(self.issues, now - LOOK_BACK - OUTSIDER_WINDOW)
        if with_old:
            self.recent |= recent_comments(self.issues, None)
        naming = {n: [post for post in posts if "stopgap" in post.body.lower()] for n, posts in self.recent.items()}
        self._listed = {number: posts for number, posts in naming.items() if posts}
        for number in self.hinted:  # the listing may lag behind a webhook
            self.observer.read(number, with_comments=True)
        deciding = [number for number, posts in self._listed.items() if self._has_records(posts)]
        numbers = dict.fromkeys([*deciding, *(waiting.number for waiting in self._pending(now, strict=True))])
        self.issues.expect_here(numbers)
        for number in numbers:
            self.observer.read(number, with_comments=True)
            if (error := self.observer.unread.get(number)) and _may_pass(error):
                raise error

    def first_unanswered(self, now: datetime) -> int | None:
        return next((waiting.comment.id for waiting in self._pending(now)), None)

    def answers(self, facts: Facts) -> Answers:
        context = CommandContext(
            self.observer.observed,
            self.place,
            facts,
            self._read_ref,
            lambda: self.issues.client.faltered or bool(self.issues.client.limit),
            self.observer.rights.can_write,
            self.branch_changes,
            resolve_policy(self.target.config.policy),
        )
        return answer(self._pending(facts.now), context)

    def _has_records(self, posts: Sequence[Post]) -> bool:
        """Decisions, or damage that may hide some; or two replies to one comment, of which one is to be deleted."""
        own = [post.block for post in posts if post.block and post.author.login in self.issues.accounts]
        return any(record.decisions or record.damage for record in own) or len({record.key for record in own}) < len(
            own
        )

    def _pending(self, now: datetime, *, strict: bool = False) -> list[Pending]:
        if not self.issues.client.auth:
            return []

        def has_rights(login: str) -> bool | None:
            try:
                return self.observer.rights.can_triage(login)
            except GitHubError as error:
                if strict and _may_pass(error):
                    raise
                return None

        read = {number: thread.comments for number, thread in self.observer.observed.threads.items()}
        return pending({**self._listed, **read}, self.issues.accounts, now, has_rights, self.hinted)

    def _read_ref(self, text: str) -> str | None:
        return read_ref(self.target.repository, self.target.config, own_hosts(self.issues.client.api_url), text)


def _may_pass(error: GitHubError) -> bool:
    return error.passing or isinstance(error, RateLimited)
