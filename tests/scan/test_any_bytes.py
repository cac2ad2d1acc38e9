"""No bytes crash or stall a reader, and how a file is saved changes nothing."""

import codecs
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.config import Config
from bot.scan.files import find_occurrences
from bot.scan.markers import draft_markers, finish
from bot.scan.vocabulary import Vocabulary
from bot.syntax import limits
from bot.syntax.limits import PastLimit
from bot.text import read_text
from tests.support.repos import macro
from tests.support.samples import EXPECTED, FILES
from tests.support.sizes import size

PATHS = [path for path in FILES if EXPECTED[path]] + ["a.s", "a.swift", "Makefile"]
LINES = sorted({line for text in FILES.values() for line in text.split("\n")})
PIECES = [*"(){}[]\"'`\\\n\r\0 ;#@=.,:/é", "/*", "*/", "//", 'R"(', "[[", '"""', "${", "#define ", "#if ", "def "]
WORDS = [
    "WORKAROUND_A",
    "SKIP_IF_A",
    "DISABLED",
    "DISABLED_A",
    "skip",
    "it.skip",
    "Skip",
    "ignore",
    "@Disabled",
    "TODO",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.sampled_from(WORDS) | st.sampled_from(LINES), max_size=40).map("".join)


def markers_in(path, data):
    drafts = draft_markers(find_occurrences(path, data, Vocabulary()), Config(), lambda path: True)
    return [finish(draft, Config(), "acme/widget", None, ("github.com",)) for draft in drafts if draft.occurrences]


@settings(max_examples=size(600, quick=60))
@given(st.sampled_from(PATHS), TEXTS, st.binary(max_size=20), st.sampled_from([b"", codecs.BOM_UTF16_LE]))
def test_whatever_the_bytes_ids_differ_and_each_site_is_on_a_line_of_the_file(path, text, noise, mark):
    data = mark + text.encode() + noise
    if read_text(data).is_broken:
        with pytest.raises(PastLimit, match="encoding is broken"):
            markers_in(path, data)
        return
    try:
        markers = markers_in(path, data)
    except PastLimit as limit:
        assert "among zero bytes" in str(limit) and b"\0" in data and b"WORKAROUND" in data.replace(b"\0", b"")
        return
    assert len({marker.id for marker in markers}) == len(markers)
    assert all(0 < site.line <= data.count(b"\n") + data.count(b"\r") + 1 for m in markers for site in m.sites)


@settings(max_examples=size(200, quick=20))
@given(
    st.sampled_from(sorted(FILES)),
    st.lists(st.sampled_from(LINES), max_size=8),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "latin-1"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.integers(0, 3),
    st.integers(0, 3),
)
def test_encoding_line_ends_and_blank_lines_change_no_marker_or_id(path, more, encoding, end, above, below):
    text = (FILES[path].replace("Small", "Größe").replace("pads", "é") + "\n".join(more)).strip("\n") + "\n"
    saved = ("\ufeff" * (encoding == "utf-16-be") + "\n" * above + text + "\n" * below).replace("\n", end)

    def facts(data, shift):
        try:
            markers = markers_in(path, data)
        except PastLimit:  # the added lines open a string
            return "reported"
        return [
            (m.id, m.name, m.state, m.gate, m.links, [(site.line - shift, site.role, site.test) for site in m.sites])
            for m in markers
        ]

    assert facts(saved.encode(encoding), above) == facts(text.encode(), 0)


def steps(path, text):
    """How many calls reading it takes: a measure of work that no other load on the machine changes."""
    count = 0

    def tick(*_):
        nonlocal count
        count += 1

    sys.setprofile(tick)
    try:
        markers_in(path, text.encode())
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize("path", [path for path in FILES if EXPECTED[path]])
def test_twice_the_text_takes_no_more_than_about_twice_the_work(path):
    steps(path, FILES[path])  # compiles the patterns
    text = FILES[path] * size(40, quick=5)
    assert steps(path, text * 2) < 2.3 * steps(path, text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (lambda: "TEST(A, B) " + "{" * 1001 + "GTEST_SKIP();", "nests more than 1,000 deep"),
        (lambda: "#if A\n" * 1001 + "GTEST_SKIP();", "nests more than 1,000 deep"),
        (lambda: "WORKAROUND_B " + "x" * limits.MAX_LINE, "a line longer than 8 MiB"),
        (lambda: "WORKAROUND_B\n" * 20_001, "more than 20,000 markers"),
        (lambda: "\n" * (limits.MAX_FILE_BYTES + 1), "larger than 100 MiB"),
    ],
)
def test_a_file_past_a_limit_is_reported_and_nothing_is_called_dead(code, stopgap, text, message):
    code.commit({"a.c": macro("WORKAROUND_A", 0), "big.c": text().encode()})
    for source in ((), ("--rev", "HEAD")):
        run = stopgap("sweep", code.path, "--offline", "--no-history", "--format", "json", *source)
        assert (run.code, run.json["complete"], run.verdicts) == (0, False, {"WORKAROUND_A": "untracked"})
        assert [problem["path"] for problem in run.json["problems"]] == ["big.c"]
        assert message in run.err


def test_a_minified_file_is_within_the_limits():
    text = "f(function(){return'a'});" * 50_000 + "/* TODO(#7) */"
    assert [marker.tracking for marker in markers_in("a.js", text.encode())] == [("acme/widget#7",)]
