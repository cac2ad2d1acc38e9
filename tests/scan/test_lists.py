"""Lists of tests: which files and options are one, and what each entry is."""

import pytest

EXPECTED = """\
    # Copyright (c) Acme, see #5.

    # *** OUR BUGS ***
    # Rounds wrongly: GH-71
    math/pow.pass.cpp:0 FAIL
    math/exp.pass.cpp FAIL  # but this one is #73
    # Very slow.
    thread/join.pass.cpp SKIPPED

    io/read.pass.cpp SKIPPED
    io/write.pass.cpp PASS
"""


def summary(markers):
    return [
        (m["sites"][0]["test"], m["gate"], *(link["ref"] for link in m["links"] if link["role"] == "tracks"))
        for m in markers.values()
        if m["kind"] == "skip" and not m["name"].startswith("pytest.")
    ]


def test_a_comment_heads_the_entries_below_it(scan):
    assert summary(scan({"tests/expected_results.txt": EXPECTED})) == [
        ("math/pow.pass.cpp:0", False, "acme/widget#71"),
        ("math/exp.pass.cpp", False, "acme/widget#73"),
        ("thread/join.pass.cpp", True),
        ("io/read.pass.cpp", False),
    ]


LISTS = {
    "web_tests/TestExpectations": (
        "# tags: [ Mac ]\n\ncrbug.com/123 [ Mac ] a/b.html [ Failure Pass ]\na/c.html [ Slow ]\na/d.html [ WontFix ]\n",
        [("a/b.html", False, "https://crbug.com/123"), ("a/d.html", True)],
    ),
    "numpy-xfails.txt": (
        "# See #12\nt/test_a.py::test_b[x is 0] # no\nt/test_a.py::test_c\n",
        [("t/test_a.py::test_b[x is 0]", False, "acme/widget#12"), ("t/test_a.py::test_c", False, "acme/widget#12")],
    ),
    "ci/radv-fails.txt": ("dEQP-VK.api.copy,Crash\n", [("dEQP-VK.api.copy", False)]),
    "test/parallel/parallel.status": (
        "prefix parallel\n\n[$system==win32]\n# #12\ntest-fs: PASS, FLAKY\ntest-tty: SKIP\n\ntest-net: SKIP\n",
        [("test-fs", False, "acme/widget#12"), ("test-tty", False, "acme/widget#12"), ("test-net", True)],
    ),
    "test/ProblemList.txt": ("java/io/A.java 8123456 linux-all\n", [("java/io/A.java", False, "JDK-8123456")]),
    "test/runtimes/exclude/java.csv": (
        "test name,bug id,comment\ncom/sun/A.java,b/1234567,Hangs\n",
        [("com/sun/A.java", False, "b/1234567")],
    ),
    "test/adapter.match": ("{{NONDETERMINISTIC}}\n{{OPT}}KernelTest.Size/*\n", [("KernelTest.Size/*", False)]),
    "testing/filters/mac.filter": ("# Crashes, #12\n-Tab.Close\n", [("Tab.Close", False, "acme/widget#12")]),
    "deselected_tests.yaml": (
        "deselected:\n  # #12\n  - t/test_a.py::test_b <1.7\n\n  - name: test_c\n    reason: hangs, see #13\n",
        [("t/test_a.py::test_b", False, "acme/widget#12"), ("test_c", False, "acme/widget#13")],
    ),
    "upstream/xfail-list.yaml": (
        '- reason: Rounds wrongly,\n    see #12\n  markers:\n  - test_slow\n  tests:\n  - "t.a::test_b[1]"\n'
        "  - t.a::test_c\n- tests:\n    - t.a::test_d\n  issue: acme/lib#13\n- reason: Differs\n  tests:\n  - test_e\n",
        [
            ("t.a::test_b[1]", False, "acme/widget#12"),
            ("t.a::test_c", False, "acme/widget#12"),
            ("t.a::test_d", False, "acme/lib#13"),
            ("test_e", False),
        ],
    ),
    "spec/disabled-tests.json": ('["// see #12", "opens a window"]', [("opens a window", False, "acme/widget#12")]),
    "ci/skip-tests.toml": ('linux = [\n  "test_a", # #12\n]\n', [("test_a", False, "acme/widget#12")]),
    "tests/conftest.py": (
        """\
        SKIP_DIRS = ["build"]
        collect_ignore = ["setup.py", "test_old.py"]
        KNOWN_FAILURES = {
            "test_a.py::test_b": "see #12",
            # Hangs: #13
            "test_a.py::test_c": "",
            "win32": ["test_d"],
            "darwin": [],
        }
        def pytest_collection_modifyitems(items):
            items[0].add_marker(pytest.mark.xfail())
        """,
        [
            ("test_old.py", False),
            ("test_a.py::test_b", False, "acme/widget#12"),
            ("test_a.py::test_c", False, "acme/widget#13"),
            ("test_d", False),
        ],
    ),
    ".github/workflows/ci.yml": (
        """\
        steps:
          # test_a hangs, #12
          # test_b crashes, #13
          - name: Test
            run: pytest -k 'not test_a and not test_b and not slow' --ignore=docs
          # We use uv, see #14
          - run: |
              uv run pytest \\
                --deselect t/test_c.py::test_c
              ctest -E '^(io_test|net)$' | grep -E 'a|b'
              ./unit --gtest_filter=Io.*:-Io.Read
              go test -skip TestSplit ./...
              critest -ginkgo.skip="runtime should support a tty|Serial"
              cargo test -- --skip net::big
              mvn -Dtest='!IoTest' verify
              bazel test -- //... -//io:big_test
        """,
        [
            ("test_a", False, "acme/widget#12"),
            ("test_b", False, "acme/widget#13"),
            ("slow", True),
            ("t/test_c.py::test_c", False),
            ("io_test", False),
            ("net", True),
            ("Io.Read", False),
            ("TestSplit", False),
            ("runtime should support a tty", False),
            ("Serial", True),
            ("net::big", False),
            ("IoTest", False),
            ("//io:big_test", False),
        ],
    ),
    "CTestCustom.cmake": (
        "# Fails with zlib 2, #12\nset(CTEST_CUSTOM_TESTS_IGNORE ${CTEST_CUSTOM_TESTS_IGNORE} gzip)\n"
        'if(NOT CUDA_FOUND)\n  list(APPEND CTEST_CUSTOM_TESTS_IGNORE "drr")\nendif()\n',
        [("gzip", False, "acme/widget#12"), ("drr", True)],
    ),
    "build.gradle": (
        "test {\n  // #12\n  exclude '**/IoTest.class'\n\n  filter {\n    excludeTestsMatching('*IT')\n  }\n}\n"
        "jar {\n  exclude '**/NetTest.class'\n}\n",
        [("**/IoTest.class", False, "acme/widget#12"), ("*IT", True)],
    ),
    "pom.xml": (
        "<plugin><artifactId>maven-surefire-plugin</artifactId>\n<!-- IO-12 -->\n<exclude>**/IoTest.java</exclude>\n"
        "<!-- <exclude>**/OldTest.java</exclude> -->\n</plugin>\n<plugin><exclude>**/NetTest.java</exclude></plugin>\n",
        [("**/IoTest.java", False, "IO-12")],
    ),
}


@pytest.mark.parametrize("path", LISTS)
def test_each_format_is_read_however_many_files_there_are(scan, path):
    text, wanted = LISTS[path]
    others = {f"src/{number}.c": "int a;\n" for number in range(45)}
    assert summary(scan({path: text, **others})) == wanted


def test_what_only_looks_like_a_list_is_none(scan):
    files = {
        "tests/a/expected_results.txt": "0.5 1.5\nsum.total 3\n",
        "tests/b/expected_results.txt": "a.one PASS\na.two PASS\na.three FAIL\n",
        "tests/blacklist.txt": "example.com\nexample.org\n",
        "tests/asan_ignorelist.txt": "fun:test_main\nsrc:test/a.cc\n",
        "tests/out0.log.match": "test_a/TEST0: START\n",
        "tests/skip_tests": "#!/bin/sh\nexit\n",
        "docs/known_failures.txt": "These fail on Windows for now.\nWe hope to mend them.\n",
        ".github/workflows/flaky-tests.yml": "on:\n  paths:\n    - tests/a.py\njobs:\n  a:\n    - run_tests\n",
        "ci.sh": "# pytest --deselect a.py::b\necho 'use --deselect a.py::b'\ncmake -E make_directory ctest\n"
        'ctest -E "$SKIPPED"\npytest -k "a or not b"\n./unit --gtest_filter=Io.*\nflake8 --ignore=test_a.py\n',
    }
    assert summary(scan(files)) == []


def test_an_entry_keeps_its_id_when_its_heading_or_result_changes(scan):
    before = scan({"tests/expected_results.txt": "# #1\na/b.cpp FAIL\na/c.cpp FAIL\n"})
    after = scan({"tests/expected_results.txt": "a/c.cpp SKIPPED\n\n# #2\na/b.cpp FAIL\n"})
    assert list(before) == list(after)[::-1]


def test_a_comment_that_was_a_marker_stays_one(scan):
    before = scan({"ci.sh": "# TODO(#12): enable it again\npytest\n"})
    after = scan({"ci.sh": "# TODO(#12): enable it again\npytest --deselect t.py::test_a\n"})
    assert len(before) == 1
    assert before.keys() < after.keys()


def test_an_entry_is_as_old_as_its_line(scan, code):
    first = code.commit({"xfails.txt": "t.py::test_a\n"})
    markers = scan({"xfails.txt": "t.py::test_a\nt.py::test_b\n"})
    assert [m["introduced"]["commit"] == first for m in markers.values()] == [True, False]
