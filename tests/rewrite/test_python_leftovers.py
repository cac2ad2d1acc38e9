"""A patch deletes the lines with `!`. Those with `-` must go with them, those with `+` come, and the rest stay."""

import pytest

from bot.languages.python.bindings import Module
from bot.rewrite.edits import CannotRewrite
from bot.rewrite.finishing import finish
from bot.syntax.edits import Edit
from tests.support.patches import FakeFiles, draft_of, finished, without_skips

GOES = {
    "imports, but not one that was unused before": """
        - import os.path
        - import sys, json
        + import json
        - import numpy as np
        - from util import A, B, C, D  # shared
        + from util import B  # shared
          from more import (
        -     E,  # the first
              F,
        -     G,
          )
        ! print(os.sep, sys, np, A, C, D, E, G)
          print(B, F)
    """,
    "a chain of variables, constants and helpers": """
        - import platform
        - from functools import cache
          import json
        -
        - # The old runners.
        - OLD = ("é", platform.system())
        -
        - @cache
        - def _is_old(n):
        -     return OLD and _is_old(n - 1)

          def test_a():
        -     old: bool = _is_old(1)
        -     very = old and "é"; run()
        +     run()
        -     run(); other = 1
        +     run()
        !     print(very, other)
    """,
    "the call stays when its name goes": """
          def test_a(client):
        -     reply = client.get("/")
        -     first = second = migrate()
        -     size: int = grow()
        -     with lock() as held:
        +     client.get("/")
        +     second = migrate()
        +     grow()
        +     with lock():
                  try:
        -             run((count := step()))
        -         except OSError as error:
        +             run((step()))
        +         except OSError:
        !             print(reply, first, size, held, error, count)
                      raise
              left, right = pair()
        !     print(left)
              return second
    """,
    "blocks that are left empty": """
        - from contextlib import suppress
        - from typing import TYPE_CHECKING
        - try:
        -     import yaml
        - except ImportError:
        -     yaml = None
        - with suppress(ImportError):
        -     import toml
        - if TYPE_CHECKING:
        -     from models import Model
          def test_a():
              if start():
        -         slow = True
        +         pass
        -     elif big:
        -         slow = False
              if big:
                  run()
        -     else:
        -         slow = None
        -     for name in ("a", "b"):
        -         last = name
        !     kind: "Model" = print(yaml, toml, slow, last)
    """,
    "a name that only another scope has": """
        - import time
          import sys
          def test_a(time):
              return [time for sys in sys.path]
        ! print(time, sys)
    """,
    "the imports of a file that this Python cannot parse": """
        - import sys
          import os
          cdef int n = os.cpu_count()
        ! print(sys, os)
    """,
}
STAYS = {
    "__all__": ('from a import b\n__all__ = ["b"]', "b"),
    "an extended __all__": ('from a import b\n__all__.extend(["b"])', "b"),
    "a re-export": ("from a import b as b", "b"),
    "noqa": ("import plugin  # noqa: F401", "plugin"),
    "a side effect": ("import plugin  # registers the accessor", "plugin"),
    "a submodule that is only loaded": ("import plots.pandas", "plots"),
    "a fixture": ("from fixtures import db\ndef test_a(db): run()", "db"),
    "a fixture by name": ('from fixtures import db\npytestmark = mark.usefixtures("db")', "db"),
    "an imported test": ("from base import TestStore", "TestStore"),
    "an annotation": ('from a import B\ndef f(b: "list[B]"): run()', "B"),
    "a type in a string": ('from a import B\nrun(Optional["B"])', "B"),
    "a condition in a string": ('import sys\nrun(mark.skipif("sys.flags"))', "sys"),
    "a doctest": ('import sys\ndef f():\n    """>>> sys.flags"""', "sys"),
    "an f-string": ('import sys\nrun(f"{sys.flags}")', "sys"),
    "globals": ("import sys\nrun(globals())", "sys"),
    "a class that reads and sets it": ("import sys\nclass A:\n    sys = sys", "sys"),
    "a default": ("import sys\nrun(lambda sys=sys: 1)", "sys"),
    "a global that is set": ("N = 0\ndef f():\n    global N\n    N = 1", "N"),
    "a constant that does something": ("SERVER = serve()", "SERVER"),
    "a decorated function": ("@fixture(autouse=True)\ndef _clean(): run()", "_clean"),
    "a test": ("def test_b(): run()", "test_b"),
    "a hook's variable": ("pytest_plugins = []", "pytest_plugins"),
}
ELSEWHERE = [
    "from tests.test_a import (x,\n    OLD)",
    "from .test_a import *\nprint(OLD)",
    "from tests import test_a as base\nprint(base.OLD)",
    'patch("tests.test_a.OLD")',
]


def marked(kept, removed):
    return "".join(f"  {line}\n" for line in kept.split("\n")) + f"! {removed}"


@pytest.mark.parametrize("name", GOES)
def test_what_only_the_removed_code_used_goes(name):
    got, wanted = finished("tests/test_a.py", GOES[name])
    assert got == wanted


@pytest.mark.parametrize("name", STAYS)
def test_what_something_else_may_need_stays(name):
    kept, used = STAYS[name]
    assert finished("tests/test_a.py", marked(kept, f"print({used})"))[0] == kept + "\n"


@pytest.mark.parametrize(
    ("path", "kept"), [("pkg/__init__.py", "from a import b"), ("pkg/api.py", "b = 1"), ("a.pyi", "import b")]
)
def test_what_a_library_offers_stays(path, kept):
    assert finished(path, marked(kept, "print(b)"))[0] == kept + "\n"


@pytest.mark.parametrize("other", ELSEWHERE)
def test_a_name_that_another_file_takes_stays_or_refuses_the_patch(other):
    others = {"tests/test_b.py": other}
    assert finished("tests/test_a.py", marked("OLD = 1", "print(OLD)"), others)[0] == "OLD = 1\n"
    with pytest.raises(CannotRewrite, match=rf"tests/test_b.py:{other.count(chr(10)) + 1}: `OLD` is still used"):
        finished("tests/test_a.py", marked("run()", "OLD = 1"), others)


def test_a_module_of_the_same_name_elsewhere_keeps_nothing():
    others = {"tests/test_b.py": "from other.test_a import OLD"}
    assert finished("tests/test_a.py", marked("OLD = 1\nrun()", "print(OLD)"), others)[0] == "run()\n"


def test_uses_in_functions_that_the_patch_leaves_alone_count():
    kept = "import os, sys\ndef test_b():\n    run(os)\ndef test_c():\n    run(os, sys)"
    draft = draft_of("test_a.py", f"{kept}\nprint(os)\n")
    draft.original.once(Module).read_uses("sys")  # as an earlier removal from the same file may have
    draft.apply([Edit(len(kept) + 1, len(draft.source.text))])
    assert (finish([draft], FakeFiles()), draft.source.text) == ([], kept + "\n")


def test_a_probe_leaves_constants_and_helpers():
    patch = "- import os\n  OLD = 1\n  def _helper(): run()\n! print(os, OLD, _helper)"
    got, wanted = finished("test_a.py", patch, is_probe=True)
    assert got == wanted


@pytest.mark.parametrize(
    ("patch", "refusal"),
    [
        ("! if OLD:\n!     import toml\n  run()\n  toml.load()", "a.py:4: `toml` is still used"),
        ("  n = 1\n  def f():\n!     n = 2\n      return n", "a.py:4: `n` is still used"),
        ("  run()\n  if a:\n!     run()\n  run()", "a.py:4: with the patch, the file would no longer parse"),
        ("  def f():\n!     n = 1\n      def g():\n          nonlocal n", "a.py:4: `n` is still used"),
    ],
)
def test_what_would_break_is_refused_at_its_line_in_the_original(patch, refusal):
    with pytest.raises(CannotRewrite, match=refusal):
        finished("a.py", patch)


@pytest.mark.parametrize(
    ("body", "left"),
    [
        ('old = sys.platform == "darwin"\n    if old:\n        pytest.skip("#7")\n    run()', "run()"),
        ('for n in sys.path:\n        if n:\n            pytest.skip("#7")\n    run()', "run()"),
        ('yaml = pytest.importorskip("yaml", sys.version)\n    run()', "run()"),
        ('yaml = pytest.importorskip("yaml", sys.version)\n    yaml.load()', "import yaml\n    yaml.load()"),
    ],
)
def test_a_skip_takes_its_imports_along(body, left):
    text = f"import sys\nimport pytest\n\n\ndef test_a():\n    {body}\n"
    assert without_skips("test_a.py", text) == f"def test_a():\n    {left}\n"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ('yaml = pytest.importorskip("yaml")\n', "which tests are collected"),
        ('if WINDOWS:\n    pytest.skip("needs fork", allow_module_level=True)\n', "which tests are collected"),
        ('import a\ndef test_a():\n    pytest.importorskip("a.b")\n    a.b.run()\n', "imports a submodule"),
        ('def limit():\n    if ON:\n        return slow\n    return pytest.mark.skip("#7")\n', "a value that"),
        ('def limit():\n    run()\n    return unittest.skip("#7")\n', "a value that"),
        ('def yaml():\n    return pytest.importorskip("yaml")\n', "a value that"),
    ],
)
def test_a_skip_that_other_code_depends_on_is_refused(text, why):
    with pytest.raises(CannotRewrite, match=why):
        without_skips("test_a.py", text)
