"""The parts of the manual that `script/docs` makes from the code."""

import ast
import inspect

import pytest

from bot.assess import RULES
from bot.assess.rules import lost_decision
from bot.model import VERDICTS
from tests.support.manual import PAGES
from tests.support.reference import cases_of, prose, renewed

EMPTY = "<!-- script/docs: verdicts -->\n<!-- end -->\n"


def test_the_generated_parts_are_up_to_date():
    stale = [path.name for path, page in PAGES.items() if renewed(page.text) != page.text]
    assert not stale, f"{', '.join(stale)} no longer matches the code. Run script/docs."


def test_only_the_marked_part_is_rewritten():
    text = renewed(f"Before.\n\n{EMPTY}\nAfter.\n")
    assert text.startswith("Before.\n\n<!-- script/docs: verdicts -->\n\n| Verdict |")
    assert text.endswith("|\n\n<!-- end -->\n\nAfter.\n")
    assert renewed(text.replace("`removable`", "`gone`")) == text


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (EMPTY.replace("verdicts", "verdict"), "no part 'verdict'"),
        (f"<!-- script/docs: commands -->\nWords to keep.\n{EMPTY}", "lacks its last line"),
    ],
)
def test_a_wrong_mark_is_refused(text, fault):
    with pytest.raises(SystemExit, match=fault):
        renewed(text)


def test_help_becomes_markdown():
    assert (
        prose("Use --rev, * or\n  `a * --b`. See docs/a.md#b.") == r"Use `--rev`, \* or `a * --b`. See [a.md](a.md#b)."
    )


@pytest.mark.parametrize(
    "module", [*(inspect.getmodule(rule.answer) for rule in RULES), lost_decision], ids=lambda module: module.__name__
)
def test_a_rule_describes_the_verdicts_that_it_gives(module):
    source = inspect.getsource(module)
    nodes = list(ast.walk(ast.parse(source)))
    compared = {inner for node in nodes if isinstance(node, ast.Compare) for inner in ast.walk(node)}
    gives = {node.value for node in nodes if isinstance(node, ast.Constant) and node not in compared} & set(VERDICTS)
    if "(Proof):" in source:
        gives.add("removable")
    assert {verdict for verdict, _ in cases_of(module)} == gives
