"""What every tracker shares: one entry in the catalogue brings it to each door, and a look-up needs no HTTP client."""

import subprocess
import sys
from types import SimpleNamespace

import pytest

from bot.diagnosis import Diagnosis
from bot.flows.doctor import examine
from bot.model import Ticket
from bot.settings import Settings
from bot.trackers import Unavailable, catalogue, look_up

BUG = "https://bugs.example.com/tickets/12"


class Shelf:
    """A tracker that has these tickets."""

    def __init__(self, *tickets):
        self.tickets = {ticket.ref: ticket for ticket in tickets}

    def handles(self, ref):
        return ref in self.tickets

    def fetch(self, refs):
        return {ref: self.tickets[ref] for ref in refs}


@pytest.fixture
def third_tracker(monkeypatch):
    entry = SimpleNamespace(
        NAME="shelf",
        open_tracker=lambda context: Shelf(Ticket(BUG, "open")),
        diagnose=lambda settings: [Diagnosis("ok", "It answers.")],
    )
    monkeypatch.setattr(catalogue, "TRACKERS", (*catalogue.TRACKERS, entry))
    monkeypatch.setattr("bot.flows.doctor.TRACKERS", catalogue.TRACKERS)


def test_an_entry_in_the_catalogue_is_all_that_a_sweep_needs(request, code, sweep):
    code.commit({"a.c": f"// {BUG}\n#define WORKAROUND_SLOW_PATH 1\n"})
    assert list(sweep().verdicts.values()) == ["unknown"]
    request.getfixturevalue("third_tracker")
    assert list(sweep().verdicts.values()) == ["tracked"]


def test_doctor_checks_each_entry(third_tracker, tmp_path):
    settings = Settings({"STOPGAP_DATA_DIR": str(tmp_path / "data"), "GITHUB_API_URL": "http://127.0.0.1:0"})
    found = dict(examine(str(tmp_path), settings))
    assert found["jira"] == ("skip", "Not set up.")
    assert found["shelf"] == ("ok", "It answers.")


def test_the_first_tracker_that_handles_a_ref_is_the_one_asked():
    found = look_up(["a/b#1", "a/b#2", "SW-1"], [Shelf(Ticket("a/b#1", "open")), Unavailable("offline")])
    assert {ref: ticket.state for ref, ticket in found.items()} == {
        "a/b#1": "open",
        "a/b#2": "unreadable",
        "SW-1": "no-tracker",
    }


def test_a_duplicate_is_followed_into_another_tracker():
    trackers = [Shelf(Ticket(BUG, "open")), Shelf(Ticket("SW-1", "closed", duplicate_of=BUG))]
    assert look_up(["SW-1"], trackers) == {"SW-1": Ticket(BUG, "open")}


def test_an_offline_look_up_loads_no_http_client():
    program = (
        "import sys; from bot.trackers import Unavailable, look_up;"
        "print(look_up(['a/b#1'], [Unavailable('offline')])['a/b#1'].why, {'github', 'requests'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "offline set()\n"
