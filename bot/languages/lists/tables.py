"""Tables of tests in `conftest.py`, and in a Python, TOML or JSON file that is named as a list."""

import ast
import builtins
import re
from collections.abc import Iterator
from dataclasses import replace

from bot.languages.lists import says_so
from bot.languages.lists.entry import Entry, Group, comment_above, entry, with_comment_of_all, with_headings
from bot.languages.lists.files import kind_of
from bot.syntax.positions import after, items
from bot.syntax.source import Range, Source

_TABLE = re.compile(
    r"(?m)^[ \t]*+(?P<name>[\w.-]+?)(?:[ \t]*:[^=\n]{1,100})?"
    r"(?:[ \t]*[+|]?=[ \t]*(?:(?:frozenset|set|tuple|list)\()?|\.(?:extend|update)\()\s*(?=[\[({])"
)
_OF_SKIPS = re.compile(
    r"(?i)skip|fail|flak|broken|deselect|disabled|exclu|ignore|unsupported|(?:black|block|deny)_?list"
)
_OF_TESTS = re.compile(r"(?i)tests?(?![a-z])|fail|node_?id|flaky")
_A_TEST = re.compile(r"(?i:(?<![a-z])test)|\w::\w|[a-z]Test")
_TEST_FILE = re.compile(r"(?:^|/)(?:test_[^/]*|[^/]*_test)\.py$")
_LEAVES_OUT = re.compile(r"\.(?:skip|skipif|xfail)\b|pytest_deselected|items\[:\]|items\.remove")
_STRING = re.compile(r'[rbu]?"+')
_HOOKS = ("pytest_collection_modifyitems", "pytest_runtest_setup")
_DEEPEST = 3  # tables in tables


def of_tables(source: Source) -> list[Entry]:
    is_conftest = source.path.rpartition("/")[2].startswith("conftest")
    found: list[Entry] = []
    for table in _TABLE.finditer(source.code):
        name = table["name"]
        if source.inside(table.start("name")) is not None:
            continue
        if not _OF_SKIPS.search(name) and (is_conftest or not says_so(source.path)):
            continue
        listed = list(_entries(source, table.end(), name, "", 0))
        if name.startswith("collect_ignore"):  # most of what pytest is told to pass over holds no test
            listed = [one for one in listed if _TEST_FILE.search(one.scope.name)]
        elif (is_conftest and not _LEAVES_OUT.search(source.code)) or (
            not (_OF_SKIPS.search(name) and _OF_TESTS.search(name)) and not _are_tests(listed)
        ):
            continue
        listed = _placed(source, listed, name, table.start("name"))
        above = comment_above(source, source.line_of(table.start("name")))
        found += with_comment_of_all(source, listed, above)
    return found


def of_json(source: Source) -> list[Entry]:
    """An array of names. A string that begins as a comment does heads those after it."""
    if not re.fullmatch(r'\s*\[[\s",]*\]\s*', source.code):
        return []
    opening = source.code.index("[")
    spans = items(source, opening)
    group = Group(tuple(spans), (opening + 1, source.closing(opening) - 1))
    kind, nature = kind_of(source.path.rpartition("/")[2])
    found, said = [], ""
    for start, end in spans:
        text = source.text[start + 1 : end - 1]
        if text.startswith(("//", "#")):
            said = text
        elif text:
            found.append(replace(entry(kind, (start, end), text, nature), group=group, said=(said,)))
    return found


def _are_tests(listed: list[Entry]) -> bool:
    return sum(bool(_A_TEST.search(one.scope.name)) for one in listed) > len(listed) / 2


def _entries(source: Source, opening: int, name: str, key: str, depth: int) -> Iterator[Entry]:
    """`key` is the one that this table stands under in another: a platform, a file, or a reason."""
    spans = items(source, opening)
    bracket = source.code[opening]
    group = Group(tuple(spans), parting="commas", is_tuple=bracket == "(")
    if bracket == "{" and spans and not _value_at(source, spans[0]):
        group = replace(group, whole=(opening, source.closing(opening)), filler="set()")
    if group.is_tuple and "," not in source.code[opening : source.closing(opening)]:
        return  # only brackets around a value
    own = []
    for span in spans:
        value = _value_at(source, span)
        strings = source.strings(*span)
        if value and re.fullmatch(r"[\[({]\s*[])}]|set\(\)", source.code[value : span[1]]):
            continue  # a table that has lost its last test
        if value and source.code[value] in "[({" and depth < _DEEPEST and _holds_tests(source, value, strings):
            yield from _entries(source, value, name, strings[0], depth + 1)
        elif test := _test_of(source, span, strings):
            kind, nature = kind_of(name if _OF_SKIPS.search(name) else source.path.rpartition("/")[2])
            reasons = [text for text in (key, *strings[1:]) if text and (text != key or " " in key or "/" in key)]
            remark = ". ".join([*reasons, *_comments_in(source, span)])
            own.append(replace(entry(kind, span, test, nature, remark=remark), group=group, tags=key))
    yield from _headed(source, own, opening)


def _headed(source: Source, own: list[Entry], opening: int) -> list[Entry]:
    """What stands above the table's own line is not simply a heading."""
    beside = [one for one in own if source.line_of(one.start) == source.line_of(opening)]
    return beside + with_headings(source, own[len(beside) :])


def _value_at(source: Source, span: Range) -> int | None:
    """Where the value of `"key": value` begins."""
    if key := re.compile(r'[rbu]?"[\s"]*:').match(source.code, *span):
        return after(source, key.end())
    return None


def _holds_tests(source: Source, opening: int, strings: list[str]) -> bool:
    """And is no test's reason, nor the parameters for which it is skipped."""
    inner = source.strings(opening, source.closing(opening))
    is_a_file = strings[0].endswith(".py")
    return bool(inner) and _A_TEST.search(inner[0]) is not None and (is_a_file or not _A_TEST.match(strings[0]))


def _test_of(source: Source, span: Range, strings: list[str]) -> str:
    """A string, a key, or the first string of a pair or a record."""
    start = span[0]
    if record := re.compile(r"[\w.]*[(\[{]\s*(?:\w+\s*=\s*)?").match(source.code, *span):
        start = record.end()
    first = _STRING.match(source.code, start)
    if not first or not strings or not re.compile(r"[\s\"]*(?:[,:)\]}]|\Z)").match(source.code, first.end(), span[1]):
        return ""
    if record and source.code.startswith(":", first.end()):  # {"test": "...", "reason": "..."}
        return "".join(strings[1:2])
    return strings[0]


def _comments_in(source: Source, span: Range) -> list[str]:
    lines = range(source.line_of(span[0]), source.line_of(span[1]) + 1)
    return [source.comment_on(line) for line in lines if source.has_comment(line)]


def _placed(source: Source, listed: list[Entry], name: str, start: int) -> list[Entry]:
    if guard := source.reader.guard(source, start, 0):
        condition = source.folded(*guard, comments=False)
        return [replace(one, has_condition=True, tags=f"{condition} {one.tags}".strip()) for one in listed]
    if name in source.once(_always_in_force):
        return [one if one.tags else replace(one, applies=()) for one in listed]
    return listed


def _always_in_force(source: Source) -> set[str]:
    """The tables that only a hook reads, which looks at nothing but them and the tests."""
    try:
        module = ast.parse(source.text)
    except (SyntaxError, ValueError, RecursionError):
        return set()
    tables = {name for statement in module.body if (name := _constant_name(statement))}
    plain: set[str] = set()
    other: set[str] = set()
    for statement in module.body:
        read = {
            node.id for node in ast.walk(statement) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
        }
        if isinstance(statement, ast.FunctionDef) and statement.name in _HOOKS and _is_plain(statement, read - tables):
            plain |= read
        elif not _constant_name(statement):
            other |= {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
    return (plain & tables) - other


def _constant_name(statement: ast.stmt) -> str | None:
    match statement:
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
            if not any(isinstance(node, ast.Name | ast.Call) for node in ast.walk(value)):
                return name
    return None


def _is_plain(hook: ast.FunctionDef, read: set[str]) -> bool:
    nodes = list(ast.walk(hook))
    own = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    asks_the_run = any(isinstance(node, ast.Attribute) and node.attr in ("config", "session") for node in nodes)
    return not asks_the_run and read <= {*own, "item", "items", "pytest", *dir(builtins)} - {"open", "__import__"}
