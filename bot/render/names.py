"""What posts and titles call a marker. Only a macro has a name of its own; the rest go by their file."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from bot.model import Marker
from bot.render.words import NOUNS, listed


def names(markers: Iterable[Marker], shown: Callable[[str], str] = str) -> str:
    """Such as "WORKAROUND_A and the skips in a_test.go". `shown` makes text from the code safe to post.

    No markers give no text: the templates leave out a paragraph that would be about nothing.
    """
    if not (markers := list(markers)):
        return ""
    found = Counter(("", m.name) if m.is_macro else (NOUNS[m.kind], m.file_name) for m in markers if m.in_code)
    phrases = [
        f"the {noun}{'s' * (number > 1)} in {shown(text)}" if noun else shown(text)
        for (noun, text), number in sorted(found.items())[:3]
    ]
    return listed(phrases, len(found)) or "this issue's stopgap"


def inert(text: str) -> str:
    """For a title, where a code span is no protection: nothing is left that can mention or refer."""
    return re.sub(r"[^A-Za-z0-9_.+-]|(?i:(?<=gh)-(?=\d))", "_", text)[:55]


def person(login: str) -> str:
    """With no @, so that no one is mentioned. It may come from a hidden block, which maintainers can edit."""
    return re.sub(r"[^A-Za-z0-9_-]", "", login)
