"""Markers added and removed over a branch's history."""

import pytest

from bot.flows.scan import run_scan
from bot.flows.targets import Options, locate, target_of
from bot.scan import timeline
from bot.settings import Settings
from tests.support.repos import Code, macro


@pytest.fixture
def read(code, tmp_path):
    def run(path=code.path):
        options, settings = (
            Options(repo="acme/widget", history=False),
            Settings({"STOPGAP_DATA_DIR": str(tmp_path / "data")}),
        )
        checkout = locate(str(path), options, settings)
        target = target_of(checkout, options)
        return timeline.read_timeline(target, run_scan(target, options, settings), checkout.cache, None)

    return run


def turns(found):
    return [(turn.at.date.year, turn.added, turn.removed, *turn.retired) for turn in found.turns]


def skip(test, reason="Hangs, see #7"):
    return f'TEST(Conv, {test}) {{\n  GTEST_SKIP() << "{reason}";\n}}\n'


def test_markers_that_are_gone_count_in_languages_that_are_gone(code, read):
    python = '@pytest.mark.skip(reason="flaky")\ndef test_a():\n    pass\n'
    code.commit(
        {"a.cpp": macro("WORKAROUND_A"), "b.h": "#if WORKAROUND_A\n#endif\n", "test_a.py": python}, "2020-01-01"
    )
    code.commit({"a.cpp": None, "notes.md": macro("WORKAROUND_DOCS")}, "2021-01-01")
    code.commit({"b.h": "", "test_a.py": None}, "2022-01-01")
    assert turns(read()) == [(2020, 2, 0), (2022, 0, 2, "WORKAROUND_A")]


def test_a_move_a_rewording_and_a_gate_count_for_nothing(code, read):
    code.commit({"a.cpp": macro("WORKAROUND_A") + skip("Large")}, "2020-01-01")
    code.commit({"a.cpp": None, "b.cpp": macro("WORKAROUND_A") + skip("Large")}, "2021-01-01")
    code.commit({"b.cpp": macro("WORKAROUND_A") + skip("Huge", "Crashes, see #7")}, "2022-01-01")
    code.commit({"c.cpp": skip("Gpu", "Requires a GPU")}, "2023-01-01")
    assert turns(read()) == [(2020, 2, 0)]


def test_a_merged_branch_counts_once_on_the_day_of_its_merge(code, read):
    code.commit({"a.cpp": macro("WORKAROUND_A")}, "2019-01-01")
    code.git("switch", "-c", "side")
    code.commit({"b.cpp": macro("WORKAROUND_B") + macro("WORKAROUND_BRIEF")}, "2020-01-01")
    code.commit({"b.cpp": macro("WORKAROUND_B")}, "2020-02-01")
    code.git("switch", "main")
    code.commit({"a.cpp": ""}, "2021-01-01")
    code.git("merge", "side", "--no-edit", date="2022-01-01")
    assert turns(read()) == [(2019, 1, 0), (2021, 0, 1, "WORKAROUND_A"), (2022, 1, 0)]


def test_it_ends_at_what_a_scan_finds(code, read, scan):
    code.configure("exclude: [vendor]")
    code.commit({"a.cpp": "// TODO: drop this.\n// See #12.\nint a;\n", "vendor/v.cpp": macro("WORKAROUND_V")})
    code.commit({"skips.h": "// Hangs: #9\n#define MAYBE_SKIP() GTEST_SKIP()\n"})
    code.commit({"t.cpp": "TEST(A, B) { MAYBE_SKIP(); }\nTEST(A, C) { MAYBE_SKIP(); }\n"})
    markers = scan({"a.cpp": "// TODO: drop this.\nint a;\n"})
    assert [(turn.added, turn.removed) for turn in read().turns] == [(1, 0), (2, 0), (0, 1)]
    assert len(markers) == 2


def test_only_new_commits_are_read(code, read, monkeypatch):
    code.commit({"a.cpp": macro("WORKAROUND_A")}, "2020-01-01")
    read()
    tip, asked, real = code.commit({"a.cpp": ""}, "2021-01-01"), [], timeline.read_changes
    monkeypatch.setattr(
        timeline, "read_changes", lambda git, edits, *rest: asked.extend(edits) or real(git, edits, *rest)
    )
    assert turns(read()) == turns(read()) == [(2020, 1, 0), (2021, 0, 1, "WORKAROUND_A")]
    assert [edit.commit for edit in asked] == [tip]


def test_a_history_with_gaps_says_so(code, read, tmp_path):
    code.commit({"a.cpp": macro("WORKAROUND_A"), "b.cpp": macro("WORKAROUND_B")}, "2020-01-01")
    old = code.git("rev-parse", "HEAD:b.cpp")
    code.commit({"b.cpp": ""}, "2021-01-01")
    code.git("clone", "--quiet", "--depth=1", code.path.as_uri(), str(tmp_path / "shallow"))
    assert "shallow" in read(tmp_path / "shallow").note
    assert "no git commit" in read(Code(tmp_path / "empty").path).note
    (code.path / ".git/objects" / old[:2] / old[2:]).unlink()
    found = read()
    assert (turns(found), "1 of the files could not be read" in found.note) == ([(2020, 1, 0)], True)


def test_of_files_that_were_generated_in_bulk_only_those_with_a_marker_today_are_read(code, read):
    def kernels(text):
        return {f"kernel{n}.s": f"{text}\n; kernel {n}\n" for n in range(101)}

    code.commit(kernels(".set WORKAROUND_OLD, 1"), "2020-01-01")
    code.commit(kernels("s_nop") | {"kept.s": ".set WORKAROUND_KEPT, 1\n"}, "2021-01-01")
    code.commit({"by_hand.s": ".set WORKAROUND_BRIEF, 1\n"}, "2022-01-01")
    code.commit({"by_hand.s": None}, "2023-01-01")
    assert turns(read()) == [(2021, 1, 0), (2022, 1, 0), (2023, 0, 1, "WORKAROUND_BRIEF")]


def test_a_ticket_with_no_keyword_counts_from_the_last_commit_of_its_file(code, read):
    code.commit({"a.cpp": "int a;\n"}, "2020-01-01")
    code.commit({"a.cpp": "// Slow on purpose, because of #12.\nint a;\n"}, "2021-01-01")
    assert turns(read()) == [(2021, 1, 0)]
