"""`stopgap init`: what it suggests, that none of it takes effect, and that it overwrites nothing."""

import json
import re
from datetime import date, timedelta
from types import SimpleNamespace

import pytest

from bot.config import Area, Config, Renumbered
from bot.config.parse import parse_config
from bot.model import Introduced, Scan
from bot.scan.renumbering import find_restart
from tests.support.repos import macro

FILES = {
    "src/a.c": macro("WORKAROUND_CK_ISSUE_12") + macro("WORKAROUND_ZED_ISSUE_3") + macro("WORKAROUND_WIDGET_ISSUE_4"),
    "src/b.c": macro("WORKAROUND_SWDEV_4711", "(HIP_VERSION < MAKE_VERSION(6, 2))"),
    "src/c.c": macro("WORKAROUND_SLOW", comment="https://github.com/ROCm/composable_kernel/issues/5"),
    "test/a.cpp": "TEST(A, B) {\n  SKIP_IF_ASAN();\n}\nTEST(A, C) {\n  SKIP_IF_NO_DEVICES();\n  GTEST_SKIP();\n}\n",
    "src/third_party/z/z.c": macro("WORKAROUND_Z"),
    "src/CMakeLists.txt": "add_library(a a.c)\n",
    "projects/one/CMakeLists.txt": "project(one)\n",
    "projects/one/a.c": macro("WORKAROUND_ONE"),
    "projects/two/Cargo.toml": "",
    "projects/two/a.c": macro("WORKAROUND_TWO"),
    "projects/clean/Cargo.toml": "",
}


def accepting_all(text):
    return re.sub(r"(?m)^# (?!yaml-language-server)", "", text)


def load(text):
    return parse_config(text.encode(), "c.yml")


@pytest.fixture
def init(code, stopgap):
    return lambda *args: stopgap("init", code.path, "--repo", "acme/widget", *args)


def test_it_suggests_what_the_scan_saw_and_decides_nothing(code, init):
    code.commit(FILES)
    run = init()
    text = (code.path / ".github/stopgap.yml").read_text()
    assert (run.code, run.err, load(text)) == (0, "", Config())
    guessed = load(accepting_all(text))
    assert guessed.projects == {"CK": "ROCm/composable_kernel", "ZED": "OWNER/NAME"}
    assert guessed.exclude == ("/src/third_party/",)
    assert {name: version.macros for name, version in guessed.versions.items()} == {"hip": {"HIP_VERSION": "0"}}
    assert guessed.areas == {"projects/one": Area(), "projects/two": Area()}
    assert (guessed.renumbered, guessed.policy.reopen_after_days) == ((), 7)
    assert "Jira projects: SWDEV (1 marker)" in text
    assert "SKIP_IF_ASAN\n##     1 as debt: it names a sanitizer" in text
    assert "SKIP_IF_NO_DEVICES\n##     1 as a gate" in text
    assert "GTEST_SKIP" not in text
    assert max(map(len, text.splitlines())) <= 80


def test_its_guesses_work_once_accepted_and_prove_nothing(code, init, stopgap):
    code.commit(FILES)
    code.configure(accepting_all(init("--print").out))
    run = stopgap("sweep", code.path, "--offline", "--format", "json")
    assert run.markers["WORKAROUND_CK_ISSUE_12"]["links"][0]["ref"] == "ROCm/composable_kernel#12"
    assert "WORKAROUND_Z" not in run.markers
    assert "removable" not in run.verdicts.values()


def test_editors_find_the_schema_beside_it(tmp_path, stopgap):
    (folder := tmp_path / "plain").mkdir()
    assert stopgap("init", folder).code == 0
    text = (folder / ".github/stopgap.yml").read_text()
    copy = (folder / ".github" / text.splitlines()[0].removeprefix("# yaml-language-server: $schema=")).read_text()
    assert copy == stopgap("init", "--schema").out
    assert "exclude" in json.loads(copy)["properties"]


@pytest.mark.parametrize(
    "name", ["a\nbranches: [x]", "a\u2028b\x85\x1b", "*[a]\\ #'\"", "“é”", "!a", "null", "a\udce9"]
)
def test_a_folder_s_name_stays_text(code, init, stopgap, name):
    files = {f"{name}/vendor/a.c": macro("WORKAROUND_A"), f"{name}/b.c": macro("WORKAROUND_B"), f"{name}/go.mod": ""}
    code.commit(files | {"lib/c.c": macro("WORKAROUND_C"), "lib/go.mod": ""})
    text = init("--print").out
    assert load(text) == Config()
    assert text.replace("\n", "").isprintable()
    assert set(load(accepting_all(text)).areas) == {name, "lib"}
    code.configure(accepting_all(text))
    found = stopgap("scan", code.path, "--format", "json").markers.values()
    assert sorted(marker["name"] for marker in found) == ["WORKAROUND_B", "WORKAROUND_C"]


@pytest.mark.parametrize("name", ["stopgap.yml", "stopgap.yaml"])
def test_it_never_overwrites_or_shadows_a_config(code, init, stopgap, name):
    code.commit({f".github/{name}": "not: [valid", "src/a.c": ""})
    for run in (init(), stopgap("init", code.path / "src")):
        assert (run.code, run.out) == (1, "")
        assert f"{name}, so nothing was written" in run.err
    assert init("--print").code == 0
    assert code.git("status", "--porcelain") == ""


def test_it_keeps_a_schema_and_writes_through_no_link(code, init, tmp_path):
    code.commit({".github/stopgap.schema.json": "{}"})
    (config := code.path / ".github/stopgap.yml").symlink_to(tmp_path / "elsewhere")
    assert (init().code, (tmp_path / "elsewhere").exists()) == (1, False)
    config.unlink()
    assert init().code == 0
    assert code.git("status", "--porcelain") == "?? .github/stopgap.yml"


def test_a_bare_repository_is_told_to_print(code, stopgap, tmp_path):
    code.commit(FILES)
    code.git("clone", "--quiet", "--bare", ".", str(bare := tmp_path / "bare.git"))
    run = stopgap("init", bare)
    assert (run.code, "--print" in run.err) == (2, True)
    assert "#   CK: " in stopgap("init", bare, "--print").out


def test_it_notices_a_move_from_another_repository(code, init):
    code.commit({"a.c": macro("WORKAROUND_ISSUE_7")}, "2019-01-01", "See https://github.com/old/home/issues/7")
    for day, first in (("2019-06-01", 900), ("2020-04-27", 1)):
        for number in range(first, first + 15):
            code.git("commit", "--allow-empty", f"--message=Change (#{number})", date=day)
    assert load(accepting_all(init("--print").out)).renumbered == (Renumbered(date(2020, 4, 27), "old/home"),)


@pytest.mark.parametrize(
    "numbers",
    [
        [*range(1, 300)],
        [*range(500, 600), 3, 8, 12, *range(600, 700)],  # old pull requests, merged late
        [*range(500, 600), *range(1, 30), *range(600, 700)],  # commits from a smaller project
        [*range(1, 300), *range(9000, 9100), *range(300, 400)],  # and from a larger one
    ],
)
def test_other_falls_in_the_numbers_are_no_move(numbers):
    commits = [Introduced(str(at), date(2020, 1, 1) + timedelta(at)) for at in range(len(numbers))]
    log = [(str(at), (), f"Change (#{number})\n") for at, number in enumerate(numbers)]
    git = SimpleNamespace(commits=lambda tip, merges: [] if merges else commits, log=lambda tip: log)
    assert find_restart(git, "HEAD", Scan(None, None, ())) is None
