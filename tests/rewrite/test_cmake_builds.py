"""A patch of CMake files leaves no name undeclared, and nothing that only the removed commands used."""

import subprocess

import pytest

from bot.languages.cmake.leftovers import syntax_error
from bot.rewrite.edits import CannotRewrite
from bot.scan.files import source_of
from tests.support.removals import finished, without
from tests.support.tools import program

LISTS = "CMakeLists.txt"
# What the dead branch holds, and a use of it at which CMake stops.
NEEDED = [
    ("function(pad)\nendfunction()", "pad()"),
    ("macro(Pad)\nendmacro()", "PAD()"),
    ("add_library(pad INTERFACE)", "target_compile_options(pad INTERFACE -O0)"),
    ("add_custom_target(pad)", "add_custom_target(top)\nadd_dependencies(top pad)"),
    ("add_custom_target(pad)", "add_custom_command(TARGET pad POST_BUILD COMMAND true)"),
    ("add_test(NAME pad COMMAND true)", "set_tests_properties(pad PROPERTIES TIMEOUT 1)"),
    ("set(pad 1)", "math(EXPR size ${pad})"),
]
SOUND = [
    ("set(pad 1)\nelse()\nset(pad 0)", "message(${pad})"),
    ("set(pad 1)", "list(APPEND pad 2)\nmessage(${pad})"),
    ('set(flags "${flags} -O0")', 'message("${flags}")'),
    ("set(CMAKE_CXX_FLAGS -O0)", 'message("${CMAKE_CXX_FLAGS}")'),
    ("add_library(pad INTERFACE)", "if(TARGET pad)\ntarget_compile_options(pad INTERFACE -O0)\nendif()"),
    ("add_library(pad INTERFACE)", "message(pad)"),
    ("function(pad)\nendfunction()", "if(COMMAND pad)\npad()\nendif()"),
    ('option(pad "" ON)', "if(pad)\nmessage(a)\nendif()"),
]


def with_branch(dead, after, before=""):
    return f"{before}if(WA)\n{dead}\nendif()\n{after}\n"


def patched(text, path=LISTS, **others):
    return finished({path: text} | others)[path].source.text


@pytest.mark.parametrize(("dead", "use"), [*NEEDED, ("add_executable(pad a.c)", "set(a $<TARGET_FILE:pad>)")])
def test_a_use_of_what_only_the_dead_branch_declares_refuses_the_patch(dead, use):
    with pytest.raises(CannotRewrite, match=r"(?i)^sub/CMakeLists.txt:\d: `pad` is still used here"):
        finished({LISTS: with_branch(dead, ""), f"sub/{LISTS}": use})


@pytest.mark.parametrize(("dead", "use"), SOUND)
def test_what_is_declared_elsewhere_or_only_asked_about_does_not(dead, use):
    assert patched(with_branch(dead, use)) == without(with_branch(dead, use), LISTS)


@pytest.mark.parametrize(
    "text",
    [
        with_branch("message(${pad})", "rest()", "set(pad 4)\n"),
        with_branch("pad()", "rest()", "set(by 4)\nfunction(pad)\n  message(${by})\nendfunction()\n\n"),
        with_branch("message(${PAD})", "rest()", "if(WIN32)\n  set(PAD 4)\nendif()\n"),
        with_branch("set(slow ON)", "if(slow)\n  message(a)\nelse()\n  rest()\nendif()"),
    ],
)
def test_what_only_the_dead_branch_used_goes(text):
    assert patched(text) == "rest()\n"


@pytest.mark.parametrize(
    ("path", "before", "after", "others"),
    [
        (LISTS, "set(PAD 4)\nset(idle 1)\n", "find_package(Lib)", {}),
        (LISTS, 'set(PAD 4 CACHE STRING "")\n', "", {}),
        (LISTS, "set(PAD 4)\n", "", {"config.h.in": "#define PAD @PAD@"}),
        (LISTS, "set(PAD 4)\n", "message(${P${rest}})", {}),
        ("tools.cmake", "set(PAD 4)\n", "", {}),
    ],
)
def test_what_may_be_read_elsewhere_stays(path, before, after, others):
    text = with_branch("message(${PAD})", after, before)
    assert patched(text, path, **others) == without(text, path)


@pytest.mark.parametrize(
    ("text", "offset"),
    [
        ("if(a)\nelse()\nforeach(b)\nendforeach()\nendif() # end\n", None),
        ("a()\nif(b)\n", 4),
        ("a()\nelse()\n", 4),
        ("if(a)\nendforeach()\n", 6),
        ("a()\nb(c\n", 4),
        ("a() b\n", 3),
    ],
)
def test_where_a_file_does_not_parse(text, offset):
    assert syntax_error(source_of(LISTS, text.encode())) == offset


def configures(folder, text, *options):
    folder.mkdir()
    (folder / LISTS).write_text(f"cmake_minimum_required(VERSION 3.16)\nproject(p NONE)\nenable_testing()\n{text}")
    command = [program("cmake"), "-S", folder, "-B", folder / "build", *options]
    return subprocess.run(command, capture_output=True).returncode == 0


@pytest.mark.tool
def test_cmake_agrees(tmp_path):
    for number, case in enumerate(NEEDED):
        assert configures(tmp_path / f"on{number}", with_branch(*case), "-DWA=1"), case
        assert not configures(tmp_path / f"off{number}", with_branch(*case)), case
    for number, case in enumerate(SOUND):
        assert configures(tmp_path / f"sound{number}", patched(with_branch(*case))), case
