"""Compilers' minimums, from the config to a verdict."""

import re

from tests.support.repos import macro

CONFIG = "# Compilers\nversions:\n  msvc: {minimum: 1929}\n"
OLD = "defined(_MSC_VER) && _MSC_VER < 1900"
X = "WORKAROUND_ISSUE_7"


def markers_of(stopgap, code, *more):
    return stopgap("sweep", code.path, "--offline", "--no-history", "--format=json", *more).json["markers"]


def test_a_workaround_s_guard_is_one_marker_and_no_proof_once_its_macro_is_redefined(code, stopgap):
    code.commit({"a.c": f"#if {OLD}\n#define {X} 1\n#endif\n#if {X}\nslow();\n#endif\n", ".github/stopgap.yml": CONFIG})
    assert [(one["name"], one["verdict"]) for one in markers_of(stopgap, code)] == [(X, "removable")]
    code.commit({"b.h": "#define _MSC_VER 1200\n"})
    assert [(one["name"], one["verdict"]) for one in markers_of(stopgap, code)] == [(X, "unknown")]


def test_a_verdict_names_the_config_and_no_path_outside_the_repository(code, stopgap, tmp_path_factory):
    code.commit({"a.c": f"#if {OLD}\nint a;\n#endif\n", ".github/stopgap.yaml": CONFIG, "ci/other.yml": CONFIG})
    outside = tmp_path_factory.mktemp("private") / "stopgap.yml"
    outside.write_text(CONFIG)
    places = {
        (): ".github/stopgap.yaml:3",
        ("--config", code.path / "ci/other.yml"): "ci/other.yml:3",
        ("--config", outside): "--config:3",
    }
    for options, place in places.items():
        assert markers_of(stopgap, code, *options)[0]["reason"].endswith(f"msvc 1929 ({place}).")


def test_init_suggests_the_compilers_and_wrappers_that_the_tree_uses(code, stopgap):
    files = {
        "v.h": "#ifdef _MSC_VER\n#define VC_BELOW(N) (_MSC_VER < N)\n#else\n#define VC_BELOW(N) 0\n#endif\n",
        "a.c": "#if VC_BELOW(1900)\nint a;\n#endif\n" + macro(X, "(__GNUC__ == 7)"),
        "b.cpp": "// UNSUPPORTED: nvcc-11\n",
    }
    code.commit(files)
    accepted = re.sub(r"(?m)^# (?!yaml-language-server)", "", stopgap("init", code.path, "--print").out)
    assert re.findall(r"(?m)^  (\w+):\n    minimum", accepted) == ["cuda", "gcc", "msvc"]
    assert "macros:" not in accepted
    code.configure(accepted)
    assert "removable" not in {one["verdict"] for one in markers_of(stopgap, code)}
    freed = markers_of(stopgap, code, "--minimum=msvc=19.29")
    assert [one["sites"][0]["path"] for one in freed if one["verdict"] == "removable"] == ["a.c"]
