"""Where the files come from, and what happens when they cannot be read."""

import os
import subprocess
import sys

import pytest

from bot.git import Repository, process
from bot.text import UTF16_MARKS
from tests.support.repos import macro

X = "WORKAROUND_ISSUE_7"


def test_a_work_tree_is_read_as_on_disk_less_what_git_ignores(code, tmp_path, stopgap):
    code.commit({"a.c": macro("WORKAROUND_OLD"), ".gitignore": "build/"})
    code.write({"a.c": macro("WORKAROUND_EDITED"), "new.c": macro("WORKAROUND_NEW"), "build/b.c": macro(X)})
    (tmp_path / "outside.c").write_text(macro("WORKAROUND_OUTSIDE"))
    (code.path / "link.c").symlink_to(tmp_path / "outside.c")

    def found(*args):
        return list(stopgap("scan", *args, "--format", "json").markers)

    assert found(code.path) == ["WORKAROUND_EDITED", "WORKAROUND_NEW"]
    assert found(code.path, "--rev", "HEAD") == found(code.path / ".git") == ["WORKAROUND_OLD"]
    assert found(code.path / "build") == [X]


def test_a_plain_folder_has_no_repository_commit_or_date(tmp_path, stopgap):
    (tmp_path / "plain").mkdir()
    (tmp_path / "plain/a.c").write_text(f"#define {X} 1\n")
    assert stopgap("scan", tmp_path / "plain", "--format", "json").json == {
        "schema": 1,
        "repository": None,
        "commit": None,
        "complete": True,
        "problems": [],
        "unread_tests": [],
        "markers": [
            {
                "id": X,
                "kind": "workaround",
                "name": X,
                "state": "on",
                "gate": False,
                "sites": [{"path": "a.c", "line": 1, "role": "definition", "test": None}],
                "links": [{"ref": "#7", "role": "tracks", "source": "name"}],
                "introduced": None,
                "owners": [],
            }
        ],
    }


def test_the_repository_comes_from_an_origin_on_github_only(code, stopgap):
    code.git("remote", "add", "origin", "unset")
    names = []
    for url in ("git@github.com:acme/widget.git", "https://me:pw@github.com/acme/widget", "git@gitlab.com:a/b", "a/b"):
        code.git("remote", "set-url", "origin", url)
        names.append(stopgap("scan", code.path, "--format", "json").json["repository"])
    assert names == ["acme/widget", "acme/widget", None, None]


def test_a_subfolder_is_not_called_dead_when_the_rest_switches_it_on(code, stopgap):
    code.commit({"src/a.c": macro(X, 0), "Makefile": f"FLAGS = -D{X} -DWORKAROUND_OTHER"})
    assert stopgap("sweep", code.path / "src", "--offline", "--format", "json").verdicts == {X: "unknown"}


def test_a_missing_data_file_leaves_a_scan_complete_and_a_missing_build_file_does_not(code, stopgap):
    code.commit({"a.c": macro(X, 0), "db.fdb.txt": "1", "db.bz2": "2", "CMakeLists.txt": "3"})
    args = ("sweep", code.path, "--rev", "HEAD", "--offline", "--no-cache", "--format", "json")
    code.lose("db.fdb.txt")
    code.lose("db.bz2")
    run = stopgap(*args)
    assert (run.json["complete"], run.verdicts, run.err) == (True, {X: "removable"}, "")
    code.lose("CMakeLists.txt")
    run = stopgap(*args)
    assert (run.code, run.json["complete"], run.verdicts) == (0, False, {X: "unknown"})


def test_a_sparse_checkout_is_incomplete(code, stopgap):
    code.commit({"src/a.c": macro(X, 0), "ci/build.sh": f"cc -D{X}"})
    code.git("sparse-checkout", "set", "src")
    assert [problem["path"] for problem in stopgap("scan", code.path, "--format", "json").json["problems"]] == [
        "ci/build.sh"
    ]


def test_a_scan_runs_nothing_of_the_repositorys_and_loads_no_server_or_client(code, tmp_path):
    trap = f"touch {tmp_path}/ran"
    code.commit({"a.c": macro(X) + "void f() { SKIP_IF_ASAN(); }", ".gitattributes": "* diff=trap filter=trap"})
    for setting in ("core.fsmonitor", "diff.trap.textconv", "diff.external", "filter.trap.clean"):
        code.git("config", setting, trap)
    script = "import sys, atexit, bot.cli; atexit.register(lambda: print(*sys.modules)); bot.cli.main()"
    env = os.environ | {"GIT_DIR": str(tmp_path / "elsewhere")}  # as inside a git hook
    done = subprocess.run([sys.executable, "-c", script, "scan", code.path], env=env, capture_output=True, text=True)
    assert "2024-03-05" in done.stdout
    assert not {"flask", "dbos", "sqlalchemy", "github"} & set(done.stdout.split())
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("has_pcre", [True, False])
def test_a_search_takes_each_needle_literally(code, monkeypatch, has_pcre):
    def run_without_pcre(folder, *args, **options):
        if "-P" in args:
            refusal = b"fatal: cannot use Perl-compatible regexes when not compiled with USE_LIBPCRE"
            return subprocess.CompletedProcess(args, 128, b"", refusal)
        return run(folder, *args, **options)

    run = process.run
    if not has_pcre:
        monkeypatch.setattr(process, "run", run_without_pcre)
    code.commit(
        {"dot": "a.b", "near": "axb c", "bar": "c|(d", "wide": b"\xff\xfex\0", "accent": "é".encode(), "last": "\\w"}
    )
    needles = [b"a.b", b"c|(d", b"\xff\xfe", "é".encode(), b"\\w"]
    assert Repository(code.path, bare=False).grep("HEAD", needles, []) == ["accent", "bar", "dot", "last", "wide"]


def test_a_search_finds_every_spelling_of_a_word_and_every_wide_file(code):
    words = ["TODO", "ToDo", "odo", "a.b", "A.B", "xA.b", "FIXME", "ixme", "SKIP"]
    files = {f"word{index}": f"one\nan {word} here\n" for index, word in enumerate(words)}
    files |= {name: "\ufeffx\n".encode(name) for name in ("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")}
    code.commit(files | {"near": "axb od skip"})
    needles = [*map(str.encode, words), *UTF16_MARKS]
    assert Repository(code.path, bare=False).grep("HEAD", needles, []) == sorted(files)
