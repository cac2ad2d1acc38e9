"""Each case is a patch to read: lines with `-` go, and lines with `+` come. Skips that say "gate" stay."""

import ast
import subprocess
from textwrap import dedent

import pytest

from tests.support import samples
from tests.support.tools import program

C = {
    "a body without braces, and the else after it": """
        TEST(A, Body) {
        -   if(slow)
        -       GTEST_SKIP() << "flaky";
        -   if(slow) GTEST_SKIP() << "hangs";
        -   else if(big) run(1);
        +   if(big) run(1);
            else run(2);
        -   GTEST_SKIP() << "flaky" << [] { return "!"; }();
        -   if(slow) SKIP_IF_ASAN();
        +   if(slow) {}
            else run(3);
        }
    """,
    "the other branch becomes the test": """
        TEST(A, Other) {
        -   if(!slow)
        -   {
        -       // Warm up.
        -       run(1);
        -   }
        -   else
        -   {
        -       GTEST_SKIP() << "flaky";
        -   }
        +   // Warm up.
        +   run(1);
        -   if(big) {
        -       GTEST_SKIP() << "hangs";
        -   } else {
        -       run(2);
        -   }
        +   run(2);
        }
    """,
    "braces stay where names could clash": """
        TEST(A, Clash) {
        -   if(slow) {
        -       GTEST_SKIP() << "flaky";
        -   } else {
        +   {
                int n = 1;
                run(n);
            }
            int n = 2;
            run(n);
        }
    """,
    "a branch in the middle or at the end": """
        TEST(A, Middle) {
            if(big) {
                GTEST_SKIP() << "gate";
        -   } else if(slow) {
        -       GTEST_SKIP() << "flaky";
            } else if(!big) {
                run(1);
        -   } else if(!slow) {
        -       GTEST_SKIP() << "hangs";
            }
        }
    """,
    "its log, its return, its variable and the blocks around it": """
        TEST(A, Around) {
        -#ifdef __linux__
        -   if(big) {
        -       const auto name = device_name();
        -       if(name == 7) {
        -           std::cout << "skipping";
        -           GTEST_SKIP() << "flaky";
        -           return;
        -       }
        -   }
        -#endif
        -
            const auto opened = run(1);
        -   SKIP_IF(opened == 0);  // flaky
            run(opened);
        }
    """,
    "a sanitizer's #if": """
        TEST(A, Sanitizer) {
        -#if defined(__SANITIZE_ADDRESS__)
        -   GTEST_SKIP() << "flaky";
        -#else
            run(1);
        -#endif
        }
    """,
    "a case": """
        TEST(A, Case) {
            switch(device_name()) {
        -   case 1:
        -   case 2:
        -       GTEST_SKIP() << "flaky";
        -       break;
            default:
                run(1);
            }
        }
    """,
    "comments": """
        // Adds two numbers.
        //
        // We disable the cache here.
        //
        -// FIXME: hangs, #7
        -TEST(A, DISABLED_Comments) {
        +TEST(A, Comments) {
            // Check that a second run fails.
        -   SKIP_IF_ASAN();
            run(1);
            // Fill the buffer.
        -   // TODO(#8): the driver
        -   // loses it.
        -   SKIP_IF_ASAN();
            run(2);

        -   // The allocator is another there.
        -   SKIP_IF_ASAN();
        -
        -   SKIP_IF_ASAN(); run(3);  // the third
        +   run(3);  // the third
        }
    """,
    "a disabled fixture": """
        -struct DISABLED_Pool : testing::Test {};
        -TEST_F(DISABLED_Pool, DISABLED_Small) { run(1); }
        -TEST_F(DISABLED_Pool, Large) { run(2); }
        +struct Pool : testing::Test {};
        +TEST_F(Pool, Small) { run(1); }
        +TEST_F(Pool, Large) { run(2); }
    """,
}
OTHERS = {
    "CMakeLists.txt": """
        add_test(NAME conv COMMAND conv)

        -# These hang, see #7.
        -if(ASAN)
        -    message(STATUS "Leaving two out")
        -    foreach(name conv pool)
        -        set_tests_properties(${name} PROPERTIES DISABLED TRUE) # flaky
        -    endforeach()
        -endif()
        -
        if(WIN32)
            add_test(NAME gemm COMMAND gemm)
        -else()
        -    set_property(TEST norm PROPERTY DISABLED ON) # flaky
        endif()
        -set_tests_properties(a PROPERTIES DISABLED TRUE TIMEOUT 5)
        -gtest_discover_tests(b PROPERTIES DISABLED TRUE)
        +set_tests_properties(a PROPERTIES TIMEOUT 5)
        +gtest_discover_tests(b)
    """,
    "lit.c": """
        // Checks that the loop is unrolled.
        -// XFAIL: gpu, arm && !linux
        // RUN: %build
        -// XFAIL: hip
        -// XFAIL-TRACKER: https://github.com/other/lib/issues/8
        // UNSUPPORTED: windows
    """,
    "lines.c": """
        // RUN: %build
        -// XFAIL: *
        +
        // CHECK: lines.c:4: error
    """,
    "test_blocks.py": '''
        -import sys
        -
        import pytest
        -from util import SLOW, run
        +from util import run


        def test_blocks(n):
            # GH 12
        -   if sys.platform == "win32" and SLOW:
        -       pytest.skip("flaky")
        -   elif n:
        +   if n:
                run(1)
        -   if n > 1:
        -       pytest.xfail("wrong")
        -       return
        -   else:
        -       # Both lines.
        -       run("""a
        +   # Both lines.
        +   run("""a
                b""")
        -   if n: pytest.skip("hangs")
            with run(2):
        -       pytest.skip("crashes")
        +       pass
        -   numba = pytest.importorskip("numba")  # FIXME(#9)
        +   import numba
            pytest.skip("gate: needs a device")
    ''',
    "test_marks.py": """
        import pytest

        -pytestmark = [pytest.mark.slow, pytest.mark.skip("flaky")]
        +pytestmark = [pytest.mark.slow]


        # Adds two numbers.
        -@pytest.mark.xfail(
        -   reason="wrong",
        -)
        @pytest.mark.parametrize("n", [
        -   pytest.param(1, marks=pytest.mark.xfail, id="one"),
        -   pytest.param(2, marks=[pytest.mark.xfail, pytest.mark.skip("hangs")]),
        -   pytest.param(3, marks=(pytest.mark.xfail, pytest.mark.slow)),
        -   pytest.param(4, marks=pytest.mark.xfail if OLD else ()),
        +   pytest.param(1, id="one"),
        +   pytest.param(2),
        +   pytest.param(3, marks=(pytest.mark.slow)),
        +   pytest.param(4),
        ])
        def test_marks(n, request):
        -   if n == 1:
        -       mark = pytest.mark.xfail(reason="wrong")
        -       request.applymarker(mark)
        -   request.node.add_marker(pytest.mark.xfail(reason="off by one"))
            assert n
    """,
    "conv_test.go": """
        package conv

        import (
        -   "os"
        -   "runtime"
            "testing"
        )

        func TestConv(t *testing.T) {
        -   arch := runtime.GOARCH
        -   slow := arch == "arm"
        -   if slow {
        -       t.Skip("flaky")
        -   }
        -   if v, ok := os.LookupEnv("CI"); ok {
        -       t.Skipf("hangs on %s", v)
        -   }
            switch size() {
        -   case 1, 2:
        -       t.Skip("crashes")
            default:
                slow := run()
                use(slow)
            }
        }
    """,
    "conv.rs": """
        /// Fails on a wrong size.
        -#[test] #[ignore]
        +#[test]
        fn small() {}
        #[test]
        -#[cfg_attr(miri, ignore = "hangs", allow(unused))]
        +#[cfg_attr(miri, allow(unused))]
        fn large() {}
    """,
    "ConvTest.java": """
        -import org.junit.Ignore;
        import org.testng.annotations.Test;
        class ConvTest {
        -   @Ignore @Test void small() {}
        -   @Test(enabled = false, timeOut = 5)
        +   @Test void small() {}
        +   @Test(timeOut = 5)
            void large() {}
        }
    """,
    "conv.test.js": """
        -it.skipIf(isSlow())("a", () => {}); // flaky
        -(slow ? it.skip : it)("b", () => {}); // flaky
        -test("c", { skip: true }, () => {});
        +it("a", () => {});
        +it("b", () => {});
        +test("c", () => {});
        it("d", function () {
        -   if (slow) return this.skip() // flaky
            run()
        -   this.skip() // hangs
            ;[1, 2].map(run)
        })
    """,
}
UNSAFE = [
    ("a.cpp", 'if(start(device) != 0) GTEST_SKIP() << "flaky";', "its condition may do something"),
    ("a.cpp", "SKIP_IF((fd = get_fd()) < 0); // flaky", "its condition may do something"),
    ("a.cpp", 'if(slow) { free(p); GTEST_SKIP() << "flaky"; }', "does other things first"),
    ("a.cpp", 'if(a) run(1); else if(b) run(2); else GTEST_SKIP() << "flaky";', "the last `else`"),
    ("a.cpp", "done: SKIP_IF_ASAN();", "after a label"),
    ("a.cpp", "for(auto n : sizes) SKIP_IF_ASAN();", "the whole body"),
    ("a.cpp", 'try { run(); } catch(...) { GTEST_SKIP() << "flaky"; }', "would hide the failure"),
    ("a.cpp", 'switch(n) { case 1: run(); break; default: GTEST_SKIP() << "flaky"; }', "a `case`"),
    ("a.cpp", '#ifdef _WIN32\nGTEST_SKIP() << "flaky";\n#else\nfork();\n#endif', "may not compile"),
    ("a.cpp", "}\nTEST(A, DISABLED_B) {", "already a test of that name"),
    ("a.cpp", "}\nTEST_F(DISABLED_Pool, B) {", "its fixture is defined in another file"),
    ("a_test.go", 'n, err := size()\nif err != nil {\nt.Skip("flaky")\n}\nuse(n)', "a variable unused"),
    ("a_test.go", 'var (\nerr error\n)\nn, err = size()\nif err != nil {\nt.Skip("flaky")\n}', "a variable unused"),
    ("test_a.py", 'try:\n    run()\nexcept OSError:\n    pytest.skip("flaky")', "the `except`"),
    ("test_a.py", 'slow and pytest.skip("flaky")', "a value that other code uses"),
    ("test_a.py", 'class TestB(TestA):\n    def test_a(self):\n        pytest.skip("flaky")', "nothing else in it"),
    ("test_a.py", 'class TestB(TestA):\n    def check(self):\n        pytest.skip("flaky")', "may override a test"),
    ("a.test.js", 'it.skip("later");', "has no body"),
]
FRAMES = {"a.cpp": "TEST(A, B) {{\n{}\n}}\n", "a_test.go": "func TestA(t *testing.T) {{\n{}\n}}\n"}


def sides(patch):
    lines = dedent(patch).lstrip("\n").splitlines(keepends=True)

    def unsigned(line):
        return line if line[0] not in "+-" else " " + line[1:] if line[1] == " " else line[1:]

    return ["".join(unsigned(line) for line in lines if line[0] != other) for other in "+-"]


@pytest.fixture
def lift(stopgap, code):
    def run(path, text):
        code.write({path: text.encode()})
        result = stopgap("probe", code.path, "--write", "--format", "json")
        assert (result.code, result.json["left"]) == (0, []), result.err
        return (code.path / path).read_bytes().decode()

    return run


@pytest.mark.parametrize("name", C)
def test_c(lift, name):
    before, after = sides(C[name])
    assert lift("a_test.cpp", before) == after


@pytest.mark.tool
def test_what_is_left_compiles_without_a_warning(lift):
    head = """
        #define TEST(a, b) void a##b()
        #define TEST_F(a, b) struct a##b : a { void body(); }; void a##b::body()
        #define GTEST_SKIP() return Message() & Message()
        struct Message { void operator&(Message) {} Message operator<<(const char*) { return *this; } };
        namespace testing { struct Test {}; }
        bool slow, big; int run(int); int device_name();
    """
    text = lift("a_test.cpp", dedent(head) + "".join(sides(patch)[0] for patch in C.values()))
    command = [program("g++"), "-fsyntax-only", "-Wall", "-Wextra", "-Werror", "-xc++", "-"]
    assert subprocess.run(command, input=text, capture_output=True, text=True).stderr == ""


@pytest.mark.parametrize("path", OTHERS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_other_families(lift, path, line_end):
    before, after = (side.replace("\n", line_end) for side in sides(OTHERS[path]))
    assert lift(path, before) == after
    assert not path.endswith(".py") or ast.parse(after)


@pytest.mark.parametrize(("path", "text", "why"), UNSAFE)
def test_what_is_not_safe_is_refused(stopgap, code, path, text, why):
    content = FRAMES.get(path, "{}\n").format(text).encode()
    code.write({path: content})
    result = stopgap("probe", code.path, "--write")
    assert (result.code, result.out) == (1, "")
    assert why in result.err and f"{path}:" in result.err
    assert (code.path / path).read_bytes() == content


def test_every_form_that_the_scan_knows_is_lifted_and_gates_stay(stopgap, code, scan):
    def skips(markers, gate):
        return {id for id, marker in markers.items() if marker["kind"] == "skip" and marker["gate"] == gate}

    def gates(markers):
        sites = (markers[id]["sites"][0] for id in skips(markers, gate=True))
        return sorted((code.path / site["path"]).read_text().split("\n")[site["line"] - 1] for site in sites)

    before = scan(samples.FILES)
    staying = gates(before)
    result = stopgap("probe", code.path, "--write", "--format", "json").json
    assert {marker["id"] for marker in result["markers"] + result["left"]} == skips(before, gate=False)
    assert all("nothing else in it" in left["why"] for left in result["left"])
    after = scan({})
    assert gates(after) == staying
    # A decorator's definition counts as a skip once nothing uses it.
    left = {left["path"] for left in result["left"]}
    sites = (after[id]["sites"][0] for id in skips(after, gate=False))
    assert [site["line"] for site in sites if site["path"] not in left] == [7]
    ast.parse((code.path / "test_conv.py").read_text())
