"""Ids survive edits, moves and renames, and never pass from one marker to another."""

import pytest

from tests.support.repos import macro


def places(markers):
    return {id: marker["sites"][0]["path"] for id, marker in markers.items()}


def test_ids_differ_and_survive_edits_nearby_and_a_renamed_file(scan):
    source = "TEST(A, B) { SKIP_IF_ASAN(); SKIP_IF_ASAN(); }\nTEST(A, C) { SKIP_IF_ASAN(); }\n// TODO(#7): a\n"
    before = set(scan({"t.cpp": source}))
    after = set(scan({"t.cpp": None, "moved/u.cpp": "TEST(A, New) { SKIP_IF_ASAN(); }\n" + source}))
    assert len(before) == 4
    assert before < after


def test_a_formatter_or_a_reworded_comment_changes_no_id(scan):
    before = scan({"t.py": "@pytest.mark.xfail(reason='a b')\ndef test_a():\n    pass  # TODO(#7): one\n"})
    after = (
        '@pytest.mark.xfail(\n    reason="a "  # why\n    "b",\n)\ndef test_a():\n    # TODO: see #7, later\n    pass\n'
    )
    assert list(scan({"t.py": after})) == list(before)


def test_a_twin_in_another_file_never_takes_over_an_id(scan):
    source = "void SetUp() { GTEST_SKIP(); }"
    (alone,) = scan({"m.cpp": source})
    two = places(scan({"a.cpp": source}))
    three = places(scan({"b.cpp": source, "m.cpp": None, "moved/m.cpp": source}))
    assert alone not in two
    assert {id: three[id].removeprefix("moved/") for id in two} == two


def test_twins_in_files_of_one_name_and_in_two_areas_differ(scan):
    files = {f"{folder}/t.ll": "; XFAIL: *" for folder in ("a", "b", "projects/c")}
    assert len(scan(files | {".github/stopgap.yml": "areas: {projects/c: {}}"})) == 3


def test_a_macro_that_moves_and_gains_a_definition_is_still_one_marker(scan):
    (before,) = scan({"a.c": macro("WORKAROUND_ISSUE_7")})
    ((id, marker),) = scan({"a.c": None, "src/b.c": macro(before), "src/c.c": macro(before)}).items()
    assert (id, [site["role"] for site in marker["sites"]].count("definition")) == (before, 2)


def test_a_bare_skip_under_another_condition_takes_no_ones_id(scan):
    source = "TEST(A, B) {{\n{}if(a) GTEST_SKIP();\n}}"
    (before,) = scan({"t.cpp": source.format("")})
    assert scan({"t.cpp": source.format("if(b) GTEST_SKIP();\n")})[before]["sites"][0]["line"] == 3


@pytest.mark.parametrize(
    ("path", "around", "first", "second"),
    [
        ("t.cpp", "// RUN: true\n{}", "// XFAIL: cuda\n", "// XFAIL: hip\n"),
        ("t.ll", "; RUN: true\n{}", "; XFAIL: cuda\n", "; XFAIL: hip\n"),
        ("t.cpp", "TEST(A, B) {{\n{}}}", 'if(a) GTEST_SKIP() << "x";\n', 'if(b) GTEST_SKIP() << "x";\n'),
        (
            "test_a.py",
            '@pytest.mark.parametrize("n", [\n{}])\ndef test_a(n): run(n)\n',
            "pytest.param(1, marks=pytest.mark.xfail),\n",
            "pytest.param(2, marks=pytest.mark.xfail),\n",
        ),
        (
            "a_test.go",
            "func TestA(t *testing.T) {{\n{}}}",
            't.Run("a", func(t *testing.T) {\n\tt.Skip("x")\n\t})\n',
            't.Run("b", func(t *testing.T) {\n\tt.Skip("x")\n\t})\n',
        ),
    ],
)
def test_a_skip_that_goes_leaves_its_id_to_no_other_in_its_file(scan, path, around, first, second):
    gone, _ = scan({path: around.format(first + second)})
    (left,) = scan({path: around.format(second)})
    assert left != gone
