"""A damaged clone is rebuilt, and a whole one is not even checked."""

import os

import pytest

from bot.flows import clones
from bot.git import soundness
from bot.settings import Settings
from tests.support.repos import macro

NAME = "WORKAROUND_ISSUE_7"


def empty(files):
    for file in files:
        file.chmod(0o600)
        file.write_bytes(b"")


def objects(clone):
    return [file for file in (clone / "objects").rglob("*") if file.is_file()]


def blob(clone, code):
    id = code.git("rev-parse", "HEAD:a.c")
    return clone / "objects" / id[:2] / id[2:]


def rot(file):
    """As a disk does it: the size and the time stay."""
    status, data = file.stat(), file.read_bytes()
    file.chmod(0o600)
    file.write_bytes(data[:-12] + bytes(8) + data[-4:])
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


HARMS = {
    "empty objects": lambda clone, code: empty(objects(clone)),
    "empty HEAD": lambda clone, code: empty([clone / "HEAD"]),
    "no HEAD": lambda clone, code: (clone / "HEAD").unlink(),
    "empty ref": lambda clone, code: empty([clone / "refs/heads/default"]),
    "bad config": lambda clone, code: (clone / "config").write_text("[core"),
    "one lost file": lambda clone, code: blob(clone, code).unlink(),
}


@pytest.fixture
def run(stopgap, repo, code):
    repo.git_dir = str(code.path)
    repo.issue(7)
    code.commit({"a.c": macro(NAME)})
    return lambda: stopgap("sweep", "acme/widget", "--format", "json", "--no-cache")


@pytest.fixture
def clone(run, tmp_path):
    assert run().verdicts == {NAME: "tracked"}
    (folder,) = (tmp_path / "data/clones").iterdir()
    return folder


@pytest.mark.parametrize("harm", HARMS)
def test_a_damaged_clone_is_rebuilt_in_the_same_run(run, clone, code, harm):
    HARMS[harm](clone, code)
    code.commit({"b.txt": "new"})
    result = run()
    assert (result.code, result.verdicts) == (0, {NAME: "tracked"})
    assert list(clone.parent.iterdir()) == [clone]


def test_damage_that_only_git_can_see_is_mended_by_the_next_run(run, clone, code):
    rot(blob(clone, code))
    run()
    assert run().verdicts == {NAME: "tracked"}


def test_a_whole_clone_is_not_checked_even_after_an_outage(run, clone, code, hub, monkeypatch):
    monkeypatch.setattr(soundness, "_passes_fsck", lambda folder: pytest.fail("It was checked."))
    code.commit({"b.txt": "new"})
    hub.fail("GET .*info/refs", 502)
    assert [run().code for _ in range(3)] == [2, 0, 0]


def test_a_dependencys_history_is_kept_while_it_is_whole_and_rebuilt_when_not(run, hub, code):
    code.git("config", "uploadpack.allowFilter", "true")
    commit, settings = code.git("rev-parse", "HEAD"), Settings(os.environ)
    git, _ = clones.pinned_clone("acme/widget", commit, settings, "bot-token")
    (git.root / "note").write_text("It breaks the seal, and harms nothing.")
    clones.pinned_clone("acme/widget", commit, settings, "bot-token")
    assert (git.root / "note").exists()
    empty(objects(git.root))
    assert clones.pinned_clone("acme/widget", commit, settings, "bot-token")[0].log(commit)[0].id == commit
