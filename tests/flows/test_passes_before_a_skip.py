"""A test that used to pass is the usual one to get a skip. Those passes are no proof that the skip can go."""

import itertools

import pytest

from tests.support.reports import case, junit

PATH = "test_conv.py"
PLAIN = "import sys\n\nimport pytest\n\n\n{}def test_conv():\n    assert conv() == 1\n"
SKIP = '@pytest.mark.skip(reason="flaky")\n'


def file(mark=""):
    return {PATH: PLAIN.format(mark)}


@pytest.fixture
def passes(code, stopgap, tmp_path):
    code.configure("evidence: {passes: 2}")
    numbers = itertools.count()

    def add(*options):
        for number in itertools.islice(numbers, 2):
            (report := tmp_path / "report.xml").write_text(
                junit(case("test_conv", "test_conv", attributes=f'time="{number}"'))
            )
            result = stopgap("evidence", "add", report, "--path", code.path, "--platform", "linux", *options)
            assert result.code == 0, result.err

    return add


@pytest.fixture
def verdict(code, stopgap):
    def read():
        (marker,) = stopgap("sweep", code.path, "--offline", "--format", "json").markers.values()
        return marker["verdict"]

    return read


@pytest.mark.parametrize("options", [(), ("--commit", "1234abcd")], ids=["a known commit", "an unknown one"])
def test_only_passes_since_the_skip_count(code, passes, verdict, options):
    code.commit(file(), date="2020-01-01")
    passes(*options)
    code.commit(file(SKIP), date="2090-01-01")
    assert verdict() == "untracked"
    passes()
    assert verdict() == "removable"


def test_a_skip_that_is_not_committed_yet_is_new(code, passes, verdict):
    code.commit(file())
    passes()
    code.write(file(SKIP))
    assert verdict() == "untracked"


def test_passes_from_before_its_condition_was_widened_do_not_count(code, passes, verdict):
    mark = '@pytest.mark.skipif(sys.platform == "{}", reason="flaky")\n'
    code.commit(file(mark.format("win32")))
    passes()
    code.commit(file(mark.format("linux")))
    assert verdict() == "untracked"


def test_a_branch_that_lifted_the_skip_by_hand_counts(code, passes, verdict):
    code.commit(file(SKIP))
    code.git("switch", "--quiet", "--create", "lifted")
    code.commit(file())
    passes()
    code.git("switch", "--quiet", "main")
    code.commit({"other.py": ""})
    assert verdict() == "removable"
