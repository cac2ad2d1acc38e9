"""Where a skip applies: None if the name of a platform could not show it."""

import pytest

from tests.support.skips import Skip

IMPORTS = "import os, platform, sys, unittest\nimport pytest\n"
MARK = "pytest.mark.skip(reason='x')"
TEST = "def test_a(): run()\n"


def python(text, **others):
    return Skip({"tests/test_a.py": IMPORTS + text} | {f"tests/{name}.py": code for name, code in others.items()})


def skipif(condition, above="", **others):
    return python(f"{above}\n@pytest.mark.skipif({condition}, reason='x')  # <-\n{TEST}", **others)


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("sys.platform == 'win32'", "windows"),
        ("'darwin' != sys.platform", "not macos"),
        ("sys.platform in {'emscripten', 'win32'}", "emscripten, windows"),
        ("sys.platform not in ('linux', 'darwin')", "not linux+not macos"),
        ("sys.platform.startswith(('win', 'freebsd'))", "windows, freebsd"),
        ("'win' in sys.platform", "windows, macos, cygwin"),
        ("sys.platform != 'windows'", None),
        ("sys.platform[:3] == 'win'", None),
        ("platform.system() == 'Darwin'", "macos"),
        ("platform.system().lower() == 'linux'", "linux"),
        ("platform.system() == 'Darwin' and platform.machine() == 'arm64'", "arm64+macos+not linux+not windows"),
        ("platform.machine() == 's390x'", "s390x"),
        ("platform.machine() != 'x86_64'", "not x86_64"),
        ("os.name == 'nt'", "windows"),
        ("os.name == 'posix'", "not windows"),
        ("os.name != 'posix'", "windows"),
        ("platform.python_implementation() in ('PyPy', 'GraalVM')", "pypy, graalpy"),
        ("sys.implementation.name != 'cpython'", "not cpython"),
        ("hasattr(sys, 'pypy_version_info')", "pypy"),
        ("not hasattr(sys, 'pypy_version_info')", "not pypy"),
        ("\"sys.platform == 'win32'\"", "windows"),
        ("os.name == 'nt', sys.platform == 'darwin'", "windows, macos"),
        ("condition=os.name == 'nt'", "windows"),
        ("**options", None),
        ("os.name == 'nt' and sys.platform == 'linux'", None),
        ("sys.platform == 'linux' and sys.version_info < (3, 12)", None),
        ("sys.platform == 'linux' and os.getenv('CI')", None),
        ("os.environ.get('SKIP_ON_LINUX')", None),
        ("os.environ['RUNNER_OS'] == 'Linux'", None),
        ("os.environ['GPU'] == 'gfx942'", "gfx942"),
        ("os.path.exists('/usr/include/linux')", None),
        ("linux_lacks_ipv6()", None),
        ("linux.release() == '6'", None),
        ("is_old(LINUX)", None),
        ("IS_LINUX == 0", "not linux"),
    ],
)
def test_the_usual_conditions_of_python(condition, expected):
    assert skipif(condition).platforms == expected


@pytest.mark.parametrize(
    ("above", "condition", "expected"),
    [
        ("W = os.name == 'nt'", "W", "windows"),
        ("W: bool = os.name == 'nt'\nOTHER = not W", "OTHER", "not windows"),
        ("from sys import platform as p", "p == 'darwin'", "macos"),
        ("from platform import system", "system() == 'Linux'", "linux"),
        ("from tests.compat import PYPY", "PYPY", "pypy"),
        ("from . import compat", "compat.PYPY or compat.on_mac()", "pypy, macos"),
        ("from .compat import *", "SYSTEM == 'win32'", "windows"),
        ("import tests.compat as c", "c.LINUX", None),
        ("from compat import is_linux", "is_linux()", None),
        ("from elsewhere import IS_WINDOWS", "IS_WINDOWS", "windows"),
        ("LINUX = True\nif old(): LINUX = False", "LINUX", None),
        ("LINUX, MAC = detect()", "LINUX", None),
    ],
)
def test_a_named_constant_is_what_it_was_defined_as(above, condition, expected):
    compat = """
        import sys
        SYSTEM = sys.platform
        PYPY = hasattr(sys, "pypy_version_info")
        LINUX = SYSTEM == "linux" and has_old_kernel()
        def on_mac():
            "Any version."
            return SYSTEM == "darwin"
        def is_linux():
            found = detect()
            return found
    """
    assert skipif(condition, above, compat=compat).platforms == expected


def on_parameter(marks):
    return f"@pytest.mark.parametrize('a', [pytest.param(1, marks={marks})])\ndef test_a(a): run()\n"


def in_test(*lines, head="def test_a(request):"):
    return "\n    ".join([head, *lines, "run()\n"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (on_parameter(f"[{MARK}]"), "any"),
        (on_parameter(f"{MARK} if os.name == 'nt' else ()"), "windows"),
        (on_parameter(f"() if os.name == 'nt' else [{MARK}]"), "not windows"),
        (on_parameter(f"os.name == 'nt' and {MARK} or ()"), "windows"),
        (on_parameter(f"{MARK} if slow() else ()"), None),
        (on_parameter(f"{{'nt': {MARK}}}.get(os.name, ())"), None),
        (on_parameter(f"maybe({MARK})"), None),
        (on_parameter(f"[{MARK} for _ in bugs()]"), None),
        (f"if os.name == 'nt':\n    pytestmark = {MARK}\n{TEST}", "windows"),
        (f"if slow():\n    pytestmark = {MARK}\n{TEST}", None),
        (f"if os.name == 'nt':\n    pytest.skip('x', allow_module_level=True)\n{TEST}", "windows"),
        (f"try:\n    import x\nexcept ImportError:\n    pytestmark = {MARK}\n{TEST}", None),
        (f"if os.name == 'nt':\n    @{MARK}\n    {TEST}", "windows"),
        (f"if hasattr(os, 'fork'):\n    @{MARK}\n    {TEST}", "any"),
        (f"if hasattr(os, 'fork'):\n    @{MARK}\n    {TEST}else:\n    {TEST}", None),
        (f"class TestB(Base):\n  if slow():\n    @{MARK}\n    {TEST}", None),
        (in_test("if os.name == 'nt': pass", "elif sys.platform != 'linux': pytest.skip()"), "not linux+not windows"),
        (in_test("if os.name != 'nt': return", "pytest.skip()"), "windows"),
        (in_test("for a in b:", "    if a: return", "pytest.skip()"), None),
        (in_test("def inner(): return 1", "pytest.skip()"), "any"),
        (in_test("def inner(): pytest.skip()"), None),
        (in_test("for a in b: pytest.skip()"), None),
        (in_test("old = sys.platform == 'darwin'", "if old: pytest.skip()"), "macos"),
        (in_test(f"if os.name == 'nt': request.applymarker({MARK})"), "windows"),
        (in_test(f"mark = {MARK}", "if slow(): request.applymarker(mark)"), None),
        (in_test("if system == 'linux': pytest.skip()", head="def test_a(system):"), None),
        (in_test("if system.is_linux: pytest.skip()", head="def test_a(system):"), None),
        (f"slow = {MARK}\n@slow\n{TEST}", "any"),
        (f"slow = {MARK}\n" + on_parameter("slow if old() else ()"), None),
        (f"skip_it = pytest.mark.skipif(os.name == 'nt', reason='x')\n@skip_it  # <-\n{TEST}", "windows"),
        (f"skip_on_linux = pytest.mark.skipif(old(), reason='x')\n@skip_on_linux  # <-\n{TEST}", None),
        (f"def skip_on_linux(f): return wrap(f)\n@skip_on_linux\n{TEST}", None),
        (f"from elsewhere import skip_on_linux\n@skip_on_linux\n{TEST}", "linux"),
        ("def check(): pytest.skip()\n" + in_test("check()"), "any"),
        ("def check(): pytest.skip()\n" + in_test("if os.name == 'nt': check()"), None),
        (f"@pytest.fixture(autouse=slow())\ndef db(): pytest.skip()\n{TEST}", None),
        (f"@unittest.skipUnless(os.name == 'nt', 'x')\n{TEST}", "not windows"),
    ],
)
def test_what_stands_around_a_skip_of_python(text, expected):
    assert python(text).platforms == expected


@pytest.mark.parametrize(
    ("condition", "expected"),
    [("system == 'linux'", "any"), ("system == current()", None), ("os.name == 'nt'", "windows")],
)
def test_a_condition_on_a_parameter_is_none_on_the_platform(condition, expected):
    head = "@pytest.mark.parametrize('system', ['linux'])\ndef test_a(system):"
    skip = python(in_test(f"if {condition}: pytest.skip()", head=head))
    assert skip.platforms == expected
    assert bool(skip.where and skip.where.picks_variants) == (expected == "any")


def go(condition="", above="", name="a_test.go", **others):
    statement = f'if {condition} {{\n\t\tt.Skip("x")\n\t}}' if condition else 't.Skip("x")'
    return {f"p/{name}": f"{above}\npackage p\nfunc TestA(t *testing.T) {{\n\t{statement}\n}}\n"} | others


def js(text, **others):
    return {"test/a.test.js": text} | others


GO_NAMESAKE = {"p/b_test.go": "package p\nfunc TestA(t *testing.T) {}\n"}
GO_CONSTANTS = (
    'package p\nconst (\n\tOnMac = runtime.GOOS == "darwin"\n\tisLinux = runtime.GOOS == "linux" &&\n\t\told\n)\n'
)
JS_CONSTANTS = {"test/util.ts": "export const win: boolean = process.platform === 'win32';\n"}
IT = "('a', () => { run(); });\n"
GTEST = "TEST(A, B) { GTEST_SKIP(); }\n"
PLAIN = "TEST(A, B) { run(); }\n"
RUST = "#[test]\n#[ignore]\nfn a() {}\n"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (go('runtime.GOARCH == "386" || runtime.GOOS != "linux"'), "i386, not linux"),
        (go('tc.os == "linux"'), None),
        (go('os.Getenv("LINUX") != ""'), None),
        (go("win", above='const win = runtime.GOOS == "windows"'), "windows"),
        (go("OnMac", **{"p/c.go": GO_CONSTANTS}), "macos"),
        (go("isLinux", **{"p/c.go": GO_CONSTANTS}), None),
        (go("!util.OnMac", **{"util/c.go": GO_CONSTANTS}), "not macos"),
        (go("win()", **{"p/c.go": 'func win() bool {\n\treturn runtime.GOOS == "windows"\n}'}), "windows"),
        (go(name="a_linux_arm64_test.go"), "arm64+linux"),
        (go(above="//go:build !windows && amd64\n"), "x86_64+not windows"),
        (go(above="// +build linux,arm64 darwin\n"), "arm64+linux, macos"),
        (go(above="//go:build race\n"), "any"),
        (go(above="//go:build race\n", **GO_NAMESAKE), None),
        (go(name="a_windows_test.go", **GO_NAMESAKE), "windows"),
        (go(**GO_NAMESAKE), None),
        (js(f"it.skipIf(process.platform === 'win32'){IT}"), "windows"),
        (js(f"it.skipIf(os.platform() !== 'linux' && process.arch == 'arm64'){IT}"), "arm64+not linux"),
        (js(f"it.skipIf(['darwin', 'win32'].includes(process.platform)){IT}"), "macos, windows"),
        (js(f"it.skipIf(process.env.LINUX){IT}"), None),
        (js(f"const p = os.platform();\nit.skipIf(p.startsWith('win')){IT}"), "windows"),
        (js(f"const os = require('os');\nit.skipIf(os.platform() === 'darwin'){IT}"), "macos"),
        (js(f"import {{ win }} from './util.js';\nit.skipIf(win){IT}", **JS_CONSTANTS), "windows"),
        (js(f"const u = require('./util');\nit.skipIf(!u.win){IT}", **JS_CONSTANTS), "not windows"),
        (js(f"let isLinux = true;\nisLinux = old();\nit.skipIf(isLinux){IT}"), None),
        (js(f"(process.platform === 'win32' ? it.skip : it){IT}"), "windows"),
        (js(f"const mac = () => os.type() === 'Darwin';\n(mac() ? it : it.skip){IT}"), "not macos"),
        (js(f"(slow ? it.skip : it){IT}"), None),
        (js(f"const a = b ? c : d\nit.skip{IT}"), "any"),
        (js("test('a', () => {\n  test.skip(process.platform === 'darwin');\n});"), "macos"),
        (js("test('a', () => {\n  test.skip(slow);\n});"), None),
        (js("describe('a', () => {\n  test.skip(({ mobile }) => mobile, 'x');\n});"), None),
        (js("it('a', function () {\n  slow && this.skip();\n});"), None),
        (js("it('a', function () {\n  if (slow) this.skip();\n});"), None),
        (js(f"describe('d', () => {{\n  it('b', () => {{ return 1; }});\n  it.skip{IT}}});"), "any"),
        (js(f"if (isWindows) {{\n  describe('d', () => {{\n    it.skip{IT}}});\n}}"), "windows"),
        (js(f"if (slow) {{\n  it.skip{IT}}} else {{\n  it{IT}}}"), None),
        ({"t.cc": f"#ifdef _WIN32\n{GTEST}#else\n{PLAIN}#endif\n"}, "windows"),
        ({"t.cc": f"#if defined(__linux__)\n{PLAIN}#else\n{GTEST}#endif\n"}, "not linux"),
        ({"t.cc": f"#if HAVE_X\n{GTEST}#endif\n"}, "any"),
        ({"t.cc": f"#if HAVE_X\n{GTEST}#else\n{PLAIN}#endif\n"}, None),
        ({"t.cc": f"#if HAVE_X\n{GTEST}#endif\n", "u.cc": PLAIN}, None),
        ({"f.h": "#ifndef F_H\n#define F_H\nvoid F::SetUp() { GTEST_SKIP(); }\n#endif\n"}, "any"),
        ({"t.cc": "#if HAVE_X\nvoid F::SetUp() { GTEST_SKIP(); }\n#endif\n"}, None),
        ({"t.cc": "void F::Run() { GTEST_SKIP(); }\n"}, None),
        ({"a.rs": f"#[cfg(test)]\nmod tests {{\n#[cfg(windows)]\n{RUST}}}"}, "windows"),
        ({"a.rs": f'#[cfg(feature = "x")]\n{RUST}#[cfg(not(feature = "x"))]\n#[test]\nfn a() {{}}'}, None),
        ({"a.rs": "#[test]\n#[cfg_attr(unix, ignore)]\nfn a() {}"}, "not windows"),
        ({"A.java": 'class A {\n @Test @DisabledOnOs(value = MAC, architectures = "aarch64")\n void a() {}\n}'}, None),
    ],
)
def test_the_conditions_of_other_languages(files, expected):
    assert Skip(files).platforms == expected


@pytest.mark.parametrize(
    ("condition", "shown", "left_open", "ruled_out"),
    [
        ("sys.platform != 'linux'", ["windows", "macos+arm64", "ci+no-linux"], ["ci", "gfx942"], ["ubuntu-24"]),
        ("os.name == 'nt'", ["Win64"], ["py312"], ["linux"]),
        ("platform.python_implementation() == 'CPython'", ["linux", "cpython312"], [], ["linux+pypy3"]),
        ("platform.machine() != 'x86_64'", ["linux+arm64", "windows+x64"], ["linux"], ["linux+x64"]),
        ("ARCH != 'gfx90a'", ["gfx942"], ["linux"], ["gfx90a+asan"]),
        ("not ASAN", ["linux"], [], ["linux+asan"]),
    ],
)
def test_a_name_must_show_that_the_condition_holds(condition, shown, left_open, ruled_out):
    where, every = skipif(condition).where, [*shown, *left_open, *ruled_out]
    assert where.wanted(every) == shown
    assert list(filter(where.may_hold_on, every)) == [*shown, *left_open]
