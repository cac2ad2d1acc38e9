"""Which tickets a marker is tied to, and which only stand near it."""

import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot import rulebook
from tests.support.repos import macro

HERE = "acme/widget"


def tracks(marker):
    return [link["ref"] for link in marker["links"] if link["role"] == "tracks"]


@pytest.mark.parametrize(
    ("name", "refs"),
    [
        ("WORKAROUND_ISSUE_7_FP16", [f"{HERE}#7"]),
        ("WORKAROUND_ISSUE_7_2", [f"{HERE}#7"]),
        ("WORKAROUND_GH7", [f"{HERE}#7"]),
        ("WORKAROUND_WIDGET_ISSUE_7", [f"{HERE}#7"]),
        ("WIDGET_DEBUG_WORKAROUND_ISSUE_7", [f"{HERE}#7"]),
        ("WORKAROUND_OTHER_ISSUE_7", []),
        ("WORKAROUND_ISSUE_OTHER_70", []),
        ("WORKAROUND_CK_ISSUE_7", ["acme/kernels#7"]),
        ("CK_WORKAROUND_ISSUE_7", ["acme/kernels#7"]),
        ("WORKAROUND_SWDEV_12_34_56", ["SWDEV-12", "SWDEV-34", "SWDEV-56"]),
        ("NO_UNROLL_SWDEV_12_WORKAROUND", ["SWDEV-12"]),
        ("WORKAROUND_SWDEV_XXXXXX_INT8", []),
        ("WORKAROUND_SDK_6_1", []),
        ("WORKAROUND_GCC_12", []),
        ("WORKAROUND_GFX94X", []),
        ("LLVM_WORKAROUND_ISSUE_13", []),
        ("WORKAROUND_ISSUE_WIDGET_7", [f"{HERE}#7"]),
        ("WORKAROUND_ISSUE_SWDEV_123456", ["SWDEV-123456"]),
    ],
)
def test_names(scan, name, refs):
    markers = scan({"a.c": macro(name), ".github/stopgap.yml": "projects: {CK: acme/kernels}"})
    assert tracks(markers[name]) == refs


@pytest.mark.parametrize(
    ("comment", "refs"),
    [
        *(
            (spelling, [f"{HERE}#7"])
            for spelling in ("#7", "See issue 7.", "Issue #7", "GH-7", "gh-7", "GH7", "GH#7", "TODO(#7)")
        ),
        ("Issues #7, #8", [f"{HERE}#7", f"{HERE}#8"]),
        ("Widget issue 7", [f"{HERE}#7"]),
        ("other/lib#7", ["other/lib#7"]),
        ("github.com/other/lib/pull/7.", ["other/lib#7"]),
        ("Issue 7: https://github.com/other/lib/issues/7#issuecomment-12", ["other/lib#7"]),
        ("SWDEV-12 and https://jira.example/browse/GPU-3?x=1", ["SWDEV-12", "GPU-3"]),
        ("https://bugs.example/show_bug.cgi?id=9#c2", ["https://bugs.example/show_bug.cgi?id=9"]),
        ("bugs.acme.dev/9 and b/12", [f"{HERE}#9", "b/12"]),
        ("UTF-8, SHA-256, error #1234-D, rule #2, colour #333, PEP-8, TBD", []),
        ("https://example.org/LICENSE#7 https://github.com/acme/widget/commit/7", []),
        ("A clang bug #7, like OpenBLAS issue 8", []),
        ("Workaround #1: hangs on device #1 in pass #2", []),
        ("llvm/llvm-project #123. tensorflow/tensorflow issue #12", []),
        ("LLVM: issue #45. Bug in clang (#4567). Fixed upstream in PR #88", []),
        ("LLVM issues #11, #12 and #13", []),
        ("https://github.com/other/lib/issues/5 and #6", ["other/lib#5"]),
        ("Intel compiler bug #4321. Zlib issue 123", []),
        ("Works around a clang bug, see #7", [f"{HERE}#7"]),
        ("Precision issue #7 and flaky #1234", [f"{HERE}#7", f"{HERE}#1234"]),
        ("W/A for issue 7. Workaround for #8", [f"{HERE}#7", f"{HERE}#8"]),
        ("Regression test for #7. See also #8", []),
        ("Checks that the crash in #12 stays fixed. Reproduces #13", []),
        ("Use #333 as a colour, 1px solid #999. Proposal #12, core issue 1558", []),
        ("We issue 2 loads on GH200 for CIFAR-10: mov r0, #16. docs/guide.md#12", []),
        ("Issue 123 in pytorch. #124 upstream. Issue #125 in the zlib repo. Python bug #126. Node.js issue 127", []),
        ("Hangs on python 3.12 (#12) in this repo", [f"{HERE}#12"]),
        ("Flaky test: #1234, broken #7", [f"{HERE}#1234", f"{HERE}#7"]),
        ("ISSUE_7_FP16, WIDGET_ISSUE_8, OTHER_ISSUE_9. #12/#13", [f"{HERE}#{n}" for n in (7, 8, 12, 13)]),
        ("SWDEV_123456_99999, MAX_64", ["SWDEV-123456", "SWDEV-99999"]),
        ("https://GitHub.com/a/b/issues/1,https://github.com/a/b/pull/2", ["a/b#1", "a/b#2"]),
        (
            "gitlab.com/a/b/-/issues/12, crbug.com/1234",
            ["https://gitlab.com/a/b/-/issues/12", "https://crbug.com/1234"],
        ),
    ],
)
def test_comments(scan, comment, refs):
    config = r"references: [{pattern: 'bugs\.acme\.dev/(\d+)', ref: '#\1'}, {pattern: '\bb/(\d+)', ref: 'b/\1'}]"
    markers = scan({"a.c": macro("WORKAROUND_SLOW", comment=comment), ".github/stopgap.yml": config})
    assert tracks(markers["WORKAROUND_SLOW"]) == refs


def test_the_name_outranks_another_number_and_a_url_with_its_number_outranks_the_name(scan):
    markers = scan(
        {
            "a.c": macro("WORKAROUND_ISSUE_7", comment="W/A for issue 8")
            + macro("WORKAROUND_ISSUE_9", comment="https://github.com/old/home/issues/9")
            + macro("WORKAROUND_LIB_ISSUE_10", comment="For issue 10")
            + macro("WORKAROUND_OLDLIB_ISSUE_12", comment="For OldLib issue 12")
            + macro("WORKAROUND_ISSUE_11", comment="LLVM issue 11")
        }
    )
    assert {name: [(link["ref"], link["role"]) for link in m["links"]] for name, m in markers.items()} == {
        "WORKAROUND_ISSUE_7": [(f"{HERE}#7", "tracks"), (f"{HERE}#8", "related")],
        "WORKAROUND_ISSUE_9": [("old/home#9", "tracks")],
        "WORKAROUND_LIB_ISSUE_10": [],
        "WORKAROUND_OLDLIB_ISSUE_12": [],
        "WORKAROUND_ISSUE_11": [],
    }


def test_a_word_that_may_be_a_project_makes_a_link_doubtful_but_does_not_overrule_the_name(scan):
    markers = scan(
        {"a.c": macro("WORKAROUND_A", comment="FP16 issue 7") + macro("WORKAROUND_ISSUE_7", comment="FP16 issue 7")}
    )
    assert [[link["role"] for link in marker["links"]] for marker in markers.values()] == [["doubtful"], ["tracks"]]


def test_a_comment_belongs_to_one_definition(scan):
    source = """\
        // Licensed as in #1.

        // See #2.
        #ifndef WORKAROUND_A
        #define WORKAROUND_A 1
        #endif
        #define WORKAROUND_B 1 // Until the fix for
                               // #3 ships.
        #define WORKAROUND_C 1
        // Unlike WORKAROUND_A (#2), which
        // waits for #5.
        #define WORKAROUND_D 1
    """
    assert [tracks(marker) for marker in scan({"a.c": source}).values()] == [[f"{HERE}#2"], [f"{HERE}#3"], [], []]


def test_a_bare_number_in_vendored_code_is_not_ours(scan):
    assert tracks(scan({"third_party/lib/a.c": macro("WORKAROUND_ISSUE_7")})["WORKAROUND_ISSUE_7"]) == []


def test_markers_older_than_a_renumbering_mean_the_old_repository(scan, code):
    code.commit({"a.c": macro("WORKAROUND_ISSUE_7") + macro("WORKAROUND_WIDGET_ISSUE_9")}, date="2019-01-01")
    config = "renumbered: [{before: 2020-04-27, repo: old/home}]"
    markers = scan({"b.c": macro("WORKAROUND_ISSUE_8"), ".github/stopgap.yml": config})
    assert [tracks(marker) for marker in markers.values()] == [["old/home#7"], [f"{HERE}#8"], [f"{HERE}#9"]]


@pytest.mark.parametrize("entry", rulebook.load("references")["in_text"], ids=lambda entry: entry["holds"][0])
@settings(max_examples=15, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_each_match_of_a_spelling_holds_one_of_the_pieces_that_it_is_tried_for(entry, data):
    without_context = re.sub(r"\\b|\(\?<?[!=][^()]*\)", "", entry["pattern"])
    text = data.draw(st.from_regex(re.compile(without_context, re.ASCII), fullmatch=True))
    assert any(piece in text.lower() for piece in entry["holds"])
