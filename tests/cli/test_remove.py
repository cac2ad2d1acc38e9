import codecs
import json
import os
import subprocess

import pytest

from bot.cli import main

NAME = "WORKAROUND_ISSUE_7"
DEFINITION = f"#define {NAME} 1\n"
USE = f"#if {NAME}\nslow();\n#else\nfast();\n#endif\n"


@pytest.fixture
def remove(code, capsysbinary):
    """The exit code, the bytes on standard output, and standard error."""

    def run(*args, marker=NAME, path=""):
        with pytest.raises(SystemExit) as exit:
            main(["remove", marker, str(code.path / path), *args])
        out, err = capsysbinary.readouterr()
        return exit.value.code, out, err.decode()

    return run


@pytest.fixture
def refused(code, remove):
    def run(*args, **where):
        status, out, err = remove("--write", *args, **where)
        assert (status, out, code.git("status", "--porcelain")) == (1, b"", "")
        return err

    return run


def read(code, path):
    return (code.path / path).read_text()


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (b"", "latin-1"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_git_applies_the_patch_and_every_other_byte_stays(code, remove, line_end, mark, encoding):
    def encoded(text):
        return mark + text.replace("\n", line_end).encode(encoding)

    texts = {
        "a b/tab\t.c": (f"{DEFINITION}// é\x0c\x85\n{USE}end", "// é\x0c\x85\nfast();\nend"),
        'é "q" \\.c': (f"// é\n{USE}".rstrip(), "// é\nfast();\n"),
        os.fsdecode(b"\xff.c"): (f"-- é\n++ b\n{USE}", "-- é\n++ b\nfast();\n"),
        "all gone.h": (DEFINITION, ""),
    }
    code.commit({path: encoded(before) for path, (before, _) in texts.items()})
    status, patch, err = remove()
    assert (status, err) == (0, "")
    subprocess.run(["git", "apply"], input=patch, cwd=code.path, check=True)
    assert {path: (code.path / path).read_bytes() for path in texts} == {
        path: encoded(after) for path, (_, after) in texts.items()
    }


def test_write_edits_the_files_and_keeps_their_mode(code, remove):
    code.commit({"a.c": DEFINITION + USE, "build.sh": f"cc -D{NAME}=1 a.c\n"})
    (code.path / "build.sh").chmod(0o755)
    assert remove("--keep", "--write")[:2] == (0, b"Edited a.c\nEdited build.sh\n")
    assert (read(code, "a.c"), read(code, "build.sh")) == ("slow();\n", "cc a.c\n")
    assert os.access(code.path / "build.sh", os.X_OK)
    assert sorted(file.name for file in code.path.iterdir()) == [".git", "a.c", "build.sh"]


def test_a_commit_gives_a_patch_and_cannot_be_written(code, remove):
    code.commit({"a.c": DEFINITION + USE})
    assert remove("--rev", "HEAD") == remove()
    assert remove("--rev", "HEAD", "--write")[0] == 2
    assert remove(marker="WORKAROUND_ISSUE_8")[0] == 2


def test_the_other_formats_carry_the_same_patch(code, remove):
    code.commit({"a.c": DEFINITION + USE})
    patch = remove()[1]
    assert json.loads(remove("--format", "json")[1]) == {
        "schema": 1,
        "files": ["a.c"],
        "patch": patch.decode(),
        "manual": [],
        "refused": [],
    }
    assert remove("--format", "markdown")[1] == b"```diff\n" + patch + b"```\n"


def test_one_site_in_the_way_stops_it_all_and_is_named_by_its_old_line(code, refused):
    code.commit({"a.c": DEFINITION + USE, "b.c": f"{USE}{USE}int n = f({NAME});\n"})
    assert "b.c:11: it is used as a value" in refused()


def test_a_comment_that_labels_live_code_is_manual_work(code, refused):
    code.commit({"Jenkinsfile": f"a()\n// {NAME} Disables MLIR.\nb()\n", "c.sh": f"# {NAME}\nc\n"})
    err = refused()
    assert "Jenkinsfile:2: only a comment marks this code" in err and "c.sh:1" in err


def test_such_comments_stay_when_the_macro_goes(code, remove):
    label = f"// Off because of {NAME}.\nskip();\n"
    code.commit({"a.c": f"// Switches\n{DEFINITION}#define B 1\n{USE}", "b.c": label})
    status, _, err = remove("--write")
    assert (status, read(code, "a.c"), read(code, "b.c")) == (0, "// Switches\n#define B 1\nfast();\n", label)
    assert [line.split(": ")[:2] for line in err.splitlines()] == [["manual work", "a.c:1"], ["manual work", "b.c:1"]]


def test_a_stale_comment_goes_only_if_it_labels_nothing(code, remove, refused):
    code.commit({"a.c": DEFINITION + USE})
    code.commit({"a.c": f"a();\n\n// See {NAME}.\n\nb();\n// For {NAME}.\nc();\n#if A\n#endif // {NAME}\n"})
    status, _, err = remove("--write")
    assert (status, read(code, "a.c")) == (0, f"a();\n\nb();\n// For {NAME}.\nc();\n#if A\n#endif\n")
    assert "manual work: a.c:6" in err
    code.commit({})
    assert "a.c:4: this comment names the macro" in refused()


BROKEN = codecs.BOM_UTF16_LE + USE.encode("utf-16-le") + b"\x00\xd8"


@pytest.mark.parametrize(
    ("files", "path", "why"),
    [
        ({"v/b.c": USE, ".github/stopgap.yml": "exclude: [v]"}, "", "v/b.c:1: the config excludes"),
        ({"v/b.c": USE}, "src", "v/b.c:1: this site is outside PATH"),
        ({"b.c": f"// stopgap: ignore\n{USE}"}, "", "b.c:2: this site is silenced"),
        ({"a.cmake": "add_definitions(-DWORKAROUND_ISSUE_${n})\n"}, "", "a.cmake:1: a name is put together"),
        ({"b.c": BROKEN}, "", "b.c:1: it was not scanned, and may use the macro: its encoding is broken"),
        ({"v/b.c": USE, ".github/stopgap.yml": "areas: {v: {}}"}, "", "v/b.c:1: this area uses the macro"),
    ],
)
def test_a_use_that_is_out_of_reach_is_refused(code, refused, files, path, why):
    code.commit({"src/a.c": DEFINITION + USE, **files})
    assert why in refused(path=path)


def test_an_incomplete_scan_is_refused(code, remove):
    code.commit({"a.c": DEFINITION + USE, "b.c": "lost"})
    code.lose("b.c")
    status, out, err = remove("--rev", "HEAD")
    assert (status, out) == (1, b"") and "b.c:1: it was not scanned" in err


def test_each_area_has_its_own_macro(code, remove):
    code.commit({"a/a.c": DEFINITION + USE, "b/b.c": DEFINITION + USE, ".github/stopgap.yml": "areas: {a: {}, b: {}}"})
    assert remove()[0] == 2
    assert remove("--write", marker=f"a:{NAME}")[0] == 0
    assert (read(code, "a/a.c"), read(code, "b/b.c")) == ("fast();\n", DEFINITION + USE)


def test_a_test_of_presence_is_refused_where_zero_is_defined(code, remove, refused):
    code.commit({"a.h": f"#define {NAME} 0\n", "a.c": f"#ifdef {NAME}\na();\n#endif\n"})
    assert "a.c:1: this asks whether it is defined" in refused()
    code.commit({"a.c": f"#if defined({NAME}) && {NAME}\na();\n#endif\nb();\n"})
    assert (remove("--write")[0], read(code, "a.c")) == (0, "b();\n")


def test_keep_uses_the_number_that_it_is_defined_as(code, remove, refused):
    use = f"#if {NAME} == 2\ntwo();\n#else\nother();\n#endif\n"
    code.commit({"a.c": f"#define {NAME} LEVEL\n{use}"})
    assert "a.c:2" in refused("--keep")
    code.commit({"a.c": f"#define {NAME} 2\n{use}"})
    assert (remove("--keep", "--write")[0], read(code, "a.c")) == (0, "two();\n")


def test_keep_says_where_it_turns_the_workaround_on(code, remove):
    code.commit({"a.c": DEFINITION + USE, "b.c": USE})
    assert "b.c:1: this file may see no definition" in remove("--keep")[2]
    code.commit({"a.c": f"#define {NAME} (V < 5)\n{USE}"})
    assert "a.c:1: it is not always on" in remove("--keep")[2]


def test_a_name_that_turns_a_workaround_off_is_refused(code, refused):
    code.commit({"a.c": (DEFINITION + USE).replace(NAME, f"DISABLE_{NAME}")})
    assert "by its name" in refused(marker=f"DISABLE_{NAME}")


def test_a_skip_macros_name_means_all_its_calls(code, remove, refused):
    test = "TEST(A, {}) {{\n{}    run();\n}}\n"
    code.commit({f"{name}.cpp": test.format(name, "    SKIP_IF_ASAN();\n") for name in "ab"})
    assert "no code to keep" in refused("--keep", marker="SKIP_IF_ASAN")
    assert remove("--write", marker="SKIP_IF_ASAN")[0] == 0
    assert [read(code, f"{name}.cpp") for name in "ab"] == [test.format(name, "") for name in "ab"]
