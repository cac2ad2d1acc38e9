"""From skips to their removal with real runners: probe, build, run, add evidence, judge, patch, and run again.

Each project has a test that is mended, one that still fails on one GPU, and one that fails every third run on both.
The GPU and the run's number come from the environment.
"""

import os
import shlex
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.support.sanitizer import CMAKE_LISTS
from tests.support.tools import program

pytestmark = pytest.mark.tool

GOOD, BAD = "gfx942", "gfx90a"
GTEST = {
    ".gitignore": "build/\n",
    "CMakeLists.txt": CMAKE_LISTS
    + """\

        # Hangs under the sanitizer: #7
        if(ASAN)
            set_tests_properties(smoke PROPERTIES DISABLED TRUE)
        endif()
    """,
    "conv_test.cpp": """\
        #include <gtest/gtest.h>

        // The runtime corrupts the heap: #7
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
            EXPECT_NE(atoi(getenv("RUN")) % 3, 2);
        }
    """,
}
FEW_PASSES = {".github/stopgap.yml": "evidence: {passes: 3}\n"}  # Python takes long to start
PYTEST = {
    ".gitignore": "__pycache__/\n",
    "test_conv.py": """\
        import os

        import pytest


        @pytest.mark.xfail(reason="Wrong result, see #7")
        @pytest.mark.parametrize("size", [1, 2])
        def test_mended(size):
            assert size > 0


        class TestConv:
            @pytest.mark.skip(reason="Overflows, see #7")
            def test_overflows(self):
                assert os.environ["GPU"] != "gfx90a"


        def test_flaky():
            pytest.skip("Flaky, see #7")
            assert int(os.environ["RUN"]) % 3 != 2
    """,
}
LIT = {
    ".gitignore": "Output/\n.lit_test_times.txt\n",
    "test/lit.cfg.py": """\
        import os
        import lit.formats

        config.name, config.suffixes, config.test_format = "widget", [".test"], lit.formats.ShTest()
        config.substitutions += [("%gpu", os.environ["GPU"]), ("%run", str(int(os.environ["RUN"]) % 3))]
    """,
    "test/conv/mended.test": "# RUN: true\n# XFAIL: *\n# XFAIL-TRACKER: #7\n",
    "test/conv/overflows.test": "# RUN: test %gpu != gfx90a\n# UNSUPPORTED: true\n# UNSUPPORTED-TRACKER: #7\n",
    "test/conv/flaky.test": "# RUN: test %run != 2\n# UNSUPPORTED: true\n# UNSUPPORTED-TRACKER: #7\n",
}


class Story:
    def __init__(self, stopgap, code, folder):
        self._stopgap, self.code = stopgap, code
        self.report, self.manifest, self.patch = folder / "report.xml", folder / "probe.json", folder / "patch"

    def stopgap(self, *args):
        result = self._stopgap(*args, "--repo", "acme/widget")
        assert result.code == 0, result.err
        return result

    def run(self, *command, gpu=GOOD, number=0):
        # The leak checker needs ptrace, which containers often lack.
        env = {"GPU": gpu, "RUN": str(number), "ASAN_OPTIONS": "detect_leaks=0:symbolize=0"}
        env |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        return subprocess.run(command, cwd=self.code.path, env=os.environ | env, capture_output=True, text=True)

    def must(self, *command):
        done = self.run(*command)
        assert done.returncode == 0, done.stdout + done.stderr

    def apply(self, patch):
        self.patch.write_text(patch)
        self.code.git("apply", self.patch)

    def probe(self):
        probe = self.stopgap("probe", self.code.path, "--manifest", self.manifest, "--format", "json").json
        self.apply(probe["patch"])
        return probe["filters"]

    def gather(self, command, times):
        """Runs the probe on both GPUs, and then takes it back."""
        for gpu in (GOOD, BAD):
            for number in range(times):
                self.report.unlink(missing_ok=True)
                self.run(*command, gpu=gpu, number=number)
                facts = "--platform", f"{gpu}+asan", "--run", number, "--manifest", self.manifest
                self.stopgap("evidence", "add", self.report, "--path", self.code.path, *facts)
        self.code.git("checkout", ".")

    def retire(self):
        """Removes what is proven, and gives every verdict by test."""
        markers = self.stopgap("sweep", self.code.path, "--offline", "--format", "json").markers
        for id in (id for id, marker in markers.items() if marker["verdict"] == "removable"):
            self.apply(self.stopgap("remove", id, self.code.path).out)
        return {m["sites"][0]["test"]: m["verdict"] for m in markers.values() if m["kind"] == "skip" and not m["gate"]}

    def passing(self, command):
        """On the GPU and in the run where the others would fail."""
        done = self.run(*command, gpu=BAD, number=2)
        assert done.returncode == 0, done.stdout
        cases = ElementTree.parse(self.report).iter("testcase")
        ran = (case for case in cases if case.find("skipped") is None and case.get("status") != "disabled")
        return sorted(case.get("name").partition(" ")[0] for case in ran)


@pytest.fixture
def story(stopgap, code, tmp_path):
    return Story(stopgap, code, tmp_path)


def test_gtest_under_address_sanitizer_and_ctest(story, code):
    cmake, ctest = program("cmake"), (program("ctest"), "--test-dir", "build", "--output-junit", story.report)
    code.commit(GTEST)
    filters = story.probe()
    story.must(cmake, "-B", "build", "-DASAN=ON")
    story.must(cmake, "--build", "build")
    crash = story.run("build/conv_test", f"--gtest_filter={filters['gtest']}", gpu=BAD)
    assert "AddressSanitizer: heap-buffer-overflow" in crash.stderr
    assert "4 tests from 2 test suites ran" in story.run("build/conv_test", f"--gtest_filter={filters['gtest']}").stdout
    assert "out of 1" in story.run(*ctest, "-R", filters["ctest"]).stdout

    story.gather(ctest, times=20)
    assert story.retire() == {
        "Sizes.Mended": "removable",
        "smoke": "removable",
        "Conv.Overflows": "narrowable",
        "Conv.Flaky": "unknown",  # its issue cannot be read offline
    }
    story.must(cmake, "--build", "build")
    assert story.passing(ctest) == ["Smoke/Sizes.Mended/1", "Smoke/Sizes.Mended/2", "smoke"]
    assert "SKIP_IF_NO_DEVICES();" in (code.path / "conv_test.cpp").read_text()


def test_pytest(story, code):
    runner = sys.executable, "-m", "pytest", "-p", "no:cacheprovider", f"--junitxml={story.report}"
    code.commit(PYTEST | FEW_PASSES)
    story.gather((*runner, *shlex.split(story.probe()["pytest"])), times=3)
    assert story.retire() == {
        "test_mended": "removable",
        "TestConv.test_overflows": "narrowable",
        "test_flaky": "unknown",
    }
    assert "xfail" not in (code.path / "test_conv.py").read_text()
    assert story.passing(runner) == ["test_mended[1]", "test_mended[2]"]


def test_lit(story, code):
    runner = (
        sys.executable,
        "-c",
        "from lit.main import main; main()",
        "-j1",
        "--xunit-xml-output",
        story.report,
        "test",
    )
    code.commit(LIT | FEW_PASSES)
    story.gather((*runner, "--filter", story.probe()["lit"]), times=3)
    assert story.retire() == {
        "test/conv/mended.test": "removable",
        "test/conv/overflows.test": "narrowable",
        "test/conv/flaky.test": "unknown",
    }
    assert story.passing(runner) == ["mended.test"]
