"""A patch of C or C++ leaves no name undeclared, and nothing that only the removed code used."""

import subprocess

import pytest

from bot.rewrite.dead_branches import broken_when_off
from bot.rewrite.edits import CannotRewrite
from tests.support.c_cases import HEADERS, LOST, SOUND, STAYING, UNUSED
from tests.support.removals import TextFiles, finished, spelled_out, without
from tests.support.tools import program


def patched(case, path="a.cpp", **others):
    return finished({path: spelled_out(case)} | others)[path].source.text


def refusal(texts, **options):
    with pytest.raises(CannotRewrite) as error:
        finished({path: spelled_out(text) for path, text in texts.items()}, **options)
    return error.value.obstacles


@pytest.mark.parametrize(("name", "case"), LOST)
def test_a_name_that_only_the_dead_branch_declares_refuses_the_patch(name, case):
    assert [f"`{name}`" in obstacle.why for obstacle in refusal({"a.cpp": case})] == [True]


@pytest.mark.parametrize("case", SOUND + STAYING)
def test_only_the_branch_goes(case):
    assert patched(case) == without(spelled_out(case))


@pytest.mark.parametrize(("case", "left"), UNUSED)
def test_what_only_the_dead_branch_used_goes(case, left):
    assert patched(case).split() == left.split()


def test_the_refusal_names_the_line_of_the_use_as_it_was():
    why = "`fast` is still used here, and the patch would take out its only declaration"
    assert refusal({"a.cpp": "«¦int fast;»¶int n = fast;"}, keep=True) == (("a.cpp", 8, why),)


@pytest.mark.parametrize(
    ("texts", "place"),
    [
        ({"x/a.h": "«using P = int;»", "b.h": '#include "x/a.h"', "c.cpp": "#include <b.h>¶P p;"}, ("c.cpp", 2)),
        ({"a.h": "«#define PAD 4»", "b.cpp": "#define PAD 1", "c.cu": '#include "a.h"¶int n = PAD;'}, ("c.cu", 2)),
        ({"a.h": "struct S {«int pad;» };", "b.cpp": '#include "a.h"¶int n = S().pad;'}, ("b.cpp", 2)),
        ({"a.cpp": "«bool off;»", "a.h": "extern bool off;", "t.cpp": '#include "a.h"¶bool b = off;'}, ("t.cpp", 2)),
        ({"a.c": "«int pad(void) { return 1; }»", "b.c": "int pad(void);¶int f() { return pad(); }"}, ("b.c", 2)),
        ({"a.cpp": '«const int k = 1;»#include "table.inc"', "table.inc": "int t[k];"}, ("table.inc", 1)),
        ({"a.cpp": '#include "log.h"¶void f() {«int id;» LOG(); }', "log.h": "#define LOG() put(id)"}, ("a.cpp", 6)),
        ({"a.cpp": '«#include "old.h"»int n = old();', "old.h": "int old();"}, ("a.cpp", 5)),
        ({"a.cl": "__kernel void k(__global FLOAT* in«, __global FLOAT* pad») { *in = *pad; }"}, ("a.cl", 5)),
        ({"a.hip": "«__global__ void __launch_bounds__(64) k() {}» void f() { k<<<1, 2>>>(); }"}, ("a.hip", 5)),
        ({"a.inc": ".if WA¶.macro pad¶.endm¶.endif", "k.s": '.include "a.inc"¶pad'}, ("k.s", 2)),
        ({"k.s": ".if WA¶.set extra, 4¶.endif¶s_add s0, extra"}, ("k.s", 4)),
        ({"k.s": "s_branch again¶.if WA¶again:¶.endif"}, ("k.s", 1)),
    ],
)
def test_a_use_in_another_file_or_dialect_refuses_it(texts, place):
    assert [obstacle[:2] for obstacle in refusal(texts)] == [place]


@pytest.mark.parametrize(
    ("path", "case", "others"),
    [
        ("a.h", "«using P = int;»", {"b.cpp": "P p;"}),
        ("a.h", "«using P = int;»", {"b.cpp": '#include "a.h"\nusing P = long;\nP p;'}),
        ("a.cpp", '#include "p.h"¶«int pad(char);» int n = pad(1);', {"p.h": "int pad(int);"}),
        ("a.cpp", "«int pad() { return 1; }»", {"b.cpp": "static int pad() { return 2; }\nint n = pad();"}),
        ("a.cpp", "«int pad = 1;»", {"b.cpp": "int pad = 2;", "c.cpp": "extern int pad;\nint n = pad;"}),
        ("a.cpp", '«#define LIB_SAFE»#include "lib.h"', {"lib.h": "#ifdef LIB_SAFE\n#endif"}),
        ("a.h", "«namespace std { template <class T> struct is_x; }¦#include <type_traits>» std::is_x<int> x;", {}),
        ("a.h", "const int k = 1; static inline int p() { return 1; } inline void f() {«p(k);» }", {}),
        ("a.h", "static int p() { return 1; } void f() {«p();» }", {"b.c": '#include "a.h"\nint n = p();'}),
        ("a.cpp", "static int p() { return 1; } void f() {«p();» }", {"t.cpp": '#include "a.cpp"\nint n = p();'}),
        ("a.cpp", 'static int p() { return 1; } void f() {«p();» }¶#include "made.inc"', {}),
        ("a.cpp", "void f() { int id = 1;«id++;» LOG(); }", {"log.h": "#define LOG() PUT\n#define PUT put(id)"}),
        ("a.cpp", '#include "log.h"¶static int id; void f() {«id++;» LOG(); }', {"log.h": "#define LOG() put(id)"}),
        ("a.cpp", "void f() { int n = 1;«put(n);»#ifdef DEBUG¶put(n);¶#endif¶}", {}),
        ("a.cpp", "#define WORKAROUND_ISSUE_8 (V < 2)¶void f() {«put(WORKAROUND_ISSUE_8);» }", {}),
        ("a.cpp", "static enum { A } mode; void f() {«put(mode);» put(A); }", {}),
        ("a.cpp", "EXPORT static int p() { return 1; } void f() {«p();» }", {}),
        ("a.h", "namespace old {«int n;» }", {"b.cpp": "using namespace old;"}),
        ("a.cs", "class A { int F(int n) {«Put(n);» return 0; } }", {}),
        ("a.c", "static void on_a() {} void f() {«on_a();» RUN(a); }", {"on.h": "#define RUN(x) on_##x()"}),
        ("a.c", "const int k = 1; void f() {«put(k);» }", {}),
        ("k.s", ".if WA¶.set extra, 4¶.else¶extra = 0¶.endif¶s_add s0, extra", {}),
    ],
)
def test_what_other_files_and_builds_have_is_respected(path, case, others):
    assert patched(case, path, **others) == without(spelled_out(case), path)


def test_a_parameter_in_c_keeps_its_name():
    assert patched("int f(int n)¶{«  put(n);»  return 0;¶}", "a.c") == "int f(int n)\n{\n  (void)n;\n  return 0;\n}\n"


def test_a_helper_takes_its_comment_and_one_blank_line():
    before = "int a;¶¶// Rounds up.¶static int pad()¶{¶    return 4;¶}¶¶void f()¶{«    pad();»}"
    assert patched(before) == "int a;\n\nvoid f()\n{\n}\n"


@pytest.mark.parametrize(
    ("case", "notes"),
    [
        ("void f() { Lock held;«held.wait();» }", ["`held` is no longer used, and stays since it may do something"]),
        ("void f() { int n = 1;«put(n);»#ifdef A¶put(n);¶#endif¶}", ["`n` is now used only under an `#if`"]),
        ("void f() { Lock held; int n = 1;«put(n);» }", []),
    ],
)
def test_a_leftover_that_stays_is_manual_work(case, notes):
    assert [note.why for note in finished({"a.cpp": spelled_out(case)})["a.cpp"].manual] == notes


@pytest.mark.parametrize(
    ("case", "lines"),
    [
        ("«int pad;»int f() { return pad; }", [5]),
        ("«int pad;»void f() { if (WA) pad++; }", [5]),  # the compiler still reads this arm
        ("«int pad;»static int p() { return pad; }«int n = p();»", [5]),
        ("#ifndef WA¶#define WA 1¶#endif«int pad;»«int n = pad;»int m = WA;", []),
        ("«int pad;¦long pad;»int n = pad;", []),
    ],
)
def test_a_probe_loses_the_branch_too(case, lines):
    files = TextFiles({"a.cpp": spelled_out(case)})
    assert [obstacle.line for obstacle in broken_when_off("WA", ["a.cpp"], files)] == lines


def compiled(texts, *options):
    """As one file, with a namespace and fresh macros for each."""
    macros = "".join(f"#undef {name}\n" for name in ("PAD", "SIZE", "SLOW", "P", "snprintf"))
    whole = HEADERS + "".join(f"namespace case{n} {{\n{text}}}\n{macros}" for n, text in enumerate(texts))
    command = [program("g++"), "-std=c++17", "-xc++", "-", "-c", "-o", "/dev/null", *options]
    return subprocess.run(command, input=whole, capture_output=True, text=True).stderr


@pytest.mark.tool
def test_the_compiler_warns_neither_before_nor_after():
    cases = [*SOUND, *STAYING, *(case for case, _ in UNUSED)]
    assert compiled(map(spelled_out, cases), "-DWA=1", "-Wall", "-Wextra") == ""
    assert compiled(map(patched, cases), "-Wall", "-Wextra") == ""


@pytest.mark.tool
def test_the_compiler_agrees_with_each_refusal():
    needs_the_linker = ("struct S { int pad(); };", "struct S { virtual", "int pad();")
    cases = [spelled_out(case) for _, case in LOST if not case.startswith(needs_the_linker)]
    assert compiled(cases, "-DWA=1") == ""
    errors = compiled([f'#line 1 "lost{n}"\n{case}' for n, case in enumerate(cases)], "-DWA=0")
    assert [case for n, case in enumerate(cases) if f"lost{n}:" not in errors] == []
