"""Each row is a text, and what is left of it with the macro WA off, then with it kept. " | " ends a line."""

import pytest

from bot.rewrite.edits import CannotRewrite
from tests.support.removals import without

SAME = object()


class Refusal(str):
    pass


def check(text, off, kept, path):
    for keep, expected in ((False, off), (True, off if kept is SAME else kept)):
        if isinstance(expected, Refusal):
            with pytest.raises(CannotRewrite, match=expected):
                without(lines(text), path, keep=keep)
        else:
            assert without(lines(text), path, keep=keep) == lines(expected)


def lines(row):
    return "".join(f"{line}\n" for line in row.split(" | ")) if row else ""


@pytest.mark.parametrize(
    ("text", "off", "kept"),
    [
        ("#if WA | a | #else // !WA | b | #endif // WA", "b", "a"),
        ("#ifdef WA | a | #endif | #ifndef WA | b | #endif", "b", "a"),
        ("#if(WA == 0) | a | #endif", "a", ""),
        ("#if WA | a | #elif B | b | #else | c | #endif /* WA */", "#if B | b | #else | c | #endif", "a"),
        ("#if WA | a | #  elifdef B | b | #endif", "#  ifdef B | b | #endif", "a"),
        (
            "#if A | a | #elif WA | b | #elif C | c | #endif",
            "#if A | a | #elif C | c | #endif",
            "#if A | a | #else | b | #endif",
        ),
        ("#if WA && !defined(B) | a | #endif // WA", "", "#if !defined(B) | a | #endif"),
        ("#if (WA || A) && B | a | #endif", "#if A && B | a | #endif", "#if B | a | #endif"),
        ("#if(WA && A) | a | #endif", "", "#if A | a | #endif"),
        ("#if WA && (A || B) | a | #endif", "", "#if A || B | a | #endif"),
        ("#if !(WA && A < 3) | a | #endif", "a", "#if !(A < 3) | a | #endif"),
        ("#if (WA || A) == B | a | #endif", "#if (0 || A) == B | a | #endif", "#if 1 == B | a | #endif"),
        ("#if ((WA || A) || WA) == B | a | #endif", "#if (A || 0) == B | a | #endif", "#if 1 == B | a | #endif"),
        ("#if A && \\ |     WA && \\ |     B | a | #endif", "", "#if A && \\ |     B | a | #endif"),
        ("#if WA /* one | two */ && A | a | #endif", "", Refusal("comment inside")),
        ("#if A | #if WA | a | #endif | #endif | z", "z", "#if A | a | #endif | z"),
        ("#if WA // the compiler errs | a | #endif", "", "// the compiler errs | a"),
        ("#if WA | f(WA); | #endif", "", Refusal("a.cpp:2: it is used as a value")),
        ("#if IS_ON(WA) | a | #endif", Refusal("argument of another macro"), SAME),
        ("#if WA | a", Refusal("has no end"), SAME),
        ("#if WA | a | #else | #error Not written | #endif", Refusal("a.cpp:4: this error"), "a"),
        ("#if !WA && A | #error Needs it | #endif", Refusal("a.cpp:2: this error"), ""),
        ("#if WA | a | #elif B | b | #else | #error None | #endif", Refusal("a.cpp:6: this error"), "a"),
        ("#if !WA | #if A | #error A | #endif | #endif", Refusal("a.cpp:3: this error"), ""),
        ("#if WA || A | #error A | #endif", "#if A | #error A | #endif", Refusal("this error")),
    ],
)
def test_branches(text, off, kept):
    check(text, off, kept, "a.cpp")


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("a |  | // Why. | #define WA 1 // and |              // more |  | b", "a |  | b"),
        ("// Why. | #ifndef WA | #define WA 1 | #endif |  | b", "b"),
        ("#if V < 5 | // Old. | #define WA 1 | #else | #define WA 0 | #endif | b | #undef WA", "b"),
        ("#if A | #define WA 1 | #define B 1 | #else | #define WA 0 | #endif", "#if A | #define B 1 | #endif"),
        ("#define WA \\ |     (V < 5) | b", "b"),
        ("#cmakedefine01 WA | #cmakedefine B", "#cmakedefine B"),
        ("static constexpr bool WA = true; | b", "b"),
        ("/* | * Copyright A | */ | #define WA 1 |  | b", "/* | * Copyright A | */ |  | b"),
        ("// Copyright A | // All of it. | #define WA 1 |  | b", "// Copyright A | // All of it. |  | b"),
        ("/* Copyright A */ | // Why. | #define WA 1 |  | b", "/* Copyright A */ |  | b"),
        ("// Switches | #define WA 1 | #define B 1", "// Switches | #define B 1"),
        ("// Works around a crash. | #define WA 1 | int a;", "int a;"),
        ("// clang-format off | #define WA 1 |  | b", "// clang-format off |  | b"),
        ("#ifndef WA | #define WA 1 | #define B 1 | #endif", Refusal("shares the block")),
        ("#define WA(x) x", Refusal("a.cpp:1")),
        ('f("-DWA=1");', Refusal("in a string")),
    ],
)
def test_definitions(text, left):
    check(text, left, SAME, "a.cpp")


def test_a_use_after_undef_is_not_kept():
    check("#define WA 1 | #undef WA | #if WA | a | #endif", "", Refusal("a.cpp:3: it is undefined"), "a.cpp")


def test_a_comment_goes_only_with_all_the_code_that_it_labels():
    check("// Slow. | #if WA | a | #endif |  | b", "b", "// Slow. | a |  | b", "a.cpp")
    check("// Set up. | #if WA | a | #endif | b", "// Set up. | b", "// Set up. | a | b", "a.cpp")


@pytest.mark.parametrize(
    ("text", "off", "kept"),
    [
        ("if(WA && p->ok(1, 2)) |     a();", "", "if(p->ok(1, 2)) |     a();"),
        ("if(WA) | { |     a(); | } | else | { |     b(); | }", "b();", "a();"),
        ("if(WA) { |     Lock lock; | }", "", "{ |     Lock lock; | }"),
        ("if(WA) |     a(); | else if(b) |     c();", "if(b) |     c();", "a();"),
        (
            "if(a) |     b(); | else if(WA) |     c(); | d();",
            "if(a) |     b(); | d();",
            "if(a) |     b(); | else |     c(); | d();",
        ),
        ("for(;;) if(WA) a(); | b();", "for(;;) {} | b();", "for(;;) a(); | b();"),
        ("if constexpr(!WA) a(); // why", "a(); // why", ""),
        ("if(std::is_same<A, B>() || WA) a();", "if(std::is_same<A, B>()) a();", "a();"),
        ("if(!(WA == 0 && n < 3) && m) a();", "if(!(n < 3) && m) a();", "if(m) a();"),
        ("if(next() && WA) a();", Refusal("may have an effect"), "if(next()) a();"),
        ("n = WA ? 1 : f(a, b);", "n = f(a, b);", "n = 1;"),
        ("n = 2 * (WA ? a + 1 : b);", "n = 2 * (b);", "n = 2 * (a + 1);"),
        ("f(a, WA ? b : c, d);", "f(a, c, d);", "f(a, b, d);"),
        ("n = WA ? 0.5 : 1;", Refusal("decides its type"), "n = 0.5;"),
        ("return WA && n > 2;", "return false;", "return n > 2;"),
        ("return WA && n;", "return false;", "return !!n;"),
        ("const bool slow = WA && n;", "const bool slow = false;", "const bool slow = !!n;"),
        ("bool b; | return WA && b;", "bool b; | return false;", "bool b; | return b;"),
        ("bool b = WA;", "bool b = false;", "bool b = true;"),
        ("#define M(p) (WA ? p : 2)", "#define M(p) (2)", "#define M(p) (p)"),
        ("template <bool B = WA && C> struct S {};", Refusal("take apart"), SAME),
        ("if(WA) return 2 * (int)a;", "", "return 2 * (int)a;"),
        ("int sizes[WA];", Refusal("as a value"), SAME),
        ("n = m + WA;", Refusal("as a value"), SAME),
        ("while(WA) a();", Refusal("by hand"), SAME),
        ("static_assert(WA || 0 > WA);", Refusal("always fail"), "static_assert(true);"),
        ("if(WA) LOG(a) | b();", Refusal("not certain"), SAME),
        ("if(WA) a(); | #if B | else b(); | #endif", Refusal("not certain"), SAME),
        ("if(WA) { again: a(); }", Refusal("label"), "{ again: a(); }"),
        ("if(a<b || c>d && WA) e();", Refusal("take apart"), SAME),
    ],
)
def test_uses_in_code(text, off, kept):
    def inside(row):
        return row if row is SAME or isinstance(row, Refusal) else " | ".join(filter(None, ["void f() {", row, "}"]))

    check(inside(text), inside(off), inside(kept), "a.cpp")


@pytest.mark.parametrize(
    ("text", "off", "kept"),
    [
        ('# Why. | option(WA "" ON) |  | a()', "a()", SAME),
        ('set_to(WA_DEFAULT A AND B) | option(WA "" ${WA_DEFAULT}) | message(STATUS "WA ${WA}")', "", SAME),
        ("if(A) |   set(WA ON) | else() |   set(WA OFF) | endif() | mark_as_advanced(WA)", "", SAME),
        ("if(WA) |   a() | else(WA) |   b() | endif(WA)", "b()", "a()"),
        ("IF(WA) |   a() | ELSEIF(B) |   b() | ENDIF(WA)", "IF(B) |   b() | ENDIF()", "a()"),
        (
            "if(A) |   a() | elseif(${WA}) |   b() | endif()",
            "if(A) |   a() | endif()",
            "if(A) |   a() | else() |   b() | endif()",
        ),
        ('if(WA AND (A MATCHES "a" OR B)) | a() | endif()', "", 'if(A MATCHES "a" OR B) | a() | endif()'),
        ("if(NOT A AND NOT WA) | a() | endif()", "if(NOT A) | a() | endif()", ""),
        ("if(A OR B AND WA) | a() | endif()", "", "if(A OR B) | a() | endif()"),
        ('if(WA STREQUAL "x") | a() | endif()', Refusal("take apart"), SAME),
        ('if(NOT WA) | message(FATAL_ERROR "no") | endif()', Refusal("this error"), ""),
        ("add_definitions(-DWA=1) | target_compile_definitions(t PRIVATE WA=${WA})", "", SAME),
        (
            "add_definitions(-DA -DWA -DB) | add_compile_options(-O2 -DWA)",
            "add_definitions(-DA -DB) | add_compile_options(-O2)",
            SAME,
        ),
        ('set(F "${F} -DWA=1") | string(APPEND F " -DWA -g")', 'string(APPEND F " -g")', SAME),
        ("ExternalProject_Add(p CMAKE_ARGS -DWA=ON)", Refusal("cannot resolve"), SAME),
        (
            'set(F -DWA CACHE STRING "") | add_definitions(-DA |   -DWA)',
            'set(F "" CACHE STRING "") | add_definitions(-DA)',
            SAME,
        ),
        ("f(${WA})", Refusal("cannot resolve"), SAME),
    ],
)
def test_cmake(text, off, kept):
    check(text, off, kept, "CMakeLists.txt")


def test_flags_in_scripts():
    check("cmake -DWA=ON .. | cmake \\ |   -DWA:BOOL=1 \\ |   ..", "cmake .. | cmake \\ |   ..", SAME, "build.sh")
    check("CFLAGS += -DWA=1 | CFLAGS += -g -DWA", "CFLAGS += -g", SAME, "Makefile")
    check('if [ "$WA" ]; then a; fi', Refusal("build.sh:1"), SAME, "build.sh")


def test_assembler():
    text = ".ifndef WA | .set WA,0 | .endif | .if (.v == 8) || (WA == 1) | a | .endif"
    check(text, ".if .v == 8 | a | .endif", "a", "a.s")
