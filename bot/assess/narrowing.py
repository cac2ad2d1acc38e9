"""The fewest words, such as `windows`, that tell the platforms where a skip must stay from those where it may go."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations

from bot import rulebook
from bot.assess.platform_names import Term, family_of
from bot.assess.platforms import where_of
from bot.runs import RunSummary
from bot.syntax.skips.narrowing import Narrowing

_Words = tuple[str, ...]


def narrowing_of(summary: RunSummary, declared: Sequence[str], *, features: bool) -> Narrowing:
    """`declared` are the config's platforms. With `features`, each word of a condition names a platform."""
    passing = [runs.platform for runs in summary.proven]
    staying = [_without_denials(runs.platform) for runs in summary.unproven]
    found = [_telling_words(platform, passing) for platform in staying]
    choices: list[_Words] = []
    if all(found):
        choices = [words for words in sorted(set(found)) if not any(set(other) < set(words) for other in found)]

    def is_spent(condition: str) -> bool:
        where = where_of([condition], declared, features=features)
        if not where or where.picks_variants:
            return False
        return any(map(where.holds_on, passing)) and not any(map(where.may_hold_on, staying))

    return Narrowing(tuple(choices), partial(_is_wider, choices), is_spent)


def _without_denials(platform: str) -> str:
    """One that has never reported is named after its condition, as in `linux+not arm64`."""
    return "+".join(part for part in platform.split("+") if not part.startswith("not "))


def _telling_words(platform: str, passing: Sequence[str]) -> _Words:
    """Empty if there are none."""
    shown = []
    for family in rulebook.load("platforms")["families"]:
        words = [word for word in family if Term(frozenset([word])).holds_on(platform)]
        if len(words) == 1:
            shown += words
    for size in range(1, len(shown) + 1):
        for chosen in combinations(shown, size):
            if not any(map(Term(frozenset(chosen)).may_hold_on, passing)):
                return chosen
    return ()


def _is_wider(choices: Sequence[_Words], condition: str) -> bool:
    where = where_of([condition], ())
    if not where or where.picks_variants:
        return False
    return all(any(_implies(words, term) for term in where.terms) for words in choices)


def _implies(words: _Words, term: Term) -> bool:
    ruled_out = {other for word in words for other in family_of(word) if other != word}
    return term.has <= set(words) and term.lacks <= ruled_out
