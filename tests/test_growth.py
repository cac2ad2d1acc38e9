"""Ten times the input is about ten times the work. Calls and allocations are counted, since a clock would vary."""

import cProfile
import pstats
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.reports import case, junit
from tests.support.repos import Code
from tests.support.server import Server
from tests.support.webhooks import SECRET

RUNNERS = {
    "pytest": (
        "test_a.py",
        '@pytest.mark.skip(reason="hangs")\ndef test_case_{}(): run()\n',
        "test_a|test_case_",
    ),
    "gtest": ("a.cpp", 'TEST(Convolution, Case{}) {{\n  GTEST_SKIP() << "flaky";\n  run();\n}}\n', "Convolution|Case"),
}


def calls(run):
    profile = cProfile.Profile()
    return profile.runcall(run), pstats.Stats(profile).total_calls


def peak(run):
    tracemalloc.start()
    try:
        return run(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def report(tests, seed):
    """Another test is skipped in each, so that no two have the same results."""
    return junit(*(case(f"tests.test_{n // 500}", f"test_case_{n}", "<skipped/>" * (n == seed)) for n in range(tests)))


@pytest.mark.parametrize("runner", RUNNERS)
@pytest.mark.parametrize("command", ["sweep", "probe"])
def test_a_file_of_skips_with_like_names(stopgap, tmp_path, runner, command):
    path, source, result = RUNNERS[runner]

    def work(tests):
        code = Code(tmp_path / str(tests))
        code.commit({path: "".join(map(source.format, range(tests))), ".github/stopgap.yml": "evidence: {passes: 1}"})
        if command == "probe":
            run, made = calls(lambda: stopgap("probe", code.path))
            assert f"Lifted {tests} skips" in run.err
            return made
        (file := tmp_path / "report.xml").write_text(junit(*(case(*f"{result}{n}".split("|")) for n in range(tests))))
        assert stopgap("evidence", "add", file, "--platform", "linux", "--path", code.path).code == 0
        run, made = calls(lambda: stopgap("sweep", code.path, "--offline", "--format", "json"))
        assert list(run.verdicts.values()) == ["removable"] * tests
        return made

    work(3)  # for the imports
    start_up = work(2)
    assert work(402) - start_up < 15 * (work(42) - start_up)


def test_a_folder_of_reports_is_not_held_in_memory(stopgap, code, tmp_path, monkeypatch):
    monkeypatch.setattr("bot.flows.evidence.local.MOST_BYTES", 100_000)  # a read reserves so many, which would hide all
    code.commit({"a.txt": ""})

    def memory(reports):
        (folder := tmp_path / str(reports)).mkdir()
        for seed in range(reports):
            (folder / f"{seed}.xml").write_text(report(1000, seed))
        run, most = peak(lambda: stopgap("evidence", "add", folder, "--platform", f"p{reports}", "--path", code.path))
        assert f"Added {reports} report" in run.out
        return most

    memory(1)  # for the imports
    assert memory(30) < 3 * memory(3)


def test_four_uploads_at_once_take_the_memory_that_the_manual_advises(hub, stopgap, tmp_path, monkeypatch):
    """To scale: 1 GB, less an idle server, is five and a half times four reports of 41 MB."""
    monkeypatch.setenv("STOPGAP_WEBHOOK_SECRET", SECRET)
    server = Server(hub, tmp_path / "stopgap.db")
    headers = {"Authorization": f"Bearer {stopgap('evidence', 'token', 'acme/widget').out.strip()}"}

    def upload(body):
        client = server.client.application.test_client()
        return client.post("/evidence/acme/widget?platform=linux", data=body, headers=headers).status_code

    upload(report(1, 1))  # for the imports
    bodies = [report(20_000, seed).encode() for seed in range(4)]
    with ThreadPoolExecutor(4) as pool:
        statuses, most = peak(lambda: list(pool.map(upload, bodies)))
    assert statuses == [202] * 4
    assert most < 5.5 * sum(map(len, bodies))
