"""A skip whose tests pass on some platforms and fail on others is made to apply only where they fail."""

import subprocess
import sys
from datetime import UTC, datetime

import pytest

from bot.flows.patching.rewriting import Remover
from bot.flows.scan import run_scan
from bot.flows.targets import Options, locate, target_of
from bot.rewrite.edits import CannotRewrite
from bot.runs import PlatformRuns, RunSummary
from bot.settings import Settings
from tests.support.reports import gtest

WINDOWS = 'sys.platform == "win32"'
JUPITER = "import org.junit.jupiter.api"


@pytest.fixture
def narrowed(tmp_path):
    def run(path, text, failing=("windows",), passing=("linux", "macos")):
        (tmp_path / path).write_text(text)
        options, settings = Options(history=False, cache=False), Settings({})
        target = target_of(locate(str(tmp_path), options, settings), options)
        scan = run_scan(target, options, settings)
        tallies = [PlatformRuns(name, True, failures=1) for name in failing]
        tallies += [PlatformRuns(name, True, passes=20) for name in passing]
        runs = RunSummary(tuple(tallies), 20, 30, True, datetime(2030, 1, 1, tzinfo=UTC))
        skips = [marker for marker in scan.markers if marker.kind == "skip"]
        rewrite = Remover(target, scan).removal(skips, narrow_by={marker.id: runs for marker in skips})
        return rewrite.files[path].after.decode()

    return run


def py(mark="", body="run()", imports="import sys\n\nimport pytest\n"):
    return f"{imports}\n{mark}\ndef test_a():\n    {body}\n    run()\n"


def go(body, imports='(\n\t"os"\n\t"runtime"\n\t"testing"\n)'):
    return f"package a\n\nimport {imports}\n\nfunc TestA(t *testing.T) {{\n\t{body}\n\tos.Getpid()\n}}\n"


def cpp(body):
    return f"TEST(A, B) {{\n{body}\n  run();\n}}\n"


def java(mark, imports):
    return f"{imports}\nclass ATest {{\n  {mark}\n  @Test\n  void a() {{ run(); }}\n}}\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('@pytest.mark.skip("bug")', f'@pytest.mark.skipif({WINDOWS}, reason="bug")'),
        ("@pytest.mark.skip", f'@pytest.mark.skipif({WINDOWS}, reason="fails there")'),
        ('@pytest.mark.skip(\n    reason="bug",\n)', f'@pytest.mark.skipif(\n    {WINDOWS},\n    reason="bug",\n)'),
        ("@pytest.mark.xfail(strict=True)", f'@pytest.mark.xfail({WINDOWS}, reason="fails there", strict=True)'),
        ('@pytest.mark.skipif(sys.platform != "linux", reason="a")', f'@pytest.mark.skipif({WINDOWS}, reason="a")'),
        ('@pytest.mark.skipif(a or b, reason="a")', f'@pytest.mark.skipif((a or b) and {WINDOWS}, reason="a")'),
        ("@pytest.mark.xfail(condition=not PYPY)", f"@pytest.mark.xfail(condition=(not PYPY) and {WINDOWS})"),
        ('@unittest.skip("bug")', f'@unittest.skipIf({WINDOWS}, "bug")'),
    ],
)
def test_a_python_mark_gets_the_condition(narrowed, before, after):
    assert narrowed("test_a.py", py(before)) == py(after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("import pytest\n", "import platform\nimport sys\n\nimport pytest\n"),
        (
            "import os\nimport re\n\nimport pytest\n",
            "import os\nimport platform\nimport re\nimport sys\n\nimport pytest\n",
        ),
        (
            '"""A."""\nfrom __future__ import annotations\n\nimport sys, pytest\n',
            '"""A."""\nfrom __future__ import annotations\n\nimport platform\nimport sys, pytest\n',
        ),
    ],
)
def test_python_imports_what_the_condition_needs_once(narrowed, before, after):
    def two_tests(mark, imports):
        return py(mark, imports=imports) + py(mark, imports="").replace("test_a", "test_b")

    new = 'sys.platform == "linux" and platform.machine().lower() in ("arm64", "aarch64")'
    text = narrowed(
        "test_a.py", two_tests('@pytest.mark.skip("a")', before), ["linux-arm64"], ["linux-x64", "mac-arm64"]
    )
    assert text == two_tests(f'@pytest.mark.skipif({new}, reason="a")', after)


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("test_a.py", py(body='pytest.skip("a")'), py(body=f'if {WINDOWS}:\n        pytest.skip("a")')),
        (
            "test_a.py",
            py(body='if sys.platform in ("win32", "darwin"):\n        pytest.skip("a")\n    else:\n        more()'),
            py(body=f'if {WINDOWS}:\n        pytest.skip("a")\n    else:\n        more()'),
        ),
        (
            "a_test.go",
            go('t.Skip("a") // why', '(\n\t"os"\n\t"testing"\n)'),
            go('if runtime.GOOS == "windows" {\n\t\tt.Skip("a") // why\n\t}'),
        ),
        (
            "a_test.go",
            go('if runtime.GOOS != "linux" {\n\t\tt.Skip("a")\n\t}'),
            go('if runtime.GOOS == "windows" {\n\t\tt.Skip("a")\n\t}'),
        ),
        (
            "a.test.js",
            "setUp()\nit.skip('a', () => run())\n",
            "setUp()\n;(process.platform === 'win32' ? it.skip : it)('a', () => run())\n",
        ),
        (
            "a.test.ts",
            "import { it } from 'vitest'\nit.skip('a', () => run())\n",
            "import { it } from 'vitest'\nit.skipIf(process.platform === 'win32')('a', () => run())\n",
        ),
        (
            "a.test.ts",
            "test.skipIf(isCI)('a', () => run())\n",
            "test.skipIf(isCI && process.platform === 'win32')('a', () => run())\n",
        ),
        (
            "a.test.js",
            "it('a', function () {\n  this.skip();\n  run();\n});\n",
            "it('a', function () {\n  if (process.platform === 'win32') {\n    this.skip();\n  }\n  run();\n});\n",
        ),
        (
            "a.rs",
            '#[test]\n#[ignore = "bug"]\nfn a() { run(); }\n',
            '#[test]\n#[cfg_attr(target_os = "windows", ignore = "bug")]\nfn a() { run(); }\n',
        ),
        (
            "a.rs",
            "#[test]\n#[cfg_attr(miri, ignore)]\nfn a() { run(); }\n",
            '#[test]\n#[cfg_attr(all(miri, target_os = "windows"), ignore)]\nfn a() { run(); }\n',
        ),
        (
            "ATest.java",
            java('@Disabled("bug")', f"{JUPITER}.Disabled;\n{JUPITER}.Test;\n"),
            java(
                '@DisabledOnOs(value = OS.WINDOWS, disabledReason = "bug")',
                f"{JUPITER}.Test;\n{JUPITER}.condition.DisabledOnOs;\n{JUPITER}.condition.OS;\n",
            ),
        ),
        ("ATest.java", java("@DisabledOnOs({OS.MAC, OS.WINDOWS})", ""), java("@DisabledOnOs({OS.WINDOWS})", "")),
        ("a.cc", cpp('  GTEST_SKIP() << "a";'), cpp('#if defined(_WIN32)\n  GTEST_SKIP() << "a";\n#endif')),
        (
            "a.cc",
            cpp("#if defined(__APPLE__) || defined(_WIN32)\n  GTEST_SKIP();\n#endif"),
            cpp("#if defined(_WIN32)\n  GTEST_SKIP();\n#endif"),
        ),
        ("a.cpp", "// RUN: a\n// XFAIL: system-linux, windows, asan\n", "// RUN: a\n// XFAIL: windows, asan\n"),
    ],
)
def test_each_language_writes_its_own_condition(narrowed, path, before, after):
    assert narrowed(path, before) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [('skip "bug"', 'skip "bug" if Gem.win_platform?'), ("pending # bug", "pending if Gem.win_platform? # bug")],
)
def test_ruby_gets_a_trailing_condition(narrowed, before, after):
    test = "class ATest\n  def test_a\n    {}\n    run\n  end\nend\n"
    assert narrowed("a_test.rb", test.format(before)) == test.format(after)


def test_a_gpu_that_passes_leaves_the_list(narrowed):
    text = narrowed("a.cc", cpp("  KNOWN_FAILURE_ON(gfx90a, gfx942);"), ["gfx90a"], ["gfx942"])
    assert text == cpp("  KNOWN_FAILURE_ON(gfx90a);")


@pytest.mark.parametrize(
    ("path", "text", "failing", "why"),
    [
        ("a.cc", cpp("  SKIP_IF_ASAN();"), "linux+asan", "still needed on linux.asan, and the names of the platforms"),
        ("a.cc", cpp("  GTEST_SKIP();"), "not linux", "the names of the platforms"),
        ("a.cc", cpp("  if (big)\n    GTEST_SKIP();"), "windows", "shares its line or its branch"),
        ("a.cc", "TEST(A, DISABLED_B) { run(); }\n", "windows", "this form of skip"),
        ("ATest.java", java('@EnabledOnOs(value = {MAC, AIX}, disabledReason = "bug")', ""), "windows", "this form"),
        ("a.rs", "#[test]\n#[ignore]\nfn a() { run(); }\n", "plan9", "no sure test for plan9"),
        ("a_test.go", go('runtime := 1\n\tt.Skip("a")\n\tuse(runtime)', '"testing"'), "windows", "something else"),
        ("test_a.py", py("@pytest.mark.skip", "sys = 1", "import pytest\n"), "windows", "may not be the module"),
        ("test_a.py", py('@pytest.mark.skipif("True", reason="a")'), "windows", "is a string"),
        ("test_a.py", py(body='pytest.skip("a")\n    return'), "windows", "rests on its always skipping"),
        ("test_a.py", py(body='if a:\n        go()\n    else:\n        pytest.skip("a")'), "windows", "its branch"),
        ("a.test.js", "if (a)\n  it.skip('a', () => run())\n", "windows", "part of another statement"),
    ],
)
def test_it_is_refused_where_no_sure_condition_can_be_written(narrowed, path, text, failing, why):
    with pytest.raises(CannotRewrite, match=why):
        narrowed(path, text, [failing], ["linux"])


@pytest.mark.tool
@pytest.mark.parametrize(
    ("failing", "passing", "outcome"), [("linux", "windows", "skip"), ("windows", "linux", "pass")]
)
def test_pytest_on_linux_skips_it_only_if_it_failed_there(narrowed, tmp_path, failing, passing, outcome):
    text = "import pytest\n\n@pytest.mark.skip\ndef test_a():\n    assert pytest\n"
    (tmp_path / "test_a.py").write_text(narrowed("test_a.py", text, [failing], [passing]))
    done = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert f"1 {outcome}" in done.stdout


def test_stored_results_narrow_it_on_the_command_line_and_then_nothing_is_left_to_do(code, stopgap, tmp_path):
    code.commit({"a.cc": cpp('  GTEST_SKIP() << "fails, see #9";')})
    where = "--repo", "acme/widget"
    for platform, outcome in (("linux", "pass"), ("windows", "fail")):
        reports = [tmp_path / f"{platform}{run}.xml" for run in range(20)]
        for report in reports:
            report.write_text(gtest({"A.B": outcome}) + f"<!-- {report.stem} -->")
        stopgap("evidence", "add", "--path", code.path, *where, "--platform", platform, *reports)
    everything = "remove", "--all", code.path, *where, "--offline"
    unasked = stopgap(*everything)
    assert (unasked.out, unasked.err.splitlines()[-1]) == ("", "To narrow 1 skip, add --verdict narrowable.")
    patch = stopgap("remove", "a.cc:2", code.path, *where).out
    assert "+#if defined(_WIN32)\n" in patch
    assert stopgap(*everything, "--verdict", "narrowable").out == patch
    stopgap(*everything, "--verdict", "narrowable", "--write")
    assert stopgap(*everything, "--verdict", "narrowable", "--verdict", "removable").err.startswith(
        "Nothing to remove:"
    )
