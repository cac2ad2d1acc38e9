"""A file with zero bytes that may switch a macro on is read, or the scan is incomplete."""

import subprocess

import pytest

from bot.config import Config, Pattern
from bot.git import process
from bot.scan.files import find_occurrences
from bot.scan.vocabulary import Vocabulary
from bot.syntax.limits import PastLimit

X = "WORKAROUND_ISSUE_7"
DEFAULT_OFF = f"#ifndef {X}\n#define {X} 0\n#endif\n#if {X}\nint slow;\n#endif\n"
ON = f"#define {X} 1 // Пётр\n"
WIDE = ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize(
    "data",
    [
        *(f"\ufeff{ON}".encode(encoding) for encoding in WIDE),
        b"\0\0" + ON.encode(),
        ON.encode().replace(b" ", b"\0"),
        b"\n" * 9000 + ON.encode() + b"\0",
    ],
    ids=range(7),
)
def test_a_mark_or_a_stray_zero_does_not_stop_the_reading(data):
    assert [seen.usage.sets for seen in find_occurrences("old.hpp", data, Vocabulary())] == ["on"]


@pytest.mark.parametrize(
    ("path", "data"),
    [
        *((path, ON.encode(encoding)) for path in ("old.hpp", "app.vcxproj", "CMakeLists.txt") for encoding in WIDE),
        ("old.hpp", b"\n" * 9000 + ON.encode("utf-16-le")),
        ("old.hpp", "// wide\n".encode("utf-16") + f"#define {X} 1 \n".encode().ljust(40)),
        ("Makefile", f"FLAGS = -D{X}\0\n".encode()),
        ("install.run", f"cc -D{X} a.c\nexit\n\x1f\0\x03".encode()),
    ],
    ids=range(16),
)
def test_a_name_among_zeros_is_a_problem(path, data):
    with pytest.raises(PastLimit, match="among zero bytes; save it as UTF-8"):
        find_occurrences(path, data, Vocabulary())


def test_so_is_a_name_of_the_repository_s_own_pattern():
    vocabulary = Vocabulary.of(Config(markers=(Pattern(kind="workaround", pattern=r"HACK_\d+"),)))
    with pytest.raises(PastLimit):
        find_occurrences("old.hpp", "#define HACK_7 1".encode("utf-16-le"), vocabulary)


@pytest.mark.parametrize("data", [b"\x7fELF\0\0\x02" + X.encode(), "plain".encode("utf-16-le")], ids=range(2))
def test_other_files_with_zeros_are_no_problem(data):
    assert find_occurrences("image", data, Vocabulary()) == []


@pytest.mark.parametrize("has_pcre", [True, False])
def test_git_finds_them_among_many_files(code, stopgap, monkeypatch, has_pcre):
    def run_without_pcre(folder, *args, **options):
        if "-P" in args:
            return subprocess.CompletedProcess(args, 128, b"", b"fatal: not compiled with USE_LIBPCRE")
        return run(folder, *args, **options)

    run = process.run
    if not has_pcre:
        monkeypatch.setattr(process, "run", run_without_pcre)
    unmarked = {f"{encoding}.hpp": ON.encode(encoding) for encoding in WIDE}
    code.commit({"a.hpp": DEFAULT_OFF} | unmarked | {f"plain{n}.c": "" for n in range(41)})
    args = (code.path, "--rev", "HEAD", "--format", "json")
    assert {problem["path"] for problem in stopgap("scan", *args).json["problems"]} == set(unmarked)
    assert stopgap("sweep", *args, "--offline").verdicts == {X: "unknown"}
