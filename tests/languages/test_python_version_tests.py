"""What Python's tests of versions come to, when the oldest are Python 3.10 and version 2.1 of each dependency."""

from textwrap import dedent

import pytest

from tests.support.trees import settled_at, version_tests_in

MINIMUMS = {"python": "3.10", "numpy": "2.1", "pillow": "2.1", "django": "2.1", "widget": "2.1"}
IMPORTS = """\
import importlib.metadata, platform, sys, six, django, PIL, pytest, unittest
import numpy as np
from distutils.version import LooseVersion
from packaging import version
from packaging.version import Version
"""
OLD = "import sys\nOLD = sys.version_info < (3, 9)\n"


def outcome(found):
    if found.test.stays:
        return "stays"
    settled = settled_at(found, **MINIMUMS)
    if settled.always is not None:
        return settled.always
    return "narrowable" if settled.parts else "open"


def outcomes(text, path="widget/module.py", others=()):
    return [outcome(found) for found in version_tests_in({path: text, **dict(others)}, path)]


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("sys.version_info >= (3, 10)", True),
        ("sys.version_info > (3, 10)", True),
        ("sys.version_info[:2] > (3, 10)", "open"),
        ("sys.version_info[:2] < (3, 10, 0)", "open"),
        ("sys.version_info < (3, 10, 1)", "open"),
        ("sys.version_info < (3, 10, 0, 'final')", "open"),
        ("sys.version_info == (3, 10)", "open"),
        ("sys.version_info[0] == 3", True),
        ("sys.version_info < (4,)", "open"),
        ("sys.version_info.major == 3 and sys.version_info.minor < 9", False),
        ("sys.version_info.major == 3 and sys.version_info.minor < 12", "open"),
        ("(sys.version_info.major, sys.version_info.minor) < (3, 9)", False),
        ("sys.version_info[:2] in [(3, 8), (3, 9)]", False),
        ("sys.version_info[:2] not in {(3, 9), (3, 10)}", "open"),
        ("(3, 9) <= sys.version_info < (3, 11)", "narrowable"),
        ("sys.hexversion < 0x030A00F0", False),
        ("sys.hexversion <= 0x030A00F0", "open"),
        ("six.PY2", False),
        ("six.PY3 and ready", "narrowable"),
        ("isinstance(x, str) and six.PY2", False),
        ("six.PY2 and launch()", False),
        ("Version(platform.python_version()) < Version('3.9')", False),
        ("Version(np.__version__) >= Version('2.1.0')", True),
        ("Version(np.__version__) > Version('2.1')", "open"),
        ("Version(np.__version__) < Version('2.1.0.dev0')", False),
        ("Version(np.__version__).major < 2", False),
        ("Version(np.__version__).release[:2] <= (2, 1)", "open"),
        ("version.parse(PIL.__version__) < version.parse('2')", False),
        ("Version(importlib.metadata.version('NumPy')) < Version('2')", False),
        ("Version(pytest.__version__) < Version('2')", "open"),
        ("LooseVersion(np.__version__) < '2.1'", False),
        ("LooseVersion(np.__version__) < LooseVersion('2.1.0')", "open"),
        ("tuple(map(int, np.__version__.split('.')[:2])) < (2, 1)", False),
        ("tuple(int(x) for x in np.__version__.split('.')) < (2, 1, 0)", "open"),
        ("django.VERSION < (2, 1)", False),
    ],
)
def test_conditions(condition, expected):
    assert outcomes(f"{IMPORTS}if {condition}:\n    go()\n") == [expected]


@pytest.mark.parametrize(
    "condition",
    [
        "sys.version_info.minor < 9",
        "sys.version_info[1:] < (9,)",
        "sys.version_info < (3, minor)",
        "sys.version_info < ('3', '9')",
        "sys.pypy_version_info < (3, 9)",
        "self.version_info < (3, 9)",
        "platform.python_version() < '3.9'",
        "np.__version__ < '2'",
        "np.__version__.split('.') < ['2']",
        "np.linalg.__version__ < (2,)",
        "np.version_info < (2,)",
        "Version(np.__version__) < '2'",
        "launch() and six.PY2",
        "(found := x) and six.PY2",
    ],
)
def test_what_is_not_sure_is_no_marker(condition):
    assert outcomes(f"{IMPORTS}if {condition}:\n    go()\n") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("from sys import version_info as v\nx = 1 if v < (3, 9) else 2", [False]),
        ("import sys as _sys\nPY = _sys.version_info[:2]\nMIN = 3, 9\nif PY >= MIN: go()", [True]),
        ("import sys\nmajor, minor = sys.version_info[:2]\nif (major, minor) < (3, 9): go()", [False]),
        ("def f():\n    import sys\n    old: bool = sys.version_info < (3, 9)\n    if old: go()", [False]),
        (OLD + "NEW = not OLD\nif NEW: go()", [True]),
        (OLD + "def f[T](x: T):\n    if OLD: go('é')", [False]),
        (OLD + "def f(OLD): pass\nif OLD: go()", [False]),
        (OLD + "if x: go()\nelif OLD: go()", [False]),
        (OLD + "if OLD:\n    if not OLD: go()", [False, "open"]),
        (OLD + "x = 1 if not OLD else 2 if OLD else 3", [True, "open"]),
        (OLD + "EITHER = OLD or x\nif EITHER: go()", ["open"]),
        (OLD + "def f(OLD):\n    if OLD: go()", []),
        (OLD + "def f():\n    global OLD\n    OLD = True\nif OLD: go()", []),
        (OLD + "OLD |= forced\nif OLD: go()", []),
        (OLD + "for OLD in both:\n    if OLD: go()", []),
        (OLD + "try: go()\nexcept Error as OLD: pass\nif OLD: go()", []),
        (OLD + "from elsewhere import *\nif OLD: go()", []),
        (OLD + "if self.OLD: go()\ntext = 'if OLD: go()'", []),
        ("import sys\nif x:\n    OLD = sys.version_info < (3, 9)\nif OLD: go()", []),
        ("import sys\nclass A:\n    OLD = sys.version_info < (3, 9)\n    if OLD: go()", []),
        ("from fake import sys\nif sys.version_info < (3, 9): go()", []),
        ("from driver import version_info\nif version_info < (3, 9): go()", []),
        ("import sys\nA = B or sys.version_info\nB = A\nif A: go()", []),
        ("try:\n    import django\nexcept ImportError:\n    django = None\nif django.VERSION < (2,): go()", []),
    ],
)
def test_names_in_one_file(text, expected):
    assert outcomes(text) == expected


@pytest.mark.parametrize("root", ["", "src/"])
@pytest.mark.parametrize(
    "use",
    [
        "from widget.compat import OLD\nif OLD: go()",
        "from widget.compat import OLD as ANCIENT\nif ANCIENT: go()",
        "from widget import OLD\nif OLD: go()",
        "from widget import compat\nif compat.OLD: go()",
        "import widget.compat\nif widget.compat.OLD: go()",
        "from widget.compat import *\nif OLD: go()",
        "from widget.more import LEGACY\nif LEGACY: go()",
    ],
)
def test_constants_of_other_modules(root, use):
    others = {
        f"{root}widget/compat.py": OLD,
        f"{root}widget/__init__.py": "from .compat import OLD",
        f"{root}widget/more.py": "from . import compat\nLEGACY = compat.OLD",
    }
    assert outcomes(use, "tests/test_it.py", others) == [False]


@pytest.mark.parametrize(
    "others",
    [
        {"other/compat.py": OLD},
        {"compat.py": OLD, "widget/compat.py": "OLD = True"},
        {"compat.py": OLD, "conftest.py": "import compat\ncompat.OLD = True"},
        {"compat.py": OLD, "test_it.py": "with mock.patch('widget.module.OLD', True): go()"},
    ],
)
def test_a_constant_that_may_be_another_is_unknown(others):
    assert outcomes("from compat import OLD\nif OLD: go()", others=others) == []


def test_a_constant_named_like_those_of_six_may_be_set_from_outside_too():
    others = {"compat.py": OLD.replace("OLD", "PY38"), "conftest.py": "import compat\ncompat.PY38 = True"}
    assert outcomes("from compat import PY38\nif PY38: go()", others=others) == []


def test_the_backport_of_metadata_is_as_good_as_the_original():
    text = """
        from packaging.version import parse
        try:
            from importlib.metadata import version as of
        except ImportError:
            from importlib_metadata import version as of
        if parse(of("numpy")) < parse("2"): go()
    """
    assert outcomes(text) == [False]


def test_an_xfail_for_the_newer_versions_is_no_test_that_never_runs():
    assert outcomes(f"{OLD}import pytest\npytestmark = pytest.mark.xfail(not OLD)") == []


def test_the_projects_own_module_is_no_dependency():
    text = f"{IMPORTS}if Version(np.__version__) < Version('2'): go()"
    assert outcomes(text, others={"numpy/__init__.py": "__version__ = read()"}) == []


@pytest.mark.parametrize(
    ("skip", "expected"),
    [
        ("@pytest.mark.skipif(OLD, reason='old')", False),
        ("@pytest.mark.skipif(\n    reason='old',\n    condition=not OLD,\n)", True),
        ("@pytest.mark.xfail(OLD or WINDOWS)", "narrowable"),
        ("@unittest.skipIf(OLD, 'old')", False),
        ("@unittest.skipUnless(not OLD, 'old')", False),
        ("@pytest.mark.parametrize('x', [pytest.param(1, marks=pytest.mark.skipif(OLD, reason='old'))])", False),
        ("pytestmark = [pytest.mark.skipif(OLD, reason='old')]", False),
        ("needs_new = pytest.mark.skipif(OLD, reason='old')", False),
    ],
)
def test_a_skips_condition_says_when_it_applies(skip, expected):
    (found,) = version_tests_in({"test_it.py": f"{OLD}import pytest, unittest\n{skip}\ndef test(): go()"}, "test_it.py")
    assert (found.skip_line, outcome(found)) == (4, expected)


@pytest.mark.parametrize(
    "skip", ["pytest.mark.skipif(OLD, WINDOWS, reason='')", "own.skipif(OLD)", "pytest.xfail(OLD)"]
)
def test_other_calls_have_no_known_condition(skip):
    assert outcomes(f"{OLD}import pytest, own\n{skip}") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("if OLD:\n    sys.exit(1)", ["stays"]),
        ("if OLD: raise ImportError(MESSAGE)", ["stays"]),
        ("if OLD:\n    warnings.warn('Python 3.8 is deprecated')", ["stays"]),
        ("if OLD:\n    problems.append('Needs Python 3.9')", ["stays"]),
        ("if not OLD:\n    go()\nelse:\n    raise RuntimeError", ["stays"]),
        ("def f():\n    if not OLD:\n        return\n    raise RuntimeError('upgrade')", ["stays"]),
        ("def f():\n    if OLD:\n        log()\n    else:\n        return\n    sys.exit(1)", ["stays"]),
        ("def test():\n    if OLD:\n        return go()\n    pytest.skip('gone')", ["stays"]),
        ("if OLD or WINDOWS:\n    sys.exit('needs Python 3.9 on Linux')", ["stays"]),
        ("if OLD: a()\nif OLD:\n    sys.exit(1)\nif OLD: b()", ["stays", "stays", False]),
        ("if OLD: a()\ndef f():\n    if OLD: a()\n    if OLD: sys.exit(1)", [False, "stays", "stays"]),
        ("if not OLD:\n    pytest.skip('gone')", ["stays"]),
        ("if OLD:\n    pytest.skip('needs Python 3.9')", [False]),
        ("if OLD:\n    raise unittest.SkipTest('needs Python 3.9')", [False]),
        ("if OLD:\n    def shim():\n        raise TypeError('unsupported version')", [False]),
        ("if OLD:\n    if not x:\n        raise KeyError(x)", [False]),
        ("if not OLD:\n    raise TypeError", [True]),
        ("if not OLD:\n    raise\nelse:\n    raise TypeError(message)", [True]),
        ("def test_it():\n    if not OLD:\n        return\n    go()", ["stays"]),
        ("# /// script\n# ///\nif OLD: go()", ["stays"]),
        ("monkeypatch.setattr(sys, 'version_info', (3, 8))\nif OLD: go()", ["stays"]),
    ],
)
def test_what_is_meant_to_stay(text, expected):
    assert outcomes(OLD + dedent(text)) == expected


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("noxfile.py", "stays"),
        ("tasks.py", "stays"),
        ("widget/types.pyi", "stays"),
        ("widget/about.py", "stays"),
        ("widget/tasks.py", False),
    ],
)
def test_files_that_other_versions_read(path, expected):
    others = {"widget/__init__.py": "", "setup.py": "from widget.about import VERSION"}
    assert outcomes(OLD + "if OLD: go()", path, others) == [expected]
