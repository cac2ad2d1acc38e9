"""Rarer shapes of a skip: what `stopgap probe` leaves of each, or why it refuses."""

import pytest

FRAMES = {
    "a.cpp": "TEST(A, B) {\n%s\nrun();\n}\n",
    "a_test.go": "func TestA(t *testing.T) {\n%s\nrun()\n}\n",
}


@pytest.fixture
def probe(stopgap, tmp_path):
    def run(path, text):
        (file := tmp_path / "tree" / path).parent.mkdir()
        file.write_text(FRAMES.get(path, "%s\n") % text)
        return stopgap("probe", file.parent, "--write", "--format", "json"), file.read_text()

    return run


@pytest.mark.parametrize(
    ("path", "text", "left"),
    [
        (
            "a.cpp",
            'if(a) for(;;) go();\nelse if(b) GTEST_SKIP() << "flaky";\nelse stop();',
            "if(a) for(;;) go();\nelse stop();",
        ),
        ("a.cpp", 'if(a) GTEST_SKIP() << "flaky";\nelse if(b) { if(c) go(); }', "if(b) { if(c) go(); }"),
        ("a.cpp", "switch(n) {\ncase 1:\nSKIP_IF(slow); // flaky\ngo();\n}", "switch(n) {\ncase 1:\ngo();\n}"),
        ("a_test.go", 'switch n {\ncase 1:\nt.Skip("flaky")\ncase 2:\ngo2()\n}', "switch n {\ncase 2:\ngo2()\n}"),
        (
            "test_a.py",
            'import pytest\npytestmark = pytest.mark.skip("flaky")\ndef test_a():\n    run()',
            "def test_a():\n    run()",
        ),
        (
            "test_a.py",
            'import pytest\ndef test_a():\n    np = pytest.importorskip("numpy")  # flaky, #7\n    np.run()',
            "def test_a():\n    import numpy as np\n    np.run()",
        ),
        (
            "test_a.py",
            'import other\nfrom unittest import (TestCase, skip)\nclass A(TestCase):\n    @skip("flaky")\n'
            "    def test_a(self):\n        run()",
            "import other\nfrom unittest import (TestCase)\nclass A(TestCase):\n    def test_a(self):\n        run()",
        ),
        (
            "test_a.py",
            'import pytest\nP = pytest.param(1, marks=() if fast else pytest.mark.skip("flaky"))',
            "import pytest\nP = pytest.param(1)",
        ),
        (
            "a.test.js",
            "it.skip.each`\na\n${1}\n`('adds', () => { run() })",
            "it.each`\na\n${1}\n`('adds', () => { run() })",
        ),
    ],
)
def test_what_is_left(probe, path, text, left):
    result, after = probe(path, text)
    assert after == FRAMES.get(path, "%s\n") % left, result.err + result.out


@pytest.mark.parametrize(
    ("path", "text", "why"),
    [
        ("a.cpp", 'slow ? GTEST_SKIP() << "flaky" : go();', "part of a larger expression"),
        ("a.cpp", 'call(GTEST_SKIP() << "flaky");', "part of a larger expression"),
        ("test_a.py", 'slow = pytest.mark.skip("flaky")\nuse(slow)', "a value that other code uses"),
        ("test_a.py", 'use(pytest.mark.skip("flaky"))', "a value that other code uses"),
    ],
)
def test_what_is_refused_stays_as_it_was(probe, path, text, why):
    result, after = probe(path, text)
    assert (after, why in result.err + result.out) == (FRAMES.get(path, "%s\n") % text, True)


@pytest.mark.parametrize(
    ("text", "maven"),
    [
        ("@Disabled class A { @Test void b() { run(); } }", "*A*"),
        ("class A { @Nested @Disabled class Inner { @Test void b() { run(); } } }", "*Inner*"),
        ("abstract class A { @Test @Disabled void b() { run(); } }", "*#b*"),
        ("@Disabled abstract class A { @Test void b() { run(); } }", "*"),
    ],
)
def test_the_filter_for_a_whole_a_nested_or_an_abstract_class(probe, text, maven):
    assert probe("A.java", text)[0].json["filters"]["maven"] == maven
