"""The first release edited only a notice's list. The words around that go at the next edit."""

import re

_START = "<!-- stopgap:status -->"
_END = "<!-- /stopgap:status -->"
_WAYS_OUT = "**Ways out**"
_OPENING = (
    r"(?m)^.*(?:so it takes a person to decide|so nothing tracks (?:it|them) now|or keep it for good"
    r"|and needs? a decision|upkeep and does nothing|The (?:evidence is|results are) below|this repository supports"
    r"|mislead whoever reads them|may have gone away unnoticed)\.\n+"
)
_CLOSING = (
    r"(?m)^(?:\*\*Ways out\*\*|- \*\*|  - |Write a command as a comment|I am reopening this|If nothing changes, I will"
    r"|I will (?:not reopen|close) this issue|If this issue is closed with nothing|<sub>Posted by Stopgap).*\n*"
)


def without_fixed_words(body: str) -> str:
    """Only lines that Stopgap wrote are taken out."""
    head, _, rest = body.partition(_START)
    section, _, tail = rest.partition(_END)
    own, footer, added = tail.partition("</sub>")
    if _WAYS_OUT not in own or not footer:
        return body
    tail = re.sub(_CLOSING, "", own + footer) + added.lstrip("\n")
    return re.sub(_OPENING, "", head) + _START + section + _END + tail
