"""Names that a report gives a test, and the retries that only the tree shows."""

import pytest

from bot.languages.go.runner import RUNNER as GO
from bot.languages.jvm.runner import RUNNER as JVM
from bot.results.records import Result
from tests.support.selecting import matched, retries_of, selectors_of

PLAIN = "describe('m', () => { it.skip('a', () => {}); });"
PLAYWRIGHT = "import { test } from '@playwright/test';\n" + PLAIN


@pytest.mark.parametrize(
    ("files", "blamed"),
    [
        ({}, ""),
        ({"t/a.js": "jest.retryTimes(3);" + PLAIN}, "t/a.js"),
        ({"t/a.js": "jest.retryTimes(0); // jest.retryTimes(3)\n" + PLAIN}, ""),
        ({"t/a.js": "describe('m', { retry: N }, () => { it.skip('a', () => {}); });"}, "t/a.js"),
        ({"t/a.js": "describe('m', () => { it.skip('a', () => {}, { retry: 2 }); });"}, "t/a.js"),
        ({"t/a.js": "describe('m', () => { it.skip('a', () => {}).retries(2); });"}, "t/a.js"),
        ({"t/a.js": "describe('m', () => { it.skip('a', () => { get('/', { retry: 2 }); }); });"}, ""),
        ({"t/a.js": PLAIN + "describe('n', function () { this.retries(2); });"}, ""),
        ({"t/a.js": PLAIN + "it('b', { retry: 2 }, () => {});"}, ""),
        ({"t/a.js": "test.describe.configure({ retries: 1 });" + PLAIN}, "t/a.js"),
        ({"vitest.config.ts": "export default { test: { retry: 2 } }"}, "vitest.config.ts"),
        ({"vite.config.js": "export default { test: {\n  // retry: 2,\n  retry: 0 } }"}, ""),
        ({"t/.mocharc.yml": "retries: 1"}, "t/.mocharc.yml"),
        ({"package.json": '{"mocha": {"retries": 2}}'}, "package.json"),
        ({"package.json": '{"scripts": {"test": "mocha --retries 2"}}'}, "package.json"),
        ({"package.json": '{"dependencies": {"p-retry": "^6"}, "scripts": {"a": "curl --retry 2"}}'}, ""),
        ({"jest.config.js": "setupFilesAfterEnv: ['<rootDir>/s.js']", "s.js": "jest.retryTimes(2)"}, "s.js"),
        ({"playwright.config.ts": "retries: CI ? 2 : 0"}, ""),
        ({"playwright.config.ts": "retries: CI ? 2 : 0", "t/a.js": PLAYWRIGHT}, "playwright.config.ts"),
        ({"playwright.config.js": "retries: 2", "t/a.js": "import { test } from './own';"}, "playwright.config.js"),
        ({"playwright.config.ts": "retries: 2, includeRetries: true", "t/a.js": PLAYWRIGHT}, ""),
    ],
)
def test_where_javascript_sets_retries(files, blamed):
    assert retries_of({"t/a.js": PLAIN} | files, "t/a.js", "m > a") == blamed


@pytest.mark.parametrize(
    ("files", "is_retried"),
    [
        ({"t/a.ll": "; ALLOW_RETRIES: 2"}, True),
        ({"t/a.ll": "; ALLOW_RETRIES: 0"}, False),
        ({"lit.cfg.py": "config.test_retry_attempts = 2"}, True),
        ({"t/lit.local.cfg": "config.test_retry_attempts = 1"}, True),
        ({"other/lit.local.cfg": "config.test_retry_attempts = 1"}, False),
    ],
)
def test_where_lit_sets_retries(files, is_retried):
    assert bool(retries_of(files, "t/a.ll", "t/a.ll", "XFAIL")) == is_retried


@pytest.mark.parametrize(
    ("path", "text", "is_retried"),
    [
        ("t/test_a.py", "@pytest.mark.flaky(delay=1, retries=2)\n@other(\n  1)\ndef test_a(): ...", True),
        ("t/test_a.py", "@pytest.mark.flaky(retries=2)\nclass TestC: ...", True),
        ("t/test_a.py", "pytestmark = [pytest.mark.flaky(retries=2)]", True),
        ("t/test_a.py", "class TestC:\n    @tenacity.retry(stop=3)\n    def test_a(self): ...", True),
        ("t/test_a.py", "@retry_on(OSError)\ndef fetch(): ...\ndef test_a(): ...", False),
        ("t/test_a.py", "@pytest.mark.flaky(reruns=2)\ndef test_a(): ...", False),
        ("t/test_a.py", "@pytest.mark.flaky(retries=0)\ndef test_a(): ...", False),
        ("pytest.ini", "[pytest]\nretries = 2", True),
        ("setup.cfg", "[tool:pytest]\naddopts = -q\n  --retries=2", True),
        ("pyproject.toml", '[tool.pytest.ini_options]\naddopts = [\n  "--retries", "2",\n]', True),
        ("pyproject.toml", '[tool.pytest]\naddopts = ["--retries", "0"]\n[tool.other]\nretries = 3', False),
    ],
)
def test_where_python_sets_retries(path, text, is_retried):
    assert retries_of({path: text}, "t/test_a.py", "TestC.test_a") == (path if is_retried else "")


@pytest.mark.parametrize(("path", "test"), [("CMakeLists.txt", "a"), ("t.cc", "A.B")])
@pytest.mark.parametrize(("mode", "hides"), [("until-pass", True), ("after-timeout", True), ("until-fail", False)])
def test_a_preset_may_have_ctest_try_again(path, test, mode, hides):
    found = retries_of({"CMakePresets.json": f'{{"repeat": {{"mode": "{mode}"}}}}'}, path, test)
    assert bool(found) == hides


@pytest.mark.parametrize(("annotation", "hides"), [("@RetryingTest(3)", True), ("@Test /* @Retry */", False)])
def test_an_extension_of_junit_may_try_again(annotation, hides):
    found = retries_of({"A.java": f"class A {{ {annotation} void b() {{}} }}"}, "A.java", "A.b")
    assert bool(found) == hides


def java(*methods, head="class A"):
    return "A.java", f"{head} {{\n" + "\n".join(methods) + "\n}"


SIGN = "\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}"
EACH = "@ParameterizedTest void b(int n) {}"


@pytest.mark.parametrize(
    ("file", "test", "own", "others"),
    [
        (("t/a.js", PLAIN), "m > a", ["t/a.js|m > a", f"a.js|[x] m {SIGN} a", "/ci/t/a.js|m a"], ["u/a.js|m > a"]),
        (("a.js", "it.skip('a b', f)"), "a b", ["a.js|a b"], ["a.js|a > b", "a.js|m > a b", "a.js|a b c"]),
        (("a.js", "it.skip('[x] a', f)"), "[x] a", ["a.js|[x] a", "a.js|[y] [x] a"], ["a.js|a"]),
        (("a.js", r"it.skip('it\'s', f)"), r"it\'s", [" it's| it's"], []),
        (("a.js", "describe('m', () => { before(f); });"), "m", ["a.js|m > a", "m|a"], ["a.js|m n > a"]),
        (("t.cc", 'TEST_CASE("a") {} TEST_CASE("a/b") {}'), "a", ["|a", "t|a/c"], ["t|a/b", "t|a b", "t|a - int"]),
        (("t.cc", 'SCENARIO("a") {}'), "a", ["|Scenario: a", "t|  Scenario: a"], ["t|a", "t|Scenario: a b"]),
        (("t.cc", 'TEST_CASE_TEMPLATE("a", T, int) {}'), "a", ["t|a<int>"], ["t|a b<int>"]),
        (("t.cc", 'TEMPLATE_TEST_CASE("a", "", int) {} TEST_CASE("a - b") {}'), "a", ["t|a - int"], ["t|a - b"]),
        (("t.cc", "BOOST_AUTO_TEST_CASE(a) {}"), "a", ["s|a"], ["s|a b"]),
        (java('@Test @DisplayName("say \\"x\\"") void b() {}'), "A.b", ['A|say "x"', "A|b"], ['B|say "x"']),
        (java("@Test void b() {}", '@Test @DisplayName("b (fast)") void c() {}'), "A.b", ["A|b()"], ["A|b (fast)"]),
        (java('@DisplayName("x") void b() {}', '@DisplayName("x") void c() {}'), "A.b", ["A|b"], ["A|x"]),
        (java(EACH), "A.b", ["A|[1] x", "A|b(int)[1]"], ["A|c()", "A$In|[1] x"]),
        (java(EACH, "@ParameterizedTest void c(int n) {}"), "A.b", ["A|b(int)[1]"], ["A|[1] x"]),
        (java(EACH, head="class A extends Base"), "A.b", ["A|b(int)[1]"], ["A|[1] x"]),
        (java('@ParameterizedTest(name = "{0}") void b(int n) {}'), "A.b", [], ["A|c()", "A|1"]),
        (java('@ParameterizedTest(name = "{displayName} {0}") void b(int n) {}'), "A.b", ["A|b(int) 1"], ["A|c() 1"]),
        (java('@RepeatedTest(name = "x {a}") void b() {}', '@DisplayName("x 1") void c() {}'), "A.b", [], ["A|x 1"]),
        (java("@Test void adds_up() {}"), "A.adds_up", ["A|adds up"], ["A|adds up more"]),
    ],
)
def test_which_passes_are_a_tests(file, test, own, others):
    results = [Result(*name.split("|"), "passed") for name in own + others]
    assert matched(selectors_of(dict([file]), file[0], test), results) == results[: len(own)]


def test_the_printed_commands_use_no_cache():
    assert GO.programs[0].command("TestA") == "go test -run TestA -count=1 ./..."
    assert JVM.programs[1].command("--tests A") == "gradle test --tests A --rerun"


def test_a_hook_of_the_outer_class_fails_a_nested_test():
    results = [Result("A", "executionError", "failed"), Result("A", "other()", "failed")]
    assert matched(selectors_of({}, "A.java", "In.b"), results) == results[:1]


def test_ctest_cannot_tell_how_a_test_went_that_may_fail():
    selectors = selectors_of({"t.cc": 'TEST_CASE("a", "[!mayfail]") {}'}, "t.cc", "a")
    results = [Result("t.global", "a", "passed"), Result("", "a", "passed", ctest=True)]
    assert matched(selectors, results) == results[:1]
