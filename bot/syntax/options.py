"""The options of a command that a user typed, for a driver that has to replace some."""

from collections.abc import Collection, Sequence


def without(words: Sequence[str], flags: Collection[str] = (), with_value: Collection[str] = ()) -> list[str]:
    """A value may be the next word, or follow an equals sign."""
    kept = []
    remaining = iter(words)
    for word in remaining:
        if word in with_value:
            next(remaining, None)
        elif word.partition("=")[0] not in (*flags, *with_value):
            kept.append(word)
    return kept


def values(words: Sequence[str], *names: str) -> list[str]:
    """Those of an option that has these names, in order."""
    found = []
    for word, following in zip(words, [*words[1:], ""], strict=False):
        name, equals, value = word.partition("=")
        if name in names:
            found.append(value if equals else following)
    return found


def split_at_dashes(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """What stands before `--`, and what after."""
    end = words.index("--") if "--" in words else len(words)
    return list(words[:end]), list(words[end + 1 :])


def batches(names: Sequence[str], most_characters: int = 20_000) -> list[list[str]]:
    """Windows limits a command line, and CTest a regular expression, to about 32,000 characters."""
    made: list[list[str]] = []
    room = 0
    for name in names:
        if len(name) >= room:
            made.append([])
            room = most_characters
        made[-1].append(name)
        room -= len(name) + 1
    return made
