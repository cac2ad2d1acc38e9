"""Names with their declarations and uses. Comparing those before and after a patch shows what it orphaned or broke."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from bot.syntax.change import Change, Fault


@dataclass
class Binding:
    """One variable, function or import, by the offsets of its name. With no declaration, it comes from elsewhere."""

    name: str
    declarations: list[int] = field(default_factory=list)
    uses: list[int] = field(default_factory=list)  # less those in its own code
    writes: list[int] = field(default_factory=list)  # which need it declared, and do not keep it in use


def orphaned(change: Change, before: Iterable[Binding], after: Iterable[Binding]) -> Iterator[Binding]:
    """Those of `after` that only the removed code used."""
    used = {at for binding in before if binding.uses for at in binding.declarations}
    for binding in after:
        if binding.uses or binding.name not in change.removed_words:
            continue
        if any(change.was_at(at) in used for at in binding.declarations):
            yield binding


def undeclared(change: Change, before: Iterable[Binding], after: Iterable[Binding]) -> Iterator[Fault]:
    """The uses of names that have lost their every declaration, and were given no new one."""
    renewed: set[int] = set()
    for binding in after:
        if any(change.was_at(at) is None for at in binding.declarations):
            renewed.update(binding.uses, binding.writes)
    for binding in filter(lambda binding: is_gone(change, binding), before):
        for use in [*binding.uses, *binding.writes]:
            if (at := change.is_at(use)) is not None and at not in renewed:
                yield Fault(change.after, at, still_used(binding.name))


def is_gone(change: Change, binding: Binding) -> bool:
    return bool(binding.declarations) and all(change.is_at(at) is None for at in binding.declarations)


def still_used(name: str) -> str:
    return f"`{name}` is still used here, and its only declaration would go"
