"""What is left of a Python test of versions when the oldest is 3.10."""

import pytest

from bot.syntax.macros.switch import Unresolved
from tests.support.trees import rewritten, version_tests_in

HEAD = "import sys, pytest\nOLD = sys.version_info < (3, 9)\nNEW = not OLD\n"


def patched(text):
    first = version_tests_in({"module.py": HEAD + text}, "module.py")[0]
    return rewritten(first, python="3.10").removeprefix(HEAD)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("if NEW:\n    a()\nelse:\n    b()\nc()\n", "a()\nc()\n"),
        ("if OLD:  # no cover\n    a()\n    # end\n# new\nelse:\n\n    # why\n    b()\n", "# new\n# why\nb()\n"),
        ("if (\n    NEW\n):\n    a(\n        1,\n    )\n    # end\n", "a(\n    1,\n)\n# end\n"),
        ("if NEW:\n    a = '''\n    text\n    '''\n    b = 'é'\n", "a = '''\n    text\n    '''\nb = 'é'\n"),
        ("if x:\n\tif NEW:\n\t\ta()\n", "if x:\n\ta()\n"),
        ("if OLD: a()\nelse: b(); c()\n", "b(); c()\n"),
        ("if OLD:\n    a()\nelif x:\n    b()\nelse:\n    c()\n", "if x:\n    b()\nelse:\n    c()\n"),
        ("if x:\n    a()\nelif OLD:\n    b()\nelse:\n    c()\n", "if x:\n    a()\nelse:\n    c()\n"),
        ("if x:\n    a()\nelif NEW:\n    b()\nelif y:\n    c()\n", "if x:\n    a()\nelse:\n    b()\n"),
        ("def f():\n    if OLD:\n        a()\n", "def f():\n    pass\n"),
        ("def f():\n    if OLD:\n        a()\n\n    b()\n", "def f():\n    b()\n"),
        ("if x:\n    a()\nelse:\n    if OLD:\n        b()\n", "if x:\n    a()\n"),
        ("for x in y:\n    if OLD:\n        a()\nelse:\n    b()\n", "for x in y:\n    pass\nelse:\n    b()\n"),
        ("a()\n\n# For 3.8.\nif OLD:\n    b()\n\n\nc()\n", "a()\n\n\nc()\n"),
        ("a()\nif NEW:\n    pass\nelse:\n    b()\nc()\n", "a()\nc()\n"),
        ("def f():\n    if OLD:\n        a()\n    else:\n        pass\n", "def f():\n    pass\n"),
        ("# Prepare.\nif OLD:\n    b()\nc()\n", "# Prepare.\nc()\n"),
        ("a()\n\nif OLD:\n    b()", "a()\n"),
        ("def f():\n    if NEW:\n        return 1\n    a()\n    return 2\n", "def f():\n    return 1\n"),
        ("def f():\n    if OLD: a()\n    else: return 1\n    b()\n", "def f():\n    return 1\n"),
        ("x = a if NEW else b\n", "x = a\n"),
        ("x = (a) if (OLD) else (b, c)\n", "x = (b, c)\n"),
        ("x = (a if NEW else b).c\n", "x = a.c\n"),
        ("x = (a + b if NEW else b) * 2\n", "x = (a + b) * 2\n"),
        ("f('é', a if OLD else b)\n", "f('é', b)\n"),
        ("x = (\n    a  # new\n    if NEW\n    else b  # old\n)\n", "x = (\n    a  # new\n)\n"),
        ("if NEW and x: a()\n", "if x: a()\n"),
        ("if x and (NEW) and y: a()\n", "if x and y: a()\n"),
        ("if x and (OLD or y): a()\n", "if x and y: a()\n"),
        ("if x or OLD and y: a()\n", "if x: a()\n"),
        ("if not (NEW and (x or y)): a()\n", "if not ((x or y)): a()\n"),
        ("if (3, 9) <= sys.version_info < (3, 12): a()\n", "if sys.version_info < (3, 12): a()\n"),
        ("if (3, 12) > sys.version_info >= (3, 9): a()\n", "if (3, 12) > sys.version_info: a()\n"),
        ("m = pytest.mark.skipif(x == 1 or OLD)\n", "m = pytest.mark.skipif(x == 1)\n"),
        ("m = pytest.mark.skipif(getenv('CI') and NEW)\n", "m = pytest.mark.skipif(bool(getenv('CI')))\n"),
    ],
)
def test_the_live_side_stays(before, after):
    assert patched(before) == after


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("def f():\n    if OLD:\n        yield 1\n", "generator"),
        ("def f():\n    return (yield) if OLD else 1\n", "generator"),
        ("def f():\n    if OLD:\n        global x\n    x = 1\n", "whole function"),
    ],
)
def test_a_dead_side_that_shapes_its_function_is_refused(text, why):
    with pytest.raises(Unresolved, match=why):
        patched(text)
