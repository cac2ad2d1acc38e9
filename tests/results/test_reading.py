"""What each runner's report says, and what is refused."""

import io
import json
import zipfile

import pytest

from bot.results import reading
from bot.results.manifest import Manifest, write_manifest
from bot.results.reading import File, Reading
from bot.results.records import BadReport
from tests.support.reports import case, ctest, gtest, junit

GOOD = gtest({"A.B": "pass"})


def read(*contents):
    return [report.contents for report in Reading().reports(File("r", data) for data in contents)]


def outcomes(text):
    (report,) = read(text.encode())
    return {".".join(filter(None, result[:2])): result.outcome for result in report.results}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize(
    ("inside", "attributes", "outcome"),
    [
        ("<system-out>FAILED</system-out>", "", "passed"),
        ("<failure/><skipped/>", 'status="run" result="completed"', "failed"),
        ("", 'status="notrun" result="suppressed"', "disabled"),
        ("", 'status="notrun"', "skipped"),
        ("", 'status="run" result="skipped"', "skipped"),
        ('<skipped type="pytest.xfail" message="why"/>', "", "failed"),
        ('<skipped type="pytest.xfail" message="[NOTRUN] why"/>', "", "skipped"),
        ('<failure message="[XPASS(strict)] why"/>', "", "xpassed"),
        ('<failure message="[XPASS(strict)] why"/><error message="in teardown"/>', "", "failed"),
        ('<failure message="Failed: Unexpected success">Unexpected success</failure>', "", "xpassed"),
        ('<failure message="Unexpected success of the call"/>', "", "failed"),
        ("<failure>Exit Code: 0\n\nCommand Output</failure>", "", "xpassed"),
        ("<failure>Script:\n--\ntrue\n--\nExit Code: 0\n\n</failure>", "", "xpassed"),
        ("<failure>Exit Code: 1\n\nExit Code: 0\n</failure>", "", "failed"),
        ("<failure>Exit Code: 0\nTimeout: Reached timeout of 1 seconds\n</failure>", "", "failed"),
        ('<skipped message="Test not selected (--filter, --max-tests)"/>', "", "skipped"),
        ('<flakyFailure type="test failure"/>', "", "failed"),
        ('<error type="test timeout"/>', "", "failed"),
    ],
)
def test_junit_outcomes(inside, attributes, outcome):
    assert outcomes(junit(case("A", "B", inside, attributes))) == {"A.B": outcome}


def test_a_list_of_tests_is_no_run():
    assert (
        outcomes('<testsuites name="AllTests"><testsuite name="A"><testcase name="B"/></testsuite></testsuites>') == {}
    )
    assert outcomes('{"testsuites": [{"name": "A", "testsuite": [{"name": "B", "line": 1}]}]}') == {}


def test_gtest_json():
    cases = [
        {"name": "Ok", "status": "RUN", "result": "COMPLETED"},
        {"name": "Bad", "status": "RUN", "result": "COMPLETED", "failures": [{"failure": "no"}]},
        {"name": "Skip", "status": "RUN", "result": "SKIPPED"},
        {"name": "DISABLED_X", "status": "NOTRUN", "result": "SUPPRESSED"},
    ]
    found = outcomes(json.dumps({"testsuites": [{"name": "A", "testsuite": cases}]}))
    assert list(found.values()) == ["passed", "failed", "skipped", "disabled"]


@pytest.mark.parametrize(
    ("name", "status", "lines", "expected"),
    [
        ("A.B", "run", ["RUN A.B", "SKIPPED A.B", "SKIPPED A.B"], {"A.B": "skipped"}),
        ("all", "run", ["RUN A.B", "OK A.B", "RUN A.Cut"], {"all": "passed", "A.B": "passed"}),
        ("all", "fail", ["RUN A.B", "OK A.B", "RUN A.Hung"], {"all": "failed", "A.B": "passed", "A.Hung": "failed"}),
        ("leak", "fail", ["RUN A.B", "OK A.B"], {"leak": "failed", "A.B": "failed"}),
        ("off", "disabled", [], {"off": "disabled"}),
    ],
)
def test_ctest_is_read_with_the_output_of_gtest(name, status, lines, expected):
    output = "\n".join("[ {} ] {}".format(*line.split()) for line in lines)
    assert outcomes(ctest(case(name, name, f"<system-out>{output}</system-out>", f'status="{status}"'))) == expected


def test_an_archive_may_hold_a_manifest_and_other_files():
    files = {"../a.xml": GOOD, "log.txt": "", "cover.xml": "<coverage/>", "package.json": "{}"}
    found = Reading()
    archive = zipped(files | {".stopgap/probe.json": write_manifest(Manifest({"m": ["A.B"]}))})
    reports = list(found.reports([File("z", archive)]))
    assert (len(reports), len(found.ignored), found.probed) == (1, 2, {"m": ("A.B",)})


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (GOOD[:-5], "is truncated"),
        (GOOD + GOOD, "not well-formed"),
        ('<?xml version="1.0" encoding="nope"?><testsuite/>', "not well-formed"),
        ('<!DOCTYPE testsuite [<!ENTITY a "b">]><testsuite name="&a;"/>', "entities"),
        ('<!DOCTYPE testsuite [<!ENTITY a "b">]><testsuite/>'.encode("utf-16"), "entities"),
        ("<testsuite>" * 200, "nested"),
        ("<html/>", "root element is <html>"),
        ("PASS: all", "unknown format"),
        ('{"testsuites": [', "truncated"),
        ('{"testsuites": [1]}', "no gtest report"),
        ('{"a": 1}', "no gtest report"),
        ('{"stopgap_probe": 1, "markers": []}', "not a probe manifest"),
        (" " * 20_001, "too large"),
        (zipped({"a.xml": GOOD})[:-9], "truncated or damaged zip"),
        (zipped({"a.xml": GOOD, "b.xml": GOOD[:-5]}), "b.xml in r is truncated"),
        (zipped({"a.xml": " " * 20_001}), "a.xml in r is too large"),
        (zipped({f"{n}.xml": " " * 19_000 for n in range(3)}), "unpacks to over"),
        (zipped({"a.xml": GOOD}, zipfile.ZIP_BZIP2), "Deflate"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "data",
)
def test_bad_input_is_refused_with_its_cause(data, cause, monkeypatch):
    monkeypatch.setattr(reading, "MOST_BYTES", 20_000)
    monkeypatch.setattr(reading, "MOST_UNPACKED", 50_000)
    with pytest.raises(BadReport, match=cause):
        read(data if isinstance(data, bytes) else data.encode())


def test_a_large_report_that_is_cut_short_is_refused_by_its_end():
    whole = junit(case("A", "B", f"<system-out>{'x' * 2**20}</system-out>"))
    assert outcomes(whole) == {"A.B": "passed"}
    with pytest.raises(BadReport, match="truncated: it has no </testsuites>"):
        outcomes(whole[:-20])


def test_nodes_own_runner_names_a_test_by_its_nested_suites():
    group = f'<testsuite name="math"><testsuite name="big">{case("test", "adds")}</testsuite></testsuite>'
    report = f"<testsuites>{group}{case('test', 'top')}<!-- duration_ms 2.1 --></testsuites>"
    assert outcomes(report) == {"math big.adds": "passed", "top": "passed"}


def test_mochas_timestamp_dates_its_report():
    (report,) = read(junit(stamp='timestamp="Fri, 25 Dec 2020 14:58:51 GMT"').encode())
    assert report.at.isoformat() == "2020-12-25T14:58:51+00:00"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_that_a_shell_saved_again_is_read(encoding):
    texts = [
        f'\r\n<?xml version="1.0" encoding="UTF-8"?>\r\n{GOOD}',
        json.dumps({"testsuites": [{"name": "A", "testsuite": [{"name": "B", "status": "RUN"}]}]}),
        write_manifest(Manifest({"skip-1": ["A.B"]})).decode(),
    ]
    found = Reading()
    reports = found.reports(File("r", text.encode(encoding)) for text in texts)
    assert [report.contents.results[0][:3] for report in reports] == [("A", "B", "passed")] * 2
    assert found.probed == {"skip-1": ("A.B",)}
