"""How the joining of test results to skips grows: `python -m benchmarks.proof`. Linux only."""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.reports import MEASURED, peak_in
from tests.support.repos import Code

ALLOWED_TIME, ALLOWED_MEMORY = 15, 3  # for ten times as much
ROUNDS = 2


class Kind(NamedTuple):
    path: str
    head: str
    test: str
    case: str


KINDS = {
    "pytest": Kind(
        "tests/test_conv.py",
        "import pytest\n",
        '\n@pytest.mark.skip(reason="flaky")\ndef test_case_{0}():\n    assert run({0})\n',
        'classname="tests.test_conv" name="test_case_{0}"',
    ),
    "gtest": Kind(
        "conv_test.cpp",
        "",
        'TEST(Convolution, Case{0}) {{\n  GTEST_SKIP() << "flaky";\n  run({0});\n}}\n',
        'classname="Convolution" name="Case{0}"',
    ),
}


class Cost(NamedTuple):
    seconds: float  # of the processor
    megabytes: float


def stopgap(root: Path, *arguments: str) -> tuple[str, Cost]:
    env = os.environ | {"STOPGAP_DATA_DIR": str(root / "data")}
    before = sum(os.times()[2:4])
    command = [sys.executable, "-c", MEASURED, *arguments, "--offline"]
    said = subprocess.check_output(command, cwd=root / "code", env=env, text=True, stderr=subprocess.DEVNULL)
    return said, Cost(sum(os.times()[2:4]) - before, peak_in(said))


def report(kind: Kind, skips: int, seed: int) -> str:
    """Every test passes. One more, which has no skip, makes its results unlike any other report's."""
    numbers = [*range(skips), skips + random.Random(seed).randrange(10**9)]
    return f"<testsuite>{''.join(f'<testcase {kind.case.format(number)}/>' for number in numbers)}</testsuite>"


def sweep(kind: Kind, skips: int, reports: int) -> Cost:
    """The cheapest of a few sweeps of a probed project, each of which must prove every skip."""
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        text = kind.head + "".join(map(kind.test.format, range(skips)))
        Code(root / "code").commit({kind.path: text, ".github/stopgap.yml": f"evidence: {{passes: {reports}}}"})
        (root / "reports").mkdir()
        for seed in range(reports):
            (root / "reports" / f"{seed}.xml").write_text(report(kind, skips, seed))
        stopgap(root, "probe", "--manifest", "../probe.json")
        stopgap(root, "evidence", "add", "../reports", "--platform", "linux", "--manifest", "../probe.json")
        costs = []
        for _ in range(ROUNDS):
            said, cost = stopgap(root, "sweep", "--no-history", "--format", "json")
            markers = json.JSONDecoder().raw_decode(said)[0]["markers"]
            assert [marker["verdict"] for marker in markers] == ["removable"] * skips
            costs.append(cost)
    return min(costs)


def main() -> int:
    is_linear = True
    for name, kind in KINDS.items():
        start, few, many = (sweep(kind, skips, 1).seconds for skips in (1, 300, 3000))
        growth = (many - start) / (few - start)
        print(f"{name}: 1 skip {start:.2f} s, 300 {few:.2f} s, 3,000 {many:.2f} s; {growth:.1f} times, less start-up")
        is_linear &= growth <= ALLOWED_TIME
    few, many = (sweep(KINDS["pytest"], 500, reports).megabytes for reports in (30, 300))
    print(f"500 skips: {few:.0f} MB with 30 reports, {many:.0f} MB with 300")
    return int(not is_linear or many >= ALLOWED_MEMORY * few)


if __name__ == "__main__":
    sys.exit(main())
