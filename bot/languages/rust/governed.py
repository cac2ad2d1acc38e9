"""The `#[cfg]` attributes of a test, and of the modules around it."""

import re
from collections import Counter

from bot.syntax.braces import head_start
from bot.syntax.conditions import Conditions
from bot.syntax.governed import Governed, SkipSite, by_branches
from bot.syntax.source import Source

_CFG = re.compile(r"#!?\[\s*cfg\s*\(")


def _conditions(site: SkipSite) -> Conditions:
    source, skip = site.source, site.skip
    around = []
    for brace in (source.code.find("{", skip.end), *source.enclosing(skip.start, "{")):
        for attribute in _CFG.finditer(source.code, head_start(source, brace), brace):
            around.append(source.folded(attribute.end(), source.closing(attribute.end() - 1) - 1))
    has_namesake = source.once(_functions)[skip.scope.name.rpartition("::")[2]] > 1
    return by_branches(site).around_test((text for text in around if text != "test"), has_namesake=has_namesake)


def _functions(source: Source) -> Counter[str]:
    return Counter(re.findall(r"\bfn\s+(\w+)", source.code))


GOVERNED = Governed(_conditions)
