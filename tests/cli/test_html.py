"""`--format html`, as a maintainer meets it: in a browser."""

import os
import re
import shlex
from datetime import date
from pathlib import Path

import pytest

from bot.model import CountChange, Introduced, Timeline
from bot.render.page.charts import over_time
from tests.support import jira as jira_stand_in
from tests.support.browser import chromium, opened
from tests.support.reports import gtest
from tests.support.repos import macro
from tests.support.tools import program

DEAD, OLD, BARE = "WORKAROUND_ISSUE_10", "WORKAROUND_ISSUE_7", "WORKAROUND_SLOW_COPY"
GATE = 'TEST(Conv, Gpu) {\n  GTEST_SKIP() << "Requires a GPU";\n}\n'
SKIP = 'TEST(Conv, Large) {\n  GTEST_SKIP() << "Hangs, see #9";\n  EXPECT_TRUE(run());\n}\n'
HOSTILE = "</script><!--<script>alert(1)</script><img src=x onerror=alert(1)>"
MIOPEN = os.environ.get("MIOPEN_CLONE")


@pytest.fixture(scope="module")
def browser():
    with chromium(program("chromium")) as browser:
        yield browser


@pytest.fixture
def html(stopgap, code):
    def run(*args, command="scan", path=code.path, repo="acme/widget"):
        result = stopgap(command, path, *(["--repo", repo] if repo else []), "--format", "html", *args)
        assert result.code == 0, result.err
        return result.out

    return run


@pytest.fixture
def view(browser, tmp_path):
    def run(text, **options):
        (tmp_path / "report.html").write_text(text, "ascii")
        return opened(browser, tmp_path / "report.html", **options)

    return run


@pytest.fixture
def widget(code):
    code.commit({"src/old.cpp": macro(OLD), "src/gone.cpp": macro("WORKAROUND_GONE")}, "2015-02-02")
    code.commit({"src/copy.cpp": macro(BARE), "src/gone.cpp": None}, "2022-06-06")
    code.commit({"src/dead.cpp": macro(DEAD, 0), "test/conv.cpp": SKIP + GATE}, "2024-03-05")


def names(page):
    """A macro's name, or else the word `skip`."""
    return [id.partition("-")[0] for id in page.locator(".row button").all_inner_texts()]


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_first_scan_says_what_to_do_and_can_be_searched_filtered_and_sorted(widget, html, view):
    with view(html()) as page:
        steps = ["Remove 1 marker", "Check the tickets of 2 markers", "Give 1 marker a ticket"]
        assert page.locator("#next h3").all_inner_texts() == steps
        assert "removable 1, unknown 2, untracked 1" in page.get_attribute("#by-verdict svg", "aria-label")
        assert "5 added and 1 removed since 2015 Q1" in page.inner_text("#history")
        assert "WORKAROUND_GONE went on 2022-06-06" in page.text_content("#history")
        assert names(page) == [DEAD, OLD, "skip", BARE]
        for words, found in {"conv.LARGE": ["skip"], "src/ #7": [OLD], "nothing-has-this": []}.items():
            page.fill("#search", words)
            assert names(page) == found
        assert page.inner_text("#count") == "No marker matches."
        page.click("[data-show=unknown]")
        assert names(page) == [OLD, "skip"]
        page.select_option("#kind", "workaround")
        assert names(page) == [OLD]
        page.select_option("#kind", "")
        page.select_option("#verdict", "")
        page.click("[data-sort=added]")
        assert names(page) == [OLD, BARE, DEAD, "skip"]
        page.click("[data-sort=ticket]")
        assert names(page) == [OLD, "skip", DEAD, BARE]
        page.click("[data-sort=ticket]")
        assert names(page) == [DEAD, "skip", OLD, BARE]
        page.click("text=Show 1 gate instead")
        assert page.locator(".row th small").all_inner_texts() == ["GTEST_SKIP in Conv.Gpu"]


def test_by_keyboard_on_a_phone_a_row_opens_and_its_command_is_copied_and_runs(
    widget, html, view, code, stopgap, monkeypatch
):
    options = {"color_scheme": "dark", "permissions": ["clipboard-read", "clipboard-write"]}
    with view(html(), width=340, **options) as page:
        page.keyboard.type("/issue_10")

        def press(text):
            for _ in range(20):
                page.keyboard.press("Tab")
                if page.evaluate("document.activeElement.textContent") == text:
                    return page.keyboard.press("Enter")
            pytest.fail(f"Tab does not reach {text}")

        press(DEAD)
        assert page.get_attribute(".row button", "aria-expanded") == "true"
        assert "It is dead code" in page.inner_text(".reason")
        assert page.locator(".detail mark").all_text_contents() == [f"#define {DEAD} 0\n", f"#if {DEAD}\n"]
        link = page.get_attribute("text=src/dead.cpp:2", "href")
        assert link.endswith(f"/acme/widget/blob/{code.git('rev-parse', 'HEAD')}/src/dead.cpp#L2")
        assert fits(page)
        press("Copy")
        command = page.evaluate("navigator.clipboard.readText()")
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(15, 19, 25)"
    monkeypatch.chdir(code.path)
    assert f"-#define {DEAD} 0" in stopgap(*shlex.split(command)[1:]).out


def test_code_paths_and_tests_stay_text(code, html, view, stopgap, monkeypatch):
    area = "-a b'$(x)"
    code.configure(f'areas: {{"{area}": {{}}}}')
    test = f'TEST_CASE("{HOSTILE}") {{\n  SKIP_IF_ASAN(); // \u202e caf\u00e9 {HOSTILE}\n}}\n'
    code.commit({f"{HOSTILE}.cpp": test, f"{area}/a.cpp": macro(DEAD, 0), "__proto__": "# TODO(#4): x\n"})
    text = html()
    with view(text, width=340) as page:
        for button in page.locator(".row button").all():
            button.click()
        shown = page.inner_text("#rows")
        assert f"{HOSTILE}.cpp:2 use, in {HOSTILE}" in shown
        assert f"\ufffd caf\u00e9 {HOSTILE}" in shown
        assert (page.locator("img").count(), page.locator("script").count(), fits(page)) == (0, 2, True)
        command = page.inner_text(".detail .command code")
    with view(text, java_script_enabled=False) as page:
        assert f"{HOSTILE}.cpp:2" in page.inner_text("#markers")
        assert page.locator("img").count() == 0
    monkeypatch.chdir(code.path)
    assert shlex.split(command)[-1] == f"{area}:{DEAD}"
    assert f"-#define {DEAD} 0" in stopgap(*shlex.split(command)[1:]).out


def test_the_policy_stops_a_script_that_got_in(widget, html, view):
    with (
        pytest.raises(AssertionError, match="Content Security Policy"),
        view(html().replace("<main>", "<main><script>1</script>")),
    ):
        pass


def test_without_javascript_the_markers_are_listed_and_no_dead_control_shows(widget, html, view):
    with view(html(), java_script_enabled=False) as page:
        shown = page.inner_text("#markers")
        assert all(text in shown for text in (OLD, "It is dead code", f"stopgap remove {DEAD}", "1 gate"))
        assert "It is a gate" not in shown
        assert page.locator("button:visible, input:visible").count() == 0


def test_a_long_table_is_built_a_page_at_a_time_and_searched_whole(code, html, view):
    code.commit({"a.cpp": "".join(macro(f"WORKAROUND_N{n:03}") for n in range(130))})
    with view(html()) as page:
        assert len(names(page)) == 100
        page.fill("#search", "n129")
        assert names(page) == ["WORKAROUND_N129"]
        page.fill("#search", "")
        page.click("text=Show the last 30")
        assert (len(names(page)), page.evaluate("document.activeElement.textContent")) == (130, "WORKAROUND_N100")


def test_a_sweep_shows_tickets_test_results_and_its_plan(widget, repo, html, view, code, stopgap, tmp_path):
    repo.issue(7).close()
    repo.issue(9)
    (tmp_path / "run.xml").write_text(gtest({"Conv.Large": "pass"}))
    place = ("--path", code.path, "--repo", "acme/widget", "--platform", "<b>gfx</b>")
    assert stopgap("evidence", "add", *place, tmp_path / "run.xml").code == 0
    with view(html(command="sweep")) as page:
        assert "Re-test 1 marker whose reason has lapsed" in page.inner_text("#next")
        assert "Dry run: --apply would carry out" in page.inner_text(".plan")
        page.click(".row:has-text('Conv.Large') button")
        assert "acme/widget#9 (open): tracks" in page.inner_text(".detail")
        assert page.locator(".evidence td").all_inner_texts()[:3] == ["<b>gfx</b>", "1", "0"]


@pytest.mark.parametrize("private", [False, True])
def test_a_public_repository_s_report_holds_nothing_private(code, hub, repo, html, monkeypatch, tmp_path, private):
    repo.private = private
    hub.repo("acme/secret", private=True).issue(5).close()
    repo.issue(7).moved_to = ("acme/secret", 5)
    code.commit({"a.cpp": macro(OLD) + macro("WORKAROUND_SWDEV_123")})
    (tmp_path / "own.yml").write_text("exclude: []")
    with jira_stand_in.serve(jira_stand_in.Jira(cloud=True)) as jira:
        for name, value in {
            "URL": jira.url,
            "EMAIL": jira_stand_in.EMAIL,
            "TOKEN": jira_stand_in.TOKEN,
            "REPOSITORIES": "acme/*",
        }.items():
            monkeypatch.setenv(f"STOPGAP_JIRA_{name}", value)
        jira.issue("SWDEV-123").move("NIGHTJAR-9").resolve("Won't Fix")
        text = html("--config", tmp_path / "own.yml", command="sweep")
    assert [secret in text for secret in ("acme/secret", "NIGHTJAR", "not planned")] == [private] * 3
    assert not any(secret in text for secret in (jira.url, jira_stand_in.SECRET, str(tmp_path)))


def test_it_says_what_it_lacks(widget, html, code, tmp_path):
    assert "because <code>--no-history</code> was given" in html("--no-history")
    code.git("clone", "--quiet", "--depth=1", code.path.as_uri(), str(tmp_path / "shallow"))
    assert "This clone is shallow" in html(path=tmp_path / "shallow")
    assert "stopgap sweep --repo OWNER/NAME --format html" in html(repo=None)
    assert "The filters leave no workaround" in html("--kind", "todo")
    (tmp_path / "plain").mkdir()
    assert "The scan found no workaround" in html(path=tmp_path / "plain")


def test_an_edited_file_gets_no_permalink(widget, html, code):
    code.write({"src/old.cpp": "\n\n" + macro(OLD)})
    assert sorted(re.findall(r"/blob/\w+/src/(\w+)", html())) == ["copy", "dead"]


@pytest.mark.parametrize(
    ("first", "last", "unit", "left"),
    [
        ("2024-03-01", "2024-03-09", "month", [1]),
        ("2024-05-01", "2024-03-01", "month", [1]),
        ("1970-01-01", "2024-01-01", "decade", [2] * 5 + [1]),
    ],
)
def test_the_chart_copes_with_any_dates(first, last, unit, left):
    first, last = date.fromisoformat(first), date.fromisoformat(last)
    chart = over_time(
        Timeline((CountChange(Introduced("a", first), 2, 0), CountChange(Introduced("b", last), 0, 1)), last)
    )
    assert (chart.unit, [period.left for period in chart.periods]) == (unit, left)


@pytest.mark.skipif(not MIOPEN, reason="MIOPEN_CLONE does not name a clone of ROCm/MIOpen")
def test_miopen(html, view):
    with view(html("--rev", "2d1fd997a", path=Path(MIOPEN), repo="ROCm/MIOpen")) as page:
        total = int(page.inner_text("#count").split()[0])
        assert total > 100
        assert f"{total} now" in page.text_content("#history svg")
        assert "WORKAROUND_ISSUE_1787 went on 2024-05-25, in 59f225cf6" in page.text_content("#history")
        page.fill("#search", "winoRxS.cpp")
        page.select_option("#verdict", "removable")
        assert names(page) == ["WORKAROUND_ISSUE_1681", "WORKAROUND_ISSUE_2492_GRANULARITY_LOSS"]
        page.click(".row button")
        assert page.inner_text(".detail mark").strip() == "#define WORKAROUND_ISSUE_1681 0"
        page.set_viewport_size({"width": 360, "height": 800})
        assert fits(page)
