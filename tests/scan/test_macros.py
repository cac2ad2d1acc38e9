"""Workaround macros: their sites and their state."""

import pytest

X = "WORKAROUND_ISSUE_7"
OFF = f"#define {X} 0\n"
DEFAULT_OFF = f"#ifndef {X}\n#define {X} 0\n#endif\n"


def places(marker):
    return [(site["path"], site["line"], site["role"]) for site in marker["sites"]]


def test_a_macro_is_one_marker_with_its_sites_in_every_kind_of_file(scan):
    markers = scan(
        {
            "a.hpp": f"#  define {X} \\\n    (SDK < 6)\n",
            "b.cpp": f"/* see\n {X} */\n#if A && !{X}\n#endif\nbool b = {X};\n",
            "k.s": f".set {X},1 ; {X} again\n",
            "CMakeLists.txt": f'option({X} "" ON)\nif(A\n   AND {X})\nendif()\n',
            "ci/JenkinsfileNightly": f"// {X}: run serially\n",
            ".github/workflows/ci.yml": f"run: cmake -D{X}=ON .\n",
            "config.h.in": f"#cmakedefine01 {X}\n",
            "notes.txt": X,
            "CHANGELOG.md": "WORKAROUND_ISSUE_8",
        }
    )
    assert list(markers) == [X]
    assert places(markers[X]) == [
        ("CMakeLists.txt", 1, "definition"),
        ("a.hpp", 1, "definition"),
        ("k.s", 1, "definition"),
        (".github/workflows/ci.yml", 1, "use"),
        ("CMakeLists.txt", 3, "use"),
        ("b.cpp", 3, "use"),
        ("b.cpp", 5, "use"),
        ("config.h.in", 1, "use"),
        ("b.cpp", 2, "mention"),
        ("ci/JenkinsfileNightly", 1, "mention"),
        ("k.s", 1, "mention"),
    ]


@pytest.mark.parametrize(
    ("state", "files"),
    [
        ("on", {"a.c": f"#define {X} 1 // 0"}),
        ("on", {"a.c": f"#define {X}\n#ifdef {X}\n#endif"}),
        ("on", {"a.c": f"#ifndef {X}\n#define {X}\n#endif"}),
        ("on", {"a.cmake": f"set({X} TRUE)"}),
        ("on", {"Dockerfile": f"ENV {X}=1"}),
        ("off", {"a.c": f"#define {X} (0U) /* 1 */\n#if !{X}\n#endif"}),
        ("off", {"a.c": OFF, "b.c": f"#define {X} \\\n false\n// #define {X} 1"}),
        ("off", {"a.c": DEFAULT_OFF, "Makefile": f"CFLAGS += -D{X}=0"}),
        ("off", {"a.c": f"#if !defined({X})\n// Off for now.\n#define {X} 0\n#endif"}),
        ("off", {"a.cpp": f"static constexpr bool {X} = false;"}),
        ("off", {"a.py": f"{X} = False\nif {X}:\n    pass"}),
        ("off", {"CMakeLists.txt": f'option({X} "A (b) c" OFF)\nmessage("{X}")\nadd_definitions(-D{X}=${{{X}}})'}),
        ("off", {"k.inc": f".ifndef {X}\n  .set {X},0\n.endif\n.if {X} == 1\n.endif"}),
        ("conditional", {"a.c": f"#define {X} (SDK <= 6001ULL)"}),
        ("conditional", {"a.c": f"#define {X} 0 + SDK"}),
        ("conditional", {"a.c": f"#if {X}\n#endif"}),
        ("conditional", {"a.c": OFF + f"#ifdef _MSC_VER\n#undef {X}\n#define {X} 1\n#endif"}),
        ("conditional", {"a.c": OFF + f"#ifdef {X}\n#endif"}),
        ("conditional", {"a.c": OFF + f"#if A || defined( {X} )\n#endif"}),
        ("conditional", {"a.c": OFF + f"#ifndef {X}\nfast();\n#endif"}),
        ("conditional", {"a.c": DEFAULT_OFF, "b.cpp": f'flags += " -D{X}=1";'}),
        ("conditional", {"a.c": DEFAULT_OFF, "b.cpp": f'flags += "-D{X}=" + std::to_string(on);'}),
        ("conditional", {"a.c": DEFAULT_OFF, "b.cpp": f'auto s = R"(\n// text\n#define {X} 1)";'}),
        ("conditional", {"a.c": DEFAULT_OFF, "gen.py": f'out.write("#define A 1\\n#define {X} 1\\n")'}),
        ("conditional", {"a.c": DEFAULT_OFF, "gen.sh": f"cat >a.h <<EOF\n#define {X} 1\nEOF"}),
        ("conditional", {"a.c": DEFAULT_OFF, "meson.build": f"args += '-D{X}'"}),
        ("conditional", {"a.c": DEFAULT_OFF, "app.vcxproj": f"<Defines>A;{X};B</Defines>".encode("utf-16")}),
        ("conditional", {"a.c": DEFAULT_OFF, "CMakeLists.txt": f"target_compile_definitions(t PRIVATE {X})"}),
        ("conditional", {"CMakeLists.txt": f'option({X} "" OFF)', "CMakePresets.json": f'{{"{X}": "ON"}}'}),
        ("conditional", {"CMakeLists.txt": f'option({X} "" OFF)\nif(DEFINED {X})\nendif()'}),
        ("conditional", {"k.s": f".ifndef {X}\n.set {X},0\n.endif", "a.cpp": f'defsym(o, "{X}", 1);'}),
        ("conditional", {"a.cpp": f"bool {X} = false;\nvoid f() {{ set(&{X}); }}"}),
        ("conditional", {"a.py": f"{X} = False", "b.py": f"a.{X} = True"}),
        ("conditional", {"a.sh": f'{X}=0\n[ -n "${X}" ] && slow'}),
        ("conditional", {"a.c": OFF + f"void f() {{ set_mode({X}); if(mode == {X}) g(); }}"}),
        ("conditional", {"a.cpp": f"constexpr bool {X} = false\n#ifdef OLD\n || true\n#endif\n;"}),
        ("conditional", {"a.cpp": f"constexpr bool {X} = false\n    || old;"}),
        ("conditional", {"a.cpp": f"void run(int n, const bool {X} = false) {{ if({X}) slow(); }}"}),
        ("conditional", {"a.cpp": f"struct A {{ const bool {X} = false; A() : {X}(true) {{ if({X}) f(); }} }};"}),
        ("conditional", {"a.c": DEFAULT_OFF, "gen.py": f'flags = {{"{X}": 0 if new else 1}}'}),
        ("conditional", {"a.py": f"{X} = (False\n  or old)"}),
        ("conditional", {"a.py": f"{X} = False\n{X}, why = detect()\nif {X}: pass"}),
        ("conditional", {"a.py": f"{X} = False\nfrom site import OLD as {X}\nif {X}: pass"}),
        ("conditional", {"a.c": DEFAULT_OFF, "CMakeLists.txt": "add_definitions(-DWORKAROUND_ISSUE_${n}=1)"}),
        ("conditional", {"k.s": f".set {X}, 0\ndefault {X}, 1\n.if {X}\n.endif"}),
        ("conditional", {"a.h": OFF, "b.F90": f"#ifdef {X}\n#endif"}),
        ("off", {"a.c": OFF + f"int f() {{ log({X}); return {X} ? 1 : 2; }}"}),
        ("off", {"a.c": OFF + f"void f() {{\n if(big &&\n {X}) g(); }}", "ci.yml": f"flags: -D{X}=0 -O2"}),
        ("off", {"a.py": f"{X} = False\nif {X}:\n    pass", "b.py": f"from a import {X}, b"}),
        ("mentioned", {"a.c": f"// {X}: pad the buffer\npad();"}),
    ],
)
def test_state(scan, state, files):
    assert scan(files)[X]["state"] == state


@pytest.mark.parametrize("name", [f"DISABLE_{X}", f"LIB_NO_{X}", f"{X}_DISABLED"])
def test_a_negated_name_that_is_off_is_not_dead_code(scan, name):
    assert scan({"a.c": f"#define {name} 0\n#if !{name}\nslow();\n#endif"})[name]["state"] == "conditional"


def test_a_default_helper_belongs_to_its_option(scan):
    markers = scan({"CMakeLists.txt": f'set({X}_DEFAULT OFF)\noption({X} "" ${{{X}_DEFAULT}})'})
    assert (list(markers), markers[X]["state"]) == ([X], "conditional")


def test_namespaces_and_the_word_last(scan):
    names = ["CK_WORKAROUND_SWDEV_12", "NO_UNROLL_SWDEV_12_WORKAROUND", "WORKAROUND_ODD_HEADER_H"]
    assert list(scan({"a.c": "".join(f"#define {name} 1\n" for name in names)})) == names


def test_look_alikes(scan):
    source = f"""
        #ifndef {X}_HPP
        #define {X}_HPP
        #include "{X}.h"
        #if BOOST_WORKAROUND(CC, < 9) || ENABLE_WORKAROUNDS
        #define NAME(n) WORKAROUND_ISSUE_##n
        // WORKAROUND: see the WORKAROUND_* macros and WORKAROUND_ISSUE_<n>
        #endif
        #endif // {X}_HPP
    """
    markers = scan({"a.hpp": source, "image": b"\x7fELF\0\0" + X.encode()})
    assert [marker["name"] for marker in markers.values()] == ["workaround"]  # the comment, and no macro


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_encodings_and_crlf(scan, encoding):
    markers = scan({"déjà vu.c": f"#define {X} \\\r\n 0\r\n// café\r\n".encode(encoding)})
    assert (markers[X]["state"], places(markers[X])) == ("off", [("déjà vu.c", 1, "definition")])


def test_an_excluded_file_has_no_sites_but_can_still_switch_a_macro_on(scan):
    vendored = f"#define {X} 1\n#define WORKAROUND_THEIRS 1"
    markers = scan({"a.c": DEFAULT_OFF, "lib/b.c": vendored, ".github/stopgap.yml": 'exclude: ["lib/**"]'})
    assert (list(markers), markers[X]["state"]) == ([X], "conditional")
    assert {site["path"] for site in markers[X]["sites"]} == {"a.c"}


def test_a_macro_is_one_marker_for_each_area(scan):
    config = "areas: {projects/old: {renumbered: [{before: 2025-01-01, repo: acme/old}]}}"
    markers = scan({"a.c": OFF, "projects/old/a.c": OFF, ".github/stopgap.yml": config})
    refs = {id: marker["links"][0]["ref"] for id, marker in markers.items()}
    assert refs == {X: "acme/widget#7", f"projects/old:{X}": "acme/old#7"}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("b.cpp", 'auto flag = std::string("-DWORKAROUND_ISSUE_") + std::to_string(n);'),
        ("b.cpp", "int on = CAT(WORKAROUND_ISSUE_, N);"),
        ("b.inc", 'for(i = 0 ; i < n ; i++) flags += "-DWORKAROUND_ISSUE_7=1";'),
    ],
)
def test_a_name_that_is_put_together_or_only_seems_commented_may_switch_it_on(scan, path, text):
    header = "#ifndef WORKAROUND_ISSUE_7\n#define WORKAROUND_ISSUE_7 0\n#endif\n#if WORKAROUND_ISSUE_7\n#endif\n"
    assert scan({"a.h": header, path: text})["WORKAROUND_ISSUE_7"]["state"] == "conditional"
