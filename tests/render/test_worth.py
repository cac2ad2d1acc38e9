from dataclasses import replace
from datetime import date

from bot.model import Introduced, Site
from bot.render.worth import by_worth
from tests.support.markers import cites, comment, named, run_summary, skip


def guarding(lines, name, *links, year=2024, **fields):
    marker = named(name, *links, **fields)
    use = Site("src/conv.cpp", 9, "use", code=f"#if {name}", extent=lines)
    return replace(marker, sites=(*marker.sites, use), introduced=year and Introduced("a" * 40, date(year, 1, 1)))


def order(story):
    return [item.marker.id for item in by_worth(story.assessments)]


def test_proof_comes_before_decisions_and_those_before_what_still_fails(story):
    closed, open = story.issue().close().number, story.issue().number
    failing = skip(1, closed)
    story.runs[failing.id] = run_summary(linux=(0, 3))
    markers = [
        named("WORKAROUND_Z", state="off"),
        guarding(500, "WORKAROUND_Y", *cites(closed)),
        failing,
        guarding(900, "WORKAROUND_X", *cites(open)),
        named("WORKAROUND_A"),
        comment(2, closed, name="TODO"),
    ]
    story.commit(*reversed(markers))
    assert order(story) == [marker.id for marker in markers]


def test_of_equal_proof_the_larger_comes_first_and_then_the_older(story):
    markers = [
        guarding(40, "WORKAROUND_D", state="off"),
        guarding(4, "WORKAROUND_C", state="off", year=2019),
        guarding(4, "WORKAROUND_B", state="off", year=2021),
        guarding(4, "WORKAROUND_A", state="off", year=None),
    ]
    story.commit(*reversed(markers))
    assert order(story) == [marker.id for marker in markers]
