"""Which lines a post shows for a marker, and what it says that they are."""

from dataclasses import replace

import pytest

from bot.formulas import Part, Unknown
from bot.model import Site
from bot.scan.excerpts import excerpt_of
from bot.scan.files import source_of
from tests.support.markers import comment, named, skip, version_test

X = "WORKAROUND_X"


def of(marker, files, result=None):
    return excerpt_of(marker, lambda path: source_of(path, files[path].encode()), result)


def of_macro(files, name=X):
    lines = ((path, at, line) for path, text in files.items() for at, line in enumerate(text.split("\n"), 1))
    sites = [Site(path, at, "definition" if "#define" in line else "use") for path, at, line in lines if name in line]
    return of(replace(named(name), sites=tuple(sites)), files)


@pytest.mark.parametrize(
    ("head", "shown"),
    [
        (f"#if {X}", "first();"),
        (f"#ifdef {X}", "first();"),
        (f"#if defined({X}) && !OTHER", "first();"),
        (f"#if !OTHER && ({X} == 1)", "first();"),
        (f"#if !(OTHER && !{X})", "first();"),
        (f"#if OTHER && \\\n  {X}", "first();"),
        (f"#if !{X}", "second();"),
        (f"#ifndef {X}", "second();"),
        (f"#if({X} == 0)", "second();"),
        (f"#if !defined({X})", "second();"),
        (f"#if ! defined {X}", "second();"),
        (f"#if !(OTHER || {X}) // why", "second();"),
    ],
)
def test_only_the_side_that_a_macro_switches_on_is_shown(head, shown):
    excerpt = of_macro({"a.cpp": f"#define {X} 1\n{head}\nfirst();\n#else\nsecond();\n#endif\n"})
    assert (excerpt.showing, [line for line in excerpt.lines if "();" in line]) == ("on", [shown])


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.cpp", f"if(!{X})\n{{\n    normal();\n}}\nelse\n{{\n    stopgap();\n}}\nnormal();\n"),
        ("a.cpp", f"if (big &&\n    {X}) {{\n  stopgap();\n}} else {{\n  normal();\n}}\n"),
        ("a.cpp", f"#if !{X}\n#if A\nnormal();\n#else\nnormal();\n#endif\n#else\nstopgap();\n#endif\n"),
        ("a.py", f"if not config.{X}:\n    normal()\nelse:\n    stopgap()\nnormal()\n"),
        ("CMakeLists.txt", f"if(NOT WIN32 AND NOT {X})\n  normal()\nelse()\n  stopgap()\nendif()\n"),
    ],
)
def test_that_holds_for_each_way_to_write_a_branch(path, text):
    excerpt = of_macro({path: text})
    shown = "\n".join(excerpt.lines)
    assert (excerpt.showing, "stopgap(" in shown, "normal(" in shown) == ("on", True, False)


@pytest.mark.parametrize("text", [f"#if !{X}\nnormal();\n#endif\n", f"#if {X}\n(void)a;\n#else\nnormal();\n#endif\n"])
def test_code_that_it_only_leaves_out_is_told_apart(text):
    excerpt = of_macro({"a.cpp": text})
    assert (excerpt.showing, excerpt.lines[-1]) == ("off", "normal();")


@pytest.mark.parametrize("head", [f"if(disabled({X}))", f"if({X} ? a : b)", f"if({X} < 2)", f"if(mode == {X})"])
def test_no_claim_is_made_where_the_side_is_not_plain(head):
    assert of_macro({"a.cpp": f"{head}\n    first();\n"}).showing == "site"


def test_a_name_that_switches_a_workaround_off_gets_no_claim_either():
    assert of_macro({"a.cpp": "#if NO_WORKAROUND_X\nfirst();\n#endif\n"}, "NO_WORKAROUND_X").showing == "site"


def test_the_most_telling_use_is_chosen_and_the_reason_is_the_definitions():
    files = {
        "a.hpp": f"// The driver hangs on large tensors.\n#ifndef {X}\n#define {X} 1\n#endif\n",
        "a_test.cpp": f"#if {X}\nreturn;\n#endif\n",
        "b.cpp": f"log({X});\n#if !{X}\nnormal();\n#endif\n",
        "b.hpp": f"#if {X}\n#include <slow.h>\n#endif\n",
        "c.cpp": f"#if {X}\n    slow();\n#endif\n",
    }
    excerpt = of_macro(files)
    assert (excerpt.site.path, excerpt.reason) == ("c.cpp", "The driver hangs on large tensors.")
    assert of_macro({path: f"int moved;\n\n{text}" for path, text in files.items()}).lines == excerpt.lines


def test_a_long_branch_and_a_long_line_are_cut():
    lines = of_macro({"a.cpp": f"#if {X}\n" + f"call({'a' * 900});\n" * 50 + "#endif\n"}).lines
    assert (len(lines), max(map(len, lines)), lines[-1]) == (11, 140, "…")


@pytest.mark.parametrize(
    ("path", "line", "test", "text", "lines"),
    [
        (
            "a_test.cpp",
            4,
            "Conv.Large",
            'TEST(Conv, Large) {\n  setup();\n  if (gfx90a)\n    GTEST_SKIP() << "It hangs";\n  run();\n}\n',
            ("TEST(Conv, Large) {", "  …", "  if (gfx90a)", '    GTEST_SKIP() << "It hangs";'),
        ),
        (
            "test_a.py",
            1,
            "test_large",
            '@pytest.mark.skip(\n  reason="It hangs")\ndef test_large():\n  run()\n',
            ("@pytest.mark.skip(", '  reason="It hangs")', "def test_large():"),
        ),
        (
            "a_test.go",
            3,
            "TestLarge",
            "func TestLarge(t *testing.T) {\n\t// It hangs\n\tt.Skip()\n}\n",
            ("func TestLarge(t *testing.T) {", "    t.Skip()"),
        ),
    ],
)
def test_a_skip_is_shown_with_the_head_of_its_test(path, line, test, text, lines):
    excerpt = of(skip(line, path=path, test=test), {path: text})
    assert (excerpt.lines, excerpt.reason) == (lines, "It hangs")


def test_a_comment_is_the_reason_for_the_code_under_it():
    excerpt = of(comment(2), {"src/conv.cpp": "before();\n// Workaround for #7:\n// it hangs.\nsync();\n\nafter();\n"})
    assert (excerpt.lines, excerpt.reason) == (("sync();",), "Workaround for #7: it hangs.")


@pytest.mark.parametrize(
    ("condition", "rest", "result", "showing", "last"),
    [
        ("old", "else:\n    second()\n", False, "dead", "    first()"),
        ("old", "else:\n    second()\n", True, "dead", "    second()"),
        ("old", "after()\n", True, "stays", "    first()"),
        ("old and mac", "else:\n    second()\n", True, "site", "    first()"),
    ],
)
def test_a_version_test_shows_the_branch_that_goes(condition, rest, result, showing, last):
    marker = version_test(1, Unknown())
    marker = replace(marker, version_test=replace(marker.version_test, condition=Part("old", Unknown())))
    excerpt = of(marker, {"widget/compat.py": f"if {condition}:\n    first()\n{rest}"}, result)
    assert (excerpt.showing, excerpt.lines[-1]) == (showing, last)
