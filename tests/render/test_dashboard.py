"""The dashboard's order, its groups and its size."""

import re
from dataclasses import replace
from datetime import UTC, date, datetime

from markdown_it import MarkdownIt

from bot.assess import assess
from bot.assess.facts import Facts
from bot.config import PolicyChange
from bot.formulas import Below
from bot.model import Introduced, Link, Macro, Marker, Scan, Site, Ticket
from bot.plan import make_plan
from bot.plan.blocks import IndexEntry, Record, read_record, with_record
from bot.plan.lookups import Lookups
from bot.plan.observed import Observed
from bot.plan.proposals import Removal
from bot.policy import resolve_policy
from bot.render.markdown import MAX_BODY, Place
from tests.support.markers import cites, comment, named, run_summary, skip, version_test
from tests.support.offered import ask_as_printed, slash_commands
from tests.support.sizes import size
from tests.support.story import Story, visible

X, Y = "WORKAROUND_X", "WORKAROUND_Y"
HOSTILE = "@octocat fixes #1 | `x` <img src=x> [a](https://evil.example) <!-- \x1b[2J\n# **b**"


def text_of(story):
    return visible(story.repo.dashboard)


def row_of(story, name):
    (row,) = (line for line in text_of(story).splitlines() if line.startswith(f"| `{name}`"))
    return row


def added(marker, year):
    return replace(marker, introduced=year and Introduced("a" * 40, date(year, 1, 1)))


def fill(story):
    """Two markers for each section."""
    story.issue(7, title="Still broken"), story.issue(8, title="Wrong sums").close()
    story.support("python", "3.10")
    for number, (passes, failures) in {1: (0, 2), 2: (0, 2), 3: (20, 0), 4: (20, 0)}.items():
        story.runs[skip(number).id] = run_summary(linux=(passes, failures))
    story.runs[skip(5).id] = run_summary(linux=(20, 0), windows=(0, 1))
    story.tickets["SWDEV-1"] = Ticket("SWDEV-1", "no-tracker", "its tracker is not set up")
    tests = [skip(number, test=f"TestConv.test_{number}") for number in range(1, 6)]
    dead = [version_test(number, Below("python", "3.8")) for number in (1, 2)]
    kinds = {"CLOSED": cites(8), "OPEN": cites(7), "JIRA": cites("SWDEV-1"), "BARE": (), "KEPT": ()}
    macros = [named(f"WORKAROUND_{name}_{n}", *links) for name, links in kinds.items() for n in (1, 2)]
    story.commit(*tests, *dead, *macros, named(X, state="off"), named(Y, state="off"), comment(1, 8, name="TODO"))
    story.sweep()
    for n in (1, 2):
        story.ask(story.repo.dashboard, f"/stopgap permanent WORKAROUND_KEPT_{n} by design")


def test_the_to_do_list_comes_first_and_the_rest_is_folded(story):
    fill(story)
    assert re.findall(r"(?m)^(### |<details><summary><b>)([^<\n]+)", text_of(story)) == [
        *(("### ", title) for title in ("Can be removed (6)", "Can be narrowed (1)", "Needs a decision (2)")),
        *(("### ", title) for title in ("Tried, and still fails (2)", "The rest")),
        *(("<details><summary><b>", title) for title in ("Waiting (2)", "Ticket not readable (2)", "No ticket (2)")),
        *(("<details><summary><b>", title) for title in ("Permanent (2)", "TODO comments (1)", "Counts")),
    ]
    closed = row_of(story, "WORKAROUND_CLOSED_1")
    assert closed.endswith("| #8 `Wrong sums`<br>closed on 2030-01-07 · _backlog_ | 2024-03-05 |")
    assert "| fails on `linux` |" in row_of(story, "TestConv.test_1")
    assert "Owner" not in text_of(story)


def test_no_sentence_repeats(story):
    fill(story)
    sentences = re.findall(r"[A-Z][a-z]* [^|\n]{15,}?[.:](?= |$)", text_of(story), re.M)
    assert (len(sentences) > 8, len(sentences) - len(set(sentences))) == (True, 0)


def test_every_slash_command_on_the_dashboard_runs_as_printed(story):
    fill(story)
    offered = slash_commands(text_of(story))
    assert len(offered) >= 8
    for command in offered:
        fresh = Story()
        fill(fresh)
        ask_as_printed(fresh, fresh.repo.dashboard, command)


def test_a_command_whose_patch_would_be_refused_is_offered_for_another_marker(story):
    story.issue(8).close()
    story.commit(named(X, *cites(8)), named(Y, *cites(8)))
    story.sweep(lookups=Lookups(refusal=lambda command, markers: "it is pasted" * (markers[0].id == X)))
    assert f"/stopgap probe {Y}" in slash_commands(text_of(story))
    assert story.plan().actions == ()


def test_an_open_removal_is_listed_first_and_marked_in_its_row(story):
    story.commit(named(X, state="off"), named(Y, state="off"))
    story.sweep()
    record = Record("removal:stopgap/remove/x", removes={X: "removable"})
    pull = Removal(40, True, "stopgap/remove/x", "", record)
    seen = story.observe
    story.observe = lambda: replace(seen(), removals=(pull, replace(pull, number=39, open=False)))
    story.sweep()
    assert f"### Pull requests to review (1)\n\n- #40 removes `{X}`\n\n### Can be removed" in text_of(story)
    assert "| dead code · **removed in #40** |" in row_of(story, X)
    assert "| dead code · _backlog_ |" in row_of(story, Y)


def test_the_backlog_is_taken_up_by_proof_then_by_size_then_by_age(story):
    story.configure("{backlog_per_week: 1}")
    issues = [story.issue(number).close() for number in (1, 2, 3, 4)]
    young, old = added(named(X, *cites(1)), 2023), added(named(Y, *cites(2)), 2019)
    story.commit(young, old, skip(1, 3), skip(2, 3), named("WORKAROUND_Z", *cites(4), state="off"))
    story.sweep()
    order = []
    for _ in issues:
        story.wait(days=7, hours=1)
        order += [number for type, number in story.sweep() if type == "comment"]
    assert order == [4, 3, 2, 1]


def test_a_run_without_the_history_or_a_ticket_edits_nothing(story):
    story.issue(8, title="Wrong sums").close()
    markers = added(named(Y, *cites(8), state="off"), 2019), added(named(X, state="off"), 2023)
    story.commit(*markers)
    story.sweep()
    assert "`Wrong sums`<br>dead code · _backlog_ | 2019-01-01 |" in row_of(story, Y)
    story.commit(*(added(marker, None) for marker in markers), dated=False)
    story.unreadable = {8}
    assert story.plan().actions == ()


def test_a_title_that_was_read_in_private_is_dropped_once_the_repository_is_public(story, monkeypatch):
    story.tickets["other/lib#1"] = Ticket("other/lib#1", "open", title="A secret")
    story.commit(named(X, *cites("other/lib#1")))
    with monkeypatch.context() as patch:
        patch.setattr(Story, "place", replace(story.place, private=True))
        story.sweep()
        del story.tickets["other/lib#1"]
        story.sweep()
        assert "A secret" in row_of(story, X)
    story.sweep()
    assert "A secret" not in story.repo.dashboard.body


def test_titles_owners_and_names_stay_text(story):
    story.issue(8, title=HOSTILE).close()
    story.commit(skip(1, 8, test=HOSTILE, owners=("@acme/kernels", HOSTILE)), comment(1, 8, text=HOSTILE))
    story.sweep()
    story.commit(skip(2, 8, path="other.py"), named(X, owners=("@alice",)))
    for body in (text_of(story), story.plan().actions[-1].body):
        page = MarkdownIt("commonmark").enable("table").render(body)
        assert "<code>@" in page
        assert not re.search(r"@|#1\b|<img|evil|\x1b|<h1", re.sub(r"<code>.*?</code>|<!-- stopgap:v1 .*", "", page))


def test_a_monorepo_names_each_area_and_counts_by_area(story):
    story.commit(skip(1, area="app"), named(X, area="lib"), skip(2, area="lib", test="test_other"))
    story.sweep()
    assert ("in `app`" in row_of(story, "test_conv"), "| In `lib` | 2 | 2 |" in text_of(story)) == (True, True)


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
        tickets[ref] = Ticket(ref, ("open", "closed", "unreadable")[n % 3], closed_at=now, title=f"{n} {'字' * 250}")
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
