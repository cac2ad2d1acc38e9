"""Workarounds that an environment variable switches. The side that runs with the variable on is the workaround."""

import subprocess

import pytest

from bot.rewrite.edits import CannotRewrite
from tests.support.removals import without
from tests.support.tools import program

GET = 'getenv("WA")'
ON_IN_C = [
    GET,
    f"std::{GET} != nullptr",
    f"NULL != {GET}",
    f"{GET} && atoi({GET})",
    f"{GET} != NULL && atoi({GET}) > 0",
    f'{GET} && !strcmp({GET}, "1")',
    f'!{GET} || strcmp({GET}, "0") != 0',
    f"{GET} == nullptr || {GET}[0] != '0'",
    f'{GET} && std::string({GET}) == "1"',
]
ON_IN_PYTHON = [
    'os.getenv("WA")',
    '"WA" in os.environ',
    'os.environ.get("WA") is not None',
    'os.environ.get("WA", "1") != "0"',
    'os.getenv("WA", "").lower() in ("1", "true")',
    'os.getenv("WA", default="on") not in {"0", "off"}',
    'bool(int(os.getenv("WA", 0)))',
]


def c_function(condition):
    return f"void f() {{\n  if({condition})\n    slow();\n  else\n    fast();\n}}\n"


@pytest.mark.parametrize("condition", [*ON_IN_C, '!env::disabled("WA")', 'IsEnvVarEnabled("WA")'])
def test_the_side_that_c_takes_with_the_variable_on_goes(condition):
    assert without(c_function(condition)) == "void f() {\n  fast();\n}\n"
    assert without(c_function(condition), keep=True) == "void f() {\n  slow();\n}\n"
    assert without(c_function(f"!({condition})")) == "void f() {\n  slow();\n}\n"


@pytest.mark.parametrize("condition", ON_IN_PYTHON)
def test_the_side_that_python_takes_with_the_variable_on_goes(condition):
    text = f"if {condition}:\n    slow()\nelse:\n    fast()\nif big and not ({condition}):\n    more()\n"
    assert without(text, "a.py") == "fast()\nif big:\n    more()\n"
    assert without(text, "a.py", keep=True) == "slow()\n"


@pytest.mark.tool
def test_compiled_with_the_variable_on_each_condition_holds(tmp_path):
    checks = "".join(f"if(!({condition})) return 1;\n" for condition in ON_IN_C)
    (tmp_path / "a.cpp").write_text(
        f"#include <cstdlib>\n#include <cstring>\n#include <string>\nint main() {{{checks}}}"
    )
    subprocess.run([program("g++"), "a.cpp"], cwd=tmp_path, check=True)
    assert subprocess.run([tmp_path / "a.out"], env={"WA": "1"}, check=False).returncode == 0


@pytest.mark.parametrize(
    ("path", "text", "left"),
    [
        ("a.cpp", f"static const bool slow = {GET} != nullptr;\n", "static const bool slow = false;\n"),
        ("a.cpp", f"const bool WA = {GET} != nullptr;\n" + c_function("WA"), "void f() {\n  fast();\n}\n"),
        ("a.py", 'WA = os.getenv("WA") == "1"\nrun(1 if WA else 8, safe=WA)\n', "run(8, safe=False)\n"),
        ("a.py", 'fast = os.getenv("WA") == "0"\n', "fast = True\n"),
    ],
)
def test_what_is_left(path, text, left):
    assert without(text, path) == left


@pytest.mark.parametrize(
    ("path", "text", "why"),
    [
        ("a.c", f"void f() {{ const char *v = {GET}; if (v) slow(); }}", "stands in a string"),
        ("a.c", f"void f() {{ if ({GET}) use({GET}); }}", "not plain how"),
        ("a.c", f"void f() {{ if (({GET})[0]) slow(); }}", "stands in a string"),
        ("a.c", f"void f() {{ if ({GET}) {{ if (!atoi({GET})) fast(); }} }}", "whether the variable is set"),
        ("a.c", c_function(f"a && !{GET} || atoi({GET})"), "whether the variable is set"),
        ("a.c", c_function(f'!strcmp({GET}, "fast")'), "not plainly on or off"),
        ("a.c", c_function(f"atoi({GET}) == 2"), "not plainly on or off"),
        ("a.c", 'void f() {\n  setenv("WA", "0", 1);\n}\n', "stands in a string"),
        ("a.cpp", f"const bool WA = !{GET};\n", "is on when the variable is off"),
        ("a.py", 'if os.getenv("WA", "1"):\n    slow()\n', "stands in a string"),
        ("a.py", 'if "WA" in os.environ:\n    level = os.environ["WA"]\n', "not plain how"),
        ("a.py", 'if "WA" in os.environ and os.environ["WA"] == "0":\n    fast()\n', "whether the variable is set"),
        ("a.py", 'if start() and os.getenv("WA"):\n    slow()\n', "may have an effect"),
        ("a.py", 'WA = os.getenv("WA") == "0"\nif WA:\n    fast()\n', "not plain how"),
        ("a.py", 'WA = os.getenv("WA") == "1"\nif old:\n    WA = True\n', "not plain how"),
        ("a.py", '@pytest.mark.skipif("WA" in os.environ, reason="")\ndef test(): ...\n', "a skip rests on it"),
    ],
)
def test_it_is_refused_where_the_side_is_not_plain(path, text, why):
    with pytest.raises(CannotRewrite, match=why):
        without(text, path)


NAME = "APP_DEBUG_WORKAROUND_ISSUE_7"
DECLARED = {"env.hpp": f"// See issue 7.\nAPP_DECLARE_ENV_VAR_BOOL({NAME})\n\nAPP_DECLARE_ENV_VAR_BOOL(APP_LOG)\n"}


@pytest.mark.parametrize(
    "condition",
    [
        f"!env::disabled({NAME})",
        f"app::env::enabled({NAME}) && big",
        f"!IsDisabled(ENV({NAME}))",
        f"IsEnabled({NAME}{{}})",
    ],
)
def test_a_declared_variable_goes_with_its_declaration(code, stopgap, condition):
    test = f'void g() {{\n  setenv("{NAME}", "0", 1);\n  f();\n}}\n'
    code.commit({**DECLARED, "a.cpp": c_function(condition), "test.cpp": test})
    assert stopgap("remove", NAME, code.path, "--write").code == 0
    assert (code.path / "a.cpp").read_text() == "void f() {\n  fast();\n}\n"
    assert (code.path / "test.cpp").read_text() == "void g() {\n  f();\n}\n"
    assert (code.path / "env.hpp").read_text() == "APP_DECLARE_ENV_VAR_BOOL(APP_LOG)\n"


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({**DECLARED, "a.cpp": c_function(NAME)}, "not plain how"),
        ({**DECLARED, "a.cpp": f"void f() {{\n  env::update({NAME}, true);\n}}\n"}, "the side that would go"),
        ({"a.cpp": f"APP_DECLARE_ENV_VAR_UINT64({NAME})\n" + c_function(f"env::value({NAME})")}, "no plain switch"),
    ],
)
def test_a_declared_variable_that_is_no_plain_switch_is_refused(code, stopgap, files, why):
    code.commit(files)
    result = stopgap("remove", NAME, code.path)
    assert result.code == 1
    assert why in result.err


def test_the_import_that_only_the_read_used_goes(code, stopgap):
    code.commit({"a.py": f'import os\nimport sys\n\nif os.getenv("{NAME}"):\n    slow()\nsys.exit()\n'})
    assert stopgap("remove", NAME, code.path, "--write").code == 0
    assert (code.path / "a.py").read_text() == "import sys\n\nsys.exit()\n"
