"""What is on GitHub, and what follows from it about who did what."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property

from bot.model import Decision, IssueRef
from bot.plan import blocks
from bot.plan.blocks import FirstRun, Record, Status
from bot.plan.proposals import Removal
from bot.render import dashboard

OWN_LABEL = "stopgap"  # on the issues that Stopgap opens
_ACTIVITY = re.compile(r"closed|reopened|(?:un)?labeled|(?:un)?assigned|(?:de)?milestoned|renamed|pinned|transferred")


@dataclass(frozen=True)
class Account:
    login: str  # in lower case
    is_bot: bool = False


@dataclass(frozen=True)
class Post:
    """A comment, or with no id the issue's own description."""

    id: int | None
    author: Account
    created_at: datetime
    body: str
    updated_after: timedelta = timedelta()  # how long after it was made, for a comment

    @cached_property
    def block(self) -> Record | None:
        """Whoever wrote it. `Thread.records` has those that can be trusted."""
        return blocks.read_record(self.body)


@dataclass(frozen=True)
class Event:
    name: str
    actor: Account
    at: datetime
    label: str = ""


@dataclass(frozen=True)
class Issue:
    ref: IssueRef
    title: str = field(compare=False)
    description: Post
    open: bool
    state_reason: str | None
    closed_at: datetime | None
    closed_by: Account | None
    labels: tuple[str, ...]
    locked: bool
    is_pull: bool
    merged: bool
    comment_count: int
    updated_at: datetime = field(compare=False)
    draft: bool = field(default=False, compare=False)
    was_dashboard: bool = field(default=False, compare=False)  # by its first title

    @property
    def key(self) -> str:
        key = self.description.block.key if self.description.block else ""
        if ":" in key or key in (blocks.DASHBOARD, blocks.RETIRED) or self.is_pull:
            return key
        # A dashboard whose block someone has spoilt still has two of its three other signs.
        signs = OWN_LABEL in self.labels, self.title == dashboard.TITLE, dashboard.SIGN in self.description.body
        return blocks.DASHBOARD if sum(signs) > 1 or self.was_dashboard else key

    @property
    def has_lost_its_record(self) -> bool:
        block = self.description.block
        return not block or block.key != self.key or block.damage == "severe"

    @property
    def closed_by_bot(self) -> bool:
        return not self.open and self.closed_by is not None and self.closed_by.is_bot

    @property
    def declined(self) -> bool:
        return not self.open and self.state_reason == "not_planned" and not self.closed_by_bot


@dataclass(frozen=True)
class Thread:
    issue: Issue
    comments: tuple[Post, ...]
    events: tuple[Event, ...]
    accounts: frozenset[str]  # whose blocks are trusted

    @cached_property
    def _own(self) -> list[tuple[Post, Record]]:
        posts = sorted(self.comments, key=lambda comment: comment.id or 0)
        if not self.issue.is_pull:  # no plan covers a pull request's description
            posts.insert(0, self.issue.description)
        return [(post, post.block) for post in posts if post.block and post.author.login in self.accounts]

    @cached_property
    def _kept(self) -> dict[Post, Record]:
        """Oldest first. Of two with one key, the lower id counts."""
        first: dict[str, tuple[Post, Record]] = {}
        for post, record in self._own:
            first.setdefault(record.key, (post, record))
        return dict(first.values())

    @cached_property
    def records(self) -> dict[Post, Record]:
        """What Stopgap has posted of its own accord. A reply to a command does not make an issue one of its own."""
        return {post: record for post, record in self._kept.items() if not record.key.startswith(blocks.REPLY)}

    @cached_property
    def replies(self) -> dict[str, Record]:
        """By key."""
        return {record.key: record for record in self._kept.values() if record.key.startswith(blocks.REPLY)}

    @cached_property
    def replies_by_comment(self) -> dict[int, Record]:
        ids = {key: key.removeprefix(blocks.REPLY) for key in self.replies}
        return {int(id): self.replies[key] for key, id in ids.items() if id.isdecimal() and len(id) < 20}

    @property
    def has_an_erased_post(self) -> bool:
        return any(post.author.login in self.accounts and not post.block for post in self.comments)

    def needs_the_copies(self, copies: list[Decision]) -> bool:
        """Of what one comment decided. To delete both that comment and its reply is to take it back."""
        comment = copies[0].comment
        if reply := self.replies_by_comment.get(comment):
            # While it is locked, only the copies follow the markers.
            return len(reply.decisions) < len(copies) or (self.issue.locked and len(reply.decisions) == len(copies))
        return bool(copies[0].origin) or self.has_an_erased_post or any(post.id == comment for post in self.comments)

    @property
    def repeats(self) -> list[Post]:
        return [post for post, _ in self._own if post not in self._kept]

    def post_with(self, key: str) -> Post | None:
        return next((post for post, record in self._kept.items() if record.key == key), None)

    def posts(self, *prefixes: str) -> list[Post]:
        return [post for post, record in self.records.items() if record.key.startswith(prefixes)]

    @property
    def is_follow_up(self) -> bool:
        return self.issue.description in self.posts(blocks.FOLLOW_UP)

    @property
    def first_notice(self) -> Post | None:
        return next(iter(self.posts(blocks.NOTICE, blocks.FOLLOW_UP)), None)

    @property
    def status_post(self) -> Post | None:
        """The status comment. Where a notice came first, it serves as one, which saves a notification."""
        return next(
            (post for post, record in self.records.items() if record.status or record.key == blocks.STATUS), None
        )

    @property
    def status(self) -> Status:
        post = self.status_post
        if post and post.block and post.block.status:
            return post.block.status
        return Status()

    @property
    def _reopenings(self) -> list[int]:
        """Positions in `events` of the reopenings since the first notice."""
        notice = self.first_notice
        since = (at for at, event in enumerate(self.events) if notice and event.at >= notice.created_at)
        return [at for at in since if self.events[at].name == "reopened"]

    @property
    def reopened_since_notice(self) -> bool:
        return bool(self._reopenings)

    @property
    def _own_reopening(self) -> int | None:
        intended = any(record.reopened for record in self.records.values())
        first = next(iter(self._reopenings), None)
        if intended and first is not None and self.events[first].actor.login in self.accounts:
            return first
        return None

    @property
    def reopened_by_stopgap(self) -> bool:
        """Only a bot's own events say so when its notice has been deleted."""
        reopeners = (event.actor for event in self.events if event.name == "reopened")
        return self._own_reopening is not None or any(who.is_bot and who.login in self.accounts for who in reopeners)

    @property
    def closed_again(self) -> bool:
        """It has had its notice, and was closed once more all the same."""
        if self.issue.open:
            return False
        # The dates say so too, should the list of events come back short.
        seen_closed = [post.created_at for post in self.posts(blocks.NOTICE) if self.records[post].closed]
        seen_closed += [record.reopened for record in self.records.values() if record.reopened]
        closed_since = any(self.issue.closed_at and self.issue.closed_at > time for time in seen_closed)
        return bool(self._reopenings) or self.reopened_by_stopgap or closed_since or self.is_follow_up

    @property
    def open_by_stopgap(self) -> bool:
        """Stopgap opened or reopened it, and it has been open ever since."""
        opened_it = self.is_follow_up or (
            self.issue.description in self.posts(blocks.TRACKING) and self._own_reopening is None
        )
        start = 0 if opened_it else self._own_reopening
        return self.issue.open and start is not None and all(event.name != "closed" for event in self.events[start:])

    def unanswered_closing(self, own_labels: frozenset[str]) -> Event | None:
        """If Stopgap reopened it and no person has acted since: the closing that Stopgap undid."""
        at = self._own_reopening
        if at is None or not self.open_by_stopgap:
            return None
        if any(self._by_a_person(event, own_labels) for event in self.events[at + 1 :]):
            return None
        if any(time > self.events[at].at for time in self._comments_by_people()):
            return None
        return next((event for event in reversed(self.events[:at]) if event.name == "closed"), self.events[at])

    def touched_at(self, own_labels: frozenset[str]) -> datetime:
        others = (event for at, event in enumerate(self.events) if at != self._own_reopening)
        events = (event.at for event in others if self._by_a_person(event, own_labels))
        return max([self.issue.description.created_at, *self._comments_by_people(), *events])

    def _comments_by_people(self) -> list[datetime]:
        people = (post for post in self.comments if not post.author.is_bot and not post.block)
        return [post.created_at for post in people if not _is_only_commands(post.body)]

    def _by_a_person(self, event: Event, own_labels: frozenset[str]) -> bool:
        ours = event.actor.login in self.accounts and event.label.lower() in own_labels
        return bool(_ACTIVITY.fullmatch(event.name)) and not event.actor.is_bot and not ours

    @property
    def notified_at(self) -> datetime | None:
        return max((time for r in self.records.values() for time in (r.at, r.reopened) if time), default=None)


def _is_only_commands(body: str) -> bool:
    """That is no work on the issue. Otherwise asking for the status would change it."""
    lines = [line for line in body.lower().split("\n") if re.search(r"\w", line) and not line.startswith("```")]
    return bool(lines) and all(re.search(r"(?<![\w.])/stopgap(?![\w/-]|\.\w)", line) for line in lines)


@dataclass(frozen=True)
class Observed:
    opened: tuple[Issue, ...]  # by Stopgap, lowest number first
    threads: dict[int, Thread]  # every issue that could be read in full
    unread: frozenset[int] = frozenset()  # issues that Stopgap has written to, and that it cannot read just now
    lost: frozenset[int] = frozenset()  # and those that are deleted, or moved to another repository
    removals: tuple[Removal, ...] = ()  # its pull requests, open or not, lowest number first

    @cached_property
    def decisions(self) -> list[Decision]:
        """In the order of their comments. Where a reply is damaged, gone or unread, the dashboard's copies."""
        replies = (reply for thread in self.threads.values() for reply in thread.replies.values())
        made = {reply.decisions[0].comment: list(reply.decisions) for reply in replies if reply.decisions}
        copied = defaultdict(list)
        for decision in self.dashboard_record.decisions:
            copied[decision.comment].append(decision)
        for comment, copies in copied.items():
            thread = self.threads.get(copies[0].issue)
            has_moved = comment in made and made[comment][0].issue != copies[0].issue
            if not has_moved and (not thread or thread.needs_the_copies(copies)):
                made[comment] = copies
        return [decision for comment in sorted(made) for decision in made[comment]]

    @property
    def dashboard_number(self) -> int | None:
        if not self.dashboard:
            return None
        return self.dashboard.ref.number

    @cached_property
    def by_key(self) -> dict[str, Issue]:
        """Of two with one key the lower number counts, unless it is a dashboard that has lost its record."""
        ranked = sorted(self.opened, key=lambda issue: issue.key == blocks.DASHBOARD and issue.has_lost_its_record)
        return {issue.key: issue for issue in reversed(ranked) if issue.key != blocks.RETIRED}

    @property
    def dashboard(self) -> Issue | None:
        return self.by_key.get(blocks.DASHBOARD)

    @cached_property
    def dashboard_record(self) -> Record:
        if not self.dashboard:
            return Record(blocks.DASHBOARD)
        record = self.dashboard.description.block or Record(blocks.DASHBOARD, damage="severe")
        return replace(record, key=blocks.DASHBOARD)

    @property
    def first_run(self) -> FirstRun | None:
        records = [self.dashboard_record, *(r for thread in self.threads.values() for r in thread.records.values())]
        return min((record.first_run for record in records if record.first_run), key=lambda run: run.at, default=None)
