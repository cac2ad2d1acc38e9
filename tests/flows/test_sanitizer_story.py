"""Skips under AddressSanitizer are retired with `trial` and `remove --all`, on real gtest and CTest and two GPUs.

The GPU comes from the environment. No skip cites a ticket.
"""

import subprocess

import pytest

from tests.flows.test_real_runners import BAD, GOOD, GTEST
from tests.support.tools import program

pytestmark = pytest.mark.tool

BUILD = "cmake -B build -DASAN=ON && cmake --build build"
CTEST = "ctest", "--test-dir", "build"
FLAKY = """\
            std::ofstream counter(getenv("COUNTER"), std::ios::app);
            counter << "x";
            EXPECT_NE(int(counter.tellp()) % 3, 0);
        }

        TEST(Conv, NeedsTwoGpus) {
            SKIP_IF_ASAN();
            if(!getenv("SECOND_GPU")) GTEST_SKIP() << "Requires two GPUs";
        }
"""
PROJECT = {
    ".gitignore": "build/\n",
    ".github/stopgap.yml": f"evidence: {{platforms: [{GOOD}+asan, {BAD}+asan]}}\n",
    "CMakeLists.txt": GTEST["CMakeLists.txt"].replace("# Hangs under the sanitizer: #7", ""),
    "conv_test.cpp": GTEST["conv_test.cpp"]
    .replace("// The runtime corrupts the heap: #7", "#include <fstream>")
    .partition('            EXPECT_NE(atoi(getenv("RUN"))')[0]
    + FLAKY,
}


def named(lines):
    return {line["test"]: line["why"] for line in lines}


def test_two_commands_on_each_gpu_retire_what_passes_on_both(stopgap, code, tmp_path, monkeypatch):
    program("ctest")
    code.commit(PROJECT)
    monkeypatch.chdir(code.path)
    monkeypatch.setenv("COUNTER", str(tmp_path / "counter"))
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0:symbolize=0")  # the leak checker needs ptrace

    def two_commands(gpu):
        monkeypatch.setenv("GPU", gpu)
        common = "--repo", "acme/widget"
        trial = stopgap(
            "trial", *common, "--format", "json", "--platform", f"{gpu}+asan", "--build", BUILD, "--", *CTEST
        )
        assert trial.code == 0, trial.err
        assert code.git("status", "--porcelain") == ""
        stopgap("remove", "--all", "--write", *common)
        return trial.json

    first = two_commands(GOOD)
    assert named(first["unproven"]).keys() == {"smoke", "Sizes.Mended", "Conv.Overflows"}
    assert named(first["flaky"]).keys() == {"Conv.Flaky"}
    assert "still skipped" in named(first["not_tried"])["Conv.NeedsTwoGpus"]
    assert code.git("status", "--porcelain") == ""

    second = two_commands(BAD)
    assert named(second["can_go"]).keys() == {"smoke", "Sizes.Mended"}
    (overflow,) = second["still_fails"]
    assert (overflow["test"], overflow["verdict"]) == ("Conv.Overflows", "narrowable")
    assert "AddressSanitizer: heap-buffer-overflow" in overflow["failure"]
    assert "DISABLED" not in (code.path / "CMakeLists.txt").read_text()
    source = (code.path / "conv_test.cpp").read_text()
    assert (source.count("SKIP_IF_ASAN();"), source.count("SKIP_IF_NO_DEVICES();")) == (3, 1)

    after = subprocess.run(f"{BUILD} && {' '.join(CTEST)}", shell=True, capture_output=True, text=True)
    assert after.returncode == 0, after.stdout
    assert after.stdout.count("   Passed ") == 3
