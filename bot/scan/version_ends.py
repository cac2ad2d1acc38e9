"""Reads the version that a comment waits for, in the words that people use: "when we drop Python 3.8".

The comment is first put in plain words: one spelling for each name, and no filler. Then each condition in it is tried
against the forms below.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bot import rulebook

_NUMBER = r"v?\d{1,4}(?:\.\d{1,4}){0,2}(?:\.[x*])?(?![\w%]|\.\d|-\d\d-| ?(?:[mn]?s|sec\w*|[kmg]i?b|bits?|bytes?)\b)"
_NO_NAME = r"(?:we|it|is|to|for|of|on|in|at|least|than|and|or|support|minimum|drop\w*|older|below|before)\b"
_NAME = rf"(?!{_NO_NAME})(?P<name>@?[a-z](?:[\w.+/-]{{0,60}}[\w+])?)"
_VERSIONS = (
    rf"(?:(?P<sign>[<>]=?|==?) )?(?P<numbers>{_NUMBER}(?:(?:, |,? (?:and|or|&|to) |[/-])(?:(?P=name) )?{_NUMBER})*)"
    r"(?P<tail>\+| (?:and|or) (?:older|earlier|below|lower|newer|later|above|higher|up|greater))?"
)
_SUBJECT = rf"(?:{_NAME} )?{_VERSIONS}"
_BECOMES = r"(?:is|are|becomes?|gets?|goes|reach(?:es)?|hits?)"
_RAISE = r"(?:bump|rais|increas|updat|upgrad|mov|set)"
_DROPPED = r"(?:dropped|eol|no longer (?:supported|needed)|not supported any ?(?:more|longer)|unsupported|retired|gone)"
_OF = r"(?: support| compat\w*)?(?: for| of| with| on)?"


class _Form(NamedTuple):
    hint: str  # a short pattern that every match has. The long one takes longer to compile than most scans to use.
    pattern: str  # of what follows "when", "once" and the like
    drops: bool = False  # it names the last version to go, and not the first to stay
    needs_task: bool = False  # alone, it could as well tell what went wrong: "crashes when numpy >= 2"


_FORMS = (
    _Form(
        "drop|stop|support",
        rf"(?:\S+ )?(?:drops?|stops? (?:supporting|using|testing)|(?:removes?|ends?) support){_OF} {_SUBJECT}",
        drops=True,
    ),
    _Form(
        "no longer",
        rf"(?:\S+ )?no longer (?:need to |have to )?(?:supports?|supporting|cares? about){_OF} {_SUBJECT}",
        drops=True,
    ),
    _Form(
        "we do",
        rf"we (?:don't|do not) (?:need to |have to )?(?:support|care about){_OF} {_SUBJECT}",
        drops=True,
        needs_task=True,
    ),
    _Form(
        "dropping|support|eol",
        rf"(?:dropping|removing support|no longer supporting|eol|end of support){_OF} {_SUBJECT}",
        drops=True,
        needs_task=True,
    ),
    _Form(
        "dropped|eol|no longer|support|retired|gone",
        rf"(?:support (?:for|of) )?{_SUBJECT}(?: support| compat\w*)? {_BECOMES} {_DROPPED}",
        drops=True,
    ),
    _Form(
        "is removed|ends|eol|drop",
        rf"(?:support (?:for|of) )?{_SUBJECT}(?: support)? (?:is removed|ends|eol|dropped|drop)\b",
        drops=True,
        needs_task=True,
    ),
    _Form(
        "require|depend on|support",
        rf"(?:we (?:require|depend on|support only|only support)|\S+ requires) {_SUBJECT}",
    ),
    _Form(
        "^we ",
        rf"we (?:are on|need|target|(?:upgrade|update|move|switch|bump|migrate) to) {_SUBJECT}",
        needs_task=True,
    ),
    _Form(
        r"^\w+ing ",
        rf"(?:requiring|(?:upgrading|updating|moving|switching|bumping) to) {_SUBJECT}",
        needs_task=True,
    ),
    _Form(
        "minimum",
        rf"(?:we {_RAISE}e? |{_RAISE}p?ing )?minimum(?: of| for)?(?: {_NAME})?(?: {_BECOMES})?(?: {_RAISE}p?ed)?"
        rf"(?: to)? (?:(?P=name) )?{_VERSIONS}",
    ),
    _Form(
        "minimum",
        rf"(?:we {_RAISE}e? )?minimum (?:{_BECOMES} )?(?:{_RAISE}p?ed )?(?:to )?{_SUBJECT}",
    ),
    _Form(
        "minimum",
        rf"{_NAME} minimum (?:{_BECOMES} )?(?:{_RAISE}p?ed to )?{_VERSIONS}",
    ),
    _Form(
        "minimum|required",
        rf"{_SUBJECT} {_BECOMES} (?:minimum|required)",
    ),
    _Form(
        r"^(?:we|\w+ing) .* to ",
        rf"(?:we {_RAISE}e? |{_RAISE}p?ing ){_NAME} to {_VERSIONS}",
        needs_task=True,
    ),
    _Form(
        "ed to |>",
        rf"{_NAME} (?:is {_RAISE}p?ed to |(?:is )?(?=>)){_VERSIONS}",
        needs_task=True,
    ),
    _Form(
        r"\+",
        rf"{_SUBJECT}(?<=\+)",
        needs_task=True,
    ),
)
# After "in", "on" or "with", and in the brackets of a TODO.
_PLACE = rf"(?:minimum )?{_NAME} {_VERSIONS}"
_LEAD = r"\b(?:(?P<condition>when(?:ever)?|once|after|until|till|as soon as|if(?= we ))|in|on|with|for|from) "
_TAG = r"\b(?:todo|fixme|xxx) ?(?:[(\[](?:[\w@-]+, )?|(?:\([\w@-]+\))?[:,-]? ?[(\[]?)"

_TODO = r"\b(?:todo|fixme|xxx)\b"
_REMOVES = r"(?:remov|delet|drop|revert|re-?enabl|uncomment)"
_CHANGES = (
    rf"(?:{_REMOVES}|us|replac|switch|simplif|clean|chang|inlin|migrat|convert|rewrit|refactor|get rid|mov|enabl)"
)
_TASK = (
    rf"{_TODO}(?:\([^)]*\))?\W*$"
    rf"|{_TODO}(?:.*?(?:[^\w ]|\b(?:can|could|should|and|just|please)))? ?{_CHANGES}[ey]?\b(?:(?!\. ).)*$"
    rf"|(?:^|[^\w ] ?|\b(?:can|should|and|please) ){_REMOVES}e?(?: (?:this|these|it|me|workaround)\b(?:(?!\. ).)*| )$"
    rf"|\b(?:can|could|should|may|to) (?:\w+ )?(?:be {_CHANGES}\w*ed|go)\b(?:(?!\. ).)*$"
)
_NO_END = r"\b(?:even|especially|also|(?:not|n't|never) (?:be )?(?:remov|delet|drop)\w*(?: \w+)?) $"
_PAST = r"\b(?:was|were|broke|began|started|happened|added|introduced)\b[^.,;:]*$"

_PLAIN_WORDS = (
    (r"[`\"]", ""),
    (r"≥", ">="),
    (r"≤", "<="),
    (r"\b(?:py|python)([23])(\d\d?)\b(?!\.\d)", r"python \1.\2"),
    (r"\b(c?python|py|go|golang|node(?:\.?js)?|rustc?|gcc|clang|cuda|rocm|cmake)[-_]?(?=v?\d)", r"\1 "),
    (r"(?<=[a-z])[-@](?=\d+\.\d)", " "),
    (r"\b(?:cpython|py)(?= )", "python"),
    (r"\bnode\.?js\b", "node"),
    (r"\bgolang\b", "go"),
    (r"\brustc\b", "rust"),
    (r"\bmsrv\b", "minimum rust"),
    (r"\bend[ -]of[ -]life\b|\beol'?e?d\b", "eol"),
    (r"\b(?:has|have) been\b", "is"),
    (r"(?:\bhas|\bhave|'ve|(?<=once we)) (drop|stop)ped\b", r" \1"),
    (r"(?:\bhas|\bhave|'ve) (remove|require|upgrade|update|move|raise)d\b", r" \1"),
    (r"\b(?:the|our|its|an?|\w+'s|versions?|officially|finally|fully|completely|all)\b(?![-./])", ""),
    (r"(?<=we )(?:can|will|are able to) ", ""),
    (r"\s+", " "),
    (r"\b(?:min|minimum|minimal|oldest|lowest|baseline)\b\.?(?: (?:supported|required|requirement))*", "minimum"),
    (r"(?<=\w) (?:supported|required|requirement)(?= is )", ""),
    (r"\b(?:at least|greater than or equal to)\b", ">="),
    (r"\b(?:(?:older|less|lower|earlier) than|prior to|before|below)(?= v?\d)", "<"),
    (r" ?([<>]=?|==?) ?", r" \1 "),
    (r"(>=|<) ([a-z][\w.-]*) (?=v?\d)", r"\2 \1 "),
)
MAY_NAME_A_VERSION = re.compile(r"(?i)\d\.[\dx]|[a-z>=][ -]?v?\d\d?\b|py(?:thon)?\d")
_HAS_A_VERSION = re.compile(rf"(?<![^ ]){_NUMBER}")  # in plain words
_MAY_WAIT = re.compile(
    r"(?i)when|once|after|till?|soon|if\s|todo|fixme|xxx|remov|delet|drop|revert|enabl|uncomm|be\s|go\b"
)


class VersionEnd(NamedTuple):
    name: str
    minimum: str  # that ends it
    is_certain: bool  # that this is a version, even if nothing is known of the name


def version_end(comment: str, path: str) -> VersionEnd | None:
    """The first in the comment."""
    if not MAY_NAME_A_VERSION.search(comment) or not _MAY_WAIT.search(comment):
        return None
    text = comment.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    for pattern, plain in _PLAIN_WORDS:
        text = re.sub(pattern, plain, text)
    if not _HAS_A_VERSION.search(text):
        return None
    for lead in re.finditer(_LEAD, text):
        if lead["condition"] and (end := next(_conditions(text, lead, path), None)):
            return end
    return next(_places(text, path), None)


def _conditions(text: str, lead: re.Match[str], path: str) -> Iterator[VersionEnd]:
    before, rest = text[: lead.start()][-200:], text[lead.end() :]
    forms = [form for form in _FORMS if re.search(form.hint, rest)]
    if not forms or not _HAS_A_VERSION.search(rest):
        return
    is_until = lead["condition"] in ("until", "till")
    has_task = re.search(_TASK, before) is not None
    if (re.search(_NO_END, before) and not is_until) or (re.search(_PAST, before) and not has_task):
        return
    for form in forms:
        if form.needs_task and not (has_task or is_until):
            continue
        if (match := re.match(form.pattern, rest)) and (end := _end(match, path, drops=form.drops)):
            is_of_versions = not form.needs_task and re.search(r"\d\.|support|eol|is minimum", match[0]) is not None
            yield end._replace(is_certain=end.is_certain or is_of_versions)


def _places(text: str, path: str) -> Iterator[VersionEnd]:
    """A version with no condition around it: "TODO(py3.11)", and "TODO: use tomllib in Python 3.11+"."""
    for tag in re.finditer(_TAG, text):
        match = re.match(_PLACE + r"(?= ?[):\],]| - |\.?$)", text[tag.end() :])
        is_bracketed = tag[0].endswith(("(", "[", ", "))
        is_a_tag = match and (is_bracketed or _is_open_ended(match) or text.startswith(":", tag.end() + match.end()))
        if match and is_a_tag and (end := _end(match, path)):
            yield end
    for lead in re.finditer(_LEAD, text):
        before, match = text[: lead.start()][-200:], re.match(_PLACE, text[lead.end() :])
        if not match or not re.search(_TASK, before) or re.search(_NO_END, before):
            continue
        names_a_task = re.search(rf"\b{_CHANGES}|\bgo\b", before + text[lead.end() + match.end() :])
        is_from_then_on = lead[0] == "in " or _is_open_ended(match) or match[0].startswith("minimum")
        if names_a_task and is_from_then_on and (end := _end(match, path)):
            yield end


def _is_open_ended(match: re.Match[str]) -> bool:
    return (match["sign"] or "").startswith(">") or bool(match["tail"] and not _is_downwards(match))


def _is_downwards(match: re.Match[str]) -> bool:
    tail = match["tail"] or ""
    return (match["sign"] or "").startswith("<") or tail.endswith(("older", "earlier", "below", "lower"))


def _end(match: re.Match[str], path: str, *, drops: bool = False) -> VersionEnd | None:
    if drops and _is_open_ended(match):
        return None
    if not drops and _is_downwards(match):
        return None
    numbers = [list(map(int, one.split("."))) for one in re.findall(r"(?<![\d.])\d+(?:\.\d+)*", match["numbers"])]
    version = max(numbers) if drops else min(numbers)
    name = match["name"] or _name_by_file(".".join(map(str, version)), path)
    if not name:
        return None
    if match["sign"] == ">" or (drops and match["sign"] != "<"):
        version[-1] += 1  # 3.8 has not gone while 3.8.1 is supported
    is_certain = name in rulebook.load("markers")["comments"]["platforms"] or (
        match["tail"] == "+" and len(version) > 1
    )
    return VersionEnd(name, ".".join(map(str, version)), is_certain)


def _name_by_file(version: str, path: str) -> str:
    for name, clear in rulebook.load("markers")["comments"]["unnamed"].items():
        if re.search(clear["path"], path) and re.fullmatch(clear["version"], version):
            return str(name)
    return ""
