import json

import pytest

FILES = {
    "conv_test.cpp": """
        TEST(Conv, Small) {
            SKIP_IF_NO_DEVICES();
            SKIP_IF_ASAN();
            run();
        }
        TEST_P(Sizes, Large) {
            SKIP_IF_ASAN();
            run();
        }
        TEST(Conv, Started) {
            if(start(device) != 0) GTEST_SKIP() << "flaky";
        }
    """,
    "conv.cpp": """
        #define WORKAROUND_ISSUE_7 1
        #if WORKAROUND_ISSUE_7
        slow_path();
        #endif
        // Workaround for #8.
    """,
}


@pytest.fixture
def probe(stopgap, code, monkeypatch):
    code.commit(FILES)
    monkeypatch.chdir(code.path)
    return lambda *args: stopgap("probe", *args)


def test_a_probe_of_everything_goes_on_and_lists_what_it_left(probe, code, tmp_path):
    result = probe()
    assert (result.code, code.git("status", "--short")) == (0, "")
    assert "conv_test.cpp:12: its condition may do something" in result.err
    assert result.err.splitlines()[1:] == [
        "Lifted 2 skips in 1 file, and left 1.",
        "  gtest: --gtest_filter='Conv.Small:Sizes.Large/*:*/Sizes.Large/*'",
    ]
    (tmp_path / "patch").write_text(result.out)
    code.git("apply", tmp_path / "patch")
    text = (code.path / "conv_test.cpp").read_text()
    assert "SKIP_IF_ASAN" not in text and "SKIP_IF_NO_DEVICES" in text


def test_a_name_selects_its_calls_and_the_manifest_records_them(probe, code):
    result = probe("SKIP_IF_ASAN", code.path, "--write", "--manifest", ".stopgap/probe.json")
    assert result.out == "Edited conv_test.cpp\n"
    recorded = json.loads((code.path / ".stopgap/probe.json").read_text())["markers"]
    assert sorted(recorded.values()) == [["Conv.Small"], ["Sizes.Large"]]


def test_a_workaround_is_switched_off_and_its_reproducer_recorded(probe):
    result = probe("WORKAROUND_ISSUE_7", "--tests", "Conv.*", "--format", "json").json
    assert "\n+#define WORKAROUND_ISSUE_7 0\n" in result["patch"]
    assert result["markers"] == [{"id": "WORKAROUND_ISSUE_7", "tests": ["Conv.*"]}]
    assert "--tests FILTER" in probe("WORKAROUND_ISSUE_7").err


@pytest.mark.parametrize(
    ("args", "exit_code", "message"),
    [
        (["SKIP_IF_ASAN", "conv_test.cpp:12"], 1, "conv_test.cpp:12: its condition"),
        (["SKIP_IF_NO_DEVICES"], 1, "gates stay"),
        (["conv.cpp:6"], 1, "nothing to switch off"),
        (["SKIP_IF_TSAN"], 2, "No marker matches"),
        (["--tests", "Conv.*"], 2, "Name the workaround too"),
        (["--rev", "HEAD"], 2, "--write edits a work tree"),
        (["no/folder"], 2, "does not exist"),
    ],
)
def test_a_refusal_changes_nothing(probe, code, args, exit_code, message):
    result = probe(*args, "--write", "--manifest", "probe.json")
    assert (result.code, result.out, code.git("status", "--short")) == (exit_code, "", "")
    assert message in result.err


def test_with_no_debt_there_is_no_patch(probe, code):
    code.commit({"conv_test.cpp": None})
    result = probe()
    assert (result.code, result.out) == (0, "")
    assert "nothing to probe" in result.err


@pytest.mark.parametrize(
    ("path", "text", "filters"),
    [
        ("a.cpp", "TYPED_TEST(A, DISABLED_B) {}", {"gtest": "A/*.B"}),
        (
            "a.cpp",
            "struct A { void SetUp() { SKIP_IF_ASAN(); } };\nTEST_F(A, B) {}\nTEST(C, D) {}",
            {"gtest": "A.*:A.*/*:*/A.*/*:A/*.*:*/A/*.*"},
        ),
        ("a.cpp", "#define CONV(n) TEST(A, n) { SKIP_IF_ASAN(); }", {"gtest": "*"}),
        ("a.h", "struct A { void SetUp() { SKIP_IF_ASAN(); } };", {"gtest": "*"}),
        ("a.cpp", 'TEST_CASE("pools, fast") { SKIP("flaky"); run(); }', {"catch2": r"pools\, fast"}),
        ("a.cpp", 'SCENARIO("pools") { SKIP("flaky"); run(); }', {"catch2": "Scenario: pools"}),
        ("a.cpp", 'TEMPLATE_TEST_CASE("pools", "", int) { SKIP("flaky"); run(); }', {"catch2": "pools*"}),
        ("a.cmake", "set_tests_properties(a.b c_${n} PROPERTIES DISABLED ON)", {"ctest": r"^(a\.b|c_.*)$"}),
        ("t/a+b.ll", "; RUN: x\n; XFAIL: *", {"lit": r"[ /](a\+b\.ll)$"}),
        (
            "test_a.py",
            "class TestA:\n  @pytest.mark.xfail\n  def test_b(): ...",
            {"pytest": "test_a.py::TestA::test_b"},
        ),
        ("test_a.py", "class Base:\n  @pytest.mark.xfail\n  def test_b(): ...", {"pytest": "test_a.py"}),
        ("t/conftest.py", 'def pool():\n  run()\n  pytest.skip("flaky")', {"pytest": "t"}),
        ("a_test.go", 'func TestA(t *testing.T) {\n  t.Skip("flaky")\n  run()\n}', {"go": "^(TestA)$"}),
        ("a.rs", "mod tests { #[test] #[ignore] fn a() {} }", {"cargo": "tests::a"}),
        ("A.java", "class A { @Test @Disabled void b() {} }", {"maven": "*A#b*", "gradle": "--tests '*A.b*'"}),
        ("a.js", 'it.skip.each([1])("adds (%d)", () => {});', {"javascript": r"adds \(.*\)"}),
    ],
)
def test_filters(stopgap, code, path, text, filters):
    code.write({path: text + "\n"})
    assert stopgap("probe", code.path, "--format", "json").json["filters"] == filters


def test_a_macro_whose_branch_declares_what_another_file_uses_is_refused(code, stopgap, monkeypatch):
    header = "#if WORKAROUND_ISSUE_7\nusing Timer = int;\n#endif\n"
    code.commit({"on.h": "#define WORKAROUND_ISSUE_7 1\n", "a.h": header, "b.cpp": '#include "a.h"\nTimer timer;\n'})
    monkeypatch.chdir(code.path)
    run = stopgap("probe", "WORKAROUND_ISSUE_7")
    assert (run.code, run.out) == (1, "")
    assert "b.cpp:2: `Timer` is still used here" in run.err
