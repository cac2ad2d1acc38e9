"""Version guards, and fixes that wait for the oldest supported version."""

import pytest

from tests.support.repos import macro

X = "WORKAROUND_ISSUE_7"
USE = f"#if {X}\nslow();\n#endif\n"


def rocm(minimum):
    major, minor = map(int, minimum.split("."))
    return f"versions: {{rocm: {{minimum: {minimum}, macros: {{HIP: {major * 100 + minor}}}}}}}"


@pytest.mark.parametrize(
    ("text", "removable"),
    [
        (f"#define {X} (HIP < 602)\n{USE}", True),
        (f"#define {X} \\\n  (HIP >= 600 /* bad */ && \\\n   HIP <= 601ULL) // or 700\n{USE}", True),
        (f"#define {X} (HIP < 602 && GFX == 90)\n{USE}", True),
        (f"#if HIP < 602\n#define {X} 1\n#else\n#define {X} 0\n#endif\n{USE}", True),
        (f"#if HIP >= 602\n#elif GFX\n#define {X}\n#endif\n#ifdef {X}\n#endif\n", True),
        (f"constexpr bool {X} = HIP < 602;\nif({X}) slow();\n", True),
        (f"#define {X} (HIP < 603)\n{USE}", False),
        (f"#define {X} (HIP >= 700)\n{USE}", False),
        (f"#define {X} (HIP < 602 || GFX == 90)\n{USE}", False),
        (f"#define {X} (CUDA < 602)\n{USE}", False),
        (f"#define {X} (HIP < 602)\n#ifdef {X}\nslow();\n#endif\n", False),
        (f"#if HIP < 602\n#define {X} 0\n#else\n#define {X} 1\n#endif\n{USE}", False),
        (f"#define {X} (HIP < 602)\n{USE}#undef {X}\n#define {X} 1\n", False),
        (f"#define {X} older_than(HIP, 602)\n{USE}", False),
    ],
)
def test_only_a_guard_that_never_holds_is_proof(code, sweep, text, removable):
    code.commit({"a.cpp": text, ".github/stopgap.yml": rocm("6.2")})
    assert (sweep("--offline").verdicts[X] == "removable") == removable


def test_a_flag_in_the_build_or_a_file_that_cannot_be_read_takes_the_proof_away(code, sweep):
    code.commit({"a.c": f"#ifndef {X}\n#define {X} (HIP < 602)\n#endif\n{USE}", ".github/stopgap.yml": rocm("6.2")})
    assert "could override the default" in sweep("--offline").markers[X]["reason"]
    code.commit({"CMakeLists.txt": f"add_definitions(-D{X}=1)\n"})
    assert sweep("--offline").verdicts[X] == "unknown"
    code.lose("CMakeLists.txt")
    assert sweep("--offline", "--rev", "HEAD").verdicts[X] == "unknown"


def test_raising_the_minimum_past_a_guard_brings_a_notice_with_the_proof(code, repo, apply):
    code.commit({"a.c": macro(X, "(HIP <= 609)"), ".github/stopgap.yml": rocm("6.9")})
    issue = repo.issue(7)
    assert apply().verdicts == {X: "tracked"}
    code.configure(rocm("6.10"))
    assert apply().verdicts == {X: "removable"}
    assert "`(HIP <= 609)`, keeps it off on every supported version (from `rocm 6.10`)" in issue.comments[-1].body


def test_a_guard_that_always_holds_is_no_proof(code, repo, apply):
    code.commit({"a.c": macro(X, "(HIP >= 403)"), ".github/stopgap.yml": rocm("6.2")})
    issue = repo.issue(7)
    apply()
    issue.close()
    assert apply().verdicts == {X: "outlived"}
    notice = issue.comments[-1].body
    assert ("guard holds on every supported version" in notice, "can be removed" in notice) == (True, False)


def test_a_fix_waits_until_the_minimum_reaches_it(code, repo, hub, apply):
    code.commit({"a.c": macro(X), ".github/stopgap.yml": rocm("6.0")})
    issue = repo.issue(7)
    apply()
    issue.say("/stopgap fixed-in ROCm 6.2")
    issue.close()
    assert apply().verdicts == {X: "waiting"}
    assert "`rocm 6.0` is still supported" in issue.comments[-1].body
    hub.wait(days=30)
    assert (apply().actions, issue.open) == ([], False)
    code.configure(rocm("6.10"))
    assert apply().verdicts == {X: "removable"}
    assert "fixed in `rocm 6.2`, and the oldest supported version is `rocm 6.10`" in issue.comments[-1].body


@pytest.mark.parametrize(
    ("typed", "reply"),
    [
        ("rocn 6.2", "It has `rocm`"),
        ("rocm soon", "cannot read `soon` as a version"),
        ("rocm 6.2 or 6.3", "Give one version"),
        ("6.2", "Give the dependency and the version"),
    ],
)
def test_an_unclear_fix_is_not_recorded(code, repo, apply, typed, reply):
    code.commit({"a.c": macro(X), ".github/stopgap.yml": rocm("7.0")})
    issue = repo.issue(7)
    apply()
    issue.say(f"/stopgap fixed-in {typed}")
    assert (apply().verdicts, reply in issue.comments[-1].body) == ({X: "tracked"}, True)


FROM_FILE = r"""
versions:
  rocm:
    file: deps.cmake
    pattern: 'ROCM_MINIMUM (\S+)\)'
    macros: {HIP: major * 100 + minor, HIP_MAJOR: major, HIP_MINOR: minor}
"""


@pytest.mark.parametrize(
    ("guard", "content", "verdict", "reason"),
    [
        ("HIP < 602", "set(ROCM_MINIMUM 6.2)", "removable", "from rocm 6.2"),
        ("HIP < 602", "set(ROCM_MINIMUM 6.1.9)", "tracked", "is open"),
        ("HIP_MAJOR == 6 && HIP_MINOR < 2", "set(ROCM_MINIMUM 6.2)", "removable", "from rocm 6.2"),
        ("HIP_MINOR < 2", "set(ROCM_MINIMUM 6.2)", "tracked", "is open"),  # 7.0 is supported too
        ("HIP < 602", "set(ROCM_MINIMUM ${X})", "unknown", "is not a version"),
        ("HIP < 602", "set(ROCM_MINIMUM 6.2)\nset(ROCM_MINIMUM 5.7)", "unknown", "more than one version"),
        ("HIP < 602", "", "unknown", "finds nothing in deps.cmake"),
    ],
)
def test_the_minimum_may_come_from_a_file(code, repo, sweep, guard, content, verdict, reason):
    code.commit({"a.c": macro(X, f"({guard})"), "deps.cmake": content, ".github/stopgap.yml": FROM_FILE})
    repo.issue(7)
    marker = sweep().markers[X]
    assert (marker["verdict"], reason in marker["reason"]) == (verdict, True)


def test_an_edit_of_that_file_is_seen_through_the_cache(code, stopgap):
    code.commit({"a.c": macro(X, "(HIP < 602)"), ".github/stopgap.yml": FROM_FILE})
    for minimum, verdict in (("6.2", "removable"), ("6.1", "unknown")):
        code.write({"deps.cmake": f"set(ROCM_MINIMUM {minimum})"})
        assert stopgap("sweep", code.path, "--offline", "--format", "json").verdicts == {X: verdict}


def test_each_area_has_its_own_minimum(code, sweep):
    files = {f"{area}/a.c": macro(X, "(HIP < 602)") for area in ("new", "old")}
    code.commit(files | {".github/stopgap.yml": f"{rocm('6.2')}\nareas: {{new: {{}}, old: {{{rocm('6.0')}}}}}"})
    assert sweep("--offline").verdicts == {f"new:{X}": "removable", f"old:{X}": "unknown"}


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("{minimum: new}", "must be a version"),
        ("{macros: {HIP: 1}}", "needs either `minimum`, or `file` and `pattern`"),
        ("{file: ../x, pattern: '(.)'}", "must be a path from the repository's root"),
        ("{file: x, pattern: '.'}", "needs parentheses"),
        ("{file: x, pattern: '(.)', macros: {HIP: 602}}", "would stay behind"),
        ("{minimum: 6.2, macros: {HIP: 1000 - major}}", "must be a number"),
    ],
)
def test_a_wrong_entry_is_an_error(code, stopgap, entry, message):
    code.configure(f"versions:\n  rocm: {entry}")
    run = stopgap("scan", code.path)
    assert (run.code, message in run.err, "stopgap.yml:2" in run.err) == (2, True, True)


@pytest.mark.parametrize(("value", "verdict"), [("1", "unknown"), ("minor", "removable")])
def test_a_part_of_the_version_is_not_taken_to_rise_whatever_its_name(code, sweep, value, verdict):
    config = f"versions: {{mpi: {{minimum: 3.1, macros: {{MPI_VERSION: major, MPI_SUBVERSION: {value}}}}}}}"
    files = {
        "a.c": macro(X, "(MPI_VERSION == 3 && MPI_SUBVERSION < 1)"),
        "b.c": macro("WORKAROUND_B", "(MPI_SUBVERSION < 1)"),
    }
    code.commit(files | {".github/stopgap.yml": config})
    assert sweep("--offline").verdicts == {X: verdict, "WORKAROUND_B": "untracked"}  # 4.0 is supported too


def test_an_end_at_a_version_is_unknown_while_the_minimum_is(code, repo, sweep):
    code.commit({"a.c": macro(X, comment="until rocm 6.2"), "deps.cmake": "", ".github/stopgap.yml": FROM_FILE})
    repo.issue(7).close()
    assert sweep().verdicts == {X: "unknown"}


@pytest.mark.parametrize(
    "minimum",
    [
        lambda version: {".github/stopgap.yml": rocm(version)},
        lambda version: {".github/stopgap.yml": f"areas: {{src: {{{rocm(version)}}}}}"},
        lambda version: {".github/stopgap.yml": FROM_FILE, "deps.cmake": f"set(ROCM_MINIMUM {version})"},
    ],
)
def test_a_check_names_the_markers_that_a_new_minimum_frees(code, repo, apply, stopgap, minimum):
    def freed(version):
        code.commit(minimum(version))
        found = stopgap("check", code.path, "--base=HEAD^", "--repo=acme/widget", "--format=json").json["findings"]
        assert {finding["rule"] for finding in found} <= {"freed"}
        return {finding["path"]: finding["message"].partition(": ")[0] for finding in found}

    files = {
        "src/fixed.c": macro(X),
        "src/guarded.c": macro("WORKAROUND_GUARDED", "(HIP < 602)"),
        "src/old.c": macro("WORKAROUND_OLD", "(HIP < 500)"),
        "src/until.c": macro("WORKAROUND_UNTIL", comment="until rocm 6.3"),
    }
    code.commit(files | minimum("6.0"))
    repo.issue(7).say("/stopgap fixed-in rocm 6.2")
    apply()
    assert freed("6.1") == {}
    assert freed("6.2") == {
        "src/fixed.c": f"Raises a minimum version, and so frees {X}",
        "src/guarded.c": "Raises a minimum version, and so frees WORKAROUND_GUARDED",
    }
    assert freed("6.3") == {"src/until.c": "Raises a minimum version, and so ends the wait of WORKAROUND_UNTIL"}
    assert freed("6.0") == {}


@pytest.mark.parametrize("typed", ["rocm >= 6.2", "rocm-6.2", "ROCm version 6.2", f"{X} rocm 6.2+"])
def test_ways_to_write_a_fix(code, repo, apply, typed):
    code.commit({"a.c": macro(X), ".github/stopgap.yml": rocm("6.0")})
    repo.issue(7).say(f"/stopgap fixed-in {typed}")
    assert "fixed in rocm 6.2, but" in apply().markers[X]["reason"]
