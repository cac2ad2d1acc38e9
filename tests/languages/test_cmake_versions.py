"""CMake's tests of its own version and of the compilers'."""

import random
import subprocess
from textwrap import dedent

import pytest

from tests.support import tools
from tests.support.trees import outcome, rewritten, settled_at, version_tests_in

OLD = "CMAKE_VERSION VERSION_LESS 3.12"
NEW = "CMAKE_VERSION VERSION_GREATER_EQUAL 3.12"
GNU = 'CMAKE_CXX_COMPILER_ID STREQUAL "GNU"'
MINIMUMS = {"cmake": "3.16", "gcc": "9", "clang": "8"}


def found_in(text, path="CMakeLists.txt", **others):
    return version_tests_in({path: text, **others}, path)


@pytest.mark.parametrize(
    ("condition", "result"),
    [
        (OLD, False),
        (f"NOT ({OLD})", True),
        ('"${CMAKE_VERSION}" VERSION_LESS "3.16.0"', False),
        ("3.16 VERSION_LESS_EQUAL ${CMAKE_VERSION}", True),
        ("CMAKE_VERSION VERSION_LESS_EQUAL 3.16", []),
        ("CMAKE_VERSION VERSION_GREATER 3.16", []),
        ("CMAKE_VERSION VERSION_GREATER 3.15", True),
        ("CMAKE_VERSION VERSION_EQUAL 3.9", False),
        ("CMAKE_VERSION VERSION_LESS 3.16.1", []),
        ("${CMAKE_MAJOR_VERSION}.${CMAKE_MINOR_VERSION} VERSION_GREATER 3.15", True),
        ("CMAKE_MAJOR_VERSION LESS 3", False),
        ("CMAKE_MAJOR_VERSION GREATER 3", []),
        (f"WIN32 AND {OLD}", False),
        (f"WIN32 OR {OLD}", [OLD]),
        (f"{OLD} AND A OR B", [f"{OLD} AND A"]),
        (f"A OR B AND {OLD}", False),
        (f"{GNU} AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 9", False),
        (f"(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 5) AND ({GNU})", False),
        (f"{GNU} AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 9.1", []),
        ('CMAKE_C_COMPILER_ID MATCHES "^Clang$" AND CMAKE_C_COMPILER_VERSION VERSION_LESS 7', False),
    ],
)
def test_what_a_condition_comes_to(condition, result):
    (found,) = found_in(f"if({condition})\nendif()\n")
    assert outcome(found, **MINIMUMS) == result


@pytest.mark.parametrize(
    "condition",
    [
        '"CMAKE_VERSION" VERSION_LESS 3.12',
        "CMAKE_VERSION LESS 3.9",
        "CMAKE_VERSION STRLESS 3.9",
        "CMAKE_VERSION VERSION_LESS ${WANTED}",
        "MY_CMAKE_VERSION VERSION_LESS 3",
        f"{OLD} AND ${{ARGN}}",
        f"A AND B OR C AND {OLD}",
        "CMAKE_CXX_COMPILER_VERSION VERSION_LESS 5",
        f"{GNU} OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 5",
        f"NOT {GNU} AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 5",
        f"{GNU} AND CMAKE_C_COMPILER_VERSION VERSION_LESS 5",
        'CMAKE_CXX_COMPILER_ID MATCHES "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 5',
        "MSVC AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 19",
    ],
)
def test_what_is_not_known_to_compare_a_version(condition):
    assert not found_in(f"if({condition})\nendif()\n")


def test_a_branch_around_it_can_name_the_compiler():
    inner = "  if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 9)\n  endif()\n"
    text = f'if({GNU})\n{inner}elseif(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")\n{inner}else()\n{inner}endif()\n'
    assert [(one.line, outcome(one, **MINIMUMS)) for one in found_in(text)] == [(2, False), (5, [])]


def test_the_same_words_for_two_compilers_are_not_taken_for_each_other():
    later = "CMAKE_CXX_COMPILER_VERSION VERSION_GREATER 8.5"
    (found,) = found_in(f'if(({GNU} AND {later}) OR (CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND {later}))\nendif()')
    assert outcome(found, **MINIMUMS) == []


TEST = f"if({OLD})\n  set(A 1)\nendif()\n"
REQUIRES = "cmake_minimum_required(VERSION 3.16)\n"
LOADS = f"{REQUIRES}include(cmake/Old.cmake)\n"


@pytest.mark.parametrize(
    ("path", "text", "root", "why"),
    [
        ("lib/CMakeLists.txt", TEST, REQUIRES, ""),
        ("lib/CMakeLists.txt", TEST + REQUIRES, "", "before"),
        ("lib/CMakeLists.txt", f"set(CMAKE_VERSION 2.8)\n{TEST}", "", "sets the version"),
        ("lib/CMakeLists.txt", f'if({OLD})\n  message(FATAL_ERROR "No")\nendif()', "", "upgrade"),
        ("lib/CMakeLists.txt", f'if({NEW})\nelse()\n  message(WARNING "No")\nendif()', "", "upgrade"),
        ("lib/CMakeLists.txt", f'if({OLD})\nif(A)\n message(WARNING "A needs 3.12")\nendif()\nendif()', "", "upgrade"),
        ("lib/CMakeLists.txt", f'if({OLD})\nif(A)\n message(WARNING "No zlib")\nendif()\nendif()', "", ""),
        ("cmake/Old.cmake", TEST, f"{LOADS}install(DIRECTORY include/ DESTINATION cmake)", ""),
        ("cmake/Old.cmake", TEST, f"include(Old)\n{REQUIRES}", "included"),
        ("cmake/Old.cmake", TEST, f"{LOADS}install(FILES cmake/Old.cmake DESTINATION lib)", "other projects"),
        ("cmake/Old.cmake", TEST, f"{LOADS}install(DIRECTORY ${{TOP}}/cmake/ DESTINATION lib)", "other projects"),
        ("cmake/Old.cmake", TEST, f'{LOADS}file(GLOB modules "cmake/*.cmake")', "other projects"),
        ("cmake/Old.cmake", REQUIRES + TEST, LOADS, "of its own"),
        ("cmake/widgetConfig.cmake.in", TEST, REQUIRES, "other projects"),
        ("cmake/widget-config.cmake", TEST, REQUIRES, "other projects"),
    ],
)
def test_what_is_meant_to_stay(path, text, root, why):
    (found,) = version_tests_in({path: text, "CMakeLists.txt": root}, path)
    assert why in found.test.stays
    assert bool(why) == bool(found.test.stays)


@pytest.mark.parametrize(
    "includer",
    [
        {"cmake/widgetConfig.cmake.in": "include(${CMAKE_CURRENT_LIST_DIR}/Old.cmake)"},
        {"lib/CMakeLists.txt": "cmake_minimum_required(VERSION 3.5)\ninclude(../cmake/Old.cmake)"},
    ],
)
def test_a_module_stays_if_an_older_cmake_may_include_it(includer):
    (found,) = found_in(TEST, "cmake/Old.cmake", **{"CMakeLists.txt": LOADS}, **includer)
    assert "include" in found.test.stays


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"a()\n\n# For 3.12.\nif({OLD})\n  old()\nendif()\n\nb()\n", "a()\n\nb()\n"),
        (f"if({OLD})\n  old()\nelse()\n  new(\n    A)\nendif()\n", "new(\n  A)\n"),
        (f"if({NEW})\n  new()\nelseif(A)\n  old()\nendif()\n", "new()\n"),
        (f"if({OLD})\n  old()\nelseif(A)\n  a()\nendif({OLD})\n", "if(A)\n  a()\nendif()\n"),
        (f"if(A)\n  a()\nelseif({NEW})\n  b()\nelse()\n  c()\nendif()\n", "if(A)\n  a()\nelse()\n  b()\nendif()\n"),
        (f"if(A AND\n   {NEW})\n  a()\nendif(A AND {NEW})\n", "if(A)\n  a()\nendif()\n"),
        (f"if(({NEW} AND A) OR {OLD} OR B)\nendif()\n", "if(A OR B)\nendif()\n"),
        (f"if(NOT(A OR {OLD}))\nendif()\n", "if(NOT(A))\nendif()\n"),
    ],
)
def test_the_live_side_stays(before, after):
    (found,) = found_in(before)
    assert rewritten(found, **MINIMUMS) == after


def random_condition(chance, depth=0):
    if depth < 2 and chance.random() < 0.6:
        operands = [random_condition(chance, depth + 1) for _ in range(chance.randint(2, 3))]
        text = operands[0] + "".join(f" {chance.choice(['AND', 'OR'])} {operand}" for operand in operands[1:])
        return f"{chance.choice(['', 'NOT '])}({text})"
    if chance.random() < 0.3:
        return chance.choice(["A", "NOT A"])
    subject = chance.choice(["CMAKE_VERSION", "${CMAKE_MAJOR_VERSION}.${CMAKE_MINOR_VERSION}"])
    sign = chance.choice(["LESS", "LESS_EQUAL", "EQUAL", "GREATER", "GREATER_EQUAL"])
    version = chance.choice(["3", "3.9", "3.15", "3.16", "3.16.1", "3.16.2", "3.17"])
    return f"{chance.choice(['', 'NOT '])}{subject} VERSION_{sign} {version}"


@pytest.mark.tool
def test_the_real_cmake_takes_the_same_branches_after_a_patch(tmp_path):
    chance = random.Random(7)
    scripts = {"before": "", "after": ""}
    for number in range(250):
        text = f"if({random_condition(chance)})\n  string(APPEND TAKEN {number},)\nelse()\n  set(B 1)\nendif()\n"
        for found in found_in(text):
            if settled_at(found, cmake="3.16.1").parts:
                scripts["before"] += text
                scripts["after"] += rewritten(found, cmake="3.16.1")
    assert scripts["before"].count("endif") > 100
    loop = dedent("""\
        cmake_minimum_required(VERSION 3.10)
        foreach(CMAKE_VERSION 3.16.1 3.16.2 3.16.9 3.17.0 3.17.1 4.0.0)
        string(REGEX MATCH "^[0-9]+" CMAKE_MAJOR_VERSION ${CMAKE_VERSION})
        string(REGEX REPLACE "^[0-9]+.([0-9]+).*" "\\\\1" CMAKE_MINOR_VERSION ${CMAKE_VERSION})
        foreach(A 0 1)
        @BODY@
        endforeach()
        endforeach()
        message("${TAKEN}")
        """)
    taken = {}
    for name, body in scripts.items():
        (tmp_path / name).write_text(loop.replace("@BODY@", body))
        taken[name] = subprocess.run([tools.program("cmake"), "-P", tmp_path / name], capture_output=True, check=True)
    assert taken["after"].stderr == taken["before"].stderr != b"\n"
