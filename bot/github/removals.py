"""The pull requests that remove markers: one for each branch, however often it is asked and however GitHub fails."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bot.github.client import GitHubError
from bot.github.issues import Issues, parse_post
from bot.plan import blocks
from bot.plan.actions import Action
from bot.plan.blocks import Record
from bot.plan.proposals import AUTOMATIC, REMOVALS, Proposal, Removal

_MOST_REVIEWERS = 15  # GitHub's limit


class Removals:
    def __init__(self, issues: Issues) -> None:
        self._issues, self._client = issues, issues.client
        self._path = f"/repos/{issues.repository.name}/pulls"

    def listing(self, most: int | None = None, **query: str) -> list[Removal]:
        """Those from the repository's own removal branches, whoever opened them. A fork can use any name."""
        here = self._issues.repository.name.lower()
        return [
            self._parse(pull)
            for pull in self._client.pages(self._path, most=most, within="", **query)
            if pull["head"]["ref"].startswith(REMOVALS)
            and (pull["head"].get("repo") or {}).get("full_name", "").lower() == here
        ]

    def of_branch(self, branch: str, record: Record) -> Removal | None:
        """The open one; or the one that this very command opened, should it have been closed since.

        The policy uses a branch once, so there any closed one counts.
        """
        found = self.listing(state="all", head=f"{self._issues.repository.name.partition('/')[0]}:{branch}")
        found = [pull for pull in found if pull.branch == branch]
        if not branch.startswith(AUTOMATIC):
            found = [pull for pull in found if pull.open or pull.record.asked == record.asked]
        return min(found, key=lambda pull: (not pull.open, pull.number), default=None)

    def open(self, action: Action, branch: str, record: Record) -> tuple[Removal, bool]:
        """Also whether it is a draft. Some plans have none in private repositories."""
        base = self._issues.repository.default_branch
        body = {"title": action.title, "body": action.body, "head": branch, "base": base}
        draft, tries = True, 0
        while True:
            try:
                return self._parse(self._client.write("POST", self._path, body | {"draft": draft})), draft
            except GitHubError as error:
                if draft and error.status == 422 and "draft" in str(error).lower():
                    draft = False
                    continue
                # It was stored before the 502, or another run opened it first.
                if (error.passing or error.status == 422) and (pull := self.of_branch(branch, record)):
                    return pull, draft
                tries += 1
                if not error.passing or tries == 2:
                    raise

    def update(self, pull: Removal, title: str, proposal: Proposal) -> Removal:
        """What people wrote around the section stays, and so does their title while the change is the same."""
        assert proposal.record
        record = replace(proposal.record, asked=pull.record.asked, backlog=pull.record.backlog)
        body = blocks.with_notice(pull.body, proposal.notice)
        if proposal.section:
            body = blocks.with_section(body, proposal.section)
        body = blocks.with_record(body, record)
        if body == pull.body:
            return pull
        fields = {"body": body}
        if pull.record.removes.keys() != record.removes.keys() or pull.record.keep != record.keep:
            fields["title"] = title
        if record.withdrawn:  # in one write with its record, so that it cannot be taken for a person's closing
            fields["state"] = "closed"
        self._client.write("PATCH", f"{self._path}/{pull.number}", fields)
        return replace(pull, open=not record.withdrawn, body=body, record=record)

    def ask_for_reviews(self, pull: Removal, owners: Sequence[str], login: str | None) -> tuple[str, ...]:
        """Gives those whom GitHub would not ask. It takes no e-mail address, and not the pull request's author."""
        names = [owner for owner in owners if owner.startswith("@") and owner[1:].lower() != (login or "").lower()]
        names = names[:_MOST_REVIEWERS]
        if not names or self._ask(pull, names):
            return ()
        if len(names) == 1:
            return tuple(names)
        return tuple(name for name in names if not self._ask(pull, [name]))  # one that it refuses spoils a request

    def _ask(self, pull: Removal, names: Sequence[str]) -> bool:
        own_teams = f"@{self._issues.repository.name.partition('/')[0]}/".lower()
        people = [name[1:] for name in names if "/" not in name]
        teams = [name.partition("/")[2] for name in names if name.lower().startswith(own_teams)]
        if len(people) + len(teams) < len(names):
            return False  # another organisation's team, whose name may be that of one here
        body = {"reviewers": people, "team_reviewers": teams}
        try:
            self._client.write("POST", f"{self._path}/{pull.number}/requested_reviewers", body)
        except GitHubError:
            return False
        return True

    def _parse(self, data: Any) -> Removal:
        post = parse_post(data, None)
        record = Record("")
        if post.block and post.author.login in self._issues.accounts:
            record = post.block
        is_open, merged = data["state"] == "open", bool(data.get("merged_at"))
        return Removal(data["number"], is_open, data["head"]["ref"], post.body, record, merged, bool(data.get("draft")))
