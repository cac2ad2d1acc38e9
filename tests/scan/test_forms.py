"""Every language's forms of marker, what only looks like them, and a repository's own."""

import pytest

from tests.support.repos import macro
from tests.support.samples import EXPECTED, FILES, described


@pytest.mark.parametrize("path", FILES)
def test_each_form_is_found_with_its_test_its_class_and_its_ticket(scan, path):
    assert described(scan({path: FILES[path]}), path) == EXPECTED[path]


@pytest.mark.parametrize("others", [60, 450])
def test_a_large_tree_that_git_searches_and_workers_read_gives_the_same(scan, code, others):
    plain = {f"src/plain{n}.{['c', 'py', 'js'][n % 3]}": f"// TODO {n}\n" * (n % 5 == 0) for n in range(others)}
    lone = {f"lone/{n}{path[path.rindex('.') :]}": line for n, (path, line) in enumerate(ALONE)}
    markers = scan(FILES | plain | lone | {"wide.c": macro("WORKAROUND_WIDE").encode("utf-16")}, "--no-history")
    assert {path: described(markers, path) for path in FILES} == EXPECTED
    assert [path for path in [*lone, "wide.c"] if not described(markers, path)] == []


# Each holds one needle only, so git finds the file by that or not at all.
ALONE = [
    *(
        (".c", f"// {word} #70")
        for word in ("Workaround", "works around", "WorkAround", "W/A", "w/a for", "Todo", "ToDo")
    ),
    *((".c", f"// {word} #70") for word in ("todo", "FIXME", "fixme", "HACK", "Hack:", "hack:", "XXX", "WORK-AROUND")),
    (".c", "TEST(A, DISABLED_B) {}"),
    (".c", "void f() { X_KNOWN_FAILURE_ON(a); }"),
    (".cmake", "set_property(TEST a PROPERTY DISABLED 1)"),
    (".ll", "; XFAIL: *"),
    (".ll", "; UNSUPPORTED: arm"),
    *((".py", line) for line in ("pytest.skip()", "pytest.xfail()", "raise SkipTest", "@expectedFailure")),
    (".go", "func TestA(t *testing.T) { t.SkipNow() }"),
    (".rs", "#[ignore]"),
    *((".java", f"@Test{line}") for line in (" @Disabled", " @Ignore", "(enabled = false)", "(enabled=false)")),
    *((".js", f"{name}('a', f)") for name in ("it.skip", "xit", "xtest", "xdescribe", "test.fixme", "test.failing")),
]


def test_a_comment_with_both_words_is_one_workaround(scan):
    (marker,) = scan({"a.c": "// Workaround for a hang.\n// TODO: remove it once #7 is fixed.\n"}).values()
    assert (marker["kind"], [site["line"] for site in marker["sites"]]) == ("workaround", [1, 2])


def test_a_comment_silences_one_site(scan):
    source = """\
        #define WORKAROUND_A 0
        const char* flag = "-DWORKAROUND_A=1"; // stopgap: ignore
        TEST(A, B) {
            // Stopgap:ignore (it is an example)
            GTEST_SKIP();
            GTEST_SKIP();
        }
        // TODO(#7): one. stopgap: ignore
        // TODO(#8): two.
    """
    markers = scan({"a.cpp": source, "a.ll": "; XFAIL: *\n; stopgap: ignore\n"})
    assert [[site["line"] for site in marker["sites"]] for marker in markers.values()] == [[1], [6], [9]]
    assert markers["WORKAROUND_A"]["state"] == "conditional"  # a silenced site can still switch it on


@pytest.mark.parametrize("first", ["KLUDGE_ISSUE_", "(?i)kludge_"])
def test_a_repository_adds_patterns_of_its_own(scan, first):
    config = rf"""
        markers:
          - {{pattern: '{first}', kind: workaround}}
          - {{pattern: '\bWA_(\d+)\b', kind: workaround, ref: '#\1'}}
          - {{pattern: 'QUARANTINE\(', kind: skip}}
          - {{pattern: '@Flaky', kind: skip}}
          - {{pattern: 'REVISIT', kind: todo}}
    """
    files = {
        "a.c": macro("KLUDGE_ISSUE_7", 0) + macro("WA_8") + "// REVISIT #9\nint WA_X;\n// REVISIT later\n",
        "b.c": '#define QUARANTINE(why) return\nTEST(A, B) {\nQUARANTINE("#10");\n}',
        "C.java": 'class C {\n@Flaky("KAFKA-11")\n@Test\nvoid d() {}\n}',
    }
    markers = scan(files | {f"plain{n}.c": "" for n in range(50)} | {".github/stopgap.yml": config})
    assert [row for path in files for row in described(markers, path)] == [
        (2, "KLUDGE_ISSUE_7", "", "", "#7"),
        (7, "WA_8", "", "", "#8"),
        (11, "REVISIT", "", "", "#9"),
        (3, "QUARANTINE", "A.B", "debt", "#10"),
        (2, "Flaky", "C.d", "debt", "KAFKA-11"),
    ]
    assert markers["KLUDGE_ISSUE_7"]["state"] == "off"
    assert all(marker["introduced"] for marker in markers.values())


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        ("{pattern: 'a*', kind: skip}", "matches empty text"),
        ("{pattern: '(?=a)', kind: skip}", "not an RE2 pattern"),
        ("{pattern: a, kind: skip, ref: '#1'}", "only for kind `workaround`"),
        ("{pattern: a, kind: hack}", "'workaround', 'skip' or 'todo'"),
    ],
)
def test_a_pattern_that_cannot_work_is_refused_with_its_line(code, stopgap, entry, complaint):
    code.configure(f"markers:\n  - {entry}")
    run = stopgap("scan", code.path)
    assert (run.code, "stopgap.yml:2" in run.err, complaint in run.err) == (2, True, True)
