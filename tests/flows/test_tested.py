"""From a skip in the code to its tests' names in a report, and to the platforms where it applies."""

import pytest

from bot.evidence.governed_tests import Finder
from bot.evidence.joining import Index
from bot.evidence.reproducers import by_filter
from bot.flows.scan import run_scan
from bot.flows.targets import Options, locate, target_of
from bot.results.records import Result
from bot.settings import Settings


@pytest.fixture
def find(tmp_path):
    def run(path, text):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
        options, settings = Options(history=False, cache=False), Settings({})
        target = target_of(locate(str(tmp_path), options, settings), options)
        scan = run_scan(target, options, settings)
        (marker,) = (marker for marker in scan.markers if marker.kind == "skip")
        return Finder(target), marker

    return run


def cpp(body):
    return "t.cc", f"TEST(A, B) {{\n{body}\n}}\n"


def py(decorator="", body="pass"):
    return "test_a.py", f"import pytest\n{decorator}\ndef test_a():\n    {body}\n"


SKIP = "GTEST_SKIP();"


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        (cpp(SKIP), "any"),
        (cpp("SKIP_IF_ASAN();"), "asan"),
        (cpp("SKIP_IF_ASAN_OR_TSAN();"), "asan tsan"),
        (cpp("SKIP_UNLESS_LINUX();"), "not linux"),
        (cpp("SKIP_IF_NOT_GFX942();"), "not gfx942"),
        (cpp("SKIP_IF(IsWindows() && !IsArm64());"), "windows+not arm64"),
        (cpp("KNOWN_FAILURE_ON(gfx90a, gfx942);"), "gfx90a gfx942"),
        (cpp("SKIP_IF_SLOW();"), None),
        (cpp('if (arch == "gfx942") SKIP_IF_ASAN();'), "asan+gfx942"),
        (cpp(f'if (a == "gfx90a" ||\n a == "gfx942") {{\n{SKIP}\n}}'), "gfx90a gfx942"),
        (cpp(f'if (a != "gfx90a" && a != "gfx942") {{ {SKIP} }}'), "not gfx90a+not gfx942"),
        (cpp(f'if (h->a.find("gfx11") != std::string::npos) {{ {SKIP} }}'), "gfx11"),
        (cpp(f'if (a.find("gfx11") == std::string::npos) {{ {SKIP} }}'), "not gfx11"),
        (cpp(f'if (!strcmp(a, "gfx942")) {{ {SKIP} }}'), "gfx942"),
        (cpp(f'if (strcmp(a, "gfx942") == 0 && GetParam() > 2) {{ {SKIP} }}'), "gfx942"),
        (cpp(f'if (a == "gfx942" && rocm < 6) {{ {SKIP} }}'), None),
        (cpp(f'if (a == "gfx942") {{ run(); }} else {{ {SKIP} }}'), None),
        (cpp(f'if (x) {{ run(); }} else if (a == "gfx942") {{ {SKIP} }}'), None),
        (cpp(f'if (a == "gfx942") return;\n{SKIP}'), None),
        (cpp(f'if (slow) {{\n if (a == "gfx942") {{\n{SKIP}\n}}\n}}'), None),
        (cpp(f'if (slow)\n if (a == "gfx942")\n{SKIP}'), None),
        (cpp(f'#ifdef _WIN32\nif (a == "gfx942") {{\n{SKIP}\n}}\n#endif'), "gfx942+windows"),
        (cpp(f"#if defined(__SANITIZE_ADDRESS__)\n{SKIP}\n#endif"), "asan"),
        (cpp(f"#ifndef __linux__\n{SKIP}\n#endif"), "not linux"),
        (("t.cc", "TEST(A, DISABLED_B) {}"), "any"),
        (py('@pytest.mark.skip(reason="fails on gfx942")'), "any"),
        (py('@pytest.mark.xfail(reason="x", strict=True)'), "any"),
        (py('@pytest.mark.xfail(sys.platform == "win32", reason="not linux")'), "windows"),
        (py('@pytest.mark.skipif(ARCH in ("gfx90a", "gfx942"), reason="x")'), "gfx90a gfx942"),
        (py('@pytest.mark.skipif(ARCH not in ["gfx90a"], reason="x")'), "not gfx90a"),
        (py('@pytest.mark.skipif(sys.version_info < (3, 9), reason="x")'), None),
        (py('@unittest.skipUnless(IS_LINUX, "x")'), "not linux"),
        (py(body='if ARCH == "gfx942":\n        pytest.skip("x")'), "gfx942"),
        (py(body='if ARCH == "gfx942": pytest.skip("x")'), "gfx942"),
        (py(body='if ASAN:\n        if ARCH == "gfx942":\n            pytest.xfail("x")'), "asan+gfx942"),
        (py(body='try:\n        run()\n    except OSError:\n        pytest.skip("x")'), None),
        (("a.ll", "; RUN: x\n; XFAIL: *\n"), "any"),
        (("a.cpp", "// RUN: x\n// XFAIL: system-windows && !cuda, gpu-intel-dg2\n"), "windows+not cuda gpu-intel-dg2"),
        (("a.ll", "; RUN: x\n; XFAIL: target={{.*}}-aix\n"), None),
        (("a_test.go", 'func TestA(t *testing.T) {\n if runtime.GOOS == "darwin" {\n t.Skip("x")\n }\n}'), "macos"),
        (("a.rs", '#[test]\n#[cfg_attr(any(miri, target_os = "macos"), ignore)]\nfn a() {}'), "miri macos"),
        (("a.rs", '#[test]\n#[ignore = "slow"]\nfn a() {}'), "any"),
        (("A.java", "class A {\n @Test @DisabledOnOs(OS.WINDOWS)\n void a() {}\n}"), "windows"),
        (("a.test.js", 'it.skip("a on windows", () => {});'), "any"),
        (("CMakeLists.txt", "if(USE_ASAN)\n  set_tests_properties(a PROPERTIES DISABLED TRUE)\nendif()"), "asan"),
        (
            ("CMakeLists.txt", "if(X)\nif(WIN32)\nset_tests_properties(a PROPERTIES DISABLED ON)\nendif()\nendif()"),
            None,
        ),
    ],
)
def test_where_a_skip_applies(find, file, expected):
    finder, marker = find(*file)
    where = finder.where(marker)
    assert (where and " ".join(map(str, where.terms))) == expected


def test_a_platform_is_matched_by_its_words(find):
    finder, marker = find(*cpp('if (StartsWith(arch, "gfx94")) SKIP_IF_ASAN();'))
    known = ["gfx942+asan", "linux-GFX940-ASan", "gfx942", "gfx942+no-asan", "gfx942+hwasan", "gfx90a+asan"]
    assert finder.where(marker).wanted(known) == known[:2]


def chosen(selectors, names):
    index = Index({"id": selectors})
    return [name for name in names if index.join([Result(*name.split("|"), "passed")])]


@pytest.mark.parametrize(
    ("file", "own", "others"),
    [
        (cpp(SKIP), ["A|B", "In/A|B/0", "A/1|B", "In/A/0|B", "|A.B", "|In/A.B/3.5", "|A.B<int>"], ["A|BB", "A/X|B/0"]),
        (("t.cc", "TEST(A, DISABLED_B) {}"), ["A|B", "A|DISABLED_B"], ["AA|B"]),
        (("t.cc", f"void Fix::SetUp() {{ {SKIP} }}"), ["Fix|X", "In/Fix|Y/0"], ["Fixed|X"]),
        (
            ("t.cc", 'TEST_CASE("adds up") { SKIP("x"); }'),
            ["t.global|adds up", "t.global|adds up/two"],
            ["t|adds upper"],
        ),
        (
            ("tests/test_a.py", "class TestC:\n    @pytest.mark.skip\n    def test_a(self): pass\n"),
            ["tests.test_a.TestC|test_a[1.5]", "test_a.TestC|test_a"],
            ["other.test_a.TestC|test_a", "tests.test_a|test_a", "tests.test_a.TestC|test_ab"],
        ),
        (("test_a.py", "pytestmark = pytest.mark.skip()\n"), ["test_a|test_x", "test_a.T|test_y"], ["test_b|test_a"]),
        (
            ("test_a.py", "class T:\n    def setUp(self):\n        self.skipTest('x')\n"),
            ["test_a.T|test_y"],
            ["test_a|t"],
        ),
        (("test/v1.2/a.ll", "; RUN: x\n; XFAIL: *\n"), ["s.v1_2|a.ll"], ["s.other|a.ll", "s.v1_2|b.ll"]),
        (
            ("net/a_test.go", 'func TestA(t *testing.T) { t.Skip("x") }'),
            ["m/net|TestA", "m/net|TestA/x"],
            ["m/io|TestA"],
        ),
        (("src/io.rs", "mod tests {\n#[test]\n#[ignore]\nfn a() {}\n}"), ["c|io::tests::a"], ["c|net::tests::a"]),
        (("tests/cli.rs", "#[test]\n#[ignore]\nfn a() {}"), ["c::cli|a"], ["c::api|a", "c::cli|ab"]),
        (
            ("src/test/java/org/A.java", "class A {\n @Test @Disabled\n void b() {}\n}"),
            ["org.A|b", "org.A|b()", "org.A|b(int)[1]"],
            ["com.A|b", "org.A|bb"],
        ),
        (("A.java", "@Disabled\nclass A {\n @Test void b() {}\n}"), ["org.A|b", "org.A$In|c"], ["org.B|b"]),
        (
            ("a.test.js", 'describe("m", () => { it.skip("adds", () => {}); });'),
            ["m adds|m adds", "a.test.js|m > adds"],
            ["m adds 2|m adds 2", "b.test.js|m > adds"],
        ),
        (("a.test.js", 'describe.skip("m", () => {});'), ["m adds|m adds"], ["more|more x"]),
        (("CMakeLists.txt", "set_tests_properties(a b_${N} PROPERTIES DISABLED ON)"), ["|a", "|b_1"], ["|ab", "S|a"]),
    ],
)
def test_which_results_are_a_skips(find, file, own, others):
    finder, marker = find(*file)
    assert chosen(finder.selectors(marker, ()), own + others) == own


def test_a_namesake_in_another_package_or_crate_is_another_test(find, tmp_path):
    (tmp_path / "go.mod").write_text("module x.org/m\n")
    finder, marker = find("b/util/a_test.go", 'func TestA(t *testing.T) { t.Skip("x") }')
    own = ["x.org/m/b/util|TestA", "b/util|TestA"]
    assert chosen(finder.selectors(marker, ()), [*own, "x.org/m/c/util|TestA", "x.org/m|TestA"]) == own
    (tmp_path / "b/util/a_test.go").unlink()
    (tmp_path / "Cargo.toml").write_text('[package]\nedition = "2021"\nname = "my-c"\n')
    finder, marker = find("src/lib.rs", "#[test]\n#[ignore]\nfn a() {}")
    assert chosen(finder.selectors(marker, ()), ["my-c|a", "other|a"]) == ["my-c|a"]


def test_an_if_in_an_earlier_subtest_is_no_condition_of_a_skip(find):
    subtests = (f'\tt.Run("s", func(t *testing.T) {{\n\t\t{body}\n\t}})\n' for body in ("if a { b() }", 't.Skip("x")'))
    finder, marker = find("a_test.go", "func TestA(t *testing.T) {\n" + "".join(subtests) + "}\n")
    assert finder.where(marker).wanted(["linux"]) == ["linux"]


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        (cpp('GTEST_SKIP() << "later";'), True),
        (cpp("GTEST_SKIP();\nrun();"), False),
        (cpp("SKIP_IF_ASAN();"), False),
        (("t.cc", f"void Fix::SetUp() {{ {SKIP} }}"), False),
        (py(body='"""Adds."""\n    pytest.skip("later")'), True),
        (py(body='pytest.skip("later")\n    assert run()'), False),
        (py('@pytest.mark.skip(reason="TODO")'), True),
        (py('@pytest.mark.skip(reason="TODO")', "run()"), False),
        (py('@pytest.mark.skip(reason="the fixture hangs")'), False),
        (("a_test.go", 'func TestA(t *testing.T) {\n\tt.Run("a", func(t *testing.T) { t.Skip("x") })\n}'), True),
        (("a.rs", '#[test]\n#[ignore = "not implemented"]\nfn a() {}'), True),
        (("a.test.js", 'it.skip("adds", () => {\n  // TODO\n});'), True),
        (("a.test.js", 'it.skip("adds a todo", () => add({}));'), False),
    ],
)
def test_which_tests_have_yet_to_be_written(find, file, expected):
    finder, marker = find(*file)
    assert finder.is_placeholder(marker) == expected


@pytest.mark.parametrize(
    ("text", "own", "others"),
    [
        ("*Conv.*:A.B-*Slow*", ["In/Conv|X/0", "A|B"], ["Conv|Slow", "A|C", "A|BC", "AA|B"]),
        ("tests/test_a.py::test_b", ["tests.test_a|test_b[1]"], ["tests.test_a|test_c", "tests.test_a|test_bc"]),
        ("^(conv_a|conv_b)$", ["|conv_a", "|conv_b"], ["|conv_c"]),
        ("sub/a.ll", ["s.sub|a.ll"], ["s.sub|b.ll"]),
        ("wide", ["test_a|test_wide"], ["test_a|test_narrow"]),
    ],
)
def test_which_results_are_a_reproducers(text, own, others):
    assert chosen(by_filter(text), own + others) == own
