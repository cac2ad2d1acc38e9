"""C#: its strings, its patches, the tests that a skip governs, and `dotnet test`."""

import re
import tomllib
from contextlib import chdir
from pathlib import Path, PurePosixPath

import pytest

from bot.errors import StopgapError
from bot.languages import language_of
from bot.languages.csharp.driver import DOTNET
from bot.results.records import BadReport, Result
from bot.syntax.driver import Command, Ended, Request, Wanted
from bot.syntax.skips.narrowing import Narrowing
from bot.syntax.source import Source
from tests.rewrite.test_skips import sides
from tests.support.selecting import matched, results_in, retries_of
from tests.support.skips import Skip

RECORDED = Path(__file__).parents[1] / "results/runners"
PROJECT = tomllib.loads((RECORDED / "dotnet.toml").read_text())["files"]
PLAIN, CRASH = ((RECORDED / "dotnet" / name).read_bytes() for name in ("plain.trx", "crash.trx"))


def in_a_class(members):
    return f"using Xunit;\nnamespace Acme;\npublic class ATests\n{{\n{members}\n}}\n"


@pytest.mark.parametrize(
    "string",
    [
        r'"a\" // b"',
        r'"C:\\"',
        '@"C:\\"',
        '@"a ""{"" \n /* b"',
        '"""\n a "" // {\n """',
        '""""a """ b""""',
        '$$"""{ {{a}} /* """',
        '$"{(a ? "}" : "//")} {b:yyyy//MM} {{"',
        '$@"{a["x"]}\\"',
        '@$"{F(\'"\')}\n{$"{global::A.B}"}"',
        "'\"'",
        '""',
    ],
)
def test_a_string_ends_where_the_compiler_ends_it(string):
    source = Source("a.cs", f"F({string}); // end\n", language_of("a.cs"))
    assert [source.text[start:end] for start, end, _ in source.spans] == [string.lstrip("$@"), "// end"]


def test_the_comments_that_were_read_as_c_keep_their_ids(scan):
    text = """\
        namespace Acme {
            #region Don't (
            class ATests {
                // TODO: #11
                [Fact(Skip = "later")]
                public void A() { Run(); }
                #endregion
                class B : Base { void C<T>() { /* Workaround for #12 */ } int D => Run(() => { /* TODO: #13 */ }); }
            }
        }
    """
    assert set(scan({"a.cs": text})) >= {"workaround-98ba9c9", "todo-6528b5a"}


PATCHES = {
    "arguments": """
        class ATests {
        -   private const string Why = "#7";
            public const string Shared = "#7";
        -   [Fact(Skip = Why)]
        +   [Fact]
            void A() { Run(); }
        -   [Fact(Skip = Shared, Timeout = 5)] // Hangs.
        +   [Fact(Timeout = 5)]
            void B() { Run(); }
        -   [Fact(Timeout = 5, Skip = "#7", SkipWhen = nameof(IsSlow), SkipType = typeof(Host))]
        +   [Fact(Timeout = 5)]
            void C() { Run(); }
        -   [TestCase(1, Ignore = "#7"), TestCase(2, Ignore = "#8")]
        +   [TestCase(1), TestCase(2)]
            void D(int n) { Run(); }
        }
    """,
    "attributes": """
        class ATests {
            /// <summary>Fails fast.</summary>
        -   [Test, Ignore("#7")]
        +   [Test]
            void A() { Run(); }
        -   // Disabled, as it hangs.
            [Fact]
        -   [ActiveIssue("#7"), SkipOnHelix("#8")]
            [SkipOnPlatform(TestPlatforms.Browser, "gate")]
            void B() { Run(); }
        -   [ConditionalTheory(typeof(Host), Reason = "#7"), InlineData(1)]
        +   [Theory, InlineData(1)]
            void C(int n) { Run(); }
            [TestMethod]
        -#if NET48
        -   [Ignore("#7")]
        -#endif
            void D() { Run(); }
        }
    """,
    "statements": """
        class ATests {
            [Test] void A() {
        -       var isSlow = OperatingSystem.IsWindows();
        -       Assert.SkipWhen(isSlow, "#7");
        -       if (IsMono)
        -       {
        -           throw new SkipTestException("#8");
        -       }
        -       Assert.Ignore("#9");
        -       return;
                Run();
            }
            static object[] Rows = [
        -       new TestCaseData(1).Ignore("#7"),
        +       new TestCaseData(1),
            ];
        }
    """,
    "an attribute of the project's own": """
        class BlockedFactAttribute : FactAttribute {
            public BlockedFactAttribute(int issue) { Skip = $"https://github.com/acme/widget/issues/{issue}"; }
        }
        class ATests {
        -   [BlockedFact(7, Timeout = 5)]
        +   [Xunit.Fact(Timeout = 5)]
            void A() { Run(); }
        }
    """,
}


@pytest.mark.parametrize("name", PATCHES)
def test_a_skip_is_lifted(stopgap, code, name):
    before, after = sides(PATCHES[name])
    code.write({"a.cs": before.encode()})
    result = stopgap("probe", code.path, "--write", "--format", "json")
    assert (result.code, result.json["left"]) == (0, []), result.err
    assert (code.path / "a.cs").read_text() == after


@pytest.mark.parametrize(
    ("members", "why"),
    [
        ('[Fact(Skip = "#7")] public override Task A() => Task.CompletedTask;', "with an empty one"),
        ('[Test] Task A() { Assert.Ignore("#7"); return Task.CompletedTask; }', "nothing else in it"),
        ('[Fact] Task A() => a ? Run() : throw SkipException.ForSkip("#7");', "larger expression"),
        ('[Fact] void A() { Skip.If(Start(1), "#7"); Run(); }', "may do something"),
        ('[Fact] void A() { Skip.If(Host is Mono mono, "#7"); Run(mono); }', "`mono` is still used"),
        ('[Test] void A() { try { Run(); } catch { Assert.Inconclusive("#7"); } }', "would hide the failure"),
        (
            'class WpfFactAttribute : StaFactAttribute { WpfFactAttribute() { Skip = "#7"; } }\n'
            "[WpfFact] void A() { Run(); }",
            "may do more than skip",
        ),
    ],
)
def test_what_is_not_safe_is_refused(stopgap, code, members, why):
    code.write({"a.cs": in_a_class(members)})
    result = stopgap("probe", code.path, "--write")
    assert result.code == 1 and why in " ".join(result.err.split())


def test_a_workaround_under_an_if_goes_unless_another_file_needs_what_it_declares(stopgap, code):
    guarded = "#if WORKAROUND_ISSUE_7\n    public static void Wait() {}\n#endif\n"
    code.write({"a.cs": f"#define WORKAROUND_ISSUE_7\nclass A {{\n{guarded}}}\n", "b.cs": "A.Wait();\n"})
    assert "`Wait` is still used" in stopgap("probe", "WORKAROUND_ISSUE_7", code.path).err
    code.write({"b.cs": "A.Run();\n"})
    assert "+#undef WORKAROUND_ISSUE_7\n" in stopgap("probe", "WORKAROUND_ISSUE_7", code.path).out


@pytest.mark.parametrize("opening", ["namespace A {", '$"{'])
def test_endless_nesting_is_a_problem_of_its_file(stopgap, code, opening):
    code.write({"a.cs": (opening + "\n") * 999 + '[Fact(Skip = "#7")] void A() {}' + "}\n" * 999})
    assert [problem["path"] for problem in stopgap("scan", code.path, "--format", "json").json["problems"]] == ["a.cs"]


def test_an_attribute_that_sets_skip_is_followed_into_other_files(scan):
    attribute = 'class LinuxFactAttribute : FactAttribute { LinuxFactAttribute() { if (!Linux) Skip = "no GPU"; } }'
    markers = scan({"util/Facts.cs": attribute, "a.cs": in_a_class("[LinuxFact] void A() { Run(); }")}).values()
    assert [(one["name"], one["sites"][0]["test"], one["gate"]) for one in markers] == [("LinuxFact", "ATests.A", True)]


@pytest.mark.parametrize(
    ("members", "platforms"),
    [
        ('[Fact(Skip = "#7")] void A() {}', "any"),
        ('[Fact, ActiveIssue("#7", TestPlatforms.Linux | TestPlatforms.OSX)] void A() {}', "linux, macos"),
        ('[Fact, ActiveIssue("#7", TestPlatforms.Linux | TestPlatforms.Browser)] void A() {}', None),
        ('[Fact, ActiveIssue("#7", typeof(Host), nameof(Host.IsWindows))] void A() {}', None),
        ('[Fact, SkipOnHelix("#7")] void A() {}', None),
        ('[Fact(Skip = "#7", SkipWhen = nameof(IsSlow))] void A() {}', None),
        ('[Fact] void A() { Assert.SkipWhen(OperatingSystem.IsWindows(), "#7"); }', "windows"),
        ('[Test] void A() { if (RuntimeInformation.IsOSPlatform(OSPlatform.OSX)) Assert.Ignore("#7"); }', "macos"),
        ('[Test]\n#if NET48\n[Ignore("#7")]\n#endif\nvoid A() {}', None),
        ('#if NET48\n[Fact(Skip = "#7")]\n#else\n[Fact]\n#endif\nvoid A() {}', None),
        ('#if NET48\n[Fact(Skip = "#7")] void A() {}\n#endif', "any"),
    ],
)
def test_where_a_skip_applies(members, platforms):
    assert Skip({"a.cs": in_a_class(members)}).platforms == platforms


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        ('[Fact, ActiveIssue("#7")] void A() {}', '("#7", TestPlatforms.Windows | TestPlatforms.OSX)]'),
        (
            'using System.Runtime.InteropServices;\n[Test] void A() {\n  Assert.Ignore("#7");\n  Run();\n}',
            "  if (RuntimeInformation.IsOSPlatform(OSPlatform.Windows) || "
            'RuntimeInformation.IsOSPlatform(OSPlatform.OSX)) {\n    Assert.Ignore("#7");\n  }\n',
        ),
    ],
)
def test_a_skip_is_narrowed_to_some_systems(members, expected):
    source = Source("a.cs", in_a_class(members), language_of("a.cs"))
    narrowing = Narrowing((("windows",), ("macos",)), lambda _: False, lambda _: False)
    (skip,) = source.reader.skips(source)
    text = source.text
    for edit in sorted(source.language.rewriter.narrowed(source, skip, narrowing), reverse=True):
        text = text[: edit.start] + edit.text + text[edit.end :]
    assert expected in text


def test_a_test_must_pass_in_each_class_that_inherits_it():
    files = {
        "a.cs": 'namespace A { abstract class Base<T> { [Fact(Skip = "#7")] public void X() { Run(); } } }',
        "b.cs": "namespace B;\nabstract class Middle : Base<(int, T)> {}\nclass Outer { class Leaf(int n) : Middle; }",
        "c.cs": "class Other<T> where T : Base<int> {}",
    }
    assert Skip(files).required == ["B.Outer.Leaf.X"]
    assert "no class here inherits" in Skip({"a.cs": files["a.cs"]}).doubt()


def test_cases_with_names_of_their_own_prove_nothing():
    members = '[TestCase(1), TestCase(2, TestName = "Two"), Ignore("#7")] void A(int n) { Run(); }'
    assert "names of their own" in Skip({"a.cs": in_a_class(members)}).doubt()


def test_a_retry_in_the_tests_file_is_found():
    assert retries_of({"a.cs": in_a_class("[Test, Retry(3)] void A() {}")}, "a.cs", "ATests.A")
    assert not retries_of({"a.cs": in_a_class("[Test] void A() { Retry(); }")}, "a.cs", "ATests.A")


@pytest.mark.parametrize(
    ("suite", "name", "is_its"),
    [
        ("Acme.ATests", "A(n: 1)", True),
        ("Acme.ATests", "Acme.ATests.A", True),
        ('Acme.ATests("a.b")', "A", True),
        ("Acme.ATests", "AB", False),
        ("Other.ATests", "A", False),
        ("Acme.ATests+Inner", "A", False),
    ],
)
def test_a_result_is_known_by_namespace_class_and_method(suite, name, is_its):
    selectors = Skip({"a.cs": in_a_class('[Fact(Skip = "#7")] void A() { Run(); }')}).selectors()
    assert bool(matched(selectors, [Result(suite, name, "passed")])) == is_its


@pytest.mark.parametrize(
    ("issue", "outcomes"),
    [
        ("#71", ["passed"]),  # it has a display name
        ("#72", ["failed"]),
        ("#73", ["passed", "passed"]),
        ("#74", ["failed", "passed"]),
        ("#75", ["passed"]),
        ("#77", ["failed", "passed"]),
    ],
)
def test_the_results_in_a_real_trx(issue, outcomes):
    text = PROJECT["QueryTests.cs"].replace(f'{issue}"', f'{issue} <-"')
    found = matched(Skip({"QueryTests.cs": text}).selectors(), results_in(PLAIN))
    assert sorted(result.outcome for result in found) == outcomes


def trx(results, summary='<ResultSummary outcome="Completed"/>'):
    method = '<UnitTest id="1"><TestMethod className="Acme.ATests" name="A"/></UnitTest>'
    return (
        f"<TestRun><Results>{results}</Results><TestDefinitions>{method}</TestDefinitions>{summary}</TestRun>".encode()
    )


def row(outcome, name="A", inside=""):
    return f'<UnitTestResult testId="1" testName="{name}" outcome="{outcome}">{inside}</UnitTestResult>'


def failed_run(text):
    return (
        f'<ResultSummary outcome="Failed"><RunInfos><RunInfo><Text>{text}</Text></RunInfo></RunInfos></ResultSummary>'
    )


@pytest.mark.parametrize(
    ("report", "expected"),
    [
        (trx(row("NotExecuted") + row("Passed")), [("A", "passed"), ("A #2", "skipped")]),
        (trx(row("Inconclusive")), [("A", "skipped")]),
        (trx(row("Passed", inside=f"<InnerResults>{row('Timeout', 'A (1)')}</InnerResults>")), [("A (1)", "failed")]),
        (trx(row("Passed"), failed_run("The active test run was aborted.")), [("A", "skipped")]),
        (trx(row("Passed"), failed_run("TearDown failed for test fixture Acme.ATests")), [("A", "failed")]),
    ],
)
def test_what_a_trx_says(report, expected):
    assert [(result.name, result.outcome) for result in results_in(report)] == expected


def test_a_trx_that_was_cut_short_is_refused():
    with pytest.raises(BadReport, match="truncated"):
        results_in(PLAIN[:-100])


def test_a_folder_of_trx_files_is_evidence(stopgap, code, tmp_path):
    code.write({"QueryTests.cs": PROJECT["QueryTests.cs"], ".github/stopgap.yml": "evidence: {passes: 1}\n"})
    (tmp_path / "TestResults").mkdir()
    (tmp_path / "TestResults/a.trx").write_bytes(re.sub(rb"<Times [^>]*>", b"", PLAIN))
    place = ("--repo", "acme/widget")
    with chdir(code.path):
        assert stopgap("evidence", "add", tmp_path / "TestResults", "--platform", "linux", *place).code == 0
        found = stopgap("scan", "--verdict", "removable", "--format", "json", *place).json["markers"]
    tests = {marker["sites"][0]["test"].rpartition(".")[2] for marker in found}
    assert tests == {"Joins", "Sorts", "Parses", "Groups", "Saves"}


def request(typed, settings=None):
    root = PurePosixPath("/widget")
    command = Command((), tuple(typed.split()), root, root, {}, lambda path: settings, lambda wanted: False)
    return Request(command, [Wanted("dotnet", name, "a.cs") for name in "AB"], PurePosixPath("/out"), root, 10)


def test_dotnet_keeps_the_users_filter_and_settings():
    (invocation,) = DOTNET.invocations(request("dotnet test a.sln -l:html --filter Kind=Fast -c Release -- X.Y=1"))
    expected = "dotnet test a.sln -c Release --no-build --logger trx --results-directory /out"
    assert invocation.words == [*expected.split(), "--filter", "(A|B)&(Kind=Fast)", "--", "X.Y=1"]


def test_dotnet_builds_the_lifted_tests_or_is_refused():
    assert "--no-build" not in DOTNET.listing(request("dotnet test --no-build").command).words
    with pytest.raises(StopgapError, match="would not compile"):
        DOTNET.listing(request("dotnet test bin/A.dll").command)
    with pytest.raises(StopgapError, match="each framework has"):
        DOTNET.listing(request("dotnet test", '{"test": {"runner": "Microsoft.Testing.Platform"}}').command)


@pytest.mark.parametrize(("second", "is_whole"), [(PLAIN, True), (CRASH, False), (PLAIN[:-100], False)], ids=range(3))
def test_the_reports_of_two_frameworks_are_one_run(second, is_whole):
    asked = request("dotnet test")
    reported = DOTNET.read(Ended(asked, DOTNET.invocations(asked)[0], 1, False, "", {"a.trx": PLAIN, "b.trx": second}))
    assert reported.is_whole == is_whole
    assert sorted(results_in(*reported.reports)) == sorted(results_in(PLAIN))
