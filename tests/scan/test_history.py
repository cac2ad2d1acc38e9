"""When each marker came, what its commit cites, and what a number meant then."""

import os

import pytest

from tests.support.repos import Code, macro
from tests.support.samples import FILES

X = "WORKAROUND_ISSUE_7"


def dates(markers):
    return [marker["introduced"] and marker["introduced"]["date"] for marker in markers.values()]


def links(marker):
    return [(link["ref"], link["role"], link["source"]) for link in marker["links"]]


def test_a_marker_is_dated_by_its_first_appearance(scan, code):
    first = code.commit({"old/a.c": f"#define {X} 1\n", "t.cpp": "TEST(A, B) {\nSKIP_IF_ASAN();\n}\n"}, "2020-02-03")
    code.commit({"old/a.c": None, "new/b.c": f"#define   {X} 0\n"}, "2021-01-01")
    markers = scan({"t.cpp": None, "u.cpp": "TEST(A, B) {\n  SKIP_IF_ASAN();\n}\nTEST(A, C) {\nSKIP_IF_ASAN();\n}\n"})
    assert markers[X]["introduced"] == {"commit": first, "date": "2020-02-03"}
    assert dates(markers) == ["2020-02-03", "2020-02-03", "2024-03-05"]


def test_every_form_is_dated_whatever_its_file_is_called(scan, code):
    odd = {
        name: macro(f"WORKAROUND_{n}X") for n, name in enumerate(['a "b".c', "[é]\t\n.c", os.fsdecode(b"\xe9"), ":(x)"])
    }
    code.commit(FILES | odd, "2020-02-03")
    assert set(dates(scan({}))) == {"2020-02-03"}


def test_a_skip_keeps_its_date_when_its_test_is_renamed_or_its_reason_reworded(scan, code):
    source = "@pytest.mark.xfail(\n    reason='{}')\ndef test_a(): ...\n@pytest.mark.skip\ndef {}(): ...\n"
    code.commit({"t.py": source.format("one", "test_b")}, "2020-02-03")
    assert dates(scan({"t.py": source.format("two", "test_c")})) == ["2020-02-03"] * 2


def test_what_was_written_in_a_merge_has_the_merges_date(scan, code):
    code.commit({})
    code.git("checkout", "-b", "side")
    code.commit({"side.c": macro("WORKAROUND_SIDE")}, "2024-04-01")
    code.git("checkout", "main")
    code.git("merge", "--no-ff", "--no-commit", "side")
    code.commit({"a.c": macro(X)}, "2024-05-01")
    assert dates(scan({})) == ["2024-05-01", "2024-04-01"]


def test_what_is_not_committed_has_no_date(code, stopgap):
    source = "TEST(A, B) {\nGTEST_SKIP();\n}\n"
    code.commit({"t.cpp": source})
    code.write({"t.cpp": source + source.replace("B", "C")})
    assert dates(stopgap("scan", code.path, "--format", "json").markers) == ["2024-03-05", None]


def test_what_the_introducing_commit_cites_is_related(scan, code):
    code.commit({"a.c": macro("WORKAROUND_SLOW")}, message="Avoid a hang (#12)\n\nFixes other/lib#3.")
    code.commit({"a.c": macro("WORKAROUND_SLOW", 2)}, message="Fixes #13")
    assert links(scan({})["WORKAROUND_SLOW"]) == [
        ("acme/widget#12", "related", "commit"),
        ("other/lib#3", "related", "commit"),
    ]


def test_a_number_that_the_repository_has_not_reached_is_doubtful(scan, code):
    for number in range(100, 150):
        code.git("commit", "--allow-empty", f"--message=Change (#{number})")
    markers = scan({"a.c": "// TODO(#160): ours\n// TODO(#44848): copied\n"})
    assert [marker["links"][0]["role"] for marker in markers.values()] == ["tracks", "doubtful"]


def test_a_comment_dangles_only_if_its_macro_was_deleted(code, stopgap):
    comments = f"// See {X}.\nint a;\n// WORKAROUND_LABEL: run serially\nint b;\n"
    code.commit({"a.c": comments, "b.c": macro(X) + "/*\n#define WORKAROUND_LABEL 1\n*/\n"}, "2020-02-03")
    gone = code.commit({"b.c": None}, "2021-01-01")
    run = stopgap("sweep", code.path, "--offline", "--format", "json")
    assert run.markers[X]["deleted"] == {"commit": gone, "date": "2021-01-01"}
    assert run.verdicts == {X: "removable", "WORKAROUND_LABEL": "untracked"}


def test_a_shallow_clone_says_that_dates_are_not_known(code, tmp_path, stopgap):
    code.commit({"a.c": macro(X)}, "2020-02-03")
    code.commit({})
    code.git("clone", "--depth=1", code.path.as_uri(), str(tmp_path / "shallow"))
    run = stopgap("scan", tmp_path / "shallow", "--format", "json")
    assert (dates(run.markers), "shallow" in run.err) == ([None], True)
    code.git("-C", str(tmp_path / "shallow"), "fetch", "--unshallow")
    assert dates(stopgap("scan", tmp_path / "shallow", "--format", "json").markers) == ["2020-02-03"]


def test_a_lost_old_version_costs_only_its_own_files_dates(code, stopgap):
    code.commit({"a.c": macro(X), "b.c": macro("WORKAROUND_LOST")})
    old = code.git("rev-parse", "HEAD:b.c")
    code.commit({"b.c": macro("WORKAROUND_LOST", 2)})
    (code.path / ".git/objects" / old[:2] / old[2:]).unlink()
    run = stopgap("scan", code.path, "--format", "json")
    assert (dates(run.markers), "lacks old versions" in run.err) == (["2024-03-05", None], True)


def test_a_number_keeps_its_old_meaning_when_its_marker_is_renamed_or_reworded(scan, code):
    code.commit({"a.cc": macro(X) + "// TODO: fix teh hang, #12\n", "b.cc": macro("WORKAROUND_ISSUE_8")}, "2019-01-01")
    files = {
        "a.cc": None,
        "a.cpp": macro(f"{X}_FP16") + "// TODO: fix the hang, #12\n// TODO(#13): new\n",
        "b.cc": None,
    }
    config = {".github/stopgap.yml": "renumbered: [{before: 2020-01-01, repo: old/home}]"}
    markers = scan(files | config | {"b.cpp": macro("WORKAROUND_ISSUE_8")})
    assert tracked(markers) == ["acme/widget#13", "old/home#12", "old/home#7", "old/home#8"]


@pytest.mark.parametrize(("kept", "date"), [("blob:limit=1k", "2020-02-03"), ("blob:none", None)])
def test_a_partial_clone_is_scanned_without_fetching(code, tmp_path, stopgap, kept, date):
    code.commit({"a.c": macro(X), "big.bin": "0" * 2000}, "2020-02-03")
    code.commit({"a.c": macro(X, 2)})
    code.git("config", "uploadpack.allowFilter", "true")
    code.git("clone", f"--filter={kept}", "--no-checkout", code.path.as_uri(), str(tmp_path / "part"))
    code.git("-C", str(tmp_path / "part"), "cat-file", "-e", "HEAD:a.c")
    run = stopgap("scan", tmp_path / "part", "--rev", "HEAD", "--format", "json")
    assert (run.json["complete"], dates(run.markers), "lacks old files" in run.err) == (True, [date], not date)


AREA = """
    areas:
      projects/lib:
        renumbered: [{before: 2020-01-01, repo: old/private}, {before: 2023-01-01, repo: old/lib}]
"""


@pytest.fixture
def lib(tmp_path):
    lib = Code(tmp_path / "lib")
    lib.commit({"a.c": macro("WORKAROUND_ISSUE_1")}, "2019-01-01")
    lib.commit({"b.c": macro("WORKAROUND_ISSUE_2") + macro("WORKAROUND_LIB_ISSUE_3")}, "2021-01-01")
    lib.commit({"c.c": "// TODO(#4): late\n"}, "2023-02-01")  # after the date in the config, before the import
    return lib


def tracked(markers):
    return sorted(link["ref"] for marker in markers.values() for link in marker["links"] if link["role"] == "tracks")


def test_an_import_with_its_history_keeps_each_numbers_meaning(scan, code, lib):
    code.commit({"own.c": macro("WORKAROUND_ISSUE_2"), ".github/stopgap.yml": AREA}, "2023-03-01")
    code.git("fetch", str(lib.path), "main")
    code.git("merge", "--strategy=ours", "--no-commit", "--allow-unrelated-histories", "FETCH_HEAD")
    code.git("read-tree", "--prefix=projects/lib/", "-u", "FETCH_HEAD")
    code.commit({}, "2023-06-01")
    markers = scan({"projects/lib/new.c": macro("WORKAROUND_ISSUE_5")})
    assert tracked(markers) == [
        "acme/widget#2",
        "acme/widget#5",
        "old/lib#2",
        "old/lib#3",
        "old/lib#4",
        "old/private#1",
    ]
    assert {"WORKAROUND_ISSUE_2", "projects/lib:WORKAROUND_ISSUE_2"} < markers.keys()


def test_what_came_in_one_squashed_commit_means_the_last_repository(scan, code, lib):
    copied = {f"projects/lib/{file.name}": file.read_bytes() for file in lib.path.glob("*.c")}
    code.commit(copied | {".github/stopgap.yml": AREA}, "2023-06-01")
    old = [f"old/lib#{number}" for number in (1, 2, 3, 4)]
    assert tracked(scan({}, "--no-history")) == old
    assert tracked(scan({"projects/lib/new.c": macro("WORKAROUND_ISSUE_5")})) == ["acme/widget#5", *old]


def test_a_skip_that_moves_to_another_test_in_one_commit_is_dated_there(code, stopgap):
    def file(skipped):
        mark = {skipped: '@pytest.mark.skip(reason="flaky")\n'}
        return "".join(f"{mark.get(name, '')}def test_{name}():\n    assert {name}()\n\n\n" for name in "abc")

    code.commit({"test_x.py": file("a")}, "2020-01-01")
    code.commit({"test_x.py": file("c")}, "2021-01-01")
    code.commit({"test_x.py": "import pytest\n\n\n" + file("c")}, "2022-01-01")
    assert dates(stopgap("scan", code.path, "--format", "json").markers) == ["2021-01-01"]


def test_of_two_alike_that_follow_each_other_the_later_one_is_the_new_one(code, stopgap):
    def block(condition):
        return f"if({condition})\n  set_tests_properties(big PROPERTIES DISABLED On)\nendif()\n"

    code.commit({"CMakeLists.txt": block("OLD_GPU") + "add_subdirectory(more)\n"}, "2020-01-01")
    code.commit({"CMakeLists.txt": block("OLD_GPU") + block("ASAN") + "add_subdirectory(more)\n"}, "2021-01-01")
    markers = stopgap("scan", code.path, "--format", "json").markers.values()
    assert {one["sites"][0]["line"]: one["introduced"]["date"] for one in markers} == {2: "2020-01-01", 5: "2021-01-01"}
