"""Files with a test on each line: expected results, skip lists, and their like in CSV and YAML."""

import re
from dataclasses import replace
from typing import NamedTuple

from bot import rulebook
from bot.languages.lists import FAILING, SKIPPED, rule, says_so
from bot.languages.lists.entry import Entry, Group, comment_at, entry, with_headings
from bot.syntax.findings import Nature
from bot.syntax.source import Range, Source

_SHARE = 0.8  # of a file's lines must be those of a list
_LONGEST = 1000  # characters of a line
_TEST = r"[\w*./^][^\s,\[\]()=]*(?:\[.*\])?(?<!:)"
_TRAILING = re.compile(r"\s+(?:#|//)(?!\d)\s*(.*)|\s+(#\d.*)")
_SECTION = re.compile(r"\[([^\[\]]*)\]")
_SETTING = re.compile(r"\{\{\w+\}\}|prefix \S+|-{3}")
_BUG = r"(?:(?:https?://)?[\w.]+\.(?:com|org|dev)/\S+|b/\d+|rdar://\S+|Bug\(\S+\))"
# Chromium's and WebKit's: crbug.com/12 [ Mac ] fast/a.html [ Failure Pass ]
_EXPECTATION = re.compile(
    rf"(?P<remark>(?:{_BUG}\s+)*+)(?:\[ (?P<tags>[^\]]*) \]\s+)?(?P<test>[^\s\[]\S*)(?:\s+\[ (?P<results>[^\]]*) \])?"
)
_RESULTS = r"(?P<results>[A-Za-z_]++(?:\s*,\s*[A-Za-z_]++)*)"
_RESULT_LAST = re.compile(rf"(?P<test>{_TEST})(?:\s*[:,=]\s*|\s+){_RESULTS}(?:[\s,:]+(?P<remark>.*))?")
_RESULT_FIRST = re.compile(rf"(?P<results>[A-Z]+):?\s+(?P<test>{_TEST})(?:\s+(?P<remark>.*))?")
# jtreg's: java/io/A.java 8123456 linux-all
_PROBLEM = re.compile(r"(?P<test>\S+)\s+(?P<bugs>\d{7}(?:,\d{7})*)\s+(?P<tags>\w+-\S+)(?:\s+(?P<remark>.*))?")
_PLAIN = re.compile(rf"(?:\{{\{{OPT\}}\}})?(?P<test>{_TEST})(?:(?:\s*,|\s*:\s|\s)\s*(?P<remark>.*))?")
_COMPOUND = re.compile(r"\w[/._:-]+[\w*]|[a-z][A-Z]|\w/$")
_OF_A_TEST = re.compile(r"(?i:test|spec\b)|\w::\w")
_NO_TEST = re.compile(r"(?:fun|src|type|race|leak|global|interceptor_\w+|called_from_lib):|https?:")
_YAML_ITEM = re.compile(r"""(?P<indent> *)- +(?:(?P<key>name|test|id|nodeid|test_?name|path): +)?(?P<value>\S.*)""")
_YAML_KEY = re.compile(r" *(?:- +)?([\w .-]+):")
_YAML_SETTING = re.compile(r" *[\w-]+:(?!\S)")
_KEY_OF_TESTS = re.compile(r" *(?:- +)?(?:tests|test_?cases|nodeids): *")
_OF_RUNNING = re.compile(r"(?i)(?:include|enable|run|only|pass|steps|branches|paths|needs|tags|labels|platforms)")


class _Line(NamedTuple):
    test: str
    results: tuple[str, ...] = ()
    remark: str = ""
    tags: str = ""


class _Batch(NamedTuple):
    """An item in YAML that has one reason and several `tests`."""

    first: int = 0
    last: int = 0
    tests: range = range(0)  # their lines
    reason: str = ""

    def holds_no_test_on(self, line: int) -> bool:
        return self.first <= line <= self.last and line not in self.tests


def of_lines(source: Source) -> list[Entry]:
    if source.text.startswith("#!"):
        return []
    found, read, unread, section = [], [], 0, ""
    is_a_table = source.path.lower().endswith(".csv") and _OF_A_TEST.match(source.text_on(1)) is not None
    has_head = is_a_table and not _COMPOUND.search(source.text_on(1).partition(",")[0].replace("_name", ""))
    for number in range(1 + has_head, source.line_of(len(source.text)) + 1):
        text, remark = _without_comment(source.text_on(number))
        if not text or text.startswith(("#", "//")) or _SETTING.fullmatch(text):
            continue
        if head := _SECTION.fullmatch(text):
            section = head[1].strip()
        elif line := _read(source.path, text):
            read.append(line)
            line = line._replace(remark=f"{line.remark} {remark}".strip(), tags=line.tags or section)
            found += _entry(source, number, number, line)
        else:
            unread += 1
    if len(read) < _SHARE * (len(read) + unread) or not (has_head or _are_tests(source.path, read)):
        return []
    return with_headings(source, found)


def _without_comment(text: str) -> tuple[str, str]:
    if len(text) <= _LONGEST and (comment := _TRAILING.search(text)):
        return text[: comment.start()].strip(), comment[1] or comment[2] or ""
    return text.strip(), ""


def _read(path: str, text: str) -> _Line | None:
    if len(text) > _LONGEST or (_NO_TEST.match(text) and " " not in text):
        return None
    if path.endswith(".filter"):  # Chromium's, in which a line with no minus names what does run
        return _Line(text[1:], ("skip",)) if re.fullmatch(r"-[\w*/]+[./][\w*./]*", text) else None
    if match := _PROBLEM.fullmatch(text):
        bugs = " ".join(f"JDK-{bug}" for bug in match["bugs"].split(",") if int(bug))
        return _Line(match["test"], ("skip",), f"{bugs} {match['remark'] or ''}", match["tags"])
    for pattern in (_EXPECTATION, _RESULT_LAST, _RESULT_FIRST):
        if (match := pattern.fullmatch(text)) and (line := _with_results(match)):
            return line
    match = _PLAIN.fullmatch(text)
    if not match or (match["remark"] and not _COMPOUND.search(match["test"])):
        return None
    return _Line(match["test"], remark=(match["remark"] or "").strip(', "'))


def _with_results(match: re.Match[str]) -> _Line | None:
    rules, parts = rulebook.load("lists"), match.groupdict("")
    results = tuple(re.findall(r"\w+", parts["results"].lower()))
    if not results and match.re is _EXPECTATION and (parts["remark"] or parts["tags"]):
        results = ("skip",)
    if not results or not any(results[0] in rules[kind] for kind in ("failing", "skipped", "harmless")):
        return None
    remark = re.sub(r"(?<!\S)(?=[\w.]+\.(?:com|org)/)", "https://", parts["remark"])
    return _Line(parts["test"], results, remark.strip(), parts.get("tags", ""))


def _are_tests(path: str, lines: list[_Line]) -> bool:
    """Under a vague name, it may as well be a test's input or its expected output."""
    if says_so(path):
        return True
    if re.search(r"(?i)(?:^|/)(?:test_?data|fixtures?|resources)/", path):
        return False
    if re.search(r"(?i)expect|\.status$", path.rpartition("/")[2]):
        rules = rulebook.load("lists")
        stated = [
            line for line in lines if line.results and (_COMPOUND.search(line.test) or _OF_A_TEST.search(line.test))
        ]
        # A record of a whole run has mostly passes.
        passing = [line for line in stated if set(line.results) <= set(rules["harmless"])]
        return len(stated) >= _SHARE * len(lines) and len(passing) <= len(stated) / 2
    return sum(bool(line.results or _OF_A_TEST.search(line.test)) for line in lines) > len(lines) / 2


def _entry(source: Source, first: int, last: int, line: _Line, under: str = "") -> list[Entry]:
    """None for a test that is expected to pass. `under` is the key that its list stands under."""
    rules, place = rulebook.load("lists"), "/".join(source.path.split("/")[-2:])
    if line.results and not set(line.results).intersection([*rules["failing"], *rules["skipped"]]):
        return []
    name, nature = kind_of(f"{under} {place}")
    if set(line.results).intersection(rules["failing"]):
        name, nature = FAILING, "defect"
    elif line.results:
        name = SKIPPED
    if "wontfix" in line.results or "skipbydesign" in line.results:
        nature = "intended"
    return [entry(name, _span(source, first, last), line.test, nature, remark=line.remark, tags=line.tags)]


def _span(source: Source, first: int, last: int) -> Range:
    end = source.bounds(last)[0] + source.indent_of(last) + len(_without_comment(source.text_on(last))[0])
    return source.bounds(first)[0] + source.indent_of(first), end


def kind_of(list_name: str) -> tuple[str, Nature]:
    """The name and the nature of the entries in a file or a table."""
    name = FAILING if re.search(r"(?i)fail|\.match$", list_name) else SKIPPED
    if rule("of_intent").search(list_name):
        return name, "intended"
    if rule("of_failures").search(list_name):
        return name, "defect"
    return name, "plain"


def of_yaml(source: Source) -> list[Entry]:
    """The items of its sequences: each a test, or a map that opens with one."""
    if re.search(r"(?m)^(?:jobs|runs|stages|steps|apiVersion):", source.text):  # a workflow about such tests
        return []
    found: list[Entry] = []
    own: list[Entry] = []
    spans: list[Range] = []
    lines, key_line, last = [], 0, 0
    batch = _Batch()
    for number in range(1, source.line_of(len(source.text)) + 1):
        text, remark = _without_comment(source.text_on(number))
        if number <= last or not text or text.startswith("#"):
            continue
        item = _YAML_ITEM.fullmatch(text)
        if item and number > batch.last:
            batch = _batch_at(source, number)
        if not item or (not item["key"] and _YAML_KEY.fullmatch(text)) or batch.holds_no_test_on(number):
            found += _sequence(source, own, spans, key_line)
            own, spans, key_line = [], [], number
            continue
        last = _item_end(source, number)
        spans.append(_span(source, number, last))
        key = _YAML_KEY.match(source.text_on(key_line))
        under = key[1] if key else ""
        line = _yaml_line(item["value"])
        lines.append(line or _Line(""))
        if line and not _OF_RUNNING.match(under):
            more = " ".join(source.text_on(at).strip() for at in range(number + 1, last + 1))
            more = re.sub(r"(?i)\b(?:issue|bug|ticket)\w*: (?!#?\d+\b)|\breason: ", "", more)
            remark = f"{line.remark} {remark} {more}".strip() or batch.reason
            own += _entry(source, number, last, line._replace(remark=remark), under)
    found += _sequence(source, own, spans, key_line)
    if not _are_tests(source.path, lines):
        return []
    return with_headings(source, found)


def _batch_at(source: Source, first: int) -> _Batch:
    """Empty unless the item on that line is one."""
    lines = range(first, _item_end(source, first) + 1)
    key = next((at for at in lines if _KEY_OF_TESTS.fullmatch(source.text_on(at))), 0)
    if not key:
        return _Batch()
    end = next((at for at in lines if at > key and _YAML_SETTING.match(source.text_on(at))), lines.stop)
    rest = " ".join(source.text_on(at).strip(" -") for at in lines if not key <= at < end)
    return _Batch(first, lines[-1], range(key + 1, end), re.sub(r"\breason: ", "", rest))


def _yaml_line(value: str) -> _Line | None:
    if quoted := re.fullmatch(r"""(["'])(.+)\1""", value):
        return _Line(quoted[2])
    line = _read("", value)
    if line and (_COMPOUND.search(line.test) or _OF_A_TEST.search(line.test)) and not re.match(r"[a-z_]+: ", value):
        return line
    return line if line and _OF_A_TEST.match(value) else None


def _item_end(source: Source, first: int) -> int:
    last = first
    while source.text_on(last + 1).strip() and source.indent_of(last + 1) > source.indent_of(first):
        last += 1
    while last > first and comment_at(source, last) is not None:
        last -= 1
    return last


def _sequence(source: Source, entries: list[Entry], spans: list[Range], key_line: int) -> list[Entry]:
    """A key that lost its last item would be null, and no longer a list."""
    if not entries:
        return []
    if not (key := _YAML_KEY.match(source.text_on(key_line))):
        group = Group(tuple(spans), (spans[0][0], spans[-1][1]), "[]", "lines")
        return [replace(one, group=group) for one in entries]
    at = source.bounds(key_line)[0] + key.end()
    group = Group(tuple(spans), (at, at), " []", "lines")
    return [replace(one, group=group, tags=key[1]) for one in entries]
