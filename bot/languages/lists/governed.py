"""Where an entry applies, and why its tests may be in doubt."""

from bot.languages.lists import FAILING
from bot.languages.lists.entry import Entry
from bot.languages.lists.reader import entries
from bot.syntax.conditions import UNKNOWN, Conditions
from bot.syntax.governed import Governed, SkipSite, doubted, incomplete
from bot.syntax.selectors import Selector, fits


def _conditions(site: SkipSite) -> Conditions:
    """Most lists are for one job or platform, and only that job knows."""
    assert isinstance(site.skip, Entry)
    if site.skip.applies is None:
        return Conditions((UNKNOWN,))
    return Conditions(site.skip.applies)


def _tests(site: SkipSite, selectors: list[Selector]) -> list[Selector]:
    test = site.skip.scope.name
    for other in entries(site.source):
        if other.name == FAILING and other.start != site.skip.start and _covers(other.scope.name, test):
            line = site.source.line_of(other.start)
            return doubted(
                site, selectors, f"Line {line} expects it to fail too, which may hide a failure. Merge the two."
            )
    if selectors:
        return selectors
    return incomplete(site, [], f"Stopgap cannot tell which results are those of the entry `{test}`.")


def _covers(listed: str, test: str) -> bool:
    if "*" in listed:
        return fits(test, listed)
    return test.startswith(listed) and not test[len(listed) :][:1].replace("_", "a").isalnum()


GOVERNED = Governed(_conditions, _tests)
