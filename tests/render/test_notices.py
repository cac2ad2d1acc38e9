"""What a post shows for a decision: users' text stays text, and each command that it offers works as printed."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.changes.closings import Message, find_closings
from bot.model import Excerpt, Origin, Ticket
from bot.plan import blocks
from bot.plan.lookups import Lookups
from bot.render.markdown import MAX_BODY
from tests.support.markers import cites, comment, named, run_summary, skip
from tests.support.offered import ask_as_printed, slash_commands
from tests.support.story import Story, visible

X = "WORKAROUND_X"
PIECES = [
    "`",
    "```",
    "~~~",
    "\n",
    "\r",
    " ",
    "@mallory",
    "fixes #99",
    "<!-- /stopgap:status -->",
    "</details>",
    "[a](b)",
]
UNKNOWABLE = {"#N": "#8", "WHEN": "2040-01-01"}


def saying(text, showing="on", **more):
    return Lookups(
        lambda item: Excerpt(item.marker.sites[0], showing, tuple(text.split("\n")), text),
        lambda marker: Origin(marker.introduced.commit, text, "acme/widget#5"),
        **more,
    )


def notice(story, *markers, lookups=None):
    issue = story.issue(7).close()
    story.commit(*markers)
    story.sweep(take_backlog=True, lookups=lookups)
    return issue.comments[0]


@given(st.lists(st.sampled_from(PIECES), min_size=1).map("".join))
def test_code_reasons_subjects_titles_and_owners_stay_text(text):
    story = Story()
    story.tickets["other/lib#3"] = Ticket("other/lib#3", "closed", title=text)
    post = notice(story, named(X, *cites(7, "other/lib#3"), owners=(text,)), lookups=saying(text))
    tokens = MarkdownIt().parse(visible(post))
    inline = [child for token in tokens for child in token.children or ()]
    acting = "".join(one.content for one in (*tokens, *inline) if one.type in ("text", "html_block", "html_inline"))
    assert ("@" in acting, "#99" in acting, acting.count("</details>"), "Next step:" in acting) == (
        False,
        False,
        1,
        True,
    )
    assert post.body.count("<!-- /stopgap:status -->") == 1
    assert find_closings([Message("as a commit's message", post.body)], "acme/widget", "github.com") == []


def test_code_that_is_left_out_is_not_called_the_workaround(story):
    body = notice(story, named(X, *cites(7)), lookups=saying("normal();", "off")).body
    assert "This is the normal code, which is left out" in body
    assert "the workaround switches on" not in body


@pytest.mark.parametrize(("closer", "is_own"), [("5", True), ("6", False), ("a" * 40, True)])
def test_it_says_when_the_workaround_itself_closed_the_issue(story, closer, is_own):
    body = notice(story, named(X, *cites(7)), lookups=saying("slow();", closer=lambda ticket: closer)).body
    assert ("the one that added this code" in body) == is_own


def test_what_is_slow_to_find_is_asked_for_once(story):
    lookups = saying("slow();", closer=lambda ticket: "", refusal=lambda command, markers: "a.cpp: it is a number")
    body = notice(story, named(X, *cites(7)), lookups=lookups).body
    assert ("/stopgap probe" in body, "cannot switch it off: `a.cpp: it is a number`" in body) == (False, True)
    assert story.sweep(lookups=Lookups(lookups.excerpt, pytest.fail, pytest.fail, pytest.fail)) == []


def test_many_markers_are_folded_and_fit(story):
    post = notice(story, *(skip(n, 7) for n in range(1, 400)), lookups=saying("\n".join(["ü" * 140] * 11)))
    unfolded = post.body.partition("<details><summary>396 more</summary>")[0]
    assert (unfolded.count("**Reason given:**"), len(post.body.encode()) <= MAX_BODY) == (3, True)
    assert blocks.read_record(post.body).status.markers


def closed(*markers, reason="completed"):
    def make(story):
        story.issue(7).close(reason)
        story.commit(*markers)

    return make


def passing(story):
    story.issue(7), story.commit(skip(1, 7), skip(2, 7))
    story.runs["skip-0000001"] = run_summary(linux=(20, 0))


def idle(story):
    story.issue(7), story.commit(named(X, *cites(7)))
    story.wait(days=200)


def upstream(story):
    story.issue(7), story.commit(named(X, *cites("other/lib#3")))
    story.tickets["other/lib#3"] = Ticket("other/lib#3", "closed")


def tracking(story):
    story.commit(named(X))
    story.ask(story.issue(7), f"/stopgap track {X}")


def proposed(story):
    story.commit(named(X, *cites(7), state="off"))
    story.ask(story.issue(7), "/stopgap remove")


def texts(story):
    issues = [issue for issue in story.repo.issues.values() if issue is not story.repo.dashboard]
    posts = [(issue, post.body) for issue in issues for post in (issue, *issue.comments)]
    posts += [(story.repo.issues[pull.number], pull.body) for pull in story.branches.pulls.values()]
    return [(issue, body) for issue, body in posts if "**Next step:**" in body]


@pytest.mark.parametrize(
    ("make", "recommended"),
    [
        (closed(named(X, *cites(7))), f"/stopgap probe {X}"),
        (closed(named(X, *cites(7)), skip(1, 7), skip(2, 7), comment(3, 7)), "/stopgap probe"),
        (closed(named(X, *cites(7)), reason="not_planned"), f"/stopgap permanent {X} Its cause will not be fixed."),
        (closed(named(X, *cites(7), state="off"), skip(1, 7)), f"/stopgap remove {X}"),
        (closed(named(X, *cites(7), state="off"), named(f"{X}Y", *cites(7), state="off")), "/stopgap remove"),
        (closed(comment(1, 7)), "/stopgap snooze workaround-0000001 90d"),
        (closed(named(X, *cites(7), until="2020-01-01")), f"/stopgap probe {X}"),
        (passing, "/stopgap remove skip-0000001"),
        (idle, f"/stopgap probe {X}"),
        (upstream, f"/stopgap probe {X}"),
        (tracking, f"/stopgap probe {X}"),
        (proposed, None),
    ],
)
def test_one_step_is_recommended_and_every_command_works_as_printed(make, recommended):
    def told():
        story = Story()
        make(story)
        story.issue(8), story.sweep(take_backlog=True)
        return story

    found = texts(told())
    assert slash_commands(found[-1][1].partition("<details>")[0]) == ([recommended] if recommended else [])
    for issue, body in found:
        for command in slash_commands(body):
            story = told()
            ask_as_printed(story, story.repo.issues[issue.number], command, UNKNOWABLE)
