"""What to do for each kind and verdict: `rules/policy.yaml`, with a repository's changes on top."""

import typing
from dataclasses import asdict, dataclass, replace
from datetime import timedelta
from functools import cached_property
from typing import Any

from bot import rulebook
from bot.config import Grouping, PolicyChange
from bot.model import Kind, Verdict
from bot.verdicts import Assessment


@dataclass(frozen=True)
class Rule:
    add: tuple[str, ...] = ()
    remove: tuple[str, ...] = ()
    comment: bool = False
    reopen: bool = False
    follow_up: bool = False


@dataclass(frozen=True)
class Policy:
    reopen_after: timedelta | None
    remind_after: timedelta
    max_notifications: int
    backlog_per_week: int
    pull_requests: Grouping
    mention_owners: bool
    labels: dict[Kind, tuple[str, ...]]
    rules: dict[tuple[Kind, Verdict], Rule]
    owned_labels: frozenset[str]  # in lower case: those that Stopgap takes off when they no longer apply

    @cached_property
    def all_labels(self) -> frozenset[str]:
        """In lower case, every label that Stopgap may add or remove."""
        return self.owned_labels | {name.lower() for rule in self.rules.values() for name in rule.remove}

    def rule(self, item: Assessment) -> Rule:
        rule = self.rules[item.marker.kind, item.verdict]
        if item.marker.from_prose:  # a guess reopens nothing, whatever the policy
            return replace(rule, reopen=False)
        return rule


def resolve_policy(change: PolicyChange) -> Policy:
    default, own = rulebook.load("policy"), _given(asdict(change))
    merged = default | own
    labels = {kind: tuple(names) for kind, names in (default["labels"] | own["labels"]).items()}
    rules = {}
    for kind in typing.get_args(Kind):
        for verdict in typing.get_args(Verdict):
            values: dict[str, Any] = {}
            for layer in (default, own):
                values |= _given(layer["verdicts"].get(verdict, {}))
                values |= _given(layer["kinds"].get(kind, {}).get(verdict, {}))
            values |= {key: tuple(values.get(key, ())) for key in ("add", "remove")}
            rules[kind, verdict] = Rule(**values)
    owned = [
        *labels.values(),
        *(rule.add for rule in rules.values()),
        # The default verdict labels stay Stopgap's own, so that a repository that renames them is rid of the old ones.
        *(rule.get("add", ()) for rule in default["verdicts"].values()),
    ]
    reopen_after = None
    if merged["reopen_after_days"] != "never":
        reopen_after = timedelta(merged["reopen_after_days"])
    return Policy(
        reopen_after=reopen_after,
        remind_after=timedelta(merged["remind_after_days"]),
        max_notifications=merged["max_notifications"],
        backlog_per_week=merged["backlog_per_week"],
        pull_requests=merged["pull_requests"],
        mention_owners=merged["mention_owners"],
        labels=labels,
        rules=rules,
        owned_labels=frozenset(name.lower() for names in owned for name in names),
    )


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}
