"""Small pieces of English that every kind of output shares."""

from collections.abc import Sequence

NOUNS = {
    "workaround": "workaround",
    "skip": "skip",
    "gate": "gate",
    "todo": "TODO",
    "version": "version test",
}  # by a marker's category
STATES = {"on": "on", "off": "off", "conditional": "on in some builds", "mentioned": "named in comments only"}


def count(number: int, noun: str) -> str:
    return f"{number:,} {plural(noun, number)}"


def plural(noun: str, number: int) -> str:
    if number == 1:
        return noun
    return f"{noun}s"


def listed(items: Sequence[str], total: int | None = None) -> str:
    """Such as "a, b and c", or "a, b and 5 more" when there are `total` in all."""
    more = (total or 0) - len(items)
    words = list(items)
    if more > 0:
        words.append(f"{more:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def printable(text: str) -> str:
    """One line, with no control character or stray byte that a terminal or a browser would act on."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else "\N{REPLACEMENT CHARACTER}" for char in text)
