"""Ginkgo, bats, Playwright's `fail`, `runIf`, assumptions and a pasted DISABLED_: found, lifted and joined."""

import pytest

from bot.results.records import Result
from tests.support.annotated import versions
from tests.support.samples import described
from tests.support.skips import Skip

# A probe takes out the lines with `-`, and adds those with `+`. What follows `@@` is as in tests/support/samples.py.
PATCHES = {
    "run_test.go": """
        package e2e
        var _ = Describe("run", func() {
        -   // Hangs: #71
        -   XIt("stops", func() { stop() }) @@ XIt | run > stops | debt | #71
        +   It("stops", func() { stop() })
        -   ginkgo.PContext("twice", func() { @@ PContext | run > twice | debt |
        +   ginkgo.Context("twice", func() {
        -       It("ends", Pending, func() { stop() }) @@ Pending | run > twice > ends | debt |
        +       It("ends", func() { stop() })
            })
            It("waits", func() {
        -       Skip("flaky") @@ Skip | run > waits | debt |
        -       Skip(why) @@ Skip | run > waits | debt |
                mock.When("a", Pending)
                Expect(state, Pending)
            })
            PIt("is unwritten") @@ PIt | run > is unwritten | debt |
        })
    """,
    "swarm.bats": """
        @test "joins" {
        -   skip "see #72" @@ skip | joins | debt | #72
        -   if [ "$(uname)" = Darwin ]; then
        -       skip "hangs" @@ skip | joins | debt |
        -   fi
        -   [[ -n $CI ]] && skip flaky @@ skip | joins | debt |
            start_daemon || skip "broken" @@ skip | joins | debt |
            command -v jq || skip "needs jq" @@ skip | joins | gate |
            skip=1 run tool --skip skip
            cat <<EOF
            skip "data"
        EOF
        }
        @test 'unwritten' {
            skip @@ skip | unwritten | debt |
        }
    """,
    "login.spec.ts": """
        test('logs in', async ({ page }) => {
        -   test.fail(isWindows, 'see #73'); @@ test.fail | logs in | debt | #73
            assert.fail('no');
        });
        -test.fail('logs out', async () => { out(); }); @@ test.fail | logs out | debt |
        +test('logs out', async () => { out(); });
        -// Broken in serve mode: #74
        -test.runIf(isBuild)('inlines', () => { inline(); }); @@ test.runIf | inlines | debt | #74
        +test('inlines', () => { inline(); });
        describe.runIf(hasGpu)('draws', () => { draw(); }); @@ describe.runIf | draws | gate |
    """,
    "tape.js": """
        tape('throws', function (test) { test.fail('it went on'); });
    """,
    "TlsTest.java": """
        class TlsTest {
            @Test
            void resumes() {
        -       assumeFalse(isWindows(), "Flaky: #75"); @@ assumeFalse | TlsTest.resumes | debt | #75
                Assume.assumeTrue(has("bug")); @@ assumeTrue | TlsTest.resumes | gate |
        -       assume().withMessage("Hangs: #77").that(os).isEqualTo(LINUX); @@ assume | TlsTest.resumes | debt | #77
                assume(lookup);
                try {
                    resume();
                } catch (IOException e) {
                    assumeNoException("flaky", e); @@ assumeNoException | TlsTest.resumes | debt |
                }
            }
        }
    """,
    "LoaderTest.java": """
        class LoaderTest {
            @BeforeAll
            static void loadJni() {
                assumeTrue(Ring.isAvailable()); @@ assumeTrue |  | gate |
            }
            @Test
            @EnabledOnOs(LINUX) @@ @EnabledOnOs | LoaderTest.loads | gate |
            @EnabledIf("flaky") @@ @EnabledIf | LoaderTest.loads | gate |
            void loads() { log.isEnabledFor(x); }
            @Test
        -   @EnabledOnJre(value = JAVA_8, disabledReason = "#78") @@ @EnabledOnJre | LoaderTest.signs | debt | #78
            void signs() { sign(); }
        }
    """,
    "plugin.cpp": """
        #ifdef _WIN32
        -#define NOT_ON_WINDOWS(name) DISABLED_##name
        #else
        -#define NOT_ON_WINDOWS(name) name
        #endif
        #define DEBUG_TEST(a, b) TEST(a, DISABLED_##b)
        -// Crashes: #76
        -TEST(Plugin, NOT_ON_WINDOWS(Loads)) { load(); } @@ NOT_ON_WINDOWS | Plugin.Loads | debt | #76
        +TEST(Plugin, Loads) { load(); }
        DEBUG_TEST(Plugin, Traces) { trace(); } @@ DEBUG_TEST | Plugin.Traces | debt |
    """,
}


@pytest.mark.parametrize("path", PATCHES)
def test_each_form_is_found_and_lifted_or_left(scan, stopgap, code, path):
    before, expected, after = versions(PATCHES[path])
    assert described(scan({path: before}), path) == expected
    stopgap("probe", code.path, "--write")
    assert (code.path / path).read_text() == after


def test_a_comment_that_was_a_marker_stays_one_beside_a_new_skip(scan):
    markers = scan({"a.bats": '@test "a" {\n  # TODO(#7): mend it\n  skip\n  run a\n}\n'})
    assert described(markers, "a.bats") == [(2, "TODO", "", "", "#7"), (3, "skip", "a", "debt", "#7")]


def test_an_enabling_annotation_leaves_the_comment_to_the_one_that_disables(scan):
    text = "class A {{\n  // Hangs: #7\n  {}\n  @Disabled\n  @Test void a() {{}}\n}}\n"
    before = scan({"A.java": text.format("@Timeout(1)")})
    after = scan({"A.java": text.format("@EnabledOnOs(LINUX)")})
    assert described(after, "A.java") == [(3, "@EnabledOnOs", "A.a", "gate", ""), (4, "@Disabled", "A.a", "debt", "#7")]
    assert before.keys() < after.keys()


@pytest.mark.parametrize(
    ("path", "text", "platforms"),
    [
        ("A.java", 'class A { @Test void a() { assumeFalse(isWindows(), "x"); } }', "windows"),
        ("A.java", 'class A { @Test void a() { assumeTrue("x", !isWindows()); } }', "windows"),
        ("A.java", "class A { @Test void a() { assumeThat(os, is(WINDOWS)); } }", None),
        ("A.java", "class A { @Test @EnabledOnOs(OS.WINDOWS) void a() {} }", None),
        ("A.java", 'class A { @Test @EnabledIf("isWindows") void a() {} }', None),
        ("a.ts", "test.runIf(!isWindows)('a', () => {});", "windows"),
        ("a.ts", "test('a', () => { test.fail(isMac); });", "macos"),
        ("a.bats", '@test "a" {\n  is_windows && skip\n}', None),
    ],
)
def test_where_it_applies(path, text, platforms):
    assert Skip({path: text}).platforms == platforms


SPECS = (
    'import . "github.com/onsi/ginkgo/v2"\nvar _ = XDescribe("run", func() {\n\tIt("stops", f)\n\tIt("ends", f)\n})\n'
)


@pytest.mark.parametrize(
    ("path", "text", "suite", "name", "is_its_own"),
    [
        ("a_test.go", SPECS, "E2E Suite", "[It] run stops [slow]", True),
        ("a_test.go", SPECS, "E2E Suite", "[It] runs on", False),
        ("a_test.go", 'func TestA(t *testing.T) {\nvar _ = XIt("b", f)\n}', "", "TestA", False),
        ("e2e/a.bats", '@test "joins" {\n  skip\n}', "a.bats", "joins", True),
        ("e2e/a.bats", '@test "joins" {\n  skip\n}', "b.bats", "joins", False),
    ],
)
def test_which_results_are_its_own(path, text, suite, name, is_its_own):
    hits = [selector.match(Result(suite, name, "passed")) for selector in Skip({path: text}).selectors()]
    assert any(hits) == is_its_own


def test_a_container_needs_each_spec_and_a_twin_elsewhere_casts_doubt():
    assert Skip({"a/a_test.go": SPECS}).required == ["run > ends", "run > stops"]
    assert "b/b_test.go" in Skip({"a/a_test.go": SPECS, "b/b_test.go": SPECS.replace("XD", "D")}).doubt()
