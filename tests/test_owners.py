"""CODEOWNERS, by the rules in GitHub's documentation."""

import pytest

from bot.owners import parse_owners, read_owners
from tests.support.repos import macro


@pytest.mark.parametrize(
    ("pattern", "owned", "others"),
    [
        ("*", ["a.c", "x/y/a.c"], []),
        ("*.js", ["a.js", "x/a.js"], ["a.jsx", "a.JS"]),
        ("/build/logs/", ["build/logs/a", "build/logs/x/a"], ["x/build/logs/a", "build/logs"]),
        ("docs/*", ["docs/a.md"], ["docs/x/a.md", "x/docs/a.md"]),
        ("/*", ["a.md"], ["x/a.md"]),
        ("apps/", ["apps/a", "x/apps/y/a"], ["apps", "myapps/a"]),
        ("**/logs", ["logs/a", "x/y/logs/z/a"], ["x/logsa"]),
        ("/src/**/gpu/*", ["src/gpu/a", "src/x/y/gpu/a"], ["gpu/a", "src/x/gpu/y/a"]),
        ("/apps/github", ["apps/github", "apps/github/x/a"], ["apps/githubs"]),
        (r"/my\ files/", ["my files/a"], ["my/a"]),
        ("!a.c", [], ["a.c", "!a.c"]),
        ("a.[ch]", [], ["a.c"]),
        (r"\#a", [], ["#a"]),
        ("*a" * 40 + "b", [], ["a" * 200]),
    ],
)
def test_patterns(pattern, owned, others):
    owners = parse_owners(f"{pattern} @alice\n".encode())
    assert [path for path in owned + others if owners.of(path)] == owned


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_last_valid_line_that_matches_decides(encoding):
    lines = ["* @all", "# /a/ @no", "/a/\t@acme/gpu me@example.com # ask @bob", "/a/free", "/b/ alice", "/c\\"]
    owners = parse_owners("\r\n".join(lines).encode(encoding))
    assert [owners.of(path) for path in ("x", "a/x", "a/free/x", "b/x")] == [
        ("@all",),
        ("@acme/gpu", "me@example.com"),
        (),
        ("@all",),
    ]


def test_the_first_place_that_has_a_file_counts():
    files = {"docs/CODEOWNERS": b"* @docs", "CODEOWNERS": b"* @root", ".github/CODEOWNERS": b""}
    found = []
    while files:
        found.append(read_owners(files.get).of("a"))
        files.popitem()
    assert found == [(), ("@root",), ("@docs",)]


def test_a_file_that_is_too_large_for_github_names_no_one():
    assert parse_owners(b"* @alice\n" + b"#" * 3 * 2**20).of("a") == ()


@pytest.fixture
def owned(code):
    code.commit(
        {
            ".github/CODEOWNERS": "* @alice\n/gpu/ @acme/GPU\n/tools/\n",
            "a.c": macro("WORKAROUND_A", 0),
            "gpu/b.c": macro("WORKAROUND_B", 0) + "#if WORKAROUND_A\n#endif\n",
            "tools/c.c": macro("WORKAROUND_C", 0),
        }
    )
    return code.path


def test_a_marker_has_the_owners_of_all_its_files(owned, stopgap):
    markers = stopgap("scan", owned, "--format", "json").json["markers"]
    assert {one["id"]: one["owners"] for one in markers} == {
        "WORKAROUND_A": ["@alice", "@acme/GPU"],
        "WORKAROUND_B": ["@acme/GPU"],
        "WORKAROUND_C": [],
    }
    assert "Owned by @acme/GPU." in stopgap("explain", "WORKAROUND_B", owned, "--offline").out


@pytest.mark.parametrize("command", [("scan",), ("sweep", "--offline")])
@pytest.mark.parametrize(
    ("owner", "ids"), [("alice", ["WORKAROUND_A"]), ("@ACME/gpu", ["WORKAROUND_A", "WORKAROUND_B"]), ("acme", [])]
)
def test_the_filter_by_owner(owned, stopgap, command, owner, ids):
    assert [one["id"] for one in stopgap(*command, owned, "--owner", owner, "--format", "json").json["markers"]] == ids


def test_one_owners_proven_markers_can_be_removed_alone(owned, stopgap):
    patch = stopgap("remove", "--all", owned, "--offline", "--owner", "alice").out
    assert ("-#define WORKAROUND_A" in patch, "-#define WORKAROUND_B" in patch) == (True, False)
