"""Times `stopgap probe` on one file with many skips, and on one with ten times as many.

python benchmarks/patches.py [--skips 300] [SHAPE ...]
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

STOPGAP = str(Path(sys.executable).with_name("stopgap"))
ALLOWED_GROWTH = 15.0


class Shape(NamedTuple):
    path: str
    head: str
    test: str  # with `NUMBER` in it


_GO_HEAD = 'package conv\n\nimport (\n\t"runtime"\n\t"testing"\n)\n'
_GO_TEST = (
    '\nfunc TestCaseNUMBER(t *testing.T) {\n\tarch := runtime.GOARCH\n\tif arch == "arm" {\n\t\tt.Skip("flaky")\n\t}\n'
    "\trun()\n}\n"
)
_GO_LEFT = (
    '\nfunc TestLeftNUMBER(t *testing.T) {\n\tn, err := size()\n\tif err != nil {\n\t\tt.Skip("flaky")\n\t}\n'
    '\tuse(n)\n}\n\nfunc TestActsNUMBER(t *testing.T) {\n\tif start(1) {\n\t\tt.Skip("flaky")\n\t}\n\trun()\n}\n'
)
_GUARDED_TEST = (
    "\nTEST(Convolution, CaseNUMBER) {\n#ifdef __linux__\n    const bool old = is_old();\n"
    '    if(old) GTEST_SKIP() << "flaky";\n#endif\n    run();\n}\n'
)
SHAPES = {
    "pytest-marks": Shape(
        "test_conv.py",
        "import pytest\n",
        '\n\n@pytest.mark.skip(reason="flaky")\ndef test_case_NUMBER():\n    assert run()\n',
    ),
    "pytest-calls": Shape(
        "test_conv.py",
        "import sys\n\nimport pytest\n",
        '\n\ndef test_case_NUMBER():\n    old = sys.platform == "darwin"\n    if old:\n        pytest.skip("flaky")\n'
        "    assert run()\n",
    ),
    "gtest-names": Shape("conv_test.cpp", "", "\nTEST(Convolution, DISABLED_CaseNUMBER) {\n    run();\n}\n"),
    "gtest-calls": Shape(
        "conv_test.cpp", "", '\nTEST(Convolution, CaseNUMBER) {\n    if(slow) GTEST_SKIP() << "flaky";\n    run();\n}\n'
    ),
    "gtest-guards": Shape("conv_test.cpp", "", _GUARDED_TEST),
    "jest": Shape("conv.test.js", "", '\ntest.skip("case NUMBER", () => {\n  run();\n});\n'),
    "junit": Shape(
        "ConvTest.java",
        "import org.junit.jupiter.api.Disabled;\n",
        "\nclass ConvNUMBERTest {\n  @Disabled\n  @Test\n  void runs() { run(); }\n}\n",
    ),
    "rust": Shape("conv.rs", "", "\n#[test]\n#[ignore]\nfn case_NUMBER() {\n    run();\n}\n"),
    "go": Shape("conv_test.go", _GO_HEAD, _GO_TEST),
    "go-most-left": Shape("conv_test.go", _GO_HEAD, _GO_TEST + _GO_LEFT),
}


def processor_seconds(shape: Shape, tests: int) -> float:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as data:
        text = shape.head + "".join(shape.test.replace("NUMBER", str(number)) for number in range(tests))
        Path(folder, shape.path).write_text(text)
        env = os.environ | {"STOPGAP_DATA_DIR": data, "GITHUB_API_URL": "http://127.0.0.1:0"}
        start = resource.getrusage(resource.RUSAGE_CHILDREN)
        done = subprocess.run([STOPGAP, "probe", folder], env=env, capture_output=True, text=True)
        end = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode or done.stdout.count("\n-") < tests:
        sys.exit(f"The probe of {shape.path} did not lift its skips: {done.stderr[-500:]}")
    return end.ru_utime + end.ru_stime - start.ru_utime - start.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description="Exits 1 if the time beyond start-up grows more than 15 times.")
    parser.add_argument("shapes", nargs="*", default=list(SHAPES), help=", ".join(SHAPES))
    parser.add_argument("--skips", type=int, default=300, help="in the smaller file")
    parser.add_argument("--rounds", type=int, default=3, help="the quickest counts")
    args = parser.parse_args()
    holds = True
    for name in args.shapes:
        times = []
        for tests in (1, args.skips, 10 * args.skips):
            times.append(min(processor_seconds(SHAPES[name], tests) for _ in range(args.rounds)))
        start_up, small, large = times
        growth = (large - start_up) / max(small - start_up, 0.01)
        print(
            f"{name:13} start-up {start_up:4.2f} s, then {small:5.2f} s and {large:5.2f} s: {growth:4.1f} x", flush=True
        )
        holds &= growth <= ALLOWED_GROWTH
    sys.exit(0 if holds else 1)


if __name__ == "__main__":
    main()
