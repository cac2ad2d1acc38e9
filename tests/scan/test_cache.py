"""The cache saves work and never changes a result."""

import os
import pickle

import pytest

from bot.scan import files
from bot.scan.cache import Cache
from tests.support.repos import macro

X = "WORKAROUND_ISSUE_7"


@pytest.fixture
def opened(monkeypatch):
    """The paths that have been parsed."""
    paths, real = [], files.find_occurrences
    monkeypatch.setattr(files, "find_occurrences", lambda path, *rest: paths.append(path) or real(path, *rest))
    monkeypatch.setattr("bot.scan.tree._SETTLED_NS", 0)
    return paths


@pytest.mark.parametrize("source", [(), ("--rev", "HEAD")])
def test_only_what_changed_is_read_again(code, stopgap, opened, source):
    args = ("scan", code.path, "--format", "json", *source)
    code.commit({"a.c": macro(X), os.fsdecode(b"caf\xe9.c"): macro("WORKAROUND_B")})
    assert stopgap(*args).json == stopgap(*args).json
    assert len(opened) == 2
    code.commit({"a.c": macro("WORKAROUND_LONGER_NAME") + "// TODO(#8)\n"}, "2024-04-01")
    cached = stopgap(*args).json
    assert opened[2:] == ["a.c"]
    assert cached == stopgap(*args, "--no-cache").json


def test_an_edit_that_keeps_a_files_size_and_time_is_seen(code, stopgap):
    code.commit({"a.c": macro(X, 1)})
    before = (code.path / "a.c").stat()
    assert stopgap("scan", code.path, "--format", "json").markers[X]["state"] == "on"
    code.write({"a.c": macro(X, 0)})
    os.utime(code.path / "a.c", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert stopgap("scan", code.path, "--format", "json").markers[X]["state"] == "off"


def test_it_follows_the_config(code, tmp_path, stopgap):
    code.commit({"a.c": macro(X), "b.c": macro("KLUDGE_B")})
    args = ("scan", code.path, "--rev", "HEAD", "--format", "json")
    assert list(stopgap(*args).markers) == [X]
    (tmp_path / "one.yml").write_text("{exclude: [a.c], markers: [{pattern: KLUDGE_, kind: workaround}]}")
    assert list(stopgap(*args, "--config", tmp_path / "one.yml").markers) == ["KLUDGE_B"]


@pytest.mark.parametrize(
    "damage", [lambda data: data.replace(b"ISSUE_7", b"ISSUE_8"), lambda data: data[:90], lambda data: b""]
)
def test_a_damaged_one_is_rebuilt(code, tmp_path, stopgap, opened, damage):
    code.commit({"a.c": macro(X), ".github/stopgap.yml": "exclude: [b]"})
    args = ("scan", code.path, "--rev", "HEAD", "--format", "json")
    fresh = stopgap(*args).json
    for entry in (tmp_path / "data/scans").iterdir():
        entry.write_bytes(damage(entry.read_bytes()))
    assert stopgap(*args).json == stopgap(*args).json == fresh
    assert opened.count("a.c") == 2


def test_an_entry_can_call_nothing(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    (folder := tmp_path / "cache").mkdir()
    Cache(folder).put("key", Trap())
    assert pickle.dumps(Trap()) in next(folder.iterdir()).read_bytes()
    assert (Cache(folder).get("key"), (tmp_path / "ran").exists()) == (None, False)
