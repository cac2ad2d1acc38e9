"""Carries out actions, each at most once however GitHub fails."""

from collections.abc import Callable
from typing import TypeVar
from urllib.parse import quote

from bot.errors import StopgapError
from bot.github.client import GitHubError
from bot.github.issues import Issues, parse_issue, parse_post
from bot.plan.actions import Action
from bot.plan.observed import Issue, Post

Result = TypeVar("Result")


class Writer:
    def __init__(self, issues: Issues, login: str) -> None:
        self._issues, self._client, self._login = issues, issues.client, login
        self._base = f"/repos/{issues.repository.name}/issues"

    def open_issue(self, action: Action) -> Issue:
        def existing() -> Issue | None:
            recent = self._issues.newest_by(self._login)
            return next((issue for issue in reversed(recent) if issue.key == action.key), None)

        def send() -> Issue:
            body = {"title": action.title, "body": action.body, "labels": list(action.labels)}
            issue = parse_issue(self._client.write("POST", self._base, body))
            self._require_own(issue.description)
            return issue

        return existing() or _send_once(send, existing)

    def change(self, action: Action) -> None:
        """The caller has just read the issue, and found it as the plan assumed."""
        assert action.issue is not None
        issue, comment = f"{self._base}/{action.issue}", f"{self._base}/comments/{action.post}"
        match action.type:
            case "comment" | "reply":
                self._comment(action.issue, action)
            case "edit" | "update_dashboard" if action.post:
                self._set("PATCH", comment, {"body": action.body})
            case "edit" | "update_dashboard":
                self._set("PATCH", issue, {"body": action.body})
            case "add_label":
                self._set("POST", f"{issue}/labels", {"labels": list(action.labels)})
            case "remove_label":
                self._set("DELETE", f"{issue}/labels/{quote(action.labels[0], safe='')}")
            case "reopen":
                self._reopen(action.issue)
            case "close":
                self._set("PATCH", issue, {"state": "closed", "state_reason": "completed"})
            case "retire" if action.post:
                self._set("DELETE", comment)
            case "retire":
                self._set("PATCH", issue, {"body": action.body, "state": "closed", "state_reason": "not_planned"})

    def _comment(self, number: int, action: Action) -> None:
        def send() -> Post:
            data = self._client.write("POST", f"{self._base}/{number}/comments", {"body": action.body})
            return self._require_own(parse_post(data, data["id"]))

        _send_once(send, lambda: self._issues.thread(number, fresh=True).post_with(action.key))

    def _reopen(self, number: int) -> None:
        def done() -> bool:
            thread = self._issues.thread(number, fresh=True)
            return thread.issue.open or thread.closed_again

        _send_once(lambda: self._client.write("PATCH", f"{self._base}/{number}", {"state": "open"}), done)

    def _set(self, verb: str, path: str, body: object = None) -> None:
        """A write that has the same effect when it arrives twice."""
        try:
            _send_once(lambda: self._client.write(verb, path, body), lambda: None)
        except GitHubError as error:
            if not (verb == "DELETE" and error.status == 404):
                raise

    def _require_own(self, post: Post) -> Post:
        """Posts that Stopgap cannot recognise would be made again by every sweep."""
        if post.author.login not in self._issues.accounts:
            advice = f'Add "{post.author.login}" to `accounts` in .github/stopgap.yml.'
            raise StopgapError(f"GitHub shows this token's posts as {post.author.login}, not {self._login}. {advice}")
        return post


def _send_once(send: Callable[[], Result], stored: Callable[[], Result | None]) -> Result:
    """GitHub can store a write and then answer 502, so it is looked for before it is sent again."""
    try:
        return send()
    except GitHubError as error:
        if not error.passing:
            raise
    return stored() or send()
