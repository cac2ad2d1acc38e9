"""Each thing that release 0.1.0 printed or stored reads the same today."""

import json
from datetime import UTC, datetime

import pytest

from bot.plan.blocks import read_record, with_record
from tests.support.release import (
    FOLDER,
    broken_promises,
    by_id,
    restore_code,
    restore_database,
    stored_blocks,
    stored_json,
)
from tests.support.reports import gtest

LARGE = (FOLDER / "large-dashboard.txt").read_text().strip()
FIXED, HANGS = "skip-4043470", "skip-6153218"


def fields_of(block):
    return json.loads(block.split(" ", 3)[3].removesuffix("-->"))


@pytest.fixture
def run(stopgap, monkeypatch):
    monkeypatch.setattr("bot.cli.options.now", lambda: datetime(2026, 1, 20, tzinfo=UTC))

    def run(*args):
        result = stopgap(*args, "--repo", "acme/widget", "--format", "json")
        assert result.code == 0, result.err
        return result

    return run


@pytest.mark.parametrize("name", ["widget", "samples"])
@pytest.mark.parametrize("command", ["scan", "sweep --offline"])
def test_the_json_and_the_marker_ids_are_the_same(run, code, name, command):
    restore_code(code, name)
    old = stored_json(f"{name}.{command.split()[0]}.json")
    assert old["markers"]
    assert broken_promises(by_id(old), by_id(run(*command.split(), code.path).json)) == []


@pytest.mark.parametrize(
    ("new", "faults"),
    [
        ({"id": "a", "sites": [{"line": 1, "more": 2}], "reason": "Other words."}, []),
        ({"id": "b", "sites": [{"line": 1}], "reason": ""}, ["$.id was 'a', and is 'b'"]),
        ({"id": "a", "sites": [{}]}, ["$.reason is gone", "$.sites[0].line is gone"]),
        ({"id": "a", "sites": [], "reason": ""}, ["$.sites was [{'line': 1}], and is []"]),
    ],
)
def test_only_new_fields_and_new_wording_pass_for_the_same(new, faults):
    assert broken_promises({"id": "a", "sites": [{"line": 1}], "reason": "Words."}, new) == faults


def test_the_posts_have_every_key_field_and_decision():
    records = [read_record(block) for block in stored_blocks()]
    assert {record.key.partition(":")[0] for record in records} == {
        *("status", "notice", "reminder", "follow-up", "reply", "tracking", "removal", "dashboard", "retired")
    }
    assert {decision.action for record in records for decision in record.decisions} == {
        *("link", "unlink", "permanent", "snooze", "note", "until", "fixed-in", "adopt", "reset")
    }
    assert set(fields_of(LARGE)) == {
        *("at", "first_run", "status", "index", "packed", "released", "expired", "decided", "decisions", "history"),
        *("jira", "seen_open", "trials", "twins"),
    }


@pytest.mark.parametrize("block", stored_blocks(), ids=lambda block: block.split()[2])
def test_a_hidden_block_is_read_and_written_back_whole(block):
    assert with_record("", read_record(block)).strip() == block


def test_a_packed_index_is_read_and_written_back_whole():
    record = read_record(LARGE)
    assert set(range(2001, 2203)) < set(record.index)
    written = with_record("", record).strip()
    assert read_record(written) == record
    assert fields_of(written) | {"packed": ""} == fields_of(LARGE) | {"packed": ""}  # another zlib packs otherwise


def test_the_stored_test_results_still_give_their_verdicts(run, code, tmp_path):
    restore_code(code, "story")
    restore_database(tmp_path / "data/stopgap.db")
    old, new = by_id(stored_json("story.sweep.json"))["markers"], run("sweep", code.path, "--offline").markers
    assert (new[FIXED]["verdict"], new[HANGS]["verdict"]) == ("removable", "narrowable")
    assert broken_promises([old[FIXED], old[HANGS]], [new[FIXED], new[HANGS]]) == []


def test_the_manifest_still_makes_a_probed_test_that_never_reported_a_failure(run, code, tmp_path):
    restore_code(code, "story")
    (tmp_path / "report.xml").write_text(gtest({"Conv.Fixed": "pass"}))
    facts = "--platform", "gfx90a+asan", "--manifest", FOLDER / "probe.json"
    run("evidence", "add", tmp_path / "report.xml", "--path", code.path, *facts)
    markers = run("sweep", code.path, "--offline").markers
    rows = [row for id in (FIXED, HANGS) for row in markers[id]["evidence"]["platforms"]]
    assert [(row["passes"], row["missing"]) for row in rows] == [(1, 0), (0, 1)]
