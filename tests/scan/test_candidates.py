"""git's search leaves out no file that has a marker."""

import pytest

from tests.support.repos import macro

MARKED = {
    "a.s": ".set WORKAROUND_BUG_12, 1\n",
    "b.S": "; TODO(#3): take the short form\n",
    "c.s.in": "; XFAIL: *\n",
    "d.inc": "// Workaround for #4\n",
    "e.c": macro("WORKAROUND_ISSUE_5"),
    "f.cpp": "TEST(Suite, DISABLED_Large) {}\n",
    "g.py": "x = 1  # remove this when we drop Python 3.8\n",
    "test_h.py": "@pytest.mark.skip\ndef test_h(): ...\n",
}


@pytest.mark.parametrize("more", [0, 60, 120])
def test_the_number_of_other_files_changes_nothing(scan, more):
    plain = {f"plain{n}.{extension}": "\n" for n in range(more) for extension in ("s", "c")}
    markers = scan(MARKED | plain)
    assert {site["path"] for marker in markers.values() for site in marker["sites"]} == set(MARKED)


def test_in_assembler_a_comment_needs_a_keyword(scan):
    markers = scan({"a.s": "; TODO: tidy\n\n; remove this when we drop ROCm 5.7\n"})
    assert markers == {}
