"""Comments in looser words, and in any language: what is a marker, and what only looks like one."""

import pytest

from bot.config import Config, ConfigError
from bot.config.parse import parse_config
from bot.scan.files import find_occurrences
from bot.scan.guesses import learn_words, settled
from bot.scan.markers import draft_markers, finish
from bot.scan.vocabulary import Vocabulary

HOME = "acme/widget"
OURS, THEIRS = "https://github.com/acme/widget/issues/71", "https://github.com/other/lib/issues/72"
OWN_WORD = {"a.hpp": "int a(); // SHIM, GH-71\nint b(); // SHIM, GH-72\n\n// SHIM(#73)\nint c(); // SHIM, ABI\n"}


def markers_of(files, config=""):
    settings = parse_config(config.encode(), "stopgap.yml") if config else Config()
    vocabulary = Vocabulary.of(settings)
    found = [seen for path, text in files.items() for seen in find_occurrences(path, text.encode(), vocabulary)]
    found = list(settled(found, learn_words(found, settings), settings, HOME))
    return [
        finish(draft, settings, HOME, None, ("github.com",))
        for draft in draft_markers(found, settings, lambda path: True)
    ]


def tickets_of(path, text):
    return [[ref.removeprefix(HOME) for ref in marker.tracking] for marker in markers_of({path: text})]


IN_ANY_LANGUAGE = {
    "pom.xml": "<project>\n  <!--\n    Workaround for #71\n  -->\n</project>\n",
    "Build.props": "<Project>\n  <A>0</A> <!-- Disabled until #71 is fixed -->\n</Project>\n",
    "a.lua": "x = 1 --[[ TODO: drop this, see #71 ]]\n",
    "a.hs": "{- Workaround for #71 -}\n",
    "a.ml": "let a = 1 (* hack: #71 *)\n",
    "a.erl": "%% FIXME #71\n",
    "a.sql": "SELECT 1; /* because of #71 */\n",
    "a.ps1": "<#\nWorkaround for #71\n#>\n",
    "a.bat": "REM Workaround for #71\r\n",
    "a.php": "<?php\n$a = 1; // TODO(#71)\n",
    "include/vector": "// Copyright\n#include <cstdio> // needed because of #71\n",
    "requirements/dev.txt": "six==1.2  # #71\n",
    "tsconfig.json": '{\n  "a": 1 // Workaround for #71\n}\n',
    "ci.yml": 'skip: "Re-enable when #71 is fixed"\n',
}


@pytest.mark.parametrize("path", IN_ANY_LANGUAGE)
def test_a_comment_is_read_whatever_its_signs(path):
    assert tickets_of(path, IN_ANY_LANGUAGE[path]) == [["#71"]]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.xml", "<a>A workaround for issue 71, and WORKAROUND_ISSUE_7</a>\n"),
        ("a.lua", 'print("workaround for #71")\n'),
        ("notes.txt", "# Workaround for #71\n"),
        ("ci.yml", 'name: "Re-enable when #71 is fixed"\n'),
    ],
)
def test_text_that_is_no_comment_is_no_marker(path, text):
    assert tickets_of(path, text) == []


@pytest.mark.parametrize(
    "comment",
    [
        "Workaround for a driver bug.",
        "The first launch is empty, to work around a hang.",
        "WAR for an MSVC warning",
        "XXX WAR a circular include",
        "HACK: pad the row",
        "This is hacky, but the linker needs it.",
        "An empty launch, to work\n// around a hang",
        "Workarround for a hang",
        "A kludge for old kernels",
        "We have worked around a hang here.",
        "This hack removes a lot of copies.",
        "The compiler crashes without this workaround",
        "Without the workaround this would be one line.",
        "A quick temporary solution, so that the server starts first.",
    ],
)
def test_a_workaround_that_cites_nothing_is_a_marker(comment):
    (marker,) = markers_of({"a.c": f"// {comment}\nint a;\n"})
    assert (marker.kind, marker.tracking, marker.edition, marker.from_prose) == ("workaround", (), 2, False)


@pytest.mark.parametrize(
    "comment",
    [
        "No workaround is needed here.",
        "If that happens, you can work around it with -O1.",
        "As a workaround, you may set the flag.",
        "See the workaround in conv.c.",
        "End of workaround",
        "Checks with\n// no defined workaround on other systems.",
        "Names have workarounds on other platforms.",
        "Our own table removes a whole bunch\n// of porting hacks.",
        "To test that, a hack\n// might be needed.",
        "The workaround for JSX users is to declare a prop.",
        "There is no way to work around this.",
        "Run hack/update.sh first.",
        "Avoids a WAR hazard.",
        "Builds the WAR file.",
        "WITHOUT ANY WARRANTY",
        "TODO: tidy this up",
        "Write a temporary patch file.",
        "It replaces the flag, which was a workaround.",
        "If tests fail, that is due to #2 above.",
        f"The rationale for this instead of a wait is in {THEIRS}",
        f"It has the whole text, not just the trace: {THEIRS}",
        f"Regression test for {OURS}",
        f"This used to crash, see {THEIRS}",
        f"Adapted from {THEIRS}, which does not copy.",
        f"See the discussion in {THEIRS}",
        "Do not copy the row here (#71).",
        "The buffer was added in #71",
        f"See {THEIRS}",
        "NOTE(#71): rows are padded.",
        "A partial workaround when erasing is available: use the result.",
        f"Don't copy the row here: {OURS}",
        "Any other order breaks paging: https://github.com/acme/widget/pull/71",
        f"TestRows tests what caused a panic. See {THEIRS}",
        f"The linker cannot do this. See also {OURS}",
        f"Rows are padded. See also {THEIRS}",
    ],
)
def test_look_alikes(comment):
    assert tickets_of("a.c", f"// {comment}\nint a;\n") == []


@pytest.mark.parametrize(
    ("path", "text", "ticket"),
    [
        ("a.py", "# Sleep first, because of #71\n", "#71"),
        ("a.py", f"# This can be removed once\n# {THEIRS} is fixed.\n", "other/lib#72"),
        ("a.py", "# Temporarily disabled, see #71\n", "#71"),
        ("a_test.go", f"// It cannot run beside the others.\n// Tracked here: {OURS}\n", "#71"),
        ("ATest.java", f"// Version 4 suffers from {THEIRS}\n", "other/lib#72"),
        ("a.c", f"// A lock-related slowdown in GCC 9\n// {OURS}\n#ifndef NO_LOCKS\n#endif\n", "#71"),
        ("a.py", f"# The library cannot read empty files: {THEIRS}\n", "other/lib#72"),
        ("a.py", f"a = b  # type: ignore[misc]  # {THEIRS}\n", "other/lib#72"),
        ("a.py", f"# The linker does not sign these:\n# {OURS}\n", "#71"),
        ("a.go", f"// There is no clean way to stop it (see {THEIRS})\n", "other/lib#72"),
        ("a.c", f"// The builtin has a fix for {THEIRS}\n", "other/lib#72"),
        ("a.cs", f"// Could be replaced with {THEIRS} when it is available.\n", "other/lib#72"),
        ("a.c", f"// The compiler does not take lambdas here. See also {THEIRS}\n", "other/lib#72"),
        ("a.py", f"flush(twice=True)  # {THEIRS}\n", "other/lib#72"),
        ("ci.yml", f"# See {THEIRS}\nfetch-depth: 0\n", "other/lib#72"),
        ("a.c", "#if OLD_NVCC // nvbug 3961621\n#endif\n", "nvbug/3961621"),
        ("requirements.txt", f"# Installing is broken in 82.0, see\n# {THEIRS}\nsetuptools<82.0\n", "other/lib#72"),
        ("pyproject.toml", 'dependencies = [\n  "numpy!=2.1.0", # #71\n]\n', "#71"),
        ("Cargo.toml", f'time = "=0.3.1" # {THEIRS}\n', "other/lib#72"),
        ("go.mod", f"// {THEIRS}\nreplace a.io/b => c.io/b v1.2.0\n", "other/lib#72"),
    ],
)
def test_a_ticket_that_is_the_reason_is_a_guess(path, text, ticket):
    assert tickets_of(path, text) == [[ticket]]
    assert [marker.from_prose for marker in markers_of({path: text})] == [True]


@pytest.mark.parametrize(
    ("path", "header", "count"),
    [
        ("vendor/example.com/lib/a.go", "", 0),
        ("src/third_party/lib/a.c", "", 0),
        ("third_party/glue.c", "", 2),
        ("a.go", "// Code generated by protoc. DO NOT EDIT.\n\n", 0),
        ("a.ts", "/**\n * This file was generated from a schema.\n * Do not modify it by hand.\n */\n\n", 0),
        ("a.js", "// Start up script for POSIX generated by Gradle.\n\n", 0),
        ("a.cs", "// <auto-generated/>\n\n", 0),
        ("gen.go", 'const head = "// Code generated by gen. DO NOT EDIT."\n\n', 2),
    ],
)
def test_prose_in_copied_or_generated_code_is_not_the_projects_debt(path, header, count):
    prose = f"// A hack for old kernels\n\n// Twice, because of {THEIRS}\n"
    assert len(tickets_of(path, header + prose)) == count
    assert tickets_of(path, f"{header}// Workaround for {THEIRS}\n") == [["other/lib#72"]]


def test_a_standards_name_at_the_end_of_a_line_is_no_ticket():
    assert tickets_of("a.go", "var size uint // as pkcs#11 has it\n") == []


@pytest.mark.parametrize("comment", ["# GH1329", f"# Test that chunks align.\n    # See {OURS}"])
def test_the_ticket_that_a_test_opens_with_does_not_make_its_gate_debt(comment):
    text = f"def test_a():\n    {comment}\n    if old and not has_lib:\n        pytest.skip(REASON)\n    a()\n"
    reason = '"requires lib"' if "Test" in comment else ""
    (marker,) = markers_of({"test_a.py": text.replace("REASON", reason)})
    assert (marker.gate, marker.tracking) == (True, ())


def test_a_lower_bound_and_a_tests_heading_are_history():
    assert tickets_of("requirements.txt", "six>=1.2  # see #71\n") == []
    assert tickets_of("tests/test_a.py", "def test_a():\n    # GH-71: rounding is broken\n    a()\n") == []


@pytest.mark.parametrize(
    ("spelling", "tickets"),
    [
        ("widget#71", ["#71"]),
        ("other#71", []),
        ("GH 71", ["#71"]),
        ("pandas GH 71", []),
        ("LLVM-46685", ["llvm/llvm-project#46685"]),
        ("DevCom-1627396", ["DevCom-1627396"]),
        ("GCC PR 87603", ["https://gcc.gnu.org/bugzilla/show_bug.cgi?id=87603"]),
        ("bpo-1234", ["https://bugs.python.org/issue1234"]),
        ("LLVM-17", []),
        ("PKCS#11", []),
    ],
)
def test_spellings(spelling, tickets):
    assert tickets_of("a.c", f"// Workaround for {spelling}\n") == [tickets]


def test_a_word_that_keeps_standing_before_a_ticket_is_learnt():
    assert [(m.name, m.sites[0].line, m.from_prose) for m in markers_of(OWN_WORD)] == [
        ("SHIM", line, True) for line in (1, 2, 4)
    ]
    assert markers_of({"a.hpp": OWN_WORD["a.hpp"].replace("#73", "#72")}) == []


def test_the_config_names_and_refuses_words():
    assert markers_of(OWN_WORD | {"b.c": "// A hack\n"}, "words: {refuse: [SHIM, hack]}") == []
    named = markers_of(OWN_WORD, "words: {add: [SHIM]}")
    assert [(m.sites[0].line, m.from_prose) for m in named] == [(line, False) for line in (1, 2, 4, 5)]


@pytest.mark.parametrize(("words", "fault"), [("add: ['a|b']", "give a word"), ("add: [AB], refuse: [AB]", "keep one")])
def test_a_bad_word_is_an_error(words, fault):
    with pytest.raises(ConfigError, match=fault):
        markers_of({}, f"words: {{{words}}}")


def test_the_branches_of_an_if_are_one_marker():
    source = "#if A // WAR for MSVC\n#if B\n#endif\n#else // ^^^ workaround / no workaround vvv\n#endif // workaround\n"
    (marker,) = markers_of({"a.c": source})
    assert [(site.line, site.role) for site in marker.sites] == [(1, "use"), (4, "mention"), (5, "mention")]


def test_a_new_form_changes_no_older_id():
    old = {"build.sh": "# Workaround for GH-71 and DevCom-1627396\n"}
    new = {"pom.xml": "<!-- Workaround for GH-71 -->\n", "a.c": "// A hack\n"}
    assert [(marker.id, marker.edition) for marker in markers_of(old)] == [("workaround-8d59923", 1)]
    assert markers_of(old)[0] in markers_of(old | new)


def test_an_older_marker_whose_ticket_is_newly_read_counts_as_new():
    (marker,) = markers_of({"a.c": "// See widget#71\n#define WORKAROUND_SLOW 1\n"})
    assert (marker.id, marker.tracking, marker.edition) == ("WORKAROUND_SLOW", (f"{HOME}#71",), 2)


def test_filling_the_lines_anew_keeps_the_id_of_one_that_cites_nothing():
    one, two = "// A workaround for the slow driver\n", "int a;\n// A workaround\n// for the slow driver\n"
    assert markers_of({"a.c": one})[0].id == markers_of({"b.c": two})[0].id


@pytest.mark.parametrize(
    ("comment", "tickets"),
    [
        ("// Open has its own buffer size. See #71\n// TODO: take a name here\n", []),
        ("// Open fails on large files. See #71\n// TODO: take a name here\n", ["#71"]),
        ("// Open has its own buffer size. See #71\n// TODO: remove when done\n", ["#71"]),
        ("// See #71\n// TODO: take a name here\n", ["#71"]),
    ],
)
def test_the_ticket_above_a_todo(comment, tickets):
    assert tickets_of("a.go", comment) == [tickets]


def test_a_todos_date_is_its_end_only_if_it_was_still_to_come(scan, code, stopgap):
    source = "# TODO(2024-04-01)\n\n# TODO(2024-03-05)\n\n# TODO(ann, 2099-01-01)\n\n# TODO(ann) 2023-01-01\n"
    ids = {marker["sites"][0]["line"]: id for id, marker in scan({"a.py": source}).items()}  # committed on 2024-03-05
    verdicts = stopgap("sweep", code.path, "--offline", "--format", "json").verdicts
    assert {line: verdicts[id] for line, id in ids.items()} == {1: "outlived", 3: "untracked", 5: "waiting"}


def test_a_skip_whose_comment_tells_of_a_misbehaviour_is_debt():
    source = "// On Windows the event never arrives.\ntest.skipIf(isWindows)('watches', () => {});\n"
    assert [(marker.gate, marker.edition) for marker in markers_of({"a.spec.ts": source})] == [(False, 2)]


def test_git_finds_each_among_many_files_and_history_dates_it(scan):
    spellings = ["#71", "GH-71", "GH 71", "issue 71", "SWDEV-71", "nvbug 3961621", THEIRS, "b/1234567", "DevCom-12345"]
    marked = {f"a{n}.c": f"// because of {spelling}\n" for n, spelling in enumerate(spellings)}
    marked |= {"b.c": "// WAR for MSVC\n", "c.c": "// a kludge\n", "d.c": "// hacky\n", **IN_ANY_LANGUAGE}
    markers = scan(marked | {f"plain{n}.c": "" for n in range(50)}).values()
    assert {marker["sites"][0]["path"] for marker in markers if marker["introduced"]} == set(marked)


def test_damaged_data_makes_no_scan_incomplete(code, stopgap):
    code.commit({"a.xml": "<!-- hack -->".encode("utf-16")[:-1], "b.xml": "<!-- hack -->".encode("utf-16")})
    found = stopgap("scan", code.path, "--format", "json").json
    assert (found["problems"], [marker["sites"][0]["path"] for marker in found["markers"]]) == ([], ["b.xml"])


@pytest.mark.parametrize("comment", ["TODO(#71): you can work around it", "Workaround for #71. You can work around it"])
def test_advice_does_not_hide_a_marker_beside_it(comment):
    assert tickets_of("a.c", f"// {comment}\nint a;\n") == [["#71"]]


@pytest.mark.parametrize(
    "comment",
    [
        "TODO: remove once the driver is fixed",
        "TODO(ann): use the library's own when available",
        "FIXME: make this variadic when we drop the old compiler",
        "TODO: return a view here\n// after dropping the C interface",
        "TODO: delete this method when the wizard no longer calls it",
        "TODO: use links, once the host supports them",
        "TODO: change the return type in the next major release",
    ],
)
def test_a_todo_that_waits_for_an_event_is_a_marker(comment):
    (marker,) = markers_of({"a.c": f"// {comment}\nint a;\n"})
    assert (marker.kind, marker.tracking, marker.until, marker.edition) == ("todo", (), "", 2)


@pytest.mark.parametrize(
    "comment",
    [
        "TODO: remove when possible",
        "TODO: tidy this once we have time",
        "TODO: handle the case when the list is empty",
        "TODO: remove the row after it is read",
        "TODO: delete them all at once instead",
        "TODO: log this only once",
        "TODO: wake the others when the lock is released by its owner",
        "TODO: tidy this\n//\n// It runs once we have a lock.",
        "TODO: tidy this\nrun(); // once we have a lock",
    ],
)
def test_a_todo_that_waits_for_nothing_is_none(comment):
    assert tickets_of("a.c", f"// {comment}\nint a;\n") == []


@pytest.mark.parametrize(
    ("cited", "tickets"),
    [
        (f"Also see {THEIRS}.", ["other/lib#72"]),
        (f"Also see {OURS}.", []),
        (f"It is similar to {THEIRS}.", []),
        (f"See #71. See also {THEIRS}.", ["#71"]),
    ],
)
def test_see_also_tracks_only_a_lone_ticket_of_another_project(cited, tickets):
    assert tickets_of("a.c", f"// Workaround for a hang.\n// {cited}\nint a;\n") == [tickets]


def test_a_skip_for_what_is_not_handled_correctly_is_debt():
    source = 'TEST(A, B) {\n#ifdef LIBCXX\n  GTEST_SKIP() << "it does not count rows correctly";\n#endif\n}\n'
    assert [(marker.gate, marker.edition) for marker in markers_of({"a.cc": source})] == [(False, 2)]


def test_a_named_projects_bug_is_a_marker_that_tracks_nothing():
    assert tickets_of("a.cs", "// The header is still good. See e.g. Skia bugs #4139, #6092.\n") == [[]]


@pytest.mark.parametrize(("reason", "tickets"), [(THEIRS, ["other/lib#72"]), ("the old engine", ["#71"])])
def test_a_ticket_above_a_skips_own_reason_tells_what_is_tested(reason, tickets):
    source = f"// {OURS}\n// Disabled because of {reason}\ntest.skip('focuses', () => {{}});\n"
    assert tickets_of("a.spec.ts", source) == [tickets]
