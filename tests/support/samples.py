"""A file in each language. Each marker is on a line that ends with what the scan must say of it.

The ending is `@@ NAME | TEST | gate or debt | TRACKING LINKS`. Every other line is a look-alike, or plain code.
"""

import re
from textwrap import dedent

_ANNOTATED = {
    "conv_test.cpp": r"""
        #define LIB_DISABLED_WARNINGS 1
        #define SKIP(n) (cursor += n)
        #define SKIP_SPACES() while(*p == ' ') ++p
        #define GPU_OR_SKIP() \
            if(!gpu) GTEST_SKIP() << "no device"
        #define DEBUG_TEST(a, b) TEST(a, DISABLED_##b)
        #define MAYBE_Slow DISABLED_Slow @@ DISABLED_ | DISABLED_Slow | debt |
        void parse() { SKIP(4); SKIP_SPACES(); switch(e) { case ERR_UNSUPPORTED: break; } }
        struct Conv : testing::Test {
            void SetUp() override {
                if(devices() < 2)
                    GTEST_SKIP() << "needs two"; @@ GTEST_SKIP | | gate |
            }
        };
        // Regression test for #1.
        TEST_F(Conv, Small) {
            GPU_OR_SKIP(); @@ GPU_OR_SKIP | Conv.Small | gate |
            // https://github.com/other/lib/issues/2.
            UUR_KNOWN_FAILURE_ON(Cuda{}); @@ UUR_KNOWN_FAILURE_ON | Conv.Small | debt | other/lib#2
            UUR_KNOWN_FAILURE_ON(Hip{}); @@ UUR_KNOWN_FAILURE_ON | Conv.Small | debt |
            // TODO(#3): drop this.
            if(big &&
               slow) {
                GTEST_SKIP(); @@ GTEST_SKIP | Conv.Small | debt | #3
            }
        #ifdef _WIN32 // FIXME: hangs
            GTEST_SKIP(); @@ GTEST_SKIP | Conv.Small | debt |
        #endif
            each([&] { SKIP_IF(!HaveRoot()); }); @@ SKIP_IF | Conv.Small | gate |
            // GTEST_SKIP();
            puts(R"(
                GTEST_SKIP(); // TODO #4
            )");
        }
        // Wrong on gfx90a: SWDEV-55
        TEST_P(Conv,
               DISABLED_Large) { @@ DISABLED_ | Conv.DISABLED_Large | debt | SWDEV-55
            GTEST_SKIP() << "see https://github.com/acme/" @@ GTEST_SKIP | Conv.DISABLED_Large | debt | #6
                            "widget/issues/6";
        }
        // Leaks: #41
        #ifdef ASAN
        #define SKIP_IF_LEAKY() GTEST_SKIP()
        #else
        #define SKIP_IF_LEAKY()
        #endif // BOOST_WORKAROUND
        #if BOOST_WORKAROUND(CC, < 9)
        #endif
        TEST(Conv, Near) {
            SKIP_IF_LEAKY(); @@ SKIP_IF_LEAKY | Conv.Near | debt | #41
            SKIP_IF(model == "ZORP-4090"); @@ SKIP_IF | Conv.Near | gate |
            if(none) {
                log(); // see #42
                GTEST_SKIP(); @@ GTEST_SKIP | Conv.Near | gate |
            }
        }
        TEST_CASE_METHOD(Pool, "pools, fast", "[gpu]") {
            SECTION("big") { SKIP("not supported here"); } @@ SKIP | pools, fast | gate |
        }
    """,
    "CMakeLists.txt": """
        set(LIB_DISABLED ON)
        message("tests are DISABLED")
        # Times out, issue 7
        set_tests_properties(conv pool PROPERTIES
            TIMEOUT 5 DISABLED TRUE) @@ DISABLED | conv, pool | debt | #7
        if(NOT HAVE_GPU)
            set_property(TEST gemm PROPERTY DISABLED ON) @@ DISABLED | gemm | gate |
        endif()
        set_tests_properties(norm PROPERTIES DISABLED FALSE)
        set_tests_properties(norm PROPERTIES LABELS DISABLED TIMEOUT 3)
        set_property(TARGET lib PROPERTY DISABLED ON)
        # set_tests_properties(old PROPERTIES DISABLED TRUE)
    """,
    "lit/below.cpp": """
        // Licensed as at https://example.org/LICENSE
        // RUN: %build
        // XFAIL: gpu && !(a || b) @@ XFAIL | lit/below.cpp | debt | other/lib#8
        // XFAIL-TRACKER: https://github.com/other/lib/issues/8
        // UNSUPPORTED: windows @@ UNSUPPORTED | lit/below.cpp | gate |
        // UNSUPPORTED-INTENDED: it has no such driver, see #9
        // UNSUPPORTED: hip, cuda @@ UNSUPPORTED | lit/below.cpp | debt | #10
        // Flaky there, see #10
        // UNSUPPORTED: arm @@ UNSUPPORTED | lit/below.cpp | gate |
        // CHECK-UNSUPPORTED: error
        const char* text = R"(
        XFAIL: *
        )";
    """,
    "lit/above.test": """
        RUN: tool %s
        COM: Crashes, #11
        XFAIL: * @@ XFAIL | lit/above.test | debt | #11
        UNSUPPORTED: system-windows @@ UNSUPPORTED | lit/above.test | gate |
    """,
    "lit/prose.sh": """
        # UNSUPPORTED: this is what the tool prints
        echo "XFAIL: 3"
    """,
    "test_conv.py": '''
        import unittest
        from pytest import importorskip, mark
        from util import skip_on_arm
        pytestmark = mark.skipif(WINDOWS, reason="needs fork") @@ pytest.mark.skipif | | gate |
        # Hangs, GH#12
        skip_on_asan = pytest.mark.skipif(ASAN, reason="")
        scipy = importorskip("scipy") @@ importorskip | | gate |
        def helper():
            """Calls pytest.skip("x"), as in @pytest.mark.xfail."""
            reader.skip(4)
            raise unittest.SkipTest("broken") @@ unittest.SkipTest | | debt |
        @unittest.skipUnless(GPU, "no device") @@ unittest.skipUnless | TestConv | gate |
        class TestConv:
            def test_first(self):
                # GH 13
                if not HAVE_NUMBA:
                    pytest.skip("requires numba") @@ pytest.skip | TestConv.test_first | gate |
                def inner():
                    self.skipTest("see gh-14") @@ self.skipTest | TestConv.test_first | debt | #14
                with pytest.raises(pytest.skip.Exception):
                    pass
            @pytest.mark.parametrize("n", [
                # Wrong result: #15
                pytest.param(1,
                    marks=pytest.mark.xfail), @@ pytest.mark.xfail | TestConv.test_second | debt | #15
                pytest.param(2, marks=xfail_gpu("x")), @@ xfail_gpu | TestConv.test_second | debt |
            ])
            @skip_on_asan @@ skip_on_asan | TestConv.test_second | debt | #12
            @unittest.expectedFailure @@ unittest.expectedFailure | TestConv.test_second | debt |
            async def test_second(self, n): ...
            # @pytest.mark.skip
            @pytest.mark.xfail( @@ pytest.mark.xfail | TestConv.test_third | gate |
                not ZSTD, reason="zstd is not available")
            def test_third(self): ...
        if OLD:
            pytest.skip(allow_module_level=True) @@ pytest.skip | | gate |
    ''',
    "conv_test.go": """
        package conv
        const example = `
            t.Skip("quoted")
        `
        func need(tb testing.TB) {
            if runtime.GOOS != "linux" {
                tb.SkipNow() @@ t.SkipNow | | gate |
            }
        }
        // Checks the fix for #16.
        func (s) TestConv(t *testing.T) {
            testutil.SkipIfRoot(t) @@ SkipIfRoot | TestConv | gate |
            lexer.SkipIfSpace(r)
            reader.Skip(4)
            n := decoder.Skip("field")
            // TODO(go.dev/issue/17): enable.
            if v := version(); v < 3 {
                t.Skipf("version %d", v) @@ t.Skipf | TestConv | debt | golang/go#17
            }
            t.Run("sub", func(st *testing.T) {
                st.Skip("flaky") @@ t.Skip | TestConv | debt |
            })
        }
    """,
    "conv.rs": """
        /// ```ignore
        /// #[ignore]
        /* outer /* inner */ #[ignore] */
        fn first<'a>(ignore: &'a str) -> char { let _ = r#"#[ignore] " "#; '"' }
        #[serde(ignore)]
        struct Plain;
        mod tests {
            /// Does not crash, as #18 did.
            #[test]
            #[cfg_attr(miri, ignore)] @@ ignore | tests::small | gate |
            fn small() {}
            // FIXME(#19)
            #[test]
            #[ignore] @@ ignore | tests::medium | debt | #19
            async fn medium() {}
            #[cfg_attr(
                windows,
                ignore = "hangs" @@ ignore | tests::large | debt |
            )]
            #[test]
            fn large() {}
        }
    """,
    "ConvTest.java": """
        import org.junit.jupiter.api.Disabled;
        @DisabledOnOs({OS.WINDOWS, OS.MAC}) @@ @DisabledOnOs | ConvTest | gate |
        class ConvTest {
            // @Disabled

            /** Covers KAFKA-20. */
            @Disabled @@ @Disabled | ConvTest.small | debt |
            @ValueSource(ints = {1, 2})
            public <T> void small(int n) throws Exception { input.skip(4); }
            @Test @org.junit.Ignore("KAFKA-21") @@ @Ignore | ConvTest.medium | debt | KAFKA-21
            void medium() {}
            @Test(enabled = false) @@ enabled=false | ConvTest.large | debt |
            void large() { boolean enabled = false; }
        }
    """,
    "ConvTest.kt": """
        import kotlin.test.Ignore
        class ConvTest {
            @Ignore // #22 @@ @Ignore | ConvTest.adds two numbers | debt | #22
            fun `adds two numbers`() = runTest { }
        }
    """,
    "ConvTests.cs": r"""
        using Xunit;
        namespace Acme;
        [SkipOnPlatform(TestPlatforms.Browser, "has no threads")] @@ SkipOnPlatform | ConvTests | gate |
        public class ConvTests {
            const string Why = "Hangs, see #50";
            string path = @"C:\", sql = $"{(rows.Any() ? "[Ignore]" : "}")} [Fact(Skip = {n:N0})]";
            // [Fact(Skip = "#1")]

            [Fact(Skip = Why)] @@ Skip | ConvTests.Small | debt | #50
            public void Small() => Run(rows.Skip(4), new Page { Skip = 1 });
            // Flaky: #51
            [Test]
            [NUnit.Framework.Ignore("later")] @@ Ignore | ConvTests.Medium | debt | #51
            public void Medium() { Run(); }
            [Theory, WorkItem("https://github.com/acme/widget/issues/2")]
            [InlineData(1, Skip = "Issue52")] @@ Skip | ConvTests.Large | debt | #52
            [InlineData(2, Skip = null)]
            [ActiveIssue(53, TestPlatforms.Linux)] @@ ActiveIssue | ConvTests.Large | debt | #53
            public async Task<(int, int)> Large<T>(int n) where T : new() {
                Assert.SkipUnless(HasGpu, "needs a GPU"); @@ Assert.SkipUnless | ConvTests.Large | gate |
                if (n > 1) throw SkipException.ForSkip("crashes"); @@ SkipException | ConvTests.Large | debt |
                return await Run();
            }
            public class Inner(int n) : Base<int>(n) {
                [ConditionalFact(nameof(HasGpu))] @@ ConditionalFact | ConvTests.Inner.Pads | gate |
                public void Pads() { Run(); }
                [ConditionalFact]
                [SkipOnHelix("#54")] @@ SkipOnHelix | ConvTests.Inner.Pools | debt | #54
                public void Pools() { Run(); }
                [Fact(Skip = "no GPU", SkipUnless = nameof(HasGpu))] @@ Skip | ConvTests.Inner.Norms | gate |
                public void Norms() { Run(); }
            }
            [SetUp] public void Open() { if (!HasGpu) Assert.Ignore("no GPU"); } @@ Assert.Ignore | | gate |
        }
    """,
    "Row.cs": """
        class Row { [Ignore] int Id { get; } [Ignore] public void Save() {} [SkipLocalsInit] void F() {} }
    """,
    "Row.java": """
        class Row { @Ignore int cached; }
    """,
    "conv.test.ts": r"""
        const quote = /['"`]/, text = `${a ? `it.skip("x", f)` : ""}`;
        class Lexer { next() { this.skip(); return query.find({ skip: 10 }).skip(4); } }
        describe("conv", () => {
          it.skip("handles #23", () => {}); @@ it.skip | conv > handles #23 | debt |
          // Flaky: https://github.com/acme/widget/issues/24
          xit('pads', async () => {}); @@ xit | conv > pads | debt | #24
          // #25
          test.skipIf(isWindows)("forks", () => {}); @@ test.skipIf | conv > forks | gate |
          test("pools", { timeout: 5, skip: "see #26" }, () => {}); @@ skip: | conv > pools | debt | #26
          test("norms", { skip: !hasGpu }, () => { find({ skip: 1 }); }); @@ skip: | conv > norms | gate |
          test("adds", { skip: false }, function () {
            if (!hasGpu) this.skip(); @@ this.skip | conv > adds | gate |
            test.skip(browser === "webkit", "no such API"); @@ test.skip | conv > adds | gate |
          });
          describe.skip.each([1, 2])("size %d", () => {}); @@ describe.skip | conv > size %d | debt |
          (hasGpu ? it : it.skip)("runs", () => {}); @@ it.skip | conv > runs | gate |
        });
        const aliases = { xdescribe: describe.skip }, xit = load();
        process.exit(0);
    """,
    "notes.c": """
        // TODO(#30): take the fast path. @@ TODO | | | #30
        // TODO: tidy up.
        // FIXME: wrong for rule #2 and UTF-8.
        int a; /* HACK, see other/lib#31 */ @@ HACK | | | other/lib#31

        // No workaround needed since #32.

        // Removed the workaround for #43.

        // Implements the retry from #44.
        // TODO: rename this.

        /* The driver loses the flag (SWDEV-33),
         * so work around it here. @@ workaround | | | SWDEV-33
         */
        int b;
        // W/A for a hang. @@ workaround | | | #34
        //
        // It is described at length in
        // https://github.com/acme/widget/issues/34#issuecomment-1
        int c;
        /// \\todo Remove once we require CUDA 12.4. @@ TODO | | |
        int d; // XXX: until 2031-01-01 @@ XXX | | |
        // TODO: remove when possible.
        const char* e = "TODO(#35): workaround";
        // TODO(#36): this belongs to the macro.
        #define WORKAROUND_SLOW 1 @@ WORKAROUND_SLOW | | | #36
    """,
    "notes.py": '''
        @skip_whitespace
        def load():
            """Loads it.

            Workaround for https://bugs.example.org/show_bug.cgi?id=37. @@ workaround | | | https://bugs.example.org/show_bug.cgi?id=37
            """
            return """TODO(#38)"""
    ''',
    "ci.yml": """
        steps:
          - run: make  # todo: drop after https://gitlab.example/a/b/-/issues/39 @@ TODO | | | https://gitlab.example/a/b/-/issues/39
    """,
    "conv_spec.rb": """
        RSpec.describe Conv do
          xit "pads" do @@ xit | Conv > pads | debt |
            pad
          end
          it "strides" do
            skip "needs a GPU" unless gpu? @@ skip | Conv > strides | gate |
            pending "see #81" @@ pending | Conv > strides | debt | #81
            expect(rows.skip(4)).to eq <<~TEXT
              skip "data"
            TEXT
          end
        end
    """,
    "conv.bats": """
        @test "pads" {
          skip "see #82" @@ skip | pads | debt | #82
          run conv --skip 4
        }
    """,
    "CHANGELOG.yml": """
        - Removed WORKAROUND_ISSUE_45
    """,
    "docs/guide.md": """
        GTEST_SKIP(); // TODO(#40): workaround
    """,
}

FILES = {path: re.sub(r" @@ .*", "", dedent(text)) for path, text in _ANNOTATED.items()}
EXPECTED = {
    path: [
        (number, *(field.strip() for field in line.partition(" @@ ")[2].split("|")))
        for number, line in enumerate(text.split("\n"), 1)
        if " @@ " in line
    ]
    for path, text in _ANNOTATED.items()
}


def described(markers, path):
    """The markers of a scan that are in one file, in the form of EXPECTED."""
    rows = []
    for marker in markers.values():
        site = marker["sites"][0]
        tracks = " ".join(
            link["ref"].removeprefix("acme/widget") for link in marker["links"] if link["role"] == "tracks"
        )
        gate = "" if marker["kind"] != "skip" else "gate" if marker["gate"] else "debt"
        rows += [(site["line"], marker["name"], site["test"] or "", gate, tracks)] if site["path"] == path else []
    return sorted(rows)
