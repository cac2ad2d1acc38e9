"""Finds the comment that says where a closed issue went. A bystander's never counts: it would steer what is written."""

from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any, NamedTuple

from bot.github.client import GitHubError
from bot.github.issues import Issues, parse_post
from bot.github.rights import Rights
from bot.model import IssueRef
from bot.plan.observed import Issue, Post
from bot.settings import own_hosts
from bot.trackers.moves import Move, read_move, unnamed_move_window

_UNDOING = ("reopened", "unmarked_as_duplicate")
_INSIDERS = ("OWNER", "MEMBER", "COLLABORATOR")


class _Said(NamedTuple):
    post: Post
    move: Move


class Moves:
    def __init__(self, issues: Issues) -> None:
        self._issues, self._rights = issues, Rights(issues)
        self._hosts = own_hosts(issues.client.api_url)
        self._listings: dict[tuple[IssueRef, str], list[Any] | GitHubError] = {}

    def of(self, issue: Issue) -> Move | None:
        """Raises GitHubError if it cannot be told."""
        move = self._in_comments(issue)
        if not move and self._became_a_discussion(issue):
            return Move(migrated=True)
        return move

    def _became_a_discussion(self, issue: Issue) -> bool:
        """GitHub locks such an issue, so another repository's events are read only if it is locked."""
        if not (issue.locked or self._is_local(issue)):
            return False
        undone = self._undone_at(issue)
        return any(all(time < at for time in undone) for at in self._times(issue, ["converted_to_discussion"]))

    def _in_comments(self, issue: Issue) -> Move | None:
        """The last word that names a ticket, or else one that names none."""
        if not issue.comment_count:
            return None
        for post, move in sorted(self._said(issue), key=lambda said: said.move.to is None):
            if not move.to and issue.closed_at and post.created_at < issue.closed_at - unnamed_move_window():
                continue
            if self._may_say(post, move, issue) and all(time <= post.created_at for time in self._undone_at(issue)):
                return move
        return None

    def _said(self, issue: Issue) -> Iterator[_Said]:
        """The latest first."""
        for post in reversed(self._comments(issue)):
            if post.block:  # Stopgap's own posts quote code and people
                continue
            if move := read_move(post.body, issue.ref, self._hosts):
                yield _Said(post, move)

    def _may_say(self, post: Post, move: Move, issue: Issue) -> bool:
        if post.author == issue.closed_by:
            return True
        if post.author.is_bot:
            return move.migrated  # bots guess at duplicates
        if not self._is_local(issue):
            # GitHub tells only a repository's own collaborators what rights anyone has there.
            comments = self._listing(issue, "comments")
            return any(data["id"] == post.id and data.get("author_association") in _INSIDERS for data in comments)
        if not self._issues.client.auth:
            return False
        try:
            return self._rights.can_triage(post.author.login)
        except GitHubError as error:
            if error.status not in (401, 403):
                raise
            return False

    def _is_local(self, issue: Issue) -> bool:
        return issue.ref.is_in(self._issues.repository.name)

    def _comments(self, issue: Issue) -> list[Post]:
        if self._is_local(issue):
            return list(self._issues.thread(issue.ref.number).comments)
        return [parse_post(data, data["id"]) for data in self._listing(issue, "comments")]

    def _undone_at(self, issue: Issue) -> list[datetime]:
        return self._times(issue, _UNDOING)

    def _times(self, issue: Issue, names: Collection[str]) -> list[datetime]:
        if self._is_local(issue):
            return [event.at for event in self._issues.thread(issue.ref.number).events if event.name in names]
        events = (data for data in self._listing(issue, "events") if data["event"] in names)
        return [datetime.fromisoformat(data["created_at"]) for data in events]

    def _listing(self, issue: Issue, part: str) -> list[Any]:
        key = issue.ref, part
        if key not in self._listings:
            try:
                self._listings[key] = self._issues.items(issue.ref, part)
            except GitHubError as error:
                self._listings[key] = error
        found = self._listings[key]
        if isinstance(found, GitHubError):
            raise found
        return found
