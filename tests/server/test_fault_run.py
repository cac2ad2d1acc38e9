"""The short form of the fault run, with leases of a few seconds."""

import json

from tests.support.fault_run import FaultRun
from tests.support.fleet import fleet_of
from tests.support.postgres import PASSWORD
from tests.support.webhooks import SECRET


def test_every_accepted_event_takes_effect_and_no_write_appears_twice(hub, tmp_path, database_url, request):
    postgres = None if database_url.startswith("sqlite") else request.getfixturevalue("postgres")
    with fleet_of(hub, tmp_path, database_url, lease=5) as fleet:
        run = FaultRun(fleet, postgres, repositories=4)
        run.run(events=50, kills=2)
        assert (run.lost(), run.repeated()) == ([], [])
        assert min(run.counts[name] for name in ("502", "502 after storing", "takeovers")) > 0

        survivors = [run.front, *run.workers.values()]
        for process in survivors:
            process.popen.terminate()
        assert [process.popen.wait(60) for process in survivors] == [0, 0, 0]
    lines = [line for process in fleet.started for line in process.lines]
    assert "event-0" in {id for line in lines for id in json.loads(line).get("deliveries", ())}
    assert [line for line in lines if any(secret in line for secret in (SECRET, PASSWORD, *hub.tokens))] == []
