"""`--format html`, as a maintainer meets it: in a browser."""

import json
import os
import re
import shlex
from datetime import date
from html import unescape
from pathlib import Path
from urllib.parse import urlencode

import pytest

from bot.model import Introduced
from bot.render.page.charts import over_time
from bot.timeline import CountChange, Timeline
from tests.support import jira as jira_stand_in
from tests.support.browser import chromium, opened
from tests.support.reports import gtest
from tests.support.repos import macro
from tests.support.tools import program

DEAD, OLD, BARE = "WORKAROUND_ISSUE_10", "WORKAROUND_ISSUE_7", "WORKAROUND_SLOW_COPY"
LARGE = "Conv.Large"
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
    return page.locator(".row button").all_inner_texts()


def shown(page):
    """The address, what the controls say, the rows, and the open rows. All must agree."""
    page.evaluate("new Promise(done => setTimeout(done))")
    fields = [page.input_value(f"#{name}") for name in ("search", "verdict", "kind", "owner")]
    fields += page.locator("th[aria-sort]").evaluate_all("all => all.map(th => `${th.innerText} ${th.ariaSort}`)")
    open_rows = page.locator(".row [aria-expanded=true]").all_inner_texts()
    assert page.locator(".detail").count() == len(open_rows)
    return page.url.partition("#")[2], list(filter(None, fields)), names(page), open_rows


def go(page, fragment):
    """As when the address is edited."""
    page.goto(f"{page.url.partition('#')[0]}#{fragment}")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_first_scan_says_what_to_do_and_can_be_searched_filtered_and_sorted(widget, html, view):
    with view(html()) as page:
        steps = ["Remove 1 marker", "Give 1 marker a ticket"]
        assert page.locator("#next h3").all_inner_texts() == steps
        assert "removable 1, unknown 2, untracked 1" in page.get_attribute("#by-verdict svg", "aria-label")
        assert "5 added and 1 removed since 2015 Q1" in page.inner_text("#history")
        assert "WORKAROUND_GONE went on 2022-06-06" in page.text_content("#history")
        assert names(page) == [DEAD, LARGE, OLD, BARE]
        for words, found in {"conv.LARGE": [LARGE], "src/ #7": [OLD], "nothing-has-this": []}.items():
            page.fill("#search", words)
            assert names(page) == found
        assert page.inner_text("#count") == "No marker matches."
        page.click("[data-show=unknown]")
        assert names(page) == [LARGE, OLD]
        page.select_option("#kind", "workaround")
        assert names(page) == [OLD]
        page.select_option("#kind", "")
        page.select_option("#verdict", "")
        page.click("[data-sort=added]")
        assert names(page) == [OLD, BARE, DEAD, LARGE]
        page.click("[data-sort=ticket]")
        assert names(page) == [OLD, LARGE, DEAD, BARE]
        page.click("[data-sort=ticket]")
        assert names(page) == [DEAD, LARGE, OLD, BARE]
        page.click("text=Show 1 gate instead")
        assert names(page) == ["Conv.Gpu"]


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
        rows = page.inner_text("#rows")
        assert f"{HOSTILE}.cpp:2 use, in {HOSTILE}" in rows
        assert f"\ufffd caf\u00e9 {HOSTILE}" in rows
        assert (page.locator("img").count(), page.locator("script").count(), fits(page)) == (0, 2, True)
        command = page.inner_text(".detail .command code")
    with view(text, java_script_enabled=False) as page:
        assert f"{HOSTILE}.cpp:2" in page.inner_text("#markers")
        assert page.locator("img").count() == 0
    monkeypatch.chdir(code.path)
    assert shlex.split(command)[-2] == f"{area}:{DEAD}"
    assert f"-#define {DEAD} 0" in stopgap(*shlex.split(command)[1:]).out


def test_the_policy_stops_a_script_that_got_in(widget, html, view):
    with (
        pytest.raises(AssertionError, match="Content Security Policy"),
        view(html().replace("<main>", "<main><script>1</script>")),
    ):
        pass


def test_without_javascript_the_markers_are_listed_and_no_dead_control_shows(widget, html, view):
    with view(html(), java_script_enabled=False) as page:
        listed = page.inner_text("#markers")
        assert all(text in listed for text in (OLD, "It is dead code", f"stopgap remove {DEAD}", "1 gate"))
        assert "It is a gate" not in listed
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
        assert "acme/widget#9 \u201cA bug\u201d (open): tracks" in page.inner_text(".detail")
        assert page.locator(".evidence td").all_inner_texts()[:3] == ["<b>gfx</b>", "1", "0"]


@pytest.mark.parametrize("command", ["scan", "sweep"])
def test_the_address_holds_the_view_through_back_forward_reload_and_sharing(widget, code, repo, html, view, command):
    code.commit({"CODEOWNERS": "/src/ @acme/core\n/src/copy.cpp @ann\n"})
    repo.issue(7), repo.issue(9), repo.issue(10)
    verdict = "tracked" if command == "sweep" else "unknown"
    with view(html(command=command)) as page:
        entries, seen = page.evaluate("history.length"), [shown(page)]
        for act in (
            lambda: page.type("#search", "src/ work"),
            lambda: page.select_option("#owner", "@acme/core"),
            lambda: page.click("[data-sort=added]"),
            lambda: page.click("[data-sort=added]"),
            lambda: page.click(f".row button:text-is('{OLD}')"),
            lambda: page.select_option("#kind", "workaround"),
            lambda: page.select_option("#verdict", verdict),
        ):
            act()
            seen.append(shown(page))
        assert page.evaluate("history.length") == entries + 7
        assert [rows for _, _, rows, _ in seen[1:5]] == [[DEAD, OLD, BARE], [DEAD, OLD], [OLD, DEAD], [DEAD, OLD]]
        address = f"q=src%2F+work&verdict={verdict}&kind=workaround&owner=%40acme%2Fcore&sort=-added&open={OLD}"
        fields = ["src/ work", verdict, "workaround", "@acme/core", "Added descending"]
        assert seen[-1] == (address, fields, [OLD], [OLD])
        page.reload()
        assert shown(page) == seen[-1]
        for earlier in reversed(seen[:-1]):
            page.go_back()
            assert shown(page) == earlier
        for later in seen[1:]:
            page.go_forward()
            assert shown(page) == later
        page.press(".skip", "Enter")
        assert shown(page) == seen[-1]
        shared = page.context.new_page()
        shared.goto(page.url)
        assert shown(shared) == seen[-1]
        assert 0 <= shared.locator(".row").bounding_box()["y"] < 900
        page.click("text=Reset the view")
        assert shown(page) == seen[0]


def test_the_menus_follow_an_address_that_is_edited_or_garbled_and_not_restored_fields(widget, code, html, view):
    code.commit({"CODEOWNERS": "/src/ @acme/core\n"})
    with view(html()) as page:
        everything = shown(page)
        for garbled in ("markers", "verdict=nonsense&kind=__proto__&sort=constructor&open=gone", "%&&=%E0%A4&sort=--"):
            go(page, garbled)
            assert shown(page) == everything
        go(page, "verdict=UNKNOWN&owner=ACME/core&colour=red")
        assert shown(page) == ("verdict=unknown&owner=%40acme%2Fcore", ["unknown", "@acme/core"], [OLD], [])
        go(page, "verdict=outlived")
        assert shown(page) == ("verdict=outlived", ["outlived"], [], [])
        go(page, "owner=No+owner")
        chosen = shown(page)
        assert chosen[1:3] == (["No owner"], [LARGE])
        page.evaluate("search.value = 'stale'; verdict.value = 'removable'")  # with no event, as a browser restores
        page.goto("about:blank")
        page.go_back()
        assert shown(page) == chosen
        page.evaluate("dispatchEvent(new Event('pageshow')); verdict.value = 'removable'")
        assert shown(page) == chosen


def test_each_search_is_one_step_back(widget, html, view):
    with view(html()) as page:
        page.type("#search", "slow\n")
        page.type("#search", " nothing")
        page.go_back()
        assert shown(page) == ("q=slow", ["slow"], [BARE], [])
        page.go_back()
        assert shown(page)[:2] == ("", [])


@pytest.mark.parametrize("command", ["scan", "sweep"])
def test_search_understands_tickets_and_places(code, repo, html, view, command):
    seventy, key, longer_key = "WORKAROUND_ISSUE_70", "WORKAROUND_SWDEV_123", "WORKAROUND_SWDEV_1234"
    abroad, bug = "WORKAROUND_ABROAD", "WORKAROUND_BUG"
    files = {"src/a.cpp": macro(OLD), "lib/src/a.cpp": "\n" * 20 + macro(seventy), "data.cpp": macro(key)}
    files["b.cpp"] = macro(longer_key) + macro(abroad, comment="https://github.com/other/widget/issues/7")
    code.commit(files | {"c.cpp": macro(bug, comment="https://bugs.example.org/show_bug.cgi?id=7")})
    repo.issue(7), repo.issue(70, title="Tiles are slow")
    searches = {
        "#7": {OLD, abroad},
        "(#70),": {seventy},
        "Acme/Widget#7": {OLD},
        "me/widget#7": set(),
        "https://github.com/acme/widget/issues/7#issuecomment-70": {OLD},
        "github.com/other/widget/pull/7/files": {abroad},
        "swdev-123": {key},
        "https://jira.example.org/browse/SWDEV-1234?focusedId=1": {longer_key},
        "https://bugs.example.org/show_bug.cgi?id=7#c3": {bug},
        "https://bugs.example.org/show_bug.cgi?id=70": set(),
        "./src": {OLD},
        "./lib/src/a.cpp:22": {seventy},
        "./src/a.cpp:22": set(),
        "a.cpp:2": {OLD},
        "src/a.cpp:22:9:": {seventy},
        "tiles": {seventy} if command == "sweep" else set(),
    }
    with view(html(command=command)) as page:
        for words, found in searches.items():
            page.fill("#search", words)
            assert set(names(page)) == found, words


@pytest.mark.parametrize("command", ["scan", "sweep"])
def test_print_has_every_row_of_the_view(code, repo, html, view, command):
    wanted = [f"WORKAROUND_N{n:03}" for n in range(130)]
    code.commit({"a.cpp": "".join(map(macro, wanted)), "b.cpp": macro(OLD)})
    repo.issue(7)
    with view(html(command=command)) as page:
        page.fill("#search", "./a.cpp")
        page.evaluate("addEventListener('beforeprint', () => window.printed = rows.innerText)")
        assert page.pdf().startswith(b"%PDF")
        assert re.findall(r"WORKAROUND_\w+", page.evaluate("printed")) == wanted
        assert names(page) == wanted[:100]
        page.emulate_media(media="print")
        page.wait_for_selector(f".row:has-text('{wanted[-1]}')")
        assert (names(page), page.inner_text(".status").strip()) == (wanted, "130 markers. Search: ./a.cpp.")
        page.emulate_media(media="screen")
        go(page, f"open={wanted[-1]}")
        page.reload()
        assert shown(page)[3] == wanted[-1:]


def test_titles_owners_test_names_and_the_address_stay_text(code, repo, html, view):
    owner = "o'hara%3Cb%3E@example.org"
    test = f'TEST_CASE("{HOSTILE}") {{\n  SKIP_IF_ASAN(); // see #9\n}}\n'
    code.commit({"a.cpp": test, "CODEOWNERS": f"* {owner}\n"})
    repo.issue(9, title=f"{HOSTILE} \u202e`x`").close()
    with view(html(command="sweep"), width=340) as page:
        page.select_option("#owner", owner)
        page.click(".row button")
        page.reload()
        assert shown(page)[1:] == ([owner], [HOSTILE], [HOSTILE])
        assert page.inner_text(".first") == HOSTILE
        assert re.fullmatch(rf"{re.escape(HOSTILE)} \ufffd?`x`", page.text_content(".title"))
        assert page.inner_text(".owner") == owner
        assert (page.locator("img").count(), page.locator("script").count(), fits(page)) == (0, 2, True)
        go(page, urlencode(dict.fromkeys(("q", "verdict", "kind", "owner", "sort", "open"), HOSTILE)))
        assert shown(page)[1:] == ([HOSTILE, HOSTILE], [], [])
        assert (page.locator("img").count(), page.locator("script").count(), fits(page)) == (0, 2, True)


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
        monkeypatch.chdir(code.path)
        text = html("--config", "../own.yml", command="sweep", path=".")
    assert [secret in text for secret in ("acme/secret", "NIGHTJAR", "not planned")] == [private] * 3
    assert (jira_stand_in.SECRET in text) == private  # its title
    assert not any(secret in text for secret in (jira_stand_in.TOKEN, str(tmp_path)))


def test_it_says_what_it_lacks(widget, html, code, tmp_path):
    assert "because <code>--no-history</code> was given" in html("--no-history")
    code.git("clone", "--quiet", "--depth=1", code.path.as_uri(), str(tmp_path / "shallow"))
    assert "This clone is shallow" in html(path=tmp_path / "shallow")
    assert "The filters leave no workaround" in html("--kind", "todo")
    (tmp_path / "plain").mkdir()
    assert "The scan found no workaround" in html(path=tmp_path / "plain")


def top_of(text):
    notice = re.search(r'(?s)<main>\s*<section class="card warning" id="unread">(.*?)</section>', text)
    return notice and " ".join(unescape(re.sub("<.*?>", "", notice[1])).split())


def test_the_top_says_why_a_scan_or_an_offline_sweep_read_no_tickets(code, html):
    code.commit({"a.cpp": macro(OLD) + macro("WORKAROUND_SWDEV_1000")})
    top = top_of(html())
    assert top.startswith("2 of 2 tickets could not be read acme/widget#7: a scan reads no tickets. A sweep reads")
    assert "SWDEV-1000: Jira was not asked. A sweep asks it if STOPGAP_JIRA_URL" in top
    assert "--offline was given" in top_of(html("--offline", command="sweep"))
    top = top_of(html(repo=None))
    assert "giving --repo the repository's name" in top
    assert "stopgap sweep" not in top


def test_the_top_says_which_tickets_a_sweep_could_not_read(code, repo, html, monkeypatch):
    code.commit({"a.cpp": macro(OLD)})
    repo.issue(7)
    assert top_of(html(command="sweep")) is None
    code.commit({"b.cpp": macro("WORKAROUND_SWDEV_1000") + macro("WORKAROUND_X", comment="See acme/secret#5")})
    top = top_of(html(command="sweep"))
    assert top.startswith("2 of 3 tickets could not be read")
    assert "acme/secret#5: it does not exist, or access to it is denied. Check that GITHUB_TOKEN" in top
    assert "SWDEV-1000: its tracker is not set up. Check STOPGAP_JIRA_URL" in top
    monkeypatch.setenv("GITHUB_API_URL", "http://127.0.0.1:0")
    assert "and 1 more: GitHub is unreachable. A sweep reads them if" in top_of(html(command="sweep"))


@pytest.mark.parametrize(
    ("settings", "page"),
    [
        ({}, None),
        ({"URL": "https://jira.example.org/j/"}, "https://jira.example.org/j/browse/SWDEV-1000"),
        ({"URL": "https://jira.example.org", "PROJECTS": "OTHER"}, None),
        ({"URL": "https://jira.example.org", "REPOSITORIES": "lab/*"}, None),
        ({"URL": "https://api.atlassian.com/ex/jira/1"}, None),
        ({"URL": "https://me:secret@jira.example.org"}, None),
        ({"URL": "javascript:alert(1)"}, None),
    ],
)
def test_a_jira_key_is_a_link_if_the_settings_or_the_code_give_its_address(code, html, monkeypatch, settings, page):
    cited = macro("WORKAROUND_A", comment="https://hw.example.org/browse/CHIP-2000") + macro("WORKAROUND_CHIP_3000")
    code.commit({"a.cpp": macro("WORKAROUND_SWDEV_1000") + cited})
    for name, value in settings.items():
        monkeypatch.setenv(f"STOPGAP_JIRA_{name}", value)
    rows = json.loads(re.search(r'(?s)id="data">(.*?)</script>', html("--no-history"))[1])["markers"]
    assert {link["ref"]: link["url"] for row in rows for link in row["links"]} == {
        "SWDEV-1000": page,
        "CHIP-2000": "https://hw.example.org/browse/CHIP-2000",
        "CHIP-3000": "https://hw.example.org/browse/CHIP-3000",
    }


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
        assert f"{total - 2} now" in page.text_content("#history svg")  # less two version tests that are needed
        assert "WORKAROUND_ISSUE_1787 went on 2024-05-25, in 59f225cf6" in page.text_content("#history")
        page.fill("#search", "winoRxS.cpp")
        page.select_option("#verdict", "removable")
        assert names(page) == ["WORKAROUND_ISSUE_2492_GRANULARITY_LOSS", "WORKAROUND_ISSUE_1681"]
        page.click(".row button >> nth=1")
        assert page.inner_text(".detail mark").strip() == "#define WORKAROUND_ISSUE_1681 0"
        page.set_viewport_size({"width": 360, "height": 800})
        assert fits(page)
