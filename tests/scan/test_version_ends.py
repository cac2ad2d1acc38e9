"""Comments that wait for a version, in the words that people use."""

import pytest

from bot.scan.files import find_occurrences
from bot.scan.version_ends import version_end
from bot.scan.vocabulary import Vocabulary

ENDS = {
    "python 3.9": [
        "TODO: use removeprefix when we drop Python 3.8",
        "Can go once we've dropped support for `python3.8`.",
        "TODO: simplify after 3.8 is EOL",
        "TODO: once Python 3.8 reaches end of life, use a dict union",
        "TODO When we drop 3.8, use a match statement",
        "TODO: remove when py38 support is dropped",
        "FIXME: remove after dropping Python 3.7 and 3.8",
        "FIXME: remove after dropping py37/py38",
        "Needed until we stop supporting Python <= 3.8",
        "Needed as soon as we no longer need to support Python versions older than 3.9",
        "Do not remove until support for CPython 3.8 and earlier has been dropped",
        "TODO: remove if we drop Python 3.8.x",
        "TODO: remove once the minimum Python is > 3.8",
        "TODO: change once python 3.9 is the minimum.",
        "TODO: when our minimum supported version is Python 3.9, inline this",
        "TODO: when the oldest supported version is 3.9, inline this",
        "TODO: tidy up when we require at least Python 3.9",
        "TODO(py3.9): use removeprefix",
        "TODO(ada, py39) removeprefix",
        "TODO [python>=3.9] removeprefix",
        "TODO: Python 3.9+: removeprefix",
        "TODO py39: removeprefix",
        "TODO(ada): use removeprefix in Python 3.9+",
        "TODO: on Python 3.9 or newer, use removeprefix",
        "TODO: switch to removeprefix once we are on 3.9+",
    ],
    "python 3.11": ["TODO: use tomllib once we drop support for Python 3.10", "TODO(py311)"],
    "python 3": ["TODO: delete when we drop py2"],
    "go 1.21": ["TODO: use slices.Sort once we require Go 1.21.", "TODO(go1.21): use min"],
    "rust 1.70": [
        "TODO: use OnceLock when MSRV >= 1.70",
        "TODO: replace with OnceLock on MSRV 1.70",
        "FIXME: once we bump our MSRV to 1.70, use OnceLock",
        "TODO(MSRV 1.70): OnceLock",
    ],
    "node 19": ["TODO: use fetch when Node 18 is no longer supported", "Remove when we drop Node.js v18.x"],
    "gcc 10": ["Workaround, to go when we drop gcc-9"],
    "numpy 2.0": [
        "TODO: remove when the minimum numpy is 2.0",
        "remove once numpy 2.0 is the oldest supported version",
        "convert it once `numpy<2.0` has been dropped",
        "This can be removed when widget's minimum version of NumPy is at least 2.0.",
        "TODO: delete when min numpy>=2.0",
        "Workaround. Remove this when numpy >= 2.0",
    ],
    "numpy 2": ["TODO: when numpy 2 is our minimum requirement we will not need this", "Goes when we drop numpy 1.x"],
    "zarr 3.2.2": ["Once we can drop zarr <= 3.2.1, this can be stricter"],
    "@acme/lib 2.1": ["TODO: remove once we require @acme/lib 2.1"],
}
PROSE = [
    "This was added when we dropped Python 3.8",
    "TODO: this broke after dropping Python 3.8",
    "TODO: tidy up what was left after Python 3.8 was dropped",
    "Workaround: it crashes when numpy >= 2.0",
    "Workaround: use the slow path on Python 3.12+",
    "Workaround: fails when we upgrade to numpy 2.0",
    "TODO: this fails on Python 3.12+",
    "TODO: add support for Python 3.13+",
    "TODO: support Python 3.13",
    "TODO: Python 3.13 is slow here",
    "TODO: imp will be removed in Python 3.12",
    "TODO: use a lock on Python 3.8",
    "TODO: use the backport in Python 3.8 and older",
    "requires Python 3.11+",
    "Keep this even when we drop Python 3.8",
    "Do not remove this when we drop Python 3.8",
    "TODO: remove when we drop 1.25",
    "TODO: retry when we drop 3 packets",
    "TODO: remove when we require Python < 3.9",
    "TODO: remove when possible",
]


@pytest.mark.parametrize(("comment", "end"), [(comment, end) for end, comments in ENDS.items() for comment in comments])
def test_the_minimum_that_ends_it(comment, end):
    found = version_end(comment, "a.py")
    assert found and f"{found.name} {found.minimum}" == end


@pytest.mark.parametrize("comment", PROSE)
def test_history_and_descriptions_are_no_ends(comment):
    assert version_end(comment, "a.py") is None


def test_a_bare_number_takes_its_name_from_the_file():
    comment = "TODO: remove when we drop 3.12"
    assert version_end(comment, "lib/CMakeLists.txt")[:2] == ("cmake", "3.13")
    assert version_end(comment, "a.go") is None


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("# TODO: py38: walrus\n", [1]),
        ("# TODO: use a tuple when pandas 3 is our minimum\n", [1]),
        ("x = 1\n# remove once numpy 2.0 is the oldest supported version\n", [2]),
        ("# A tuple will do once\n# we drop Python 3.9.\n", [2]),
        ("# This can be removed\n# when we drop Python 3.9.\n", [1]),
        ("# TODO: tidy\n#\n# Remove when we drop Python 3.9. stopgap: ignore\n", []),
        ("# remove the head when size >= 2\n# remove it when size >= 2\n", []),
        ("# when we drop frame 2, resync\n", []),
        ('text = "remove when we drop Python 3.9"\n', []),
    ],
)
def test_which_comments_become_markers(text, lines):
    found = find_occurrences("a.py", text.encode(), Vocabulary())
    assert [one.site.line for one in found if not one.silenced] == lines


def test_a_comment_that_waits_takes_no_line_from_the_marker_below_it():
    below = "# see the TODO in #12\n"
    (alone,) = find_occurrences("a.py", below.encode(), Vocabulary())
    found = find_occurrences("a.py", f"# Remove when we drop Python 3.9,\n{below}".encode(), Vocabulary())
    assert alone.identity in [one.identity for one in found]


def test_the_nearest_manifest_says_whether_the_end_has_come(code, stopgap):
    comment = "// TODO: use slices.Sort once we drop Go 1.20.\n"
    files = {"go.mod": "go 1.21", "a.go": comment, "old/go.mod": "\ngo 1.20.5", "old/b.go": comment}
    code.commit(files | {"c.go": "// TODO: remove when we drop Plan 9.1\n"})
    markers = stopgap("sweep", code.path, "--offline", "--no-history", "--format", "json").json["markers"]
    found = {marker["sites"][0]["path"]: marker for marker in markers}
    assert {path: one["verdict"] for path, one in found.items()} == {
        "a.go": "outlived",
        "old/b.go": "waiting",
        "c.go": "untracked",
    }
    assert found["old/b.go"]["reason"].endswith(
        "until go 1.21, and the oldest supported version is older (old/go.mod:2)."
    )
