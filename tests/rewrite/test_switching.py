import pytest

from bot.rewrite.edits import CannotRewrite, edited
from bot.rewrite.switching import switched_off
from bot.scan.files import source_of


def off(path, text):
    return edited(text.encode(), switched_off(source_of(path, text.encode()), "WA")).decode()


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.c", "#define WA (V < 5) // why\n#if WA\n", "#define WA 0 // why\n#if WA\n"),
        ("a.c", "#define WA\n\nint a;\n#ifdef WA\n#elif !defined(WA)\n", "#define WA 0\n\nint a;\n#if 0\n#elif !0\n"),
        ("a.c", "#ifndef WA\n#define WA 1\n#endif\n", "#ifndef WA\n#define WA 0\n#endif\n"),
        ("a.h.in", "#cmakedefine01 WA\n", "#cmakedefine01 WA\n"),
        ("a.cpp", "constexpr bool WA = true;\n", "constexpr bool WA = false;\n"),
        ("a.cpp", "constexpr bool WA = V < 5;\n", "constexpr bool WA = false;\n"),
        ("a.cpp", 'f("-DWA=1 -DWA");\n', 'f("-DWA=0 -DWA=0");\n'),
        ("a.cmake", 'option(WA "" ON)\n', 'option(WA "" ON)\nset(WA OFF)\n'),
        ("a.cmake", "set(WA ${A} PARENT_SCOPE)\n", "set(WA OFF PARENT_SCOPE)\n"),
        ("a.cmake", "add_definitions(-DWA=1)\n", "add_definitions(-DWA=0)\n"),
        ("a.cmake", "target_compile_definitions(t PRIVATE WA)\n", "target_compile_definitions(t PRIVATE WA=0)\n"),
        ("a.sh", "cmake -DWA:BOOL=ON ..\n", "cmake -DWA:BOOL=OFF ..\n"),
        ("a.py", "WA = True\n", "WA = False\n"),
    ],
)
def test_a_macro_is_switched_off_and_its_code_stays(path, before, after):
    assert off(path, before) == after


@pytest.mark.parametrize(
    ("path", "text"),
    [("a.c", "#define WA(x) x\n"), ("a.sh", "cc -DWA=$(probe)\n"), ("a.cmake", 'check_c_compiler_flag("-x" WA)\n')],
)
def test_what_cannot_be_switched_off_is_refused(path, text):
    with pytest.raises(CannotRewrite, match=f"{path}:1"):
        off(path, text)
