"""The dashboard's order, its groups and its size."""

import re
from datetime import UTC, datetime

from bot.assess import assess
from bot.assess.facts import Facts
from bot.config import PolicyChange
from bot.model import Link, Macro, Marker, Scan, Site, Ticket
from bot.plan import make_plan
from bot.plan.blocks import IndexEntry, Record, read_record, with_record
from bot.plan.observed import Observed
from bot.policy import resolve_policy
from bot.render.markdown import MAX_BODY, Place
from tests.support.repos import macro
from tests.support.sizes import size


def test_sections_come_in_order_and_rows_are_grouped_by_skip_and_area(code, repo, hub, apply):
    skips = "TEST(A, B) { SKIP_IF_ASAN(); }\nTEST(A, C) { SKIP_IF_ASAN(); SKIP_IF_NO_GPU(); }"
    files = {f"lib/{n}.c": macro(f"WORKAROUND_ISSUE_{n}") for n in (1, 2, 3, 4)} | {
        "lib/t.cpp": skips,
        "app/t.cpp": skips,
    }
    code.commit(files | {".github/stopgap.yml": "areas: {lib: {}, app: {}}"})
    issues = [repo.issue(n) for n in (1, 2, 3, 4)]
    issues[2].close()
    apply()
    issues[0].close()
    code.commit({"lib/2.c": macro("WORKAROUND_ISSUE_2", 0)})
    apply()
    body = repo.dashboard.body
    headings = re.findall(r"(?m)^(?:### |<details><summary><b>)([A-Z][a-z ]*[a-z])", body)
    assert headings == ["Needs a decision", "Can be removed", "Backlog", "Waiting", "No ticket", "Counts"]
    assert re.search(r"(?s)\*\*`app`\*\*.*`SKIP_IF_ASAN` \(2 times\).*\*\*`lib`\*\*.*`SKIP_IF_ASAN` \(2 times\)", body)
    assert all(re.search(rf"(?m)^\| .*ISSUE_{n}.* #{n}\b.*/lib/{n}\.c#L2\) \|$", body) for n in (1, 2, 3, 4))
    assert "| In `lib` | 1 | 2 | 1 | 2 |  | 6 |" in body


def test_ten_thousand_markers_fit_and_it_says_what_it_left_out():
    now, markers, tickets = datetime(2030, 1, 1, tzinfo=UTC), [], {}
    total = size(10_000, quick=2_000)
    for n in range(total):
        name, area, ref = f"WORKAROUND_{'LONG_' * 20}{n}", f"projects/p{n % 500}", f"other/lib#{n}"
        sites = (Site(f"{area}/{'deep/' * 30}f{n}.cpp", n, "definition"),)
        links = (Link(ref, "tracks", "comment"),) * (n % 4 > 0)
        markers.append(
            Marker(name, "workaround", name, "off" if n % 7 == 0 else "on", sites, links, macro=Macro(), area=area)
        )
        tickets[ref] = Ticket(ref, ("open", "closed", "unreadable")[n % 3], closed_at=now)
    scan, place = Scan("acme/widget", "a" * 40, tuple(markers)), Place("acme/widget", "https://github.com/acme/widget")
    assessments, policy = assess(Facts(scan, now, tickets=tickets)), resolve_policy(PolicyChange())
    body = (
        make_plan(scan, assessments, Observed((), {}), baseline=None, policy=policy, place=place, now=now)
        .actions[0]
        .body
    )
    assert len(body.encode()) <= MAX_BODY
    assert body.count("\n| `WORKAROUND") + sum(map(int, re.findall(r"Not shown: (\d+) more\.", body))) == total
    assert "more areas" in body


def test_an_index_of_ten_thousand_issues_fits():
    record = Record(
        "dashboard", index={n * n % 99_991: IndexEntry() for n in range(1, 10_001)} | {5: IndexEntry(reopened=True)}
    )
    body = with_record("", record)
    assert (len(body) < MAX_BODY // 4, read_record(body) == record) == (True, True)
