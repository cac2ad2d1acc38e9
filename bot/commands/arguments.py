"""Reads the markers, dates and tickets that follow a command's name. What is unclear is refused, never guessed."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import NoReturn

from bot.commands.advice import offer
from bot.commands.call import Call, Misuse
from bot.matching import described, exact_matches, nearest
from bot.render.markdown import code
from bot.render.replies import caveat
from bot.render.words import count, listed
from bot.verdicts import Assessment

_NAMED = 5
_MOST_WORDS = 8  # in a marker's id
_DAYS = {"d": 1, "w": 7, "m": 30, "y": 365}
_SPAN = r"(\d{1,5}) ?(d(?:ays?)?|w(?:eeks?|ks?)?|m(?:o(?:nth)?s?)?|y(?:(?:ea)?rs?)?)(?![a-z])"
_LONGEST = timedelta(days=3660)
# Such a word was surely meant as a marker, so it must not pass for the start of a reason.
_LIKE_A_MARKER = re.compile(
    r"\w*(?:WORK_?AROUND|SKIP_IF)\w*_\w*|(?i:\w*(?:workaround|issue)_\w+|(?:skip|todo|workaround)-[0-9a-f-]*\d[0-9a-f-]*)|\S+\.\w+:\d+"
)
_COURTESY = re.compile(r"(?i)please|pls|thanks?|thx|ty|now|again|because|since|as|so|and|then|this|here")
_DASHES = " ->\N{EN DASH}\N{EM DASH}"
_WRAPPING = "`*()<>\"'“”"


def first_word(text: str) -> tuple[str, str]:
    """Without back-ticks, quotes or the punctuation of the sentence around it; and what follows it."""
    match = re.match(r"[\s(]*(?:`+ ?([^`]{1,300}?) ?`+[).,;:!?]*|(\S+))\s*(.*)", text.lstrip(_DASHES))
    if not match:
        return "", ""
    quoted, bare, rest = match.groups()
    if quoted:
        return quoted, rest
    return bare.strip(_WRAPPING + ".,;:!?"), rest


def first_name(call: Call) -> tuple[str, str]:
    """As `first_word`, but an area's name or a path may have spaces and brackets."""
    words = call.rest.split(" ", _MOST_WORDS)
    ends = (end for end, word in enumerate(words[:_MOST_WORDS], 1) if re.search(r".:\w", word))
    if end := next(ends, None):
        typed = " ".join(words[:end]).rstrip(".,;:!?")
        if exact_matches(typed, [item.marker for item in call.assessments]):
            return typed, " ".join(words[end:])
    return first_word(call.rest)


def begins_with_a_marker(call: Call) -> bool:
    name = first_name(call)[0]
    return ":" in name and bool(_matches(call, name))


def named_markers(call: Call) -> tuple[list[Assessment], str]:
    """The markers that the first word names, and the rest of the line."""
    if call.choice:
        return own_markers(call), call.rest
    word, rest = first_name(call)
    if not word:
        raise Misuse(f"Name the marker. {_how_to_name(call)}")
    found = _matches(call, word)
    if not found:
        _refuse(call, word)
    return found, rest


def markers_then_text(call: Call) -> tuple[list[Assessment], str]:
    """For `[MARKER] TEXT`. With no marker named, the issue's own."""
    if call.choice:
        return own_markers(call), call.rest.lstrip(_DASHES + ":")
    word, rest = first_name(call)
    # "workaround" and "ignore" name kinds of marker, and begin sentences too.
    is_prose = word.isalpha() and not word.isupper() and not call.rest.startswith("`")
    if not is_prose and (found := _matches(call, word)):
        refuse_other_markers(call, first_word(rest)[0], found)
        return found, rest.lstrip(_DASHES + ":")
    is_near = re.search(r"\w[_-]\w", word) and nearest(word, [item.marker for item in call.assessments], closeness=0.8)
    if _LIKE_A_MARKER.fullmatch(word) or is_near:
        _refuse(call, word)
    items = own_markers(call)
    refuse_other_markers(call, call.rest, items)
    return items, call.rest.lstrip(_DASHES)


def markers_alone(call: Call) -> list[Assessment]:
    """For `[MARKER]`. A word that is no marker must not make the command fall on all of the issue's."""
    if call.choice and names_something(call.rest):
        raise Misuse(
            f"I cannot tell what {code(first_word(call.rest)[0])} is for. Name one marker or use options, and give "
            "each option one value. An option can be repeated."
        )
    if names_something(call.rest):
        items, rest = named_markers(call)
    else:
        items = own_markers(call)
        rest = call.rest
    refuse_other_markers(call, rest, items)
    return items


def names_something(text: str) -> bool:
    word = first_word(text)[0]
    return bool(word) and not _COURTESY.fullmatch(word)


def is_like_a_marker(call: Call) -> bool:
    word = first_name(call)[0]
    return bool(_LIKE_A_MARKER.fullmatch(word) or _matches(call, word))


def refuse_other_markers(call: Call, text: str, meant: Sequence[Assessment]) -> None:
    """A marker that is named further along the line may be the one that was meant, or a second one."""
    ids = {item.marker.id.lower(): item.marker.id for item in call.assessments}
    named = {ids[word] for word in re.findall(r"\w[\w:/-]*(?<![:/-])", text.lower()) if word in ids}
    if named and named != {item.marker.id for item in meant}:
        raise Misuse(
            f"I cannot tell whether this is for {code(min(named))}. Give one marker directly after the command's name, "
            "and a line to each command."
        )


def own_markers(call: Call) -> list[Assessment]:
    """Those that a command with no MARKER means: what its options choose, or else this issue's."""
    if call.choice:
        word = first_name(call)[0]
        if any(word.lower() == item.marker.id.lower() for item in call.assessments):
            raise Misuse(f"Name {code(word)} or choose with options, not both.")
        return call.choice.items
    if call.own:
        return call.own
    if call.is_a_ticket:
        raise Misuse(f"No marker is linked to this issue, so name one. {_how_to_name(call)}")
    raise Misuse(f"No marker belongs to this thread, so name one. {_how_to_name(call)}")


def _how_to_name(call: Call) -> str:
    if all(item.marker.gate for item in call.assessments):
        return "The default branch has none that asks for a decision."
    return f"{offer('status --path .')} lists them. For many, use `--path`, `--ticket`, `--verdict` or `--owner`."


def _matches(call: Call, word: str) -> list[Assessment]:
    """A skip's name stands for its calls: those on this issue, or failing that all that are debt."""
    ids = {marker.id for marker in exact_matches(word, [item.marker for item in call.assessments])}
    found = [item for item in call.assessments if item.marker.id in ids]
    if len(found) > 1:
        found = [item for item in call.own if item.marker.id in ids] or found
    if len(found) > 1 and all(
        item.marker.kind == "skip" and item.marker.name.lower() == word.lower() for item in found
    ):
        return [item for item in found if not item.marker.gate] or found
    if len(found) > 1:
        raise Misuse(f"{code(word)} matches {count(len(found), 'marker')}: {_choices(found)}. Give one of the ids.")
    return found


def _refuse(call: Call, word: str) -> NoReturn:
    by_id = {item.marker.id: item for item in call.assessments}
    near = [by_id[marker.id] for marker in nearest(word, [item.marker for item in call.assessments])]
    hint = _how_to_name(call)
    if near:
        choices = " or ".join(code(described(item.marker)) for item in near[:3])
        hint = f"Did you mean {choices}?"
    raise Misuse(f"No marker on the default branch is called {code(word)}. {hint}{caveat(call.context.scan)}")


def _choices(items: Sequence[Assessment]) -> str:
    return listed([code(described(item.marker)) for item in items[:_NAMED]], len(items))


def end_of_snooze(text: str, start: datetime) -> datetime:
    """A span is counted from `start`. A date begins at midnight UTC."""
    text = re.sub(r"(?i)^(?:for|until|till|to)\s+", "", text.replace("`", "").strip())
    if spans := re.match(rf"(?i)(?:{_SPAN}(?:,? (?:and )?)?)+", text):
        days = sum(int(number) * _DAYS[unit[0].lower()] for number, unit in re.findall(f"(?i){_SPAN}", spans[0]))
        end = start + min(timedelta(days=days), 2 * _LONGEST)
    elif day := re.match(r"(\d{4})-(\d\d?)-(\d\d?)(?!\d)", text):
        try:
            end = datetime(int(day[1]), int(day[2]), int(day[3]), tzinfo=UTC)
        except ValueError:
            raise Misuse(f"There is no day {code(day[0])}. Write it as year-month-day.") from None
    else:
        what = "Say for how long"
        if text:
            what = f"I cannot read {code(first_word(text)[0])} as a time"
        raise Misuse(f"{what}: give a span such as `30d`, `2w` or `6m`, or a date as `{start.year + 1}-03-31`.")
    if not start < end <= start + _LONGEST:
        raise Misuse("A snooze must end in the future, within ten years. For good, use `permanent` with a reason.")
    return end
