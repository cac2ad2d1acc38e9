"""What an `#if` or a line of lit comes to with the compilers' minimums, and what is left of it."""

from types import SimpleNamespace

import pytest

from bot import languages, rulebook
from bot.assess.floors import Floor, Floors
from bot.config import Config, ConfigError
from bot.config.parse import parse_config
from bot.evidence.floors import configured_floors
from bot.syntax.compilers import families
from bot.syntax.macros.switch import Unresolved
from bot.syntax.wrappers import name_of
from tests.support.compilers import ALL, config_of, files_of, found_in, patched, result_of

GCC = "defined(__GNUC__) && !defined(__clang__)"
OLD = "defined(_MSC_VER) && _MSC_VER < 1900"
NEW = "!defined(_MSC_VER) || _MSC_VER >= 1900"


def result(condition, versions=ALL):
    (found,) = found_in(f"#if {condition}\nint a;\n#endif\n", versions)
    return result_of(found, versions)


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        (f"{GCC} && __GNUC__ < 9", False),
        (f"{GCC} && __GNUC__ <= 9", None),
        (f"{GCC} && __GNUC__ == 9 && __GNUC_MINOR__ < 3", False),
        (f"{GCC} && __GNUC_MINOR__ < 3", None),
        (f"{GCC} && __GNUC__ * 100 + __GNUC_MINOR__ < 903", False),
        ("defined(__GNUC__) && __GNUC__ < 6", None),  # Clang says 4
        ("defined(__GNUC__) && __GNUC__ < 4", False),
        ("__GNUC__ == 4 && __GNUC_MINOR__ == 8", False),
        ("__GNUC__ < 3", None),  # to MSVC it is 0
        ("__GNUC__ >= 4 || defined(__clang__) || defined(_MSC_VER)", None),  # some compilers are none of these
        (f"{GCC} && defined(__INTEL_COMPILER) && __GNUC__ < 5", None),
        (f"{GCC} && !defined(__INTEL_COMPILER) && __GNUC__ < 5", False),
        ("defined(__clang__) && __clang_major__ < 14", False),
        ("defined(__apple_build_version__) && __clang_major__ < 14", None),
        ("defined(__clang__) && !defined(__apple_build_version__) && __clang_major__ < 14", False),
        (OLD, False),
        (NEW, True),
        ("defined(_MSC_VER) && _MSC_VER <= 1929", None),
        ("defined(_MSC_FULL_VER) && _MSC_FULL_VER < 192900000", False),
        ("defined(_MSC_VER) && defined(__clang__) && __clang_major__ == 15", None),  # clang-cl
        (f"({OLD}) || defined(SLOW)", [f"({OLD})"]),
        ("defined(__NVCC__) && __CUDACC_VER_MAJOR__ < 12", False),
        ("defined(__CUDACC__) && __CUDACC_VER_MAJOR__ < 12", None),  # Clang compiles CUDA too
        ("defined(__CUDACC__) && !defined(__clang__) && __CUDACC_VER_MAJOR__ < 12", False),
        ("__CUDACC_VER_MAJOR__ >= 11", None),
        ("CUDA_VERSION < 12010", None),
        ("defined(CUDA_VERSION) && CUDA_VERSION < 12010", False),
        ("defined(HIP_VERSION) && HIP_VERSION < 60200000", False),
        ("defined(HIP_VERSION) && HIP_VERSION < 60241134", None),
        ("HIP_VERSION_MAJOR == 6 && HIP_VERSION_MINOR < 2", False),
        ("BOOST_WORKAROUND(BOOST_MSVC, <= 1900)", False),
        ("!BOOST_WORKAROUND(__GNUC__, < 3)", True),
        ("BOOST_WORKAROUND(__GNUC__, == 4)", None),
        ("BOOST_WORKAROUND(BOOST_GCC, < 50000)", False),
        ("BOOST_WORKAROUND(BOOST_MSVC, >= 1400)", None),
        ("BOOST_WORKAROUND(BOOST_MSVC, < 1400) || BOOST_WORKAROUND(BOOST_MSVC, BOOST_TESTED_AT(1500))",
         ["BOOST_WORKAROUND(BOOST_MSVC, < 1400)"]),
        ("defined(BOOST_CLANG_VERSION) && BOOST_CLANG_VERSION < 140000", False),
        ("_CCCL_COMPILER(GCC, <, 9)", False),
        ("_CCCL_COMPILER(GCC, >=, 7)", None),
        ("TEST_COMPILER(MSVC, <, 19, 29)", False),
        ("_CCCL_COMPILER(MSVC2019)", None),
        ("TEST_CUDA_COMPILER(NVCC, ==, 12, 0)", False),
        ("_CCCL_CUDA_COMPILER(CLANG, <, 14)", False),
        ("_CCCL_CUDACC_BELOW(12, 1)", False),
        ("_CCCL_CTK_AT_LEAST(12, 0)", None),
    ],
)  # fmt: skip
def test_what_a_condition_comes_to(condition, expected):
    assert result(condition) == expected


@pytest.mark.parametrize(
    ("versions", "condition", "expected"),
    [
        ("msvc: {minimum: 1929}", OLD, False),
        ("msvc: {minimum: 1929}", "defined(_MSC_VER) && _MSC_VER < 1930", None),
        ("msvc: {minimum: 2019}", OLD, None),  # a year is no version of the compiler
        ("gcc: {minimum: 9}", f"{GCC} && __GNUC__ < 5 || {OLD}", [f"{GCC} && __GNUC__ < 5"]),
        ("clang: {minimum: 16}", "defined(__clang__) && __clang_major__ < 16", None),  # Apple's 15 is LLVM 16
        ("clang: {minimum: 16}", "defined(__clang__) && __clang_major__ < 15", False),
        ("clang: {minimum: 14}, apple-clang: {minimum: 12}", "defined(__clang__) && __clang_major__ < 13", None),
        ("apple-clang: {minimum: 13}", "defined(__apple_build_version__) && __clang_major__ < 13", False),
        ("cuda: {minimum: 12, macros: {CUDA_VERSION: major * 1000}}", "CUDA_VERSION >= 11000", True),
        ("sdk: {minimum: 3, macros: {SDK: major}}", "SDK < 3", False),
        ("gcc: {minimum: 9, wrappers: {V: __GNUC__ * 100}}", f"{GCC} && V < 900", False),
        ("gcc: {minimum: 9, wrappers: {V: __GNUC__, defined(V): defined(__GNUC__)}}", "defined V && V < 4", False),
        (f"gcc: {{minimum: 9, wrappers: {{'BELOW(x)': {GCC} && __GNUC__ < x}}}}", "BELOW((4 + 1))", False),
        ("gcc: {minimum: 9, wrappers: {V: V + V + V + __GNUC__}}", "V == 3", None),
    ],
)
def test_the_config_decides(versions, condition, expected):
    assert result(condition, versions) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#ifdef _MSC_VER\n#if _MSC_VER >= 1900\n#endif\n#endif\n", True),
        ("#ifdef __clang__\n#elif !defined(__GNUC__)\n#elif __GNUC__ < 9\n#endif\n", False),
        ("#ifdef __clang__\n#elif __GNUC__ < 9\n#endif\n", None),
        (f"#if {OLD}\n#if _MSC_VER < 1400\n#endif\n#endif\n", None),  # it goes with the branch around it
        ("#include <cuda.h>\n#if CUDA_VERSION >= 11000\n#endif\n", True),
        ("#if GPU\n#include <cuda.h>\n#endif\n#if CUDA_VERSION >= 11000\n#endif\n", None),
        (f"#ifndef CUDA_VERSION\n#include <gpu.h>\n#if CUDA_VERSION > 13000 || {OLD}\n#endif\n#endif\n", [OLD]),
        (f"#if {OLD}\nLIB_COMPILER_DEPRECATION(MSVC 2015);\n#endif\n", "stays"),
        (f"#if {OLD}\nLIB_DISABLE_WARNING(4127)\n#endif\n", False),
        (f"#if {OLD}\n#error no\n#endif\n", "stays"),
        (f"#if {OLD}\n#ifndef QUIET\n#pragma message(\"too old\")\n#endif\n#endif\n", "stays"),
        (f"#if {NEW}\nint a;\n#else\nstatic_assert(false, \"no\");\n#endif\n", "stays"),
        (f"#if {OLD}\n#define BAD\n#endif\n#ifdef BAD\n#error no\n#endif\n", "stays"),
        (f"#if {NEW}\n#ifndef CPU\n#error Name a processor\n#endif\n#endif\n", True),
        (f"#define _MSC_VER 1200\n#if {OLD}\n#endif\n", "stays"),
        (f"// #define _MSC_VER 1200\n#if {OLD}\n#endif\n", False),
    ],
)  # fmt: skip
def test_what_stands_around_it_counts(text, expected):
    assert result_of(found_in(text)[-1]) == expected


def test_a_macro_is_not_sure_if_another_file_redefines_it_or_a_driver_compiles_it():
    text = f"#if {OLD}\n#endif\n"
    assert result_of(found_in(text, others={"b.h": "#undef _MSC_VER\n"})[0]) == "stays"
    assert result_of(found_in(text, path="a.cl")[0]) == "stays"
    boost = {"boost/config/compiler/visualc.hpp": "#define BOOST_MSVC _MSC_VER\n"}
    assert result_of(found_in("#if BOOST_MSVC == 1400\n#endif\n", others=boost)[0]) is False


@pytest.mark.parametrize(
    "text",
    ["#ifdef _MSC_VER\n#endif\n", "#if _MSC_VER&&X<3\n#endif\n", f"#if {OLD}\n", f"/*\n#if {OLD}\n#endif */"],
)
def test_these_test_no_version(text):
    assert found_in(text) == []


@pytest.mark.parametrize("config", [Config(), config_of("python: {minimum: 3.10}")])
@pytest.mark.parametrize("skip", ["", "XFAIL"])
def test_with_no_compiler_s_minimum_nothing_is_searched_for(config, skip):
    asked = []
    files = SimpleNamespace(config=config, paths=["a.c"], having=lambda needles: asked.extend(needles) or [])
    assert (list(languages.language_of_skip(skip, "a.c").versions.tests(files)), asked) == ([], [])


def test_a_search_finds_every_built_in_macro():
    for family in families():
        assert all(any(needle in macro for needle in family.needles) for macro in family.macros - family.posers)
    for group in rulebook.load("compilers")["wrappers"]:
        assert all(any(needle in name_of(form) for needle in group["needles"]) for form in group["meanings"])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"a\n#if {OLD}\nb\n#endif\nc\n", "a\nc\n"),
        (f"#if {OLD}\na\n#else // ^^^ old ^^^ / vvv new vvv\nb\n#endif // {OLD}\n", "b\n"),
        (f"#if {NEW} // quick\na\n#elif X\nb\n#else\nc\n#endif\n", "// quick\na\n"),
        (f"#if {OLD}\na\n#elif X\nb\n#endif // _MSC_VER\n", "#if X\nb\n#endif\n"),
        (f"#if X\na\n#elif {NEW}\nb\n#else\nc\n#endif\n", "#if X\na\n#else\nb\n#endif\n"),
        (f"#if X || \\\n  ({OLD})\na\n#endif\n", "#if X\na\n#endif\n"),
        (f"#if({NEW}) && X\na\n#endif // ({NEW}) && X\n", "#if X\na\n#endif // X\n"),
        (f"#if !(({OLD}) || X) && Y\na\n#endif\n", "#if !X && Y\na\n#endif\n"),
        ("// XFAIL: gcc-7, gcc-12,clang-9\n", "// XFAIL: gcc-12\n"),
        ("/* XFAIL: !gcc-7 && target={{.*(a|b),.*}} */\n", "/* XFAIL: target={{.*(a|b),.*}} */\n"),
        ("// XFAIL: (nvcc-11 || nvcc-12.1) && c++17, gcc-8 && x\n", "// XFAIL: nvcc-12.1 && c++17\n"),
    ],
)
def test_what_is_left(before, after):
    assert patched(found_in(before)[0]) == after


def test_a_comment_inside_the_condition_is_not_lost():
    with pytest.raises(Unresolved, match="comment"):
        patched(found_in(f"#if X /* why */ || ({OLD})\na\n#endif\n")[0])


@pytest.mark.parametrize(
    ("features", "expected"),
    [
        ("gcc-7, clang-9 || msvc-19.16, nvcc-11.2", False),
        ("gcc-9", None),
        ("gcc-9.2", False),
        ("gcc-9.3", None),
        ("msvc-19", None),
        ("nvcc-12.0.76", False),
        ("apple-clang-9", None),
        ("clang-9 && linux", False),
        ("!gcc-7", True),
        ("gcc-7, gcc-12, libgcc-3", ["gcc-7"]),
    ],
)
def test_what_features_come_to(features, expected):
    (found,) = found_in(f"// XFAIL: {features}\n")
    assert (found.skip_line, result_of(found)) == (1, expected)


@pytest.mark.parametrize("lines", ["gcc", "gcc-7 || \\\n// XFAIL: gcc-8", "gcc-7 gcc-8", "gcc-4.{{.*}}", "gcc-7 & x"])
def test_features_that_cannot_be_read_prove_nothing(lines):
    assert found_in(f"// RUN: true\n// XFAIL: {lines}\n") == []


def test_a_tree_s_own_macros_are_suggested_as_wrappers():
    text = """
        #ifdef __GNUC__
        #define V (__GNUC__ * 100 + \\
                   __GNUC_MINOR__)
        #define FROM(MAJOR) (__GNUC__ >= MAJOR)
        #else
        #define FROM(MAJOR) 0
        #endif
        #define TWO _MSC_VER
        #define TWO __GNUC__
        #define OTHER 3
    """
    assert list(languages.language_of("a.c").versions.wrappers(files_of({"a.h": text}))) == [
        ("gcc", "FROM(major)", "(defined __GNUC__) ? (__GNUC__ >= major) : 0"),
        ("gcc", "V", "(defined __GNUC__) ? (__GNUC__ * 100 + __GNUC_MINOR__) : 0"),
        ("gcc", "defined(V)", "(defined __GNUC__)"),
    ]


@pytest.mark.parametrize(
    ("wrapper", "fault"),
    [("'a b': 1", "must be a macro"), ("defined: 1", "must be a macro"), ("V: (1", "must be an expression")],
)
def test_a_wrong_wrapper_is_an_error(wrapper, fault):
    with pytest.raises(ConfigError, match=fault):
        config_of(f"gcc: {{minimum: 9, wrappers: {{{wrapper}}}}}")


def test_a_minimum_has_the_line_that_gives_it_and_to_move_it_changes_nothing():
    text = b"versions:\n  gcc:\n    minimum: 9\nareas:\n  old:\n    versions: {gcc: {minimum: 5}}\n"
    config = parse_config(text, "name", "ci/stopgap.yml")
    floors = configured_floors(SimpleNamespace(config=config))
    assert [floor.place for floor in floors.all] == ["ci/stopgap.yml:3", "ci/stopgap.yml:6"]
    assert config == parse_config(b"\n" + text, "name")


def test_a_number_that_is_no_compiler_s_version_is_warned_of():
    floor = Floor("msvc", minimum="2019", path="c.yml", line=2)
    assert (floor.reaches("19.17"), floor.reaches("2017")) == (None, True)
    assert Floors({"msvc": floor}).warnings[0].startswith("c.yml:2: msvc 2019 is no version")
