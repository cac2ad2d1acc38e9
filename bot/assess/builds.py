"""The values that the preprocessor's macros can have, in the builds that a project supports."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

from bot.assess.floors import Floor
from bot.syntax.evaluation import Ranges, truth_of
from bot.syntax.expressions import names_in, parse

_MOST_NAMES = 3  # of `versions` in one condition: each triples the work


@dataclass(frozen=True)
class Build:
    """Some of the supported builds. A macro that it does not name may have any value, or none."""

    ranges: Ranges = field(default_factory=dict)
    defined: Mapping[str, bool] = field(default_factory=dict)

    def truth(self, text: str) -> bool | None:
        """What an `#if` comes to in all of them."""
        tree = parse(text)
        if not tree:
            return None
        return truth_of(tree, self.ranges, self.defined)


def floors_cited(texts: Iterable[str], floors: Mapping[str, Floor]) -> list[Floor]:
    """Those whose versions the expressions test."""
    macros = {name for text in texts if (tree := parse(text)) for name in names_in(tree)}
    return [floor for floor in floors.values() if floor.macros & macros]


def builds(texts: Sequence[str], floors: Mapping[str, Floor]) -> list[Build]:
    """Between them, every supported build, as far as these expressions can tell builds apart."""
    known = [floor for floor in floors_cited(texts, floors) if not floor.fault][:_MOST_NAMES]
    found = []
    for releases in product(*(floor.releases for floor in known)):
        found.append(Build({macro: span for release in releases for macro, span in release.items()}))
    return found
