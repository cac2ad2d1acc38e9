"""The writes of a sweep to an issue."""

from dataclasses import replace
from typing import Any

from bot.diagnosis import Diagnosis
from bot.flows.rehearsal.stage import AWKWARD, LABELS, TITLE, Facts, Stage, Step
from bot.github.writer import Writer
from bot.plan import blocks
from bot.plan.actions import Action, ActionType
from bot.render.markdown import MAX_BODY

_TEXT = "`stopgap doctor --rehearse` wrote this."


class IssueSteps:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._writer = stage, Writer(stage.issues(), stage.login)
        self._number = 0
        self._record = stage.record("issue", "tracked")

    def all(self) -> list[Step]:
        later = {
            "listing": self._list,
            "description": self._edit,
            "comment": self._comment,
            "comment edit": self._edit_comment,
            "comment gone": self._delete_comment,
            "labels": self._label,
            "closing": self._close,
            "reopening": self._reopen,
            "retiring": self._retire,
        }
        return [Step("issue", self._open), *(Step(topic, run, lambda: self._number) for topic, run in later.items())]

    def _change(self, type: ActionType, wanted: Facts, **fields: Any) -> None:
        self._writer.change(Action(type, self._number, "", **fields))
        self._stage.expect_thread(self._number, wanted)

    def _open(self) -> Diagnosis:
        stage, title, body = self._stage, f"{TITLE}: {AWKWARD}", self._stage.post(_TEXT, self._record)
        action = Action("open_tracking", None, "", self._record.key, title=title, body=body, labels=LABELS[:1])
        self._number = self._writer.open_issue(action).ref.number
        stage.opened.add(self._number)
        wanted = {"the title": title, "the author": stage.login, "the hidden block": self._record}
        stage.expect_thread(self._number, wanted | {"the description": body, "the set of labels": [LABELS[0]]})
        return Diagnosis("ok", f"Opened #{self._number} as {stage.login}, with a label and a hidden block.")

    def _list(self) -> Diagnosis:
        """A sweep that did not find its own issue would open another."""
        stage = self._stage

        def read() -> Facts:
            by_author, by_label = stage.issues().newest_by(stage.login), stage.issues().listing(labels=LABELS[0])
            return {
                f"#{self._number} by its {what}": next(("there" for one in found if one.key == self._record.key), None)
                for what, found in (("author", by_author), ("label", by_label))
            }

        stage.expect("In the listings", read, {f"#{self._number} by its {by}": "there" for by in ("author", "label")})
        return Diagnosis("ok", "It is found by its author and by its label.")

    def _edit(self) -> Diagnosis:
        record = self._stage.record("issue", "outlived")
        room = MAX_BODY - len(self._stage.post(_TEXT, record).encode())
        body = self._stage.post(_TEXT + (" filler" * room)[:room], record)
        self._change("update_dashboard", {"the hidden block": record, "the description": body}, body=body)
        return Diagnosis("ok", f"Edited to {MAX_BODY:,} bytes, the most that Stopgap writes.")

    def _comment(self) -> Diagnosis:
        self._write_comment("comment", "tracked", post=None)
        return Diagnosis("ok", "Posted with a hidden block.")

    def _edit_comment(self) -> Diagnosis:
        if not (post := self._comment_id()):
            return Diagnosis("skip", "There is no comment.")
        self._write_comment("edit", "outlived", post=post)
        return Diagnosis("ok", "Its hidden block was changed.")

    def _write_comment(self, type: ActionType, verdict: str, post: int | None) -> None:
        record = self._stage.record("comment", verdict)
        body = self._stage.post(_TEXT, record)
        wanted = {"the number of comments": 1, "the comment's author": self._stage.login}
        wanted |= {"the comment's hidden block": record, "the comment": body}
        self._change(type, wanted, key=record.key, body=body, post=post)

    def _delete_comment(self) -> Diagnosis:
        if not (post := self._comment_id()):
            return Diagnosis("skip", "There is no comment.")
        self._change("retire", {"the number of comments": 0}, post=post)
        return Diagnosis("ok", "Deleted, as a repeated one would be.")

    def _comment_id(self) -> int | None:
        comments = self._stage.issues().thread(self._number, fresh=True).comments
        return next((post.id for post in comments if post.author.login == self._stage.login), None)

    def _label(self) -> Diagnosis:
        self._change("add_label", {"the set of labels": sorted(LABELS), **self._last("labeled")}, labels=LABELS[1:])
        self._change("remove_label", {"the set of labels": [LABELS[0]], **self._last("unlabeled")}, labels=LABELS[1:])
        return Diagnosis("ok", "A new one was added and removed, each with its event.")

    def _close(self) -> Diagnosis:
        wanted = {"the state": "closed", "the reason": "completed", "who closed it": self._stage.login}
        self._change("close", {**wanted, **self._last("closed")})
        return Diagnosis("ok", "Closed as completed, and GitHub says by whom.")

    def _reopen(self) -> Diagnosis:
        self._change("reopen", {"the state": "open", **self._last("reopened")})
        return Diagnosis("ok", "Reopened, with the event that keeps Stopgap from doing so twice.")

    def _retire(self) -> Diagnosis:
        record = replace(self._record, key=blocks.RETIRED)
        wanted = {"the state": "closed", "the reason": "not_planned", "the hidden block": record}
        self._change("retire", wanted, body=self._stage.post(_TEXT, record))
        return Diagnosis("ok", "Edited and closed as not planned, in one write.")

    def _last(self, event: str) -> Facts:
        return {"the last event": f"{event} by {self._stage.login}"}
