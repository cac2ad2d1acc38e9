from dataclasses import replace
from datetime import date

import pytest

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


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            "test_a.py",
            '@pytest.mark.skip("bug")\nclass TestA:\n    def test_a(): a()\n    def test_b(): b()\n',
        ),
        ("test_a.py", 'pytestmark = pytest.mark.skip("bug")\ndef test_a(): a()\ndef test_b(): b()\n'),
        ("a.test.js", 'describe.skip("a", () => {\n  it("a", a);\n  it("b", b);\n});\nit("c", c);\n'),
        ("ATest.java", '@Disabled("bug")\nclass ATest {\n  @Test void a() { a(); }\n  @Test void b() { b(); }\n}\n'),
        ("a_spec.rb", 'xdescribe "a" do\n  it "a" do\n    a\n  end\n  it "b" do\n    b\n  end\nend\n'),
    ],
)
def test_a_skip_of_a_whole_class_or_file_comes_before_that_of_one_test(code, stopgap, path, text):
    code.commit({"A/test_one.py": '@pytest.mark.skip("bug")\ndef test_one():\n    one()\n'}, date="2019-01-01")
    code.commit({path: text})
    out = stopgap("sweep", code.path, "--offline").out
    assert out.index(f"{path}:1") < out.index("test_one.py:1")


def test_a_macro_that_guards_more_code_comes_first(code, stopgap):
    guarded = "#define WORKAROUND_{0} 0\n#if WORKAROUND_{0}\n{1}#endif\n"
    code.commit({"a.c": guarded.format("A", "// a long story\n" * 50) + guarded.format("B", "copy(from, to);\n" * 9)})
    out = stopgap("sweep", code.path, "--offline").out
    assert out.index("WORKAROUND_B") < out.index("WORKAROUND_A")


def test_skips_for_one_ticket_count_together(story):
    markers = [skip(2, 7), skip(3, 7), skip(1, 8)]
    story.commit(*reversed(markers))
    assert order(story) == [marker.id for marker in markers]


def test_a_method_is_called_by_its_whole_name_and_keeps_its_id(scan):
    (skipped,) = scan(
        {"test_a.py": 'class test_App:\n    @pytest.mark.skip("bug")\n    def test_task(self): a()\n'}
    ).values()
    assert (skipped["sites"][0]["test"], skipped["id"]) == ("test_App.test_task", "skip-f4fea8e")
