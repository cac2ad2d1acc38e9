"""Reads `--path` and the other options with which one command takes many markers."""

import difflib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from bot.commands import arguments
from bot.commands.call import Call, Choice, Command, Misuse
from bot.commands.many import spelt
from bot.errors import StopgapError
from bot.model import VERDICTS
from bot.render.markdown import code
from bot.render.replies import caveat
from bot.render.words import listed
from bot.selection import KINDS, Selection
from bot.verdicts import Assessment

NAMES = ("path", "ticket", "verdict", "owner", "kind")
_FIXED: dict[str, Sequence[str]] = {"verdict": VERDICTS, "kind": KINDS}
_MOST_OPTIONS = 50
_NAMED = 5  # in an error

_DASH = "(?:--?|[\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}]-?)"  # a phone makes one long dash of two
_QUOTES = "\"'`“”„\N{LEFT SINGLE QUOTATION MARK}\N{RIGHT SINGLE QUOTATION MARK}«»"
_VALUE = rf"[{_QUOTES}]+(?P<quoted>[^{_QUOTES}]{{0,300}})[{_QUOTES}]+\S*|(?!{_DASH}[a-z])(?P<bare>\S+)"
_OPTION = re.compile(rf"(?i){_DASH}(?P<name>[a-z]{{3,9}})(?:(?P<sign> ?[=:] ?| )(?:{_VALUE})?|$) ?")
_IN_BACK_TICKS = re.compile(rf"(?i)^`+ ?({_DASH}(?:{'|'.join(NAMES)})\b[^`]*?) ?`+")
_ANY = re.compile(rf"(?i)(?<!\S){_DASH}(?:{'|'.join(NAMES)})[ =]")
_TESTS = re.compile(rf"(?i)(?<!\S){_DASH}tests(?:[ =]|$).*")
# What follows "owner" or "path" in a sentence, and is no name.
_READS_ON = re.compile(
    r"(?i)|is|are|was|were|has|have|had|does|did|will|would|can|cannot|could|must|should|may|\w+n't|of|to|for|from|in|on"
    r"|at|by|with|and|or|not|never|still|only|says|said|wants|needs|asks|agrees|requires|stays|regards"
    r"|agreed|approved|asked|closed|confirmed|decided|declined|requested"
)


class _Option(NamedTuple):
    name: str  # one of NAMES
    value: str
    typed: str = ""  # its name
    is_plain: bool = False  # its value is a word or a number, with no quotes and no "="

    def __str__(self) -> str:
        return spelt(self.name, self.value)


def with_choice(call: Call, command: Command) -> Call:
    """With the markers that its options choose, and the rest of its line. With no option, as it is."""
    if not command.takes_many:
        return call
    options, rest = _split(call.rest, command)
    leads = bool(_OPTION.match(call.rest))
    if options and not leads and arguments.is_like_a_marker(call):
        return call
    has_room_for_prose = bool(call.own) if command.takes_text else not leads
    if len(options) == 1 and has_room_for_prose and _begins_a_sentence(options[0], call):
        return call
    if command.takes_text and _ANY.search(rest) and (options or not (call.own or arguments.is_like_a_marker(call))):
        raise Misuse("Put every option directly after the command's name. If it is part of the text, use back-ticks.")
    if not options:
        return call
    _check(options, rest, command)
    matching = _matching(options, call)
    # A link would turn a gate into debt, so a gate is never taken in passing.
    takes_gates = any(option.name == "kind" and option.value.lower() == "gate" for option in options)
    items = [item for item in matching if takes_gates or not item.marker.gate]
    words = " ".join(map(str, options))
    if not matching:
        why = f"{_why_nothing(options, call)}{caveat(call.context.scan)} Nothing was changed."
        if command.takes_text and call.own and options[0].is_plain:
            why += " If that was the start of your text, leave out the dash."
        raise Misuse(why)
    if not items:
        raise Misuse(
            f"{code(words)} has only gates, which ask nothing of anyone. To act on one all the same, name it, "
            f"such as {code(matching[0].marker.id)}."
        )
    idle = [str(option) for option in options if len(options) > 1 and not _matching([option], call)]
    choice = Choice(_selection(options, call), words, items, len(matching) - len(items), idle)
    return replace(call, rest=rest, choice=choice)


def _split(text: str, command: Command) -> tuple[list[_Option], str]:
    """The options, and the other words. A reason, a note and a test filter run to the end of the line."""
    options: list[_Option] = []
    others: list[str] = []
    while text and not _TESTS.match(text):
        unwrapped = _IN_BACK_TICKS.sub(r"\1", text)
        match = _OPTION.match(unwrapped)
        if match and (option := _option(match)):
            options.append(option)
            text = unwrapped[match.end() :]
        elif command.takes_text or len(others) > _MOST_OPTIONS:
            break
        else:
            word, _, text = text.partition(" ")
            others.append(word)
        if len(options) > _MOST_OPTIONS:
            raise Misuse(f"A command takes {_MOST_OPTIONS} options. Share them out between several.")
    return options, " ".join([*others, text]).strip()


def _option(match: re.Match[str]) -> _Option | None:
    typed = match["name"].lower()
    near = difflib.get_close_matches(typed, NAMES, n=1, cutoff=0.75)
    if not near:
        return None
    if match["quoted"] is not None:
        return _Option(near[0], match["quoted"].strip(), typed)
    value = re.sub(r"(?<=[^./])[.,;:!]+$|[,;:]+$", "", match["bare"] or "")
    is_a_word = bool(re.fullmatch(r"[^\W_]*(?:'\w+)?", value))
    return _Option(near[0], value, typed, is_plain=is_a_word and "=" not in (match["sign"] or ""))


def _begins_a_sentence(option: _Option, call: Call) -> bool:
    """In `/stopgap permanent —owner wants it`, the dash leads on to a reason. In doubt it is an option, since a
    choice of nothing is only refused, and a reason would decide this issue's markers."""
    reads_on = option.typed != option.name or _READS_ON.fullmatch(option.value)
    return option.is_plain and bool(reads_on) and not _nearest(option, call, closeness=0.9)


def _check(options: Sequence[_Option], rest: str, command: Command) -> None:
    """A misspelt option must not leave the command with more markers than were meant."""
    for option in options:
        if option.typed != option.name:
            raise Misuse(f"There is no option {code(f'--{option.typed}')}. Did you mean `--{option.name}`?")
        if not option.value:
            raise Misuse(f"Give a value after `--{option.name}`.")
    words = _TESTS.sub("", rest).split()
    for word in words[:1] if command.takes_text else words:
        if re.match(r"(?i)--[a-z]", word) and f"[{word.lower().rstrip('.,!')}]" not in command.arguments:
            raise Misuse(f"There is no option {code(word)}. Choose with {listed([f'`--{name}`' for name in NAMES])}.")


def _selection(options: Sequence[_Option], call: Call) -> Selection:
    def values(name: str) -> list[str]:
        return [option.value for option in options if option.name == name]

    for name, known in _FIXED.items():
        if odd := [value for value in values(name) if value.lower() not in known]:
            raise Misuse(
                f"There is no {name} {code(odd[0])}. The {name}s are {listed(list(map(code, known)))}. "
                f"For several, repeat `--{name}`."
            )
    kinds, verdicts = ([value.lower() for value in values(name)] for name in ("kind", "verdict"))
    try:
        selection = Selection(kinds, verdicts, values("path"), values("owner"), values("ticket"))
    except StopgapError:
        raise Misuse("After `--path`, give a folder, a file or a line of a `.gitignore`.") from None
    try:
        return selection.with_refs(call.context.read_ref)
    except StopgapError:
        raise Misuse("After `--ticket`, write `#12`, `owner/repo#12`, `KEY-12` or a ticket's URL.") from None


def _matching(options: Sequence[_Option], call: Call) -> list[Assessment]:
    return list(filter(_selection(options, call).has, call.assessments))


def _why_nothing(options: Sequence[_Option], call: Call) -> str:
    sizes = {}
    for name in dict.fromkeys(option.name for option in options):
        same = [option for option in options if option.name == name]
        sizes[code(" ".join(map(str, same)))] = size = len(_matching(same, call))
        if not size:
            return _why_no_marker_has(same[0], call)
    parts = listed([f"{words} has {size:,}" for words, size in sizes.items()])
    return f"No marker matches all of these at once: {parts}. Leave one out."


def _why_no_marker_has(option: _Option, call: Call) -> str:
    value = code(option.value)
    said = {
        "path": f"No marker on the default branch is in {value}. A path starts at the repository's root.",
        "ticket": f"No marker has {value} as its tracking ticket.",
        "verdict": f"No marker has the verdict {value}.",
        "owner": f"`CODEOWNERS` gives no marker to {value}.",
        "kind": f"No marker is of the kind {value}.",
    }[option.name]
    if option.name in ("path", "owner") and (near := _nearest(option, call, closeness=0.7)):
        return f"{said} Did you mean {code(str(_Option(option.name, near)))}?"
    if common := Counter(value for item in call.assessments for value in _values_of(item, option.name)):
        some = [code(value) for value, _ in common.most_common(_NAMED)]
        return f"{said} The markers have {listed(some, len(common))}."
    return said


def _nearest(option: _Option, call: Call, closeness: float) -> str:
    values = {value for item in call.assessments for value in _values_of(item, option.name)}
    values.update(_FIXED.get(option.name, ()))
    if option.name == "path":  # a name with no slash matches at any depth
        for path in {site.path for item in call.assessments for site in item.marker.sites}:
            values.update(path.split("/"), accumulate(path.split("/"), "{}/{}".format))
    by_spelling = {value.lower().removeprefix("@"): value for value in sorted(values) if value}
    near = difflib.get_close_matches(option.value[:200].lower().strip("@./"), by_spelling, n=1, cutoff=closeness)
    return by_spelling[near[0]] if near else ""


def _values_of(item: Assessment, name: str) -> Sequence[str]:
    marker = item.marker
    folders = dict.fromkeys(site.path.rpartition("/")[0] or site.path for site in marker.sites if site.path)
    values = {"path": tuple(folders), "ticket": marker.tracking, "owner": marker.owners, "verdict": (item.verdict,)}
    return values.get(name, (marker.category,))
