"""A shell's conditions are not read, so the platforms of a skip that has one must be declared."""

import re

from bot.languages.bats.reader import guard
from bot.syntax.conditions import UNKNOWN, Conditions
from bot.syntax.governed import Governed, SkipSite


def _conditions(site: SkipSite) -> Conditions:
    source, skip = site.source, site.skip
    above = source.code[max(skip.scope.body, 0) : skip.start]
    is_reached = skip.scope.is_test or skip.scope.name in ("setup", "setup_file")
    is_plain = is_reached and skip.name == "skip"
    if not is_plain or guard(source, skip.start, skip.scope.body) or re.search(r"\b(?:return|do)\b|&&|\|\|", above):
        return Conditions((UNKNOWN,))
    return Conditions()


GOVERNED = Governed(_conditions)
