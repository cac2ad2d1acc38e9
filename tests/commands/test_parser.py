"""Which text is a command, and that no text gets out of a reply's code span."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.commands.parser import find_commands
from bot.plan.blocks import read_record
from bot.render.markdown import MAX_NOTE, code
from tests.support.sizes import size


@pytest.mark.parametrize(
    ("body", "commands"),
    [
        ("/stopgap", [("", "")]),
        ("  /StopGap   SNOOZE \t `WORKAROUND__A_`  30d ", [("snooze", "`WORKAROUND__A_` 30d")]),
        ("Looks fine.\r\n/stopgap status\r\nThanks!", [("status", "")]),
        ("Agreed, it stays. /stopgap permanent by *design*", [("permanent", "by *design*")]),
        ("/stopgap reset. That was my mistake", [("reset", "")]),
        (
            "OK /stopgap scan\nThanks 👍 /stopgap help\n**/stopgap snooze 3d**",
            [("scan", ""), ("help", ""), ("snooze", "3d")],
        ),
        ('<img src="a.png"/>\n/stopgap snooze 3d /stopgap scan', [("snooze", "3d"), ("scan", "")]),
        ("@stopgap[bot] /stopgap help", [("help", "")]),
        ("- /stopgap scan\n- /stopgap: status X", [("scan", ""), ("status", "X")]),
        ("/stopgap snooze 30d. /stopgap note see /stopgap help", [("snooze", "30d."), ("note", "see /stopgap help")]),
        ("```\ncode\n```\n/stopgap help\n\n> quote\n\n/stopgap scan", [("help", ""), ("scan", "")]),
        ("<!-- a -->\n\n/stopgap note <b>a</b> <!-- b --> c", [("note", "<b>a</b> <!-- b --> c")]),
    ],
)
def test_people_type_loosely(body, commands):
    assert find_commands(body, ["note"]) == commands


HIDDEN = [
    "```\n{}\n```",
    "~~~sh\n{}",
    "````\n```\n{}\n```\n````",
    "- item\n  ```\n  {}\n  ```",
    "text\n\n    {}",
    "> {}",
    "> quote\n{}",
    "> > - {}",
    "<!-- {} -->",
    "<!--\n\n{}\n\n-->",
    "text <!--\n{}\n-->",
    "text <!--\n\n{}\n\n-->",
    "`{}`",
    "Try: ``a`\n{}``",
    "<pre>\n\n{}\n\n</pre>",
    "<blockquote>\n\n{}\n\n</blockquote>",
    "Try: <code>a. {}</code>",
    "You could use {} here",
    "I would not, {} is too much. Do NOT type: {}",
    "~~Wait. {}~~",
    "[//]: # (later. {} )",
    "<!--\n{}",
    "https://example.org{}",
]


@pytest.mark.parametrize("frame", HIDDEN)
def test_code_quotes_hidden_comments_and_talk_hold_no_command(frame):
    assert find_commands(frame.replace("{}", "/stopgap reset")) == []


PIECES = ["/stopgap ", "note ", "@alice", "fixes #1", "<b>", "<!--", "-->", "<!-- stopgap:v1 dashboard {} -->", "```"]
# What the default gives too, which first spends seconds on finding out what UTF-8 can encode.
ANY = st.text(st.characters(exclude_categories=["Cs"]), max_size=2)
TEXTS = st.lists(st.sampled_from([*PIECES, *"`\\|>*[]()&\n\r .a\u2028"]) | ANY, max_size=25).map("".join)


@settings(max_examples=size(500, quick=50))
@given(TEXTS)
def test_whatever_is_typed_a_quotation_of_it_runs_nothing(text):
    lines = re.split(r"\r\n?|\n", text)
    assert all("\n" not in command.rest for command in find_commands(text))
    assert find_commands("\n".join(f"> {line}" for line in lines)) == []


@settings(max_examples=size(500, quick=50))
@given(TEXTS, st.sampled_from(["Noted: {}", "- a\n  {}", "| a | b |\n|---|---|\n| c | {} |"]))
def test_whatever_is_typed_stays_inside_one_code_span(text, frame):
    body = frame.format("x " + code(text, MAX_NOTE))
    blocks = MarkdownIt("commonmark").enable("table").parse(body)
    inline = [token for block in blocks for token in block.children or ()]
    assert [token.type for token in inline if token.type not in ("text", "softbreak")] == ["code_inline"]
    assert re.fullmatch(r"[Noted: abcx]*", "".join(token.content for token in inline if token.type == "text"))
    assert (read_record(body), find_commands(body)) == (None, [])
