"""Fits text into a terminal's 80 columns."""

import unicodedata
from collections.abc import Iterator

from bot.render.words import printable

WIDTH = 80


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in text)


def padded(text: str, room: int) -> str:
    return text + " " * (room - width(text))


def shortened(text: str, room: int) -> str:
    """The middle goes, since paths, tests and tickets differ most at their ends."""
    text = printable(text)
    if width(text) <= room:
        return text
    head = _start(text, (room - 1) // 3)
    return f"{head}…{_start(text[::-1], room - 1 - width(head))[::-1]}"


def _start(text: str, room: int) -> str:
    text = text[:room]
    while text and width(text) > room:
        text = text[:-1]
    return text


def wrapped(text: str, indent: int = 0) -> str:
    """Never inside a word, so that a name or a path can be copied. One that no line can hold is shortened."""
    return "\n".join(" " * indent + line for line in _lines(printable(text), WIDTH - indent))


def _lines(text: str, room: int) -> Iterator[str]:
    if width(text) <= room:
        yield text
        return
    line = ""
    for word in (shortened(word, room) for word in text.split()):
        if not line:
            line = word
        elif width(line) + 1 + width(word) > room:
            yield line
            line = word
        else:
            line += f" {word}"
    yield line


def whole(id: str, indent: int) -> str:
    """An id on a line of its own. It is there to be typed, so the indent gives way and the id never does."""
    id = printable(id)
    return " " * min(indent, WIDTH - width(id)) + id
