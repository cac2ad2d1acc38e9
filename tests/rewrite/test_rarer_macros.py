"""Rarer places of the macro WA: what is left with it off, or why it is refused."""

import pytest

from bot.rewrite.edits import CannotRewrite
from tests.support.removals import without


@pytest.mark.parametrize(
    ("path", "text", "left"),
    [
        ("a.cpp", "void f() { if(a) go(); else if(WA) slow(); }\n", "void f() { if(a) go(); }\n"),
        ("a.cpp", "void f() {\n  if(!WA) {\n  }\n  go();\n}\n", "void f() {\n  go();\n}\n"),
        (
            "a.cpp",
            "void f() {\n  if(!WA) {\n#if A\n    go();\n#endif\n  }\n}\n",
            "void f() {\n  {\n#if A\n    go();\n#endif\n  }\n}\n",
        ),
        ("CMakeLists.txt", "mark_as_advanced(A WA B)\n", "mark_as_advanced(A B)\n"),
        ("CMakeLists.txt", "mark_as_advanced(WA B)\n", "mark_as_advanced(B)\n"),
        ("CMakeLists.txt", 'add_compile_options(-O2 "-DWA")\n', "add_compile_options(-O2)\n"),
        ("Makefile", "FLAGS = -O2 \\\n  -DWA\n", "FLAGS = -O2\n"),
        ("Makefile", "FLAGS = -DWA -O2\n", "FLAGS = -O2\n"),
    ],
)
def test_what_is_left(path, text, left):
    assert without(text, path) == left


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.cpp", "bool b = WA &&\n#if A\n  a;\n#else\n  b;\n#endif\n"),
        ("a.cpp", "void f() {\n  if(WA) {\n#define SLOW 1\n  }\n}\n"),
        ("a.cpp", "void f() {\n  if(WA) {\n#if A\n  }\n#else\n  }\n#endif\n}\n"),
        ("CMakeLists.txt", "list(REMOVE_ITEM FLAGS -DWA)\n"),
        ("CMakeLists.txt", "add_compile_options(-Xclang -DWA)\n"),
        ("Makefile", "FLAGS = -Xclang -DWA\n"),
    ],
)
def test_what_cannot_be_taken_out_safely_is_refused(path, text):
    with pytest.raises(CannotRewrite):
        without(text, path)
