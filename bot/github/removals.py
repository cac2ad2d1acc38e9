"""The pull requests of `/stopgap remove`: one for each branch, however often it is asked and however GitHub fails."""

from dataclasses import replace
from typing import Any

from bot.github.client import GitHubError
from bot.github.issues import Issues, parse_post
from bot.plan import blocks
from bot.plan.actions import Action
from bot.plan.blocks import Record
from bot.plan.proposals import REMOVALS, Removal


class Removals:
    def __init__(self, issues: Issues) -> None:
        self._issues, self._client = issues, issues.client
        self._path = f"/repos/{issues.repository.name}/pulls"

    def listing(self, **query: str) -> list[Removal]:
        """Those from the repository's own removal branches, whoever opened them. A fork can use any name."""
        here = self._issues.repository.name.lower()
        return [
            self._parse(pull)
            for pull in self._client.pages(self._path, most=None, within="", **query)
            if pull["head"]["ref"].startswith(REMOVALS)
            and (pull["head"].get("repo") or {}).get("full_name", "").lower() == here
        ]

    def of_branch(self, branch: str, record: Record) -> Removal | None:
        """The open one; or the one that this very command opened, should it have been closed since."""
        found = self.listing(state="all", head=f"{self._issues.repository.name.partition('/')[0]}:{branch}")
        found = [pull for pull in found if pull.branch == branch and (pull.open or pull.record.asked == record.asked)]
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

    def update(self, pull: Removal, title: str, section: str, record: Record) -> None:
        """What people wrote around the section stays, and so does their title while the change is the same."""
        body = blocks.with_record(blocks.with_section(pull.body, section), replace(record, asked=pull.record.asked))
        if body == pull.body:
            return
        fields = {"body": body}
        if pull.record.removes.keys() != record.removes.keys() or pull.record.keep != record.keep:
            fields["title"] = title
        self._client.write("PATCH", f"{self._path}/{pull.number}", fields)

    def _parse(self, data: Any) -> Removal:
        post = parse_post(data, None)
        record = Record("")
        if post.block and post.author.login in self._issues.accounts:
            record = post.block
        return Removal(data["number"], data["state"] == "open", data["head"]["ref"], post.body, record)
