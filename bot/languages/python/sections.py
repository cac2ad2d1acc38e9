"""Parts of a file that can be parsed alone. To parse all of each test file would double the time of a scan."""

import re
from bisect import bisect_right
from typing import NamedTuple

from bot.syntax.source import Source

# A line that begins a definition, or any other statement at the top level. `^` would be slower than `\n`.
_LINE = re.compile(r"""\n(?:([ \t]*+)(@|(?:async +)?def |class +(\w+))|[^\s")\]}])""")


class Owner(NamedTuple):
    """A class at the top level."""

    name: str
    start: int  # of its `class` line


class Section(NamedTuple):
    """From the first decorator of a top-level definition, or of a member of a top-level class, to the next."""

    start: int
    end: int
    owner: Owner | None = None  # if it begins inside a class


def section_at(source: Source, offset: int) -> Section:
    sections = source.once(_sections)
    return sections[bisect_right(sections, offset, key=lambda section: section.start) - 1]


def _sections(source: Source) -> list[Section]:
    sections = [Section(0, len(source.text))]
    owner = None
    member_indent = None
    is_decorated = False
    for line in _LINE.finditer("\n" + source.code):  # so each match starts at the offset of its line
        indent, keyword, class_name = len(line[1] or ""), line[2], line[3]
        if not indent:
            owner, member_indent = None, None
        if not keyword:
            continue
        is_later_member = member_indent is not None and indent <= member_indent
        if not is_decorated and (not indent or is_later_member):
            sections[-1] = sections[-1]._replace(end=line.start())
            sections.append(Section(line.start(), len(source.text), owner))
        if owner and (member_indent is None or is_later_member):
            member_indent = indent  # the first member stays with the head of its class, which needs a body
        if class_name and not indent:
            owner = Owner(class_name, line.start())
        is_decorated = keyword == "@"
    return sections
