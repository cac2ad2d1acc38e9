"""Skips under AddressSanitizer are retired with `trial` and `remove --all`, on real gtest and CTest and two GPUs.

The GPU comes from the environment. No skip cites a ticket.
"""

import subprocess

import pytest

from tests.support.sanitizer import CMAKE_LISTS
from tests.support.tools import program

pytestmark = pytest.mark.tool

GOOD, BAD = "gfx942", "gfx90a"
BUILD = "cmake -B build -DASAN=ON && cmake --build build"
CTEST = "ctest", "--test-dir", "build"
PROJECT = {
    ".github/stopgap.yml": f"evidence: {{platforms: [{GOOD}+asan, {BAD}+asan]}}\n",
    ".gitignore": "build/\n",
    "CMakeLists.txt": CMAKE_LISTS
    + """\

        if(ASAN)
            set_tests_properties(smoke PROPERTIES DISABLED TRUE)
        endif()
    """,
    "conv_test.cpp": """\
        #include <gtest/gtest.h>
        #include <fstream>

        #ifdef __SANITIZE_ADDRESS__
        #define SKIP_IF_ASAN() GTEST_SKIP()
        #else
        #define SKIP_IF_ASAN()
        #endif
        #define SKIP_IF_NO_DEVICES() if(!getenv("GPU")) GTEST_SKIP()

        struct Sizes : testing::TestWithParam<int> {};
        INSTANTIATE_TEST_SUITE_P(Smoke, Sizes, testing::Values(1, 2));

        TEST_P(Sizes, Mended) {
            SKIP_IF_NO_DEVICES();
            SKIP_IF_ASAN();
            EXPECT_GT(GetParam(), 0);
        }

        TEST(Conv, Overflows) {
            SKIP_IF_ASAN();
            std::vector<int> buffer(4);
            EXPECT_EQ(buffer.data()[getenv("GPU") == std::string("gfx90a") ? 4 : 3], 0);
        }

        TEST(Conv, Flaky) {
            SKIP_IF_ASAN();
            std::ofstream counter(getenv("COUNTER"), std::ios::app);
            counter << "x";
            EXPECT_NE(int(counter.tellp()) % 3, 0);
        }

        TEST(Conv, NeedsTwoGpus) {
            SKIP_IF_ASAN();
            if(!getenv("SECOND_GPU")) GTEST_SKIP() << "Requires two GPUs";
        }
    """,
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
        options = "--format", "json", "--platform", f"{gpu}+asan", "--build", BUILD
        trial = stopgap("trial", *common, *options, "--", *CTEST)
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
