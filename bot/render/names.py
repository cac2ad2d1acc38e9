"""What posts and titles call a marker. Only a macro has a name of its own; the rest go by their file."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from bot.model import Marker
from bot.render.words import NOUNS, listed, plural


def names(markers: Iterable[Marker], shown: Callable[[str], str] = str) -> str:
    """Such as "WORKAROUND_A and the skips in a_test.go". `shown` makes text from the code safe to post.

    No markers give no text: the templates leave out a paragraph that would be about nothing.
    """
    if not (markers := list(markers)):
        return ""
    macros = sorted({marker.name for marker in markers if marker.in_code and marker.is_macro})
    others = Counter((NOUNS[m.kind], m.file_name) for m in markers if m.in_code and not m.is_macro)
    phrases = [shown(name) for name in macros]
    for (noun, file_name), number in sorted(others.items()):
        phrases.append(f"the {plural(noun, number)} in {shown(file_name)}")
    return listed(phrases[:3], len(phrases)) or "this issue's stopgap"


def inert(text: str) -> str:
    """For a title, where a code span is no protection: nothing is left that can mention or refer."""
    return re.sub(r"[^A-Za-z0-9_.+-]|(?i:(?<=gh)-(?=\d))", "_", text)[:55]


def person(login: str) -> str:
    """With no @, so that no one is mentioned. It may come from a hidden block, which maintainers can edit."""
    return re.sub(r"[^A-Za-z0-9_-]", "", login)
