"""Small pytest projects whose truth is known: each folder has one skip, and a fate for one test that it governs."""

import re
from dataclasses import dataclass
from random import Random

RUNS = 3
HEAD = "import os\nimport sys\nimport unittest\n\nimport pytest\n\nfrom fates import ELSEWHERE, HERE, meet\n"
WHY = '"flaky, see #7"'
# Each tells how its test ends. The run's number comes from the environment.
FATES = """\
import os
import sys

import pytest

HERE = sys.platform != "win32"
ELSEWHERE = sys.platform == "win32"
tried = set()


def meet(fate):
    kind, run = fate.partition(":")[0], int(os.environ["RUN"])
    is_first_try = fate not in tried
    tried.add(fate)
    assert kind != "fails"
    assert not (kind == "flaky" and run == 1)
    assert not (kind == "fails at first" and is_first_try)
    if kind == "never runs":
        pytest.importorskip("no_such_module")
    if kind == "crashes" and run == 1:
        os._exit(3)
"""
BAD_FATES = ("fails", "flaky", "fails at first", "never runs")
# By text, whether a run here can show that the skip is needless. No run sets the variable.
CONDITIONS = {
    "True": True,
    "os.name == 'posix'": True,
    "__import__('os').environ.get('ON_LINUX')": False,
    "HERE": True,
    "ELSEWHERE": False,
    "sys.platform.startswith('win')": False,
    "HERE and os.getenv('SLOW_DISK')": False,
}

# MARK or CALL is the skip. A and B are the fates of tests that it governs, and OTHER that of one that it does not.
_METHODS = """
class {name}:
    fate = A

    @MARK
    def test_x(self):
        meet(self.fate)

    def test_other(self):
        meet(OTHER)
"""
_TWO = "\ndef test_x({0}):\n    {1}meet(A)\n\ndef test_y({0}):\n    {1}meet(B)\n"
_OTHER = "\ndef test_other():\n    meet(OTHER)\n"
_FIXTURE = "\n@pytest.fixture{0}\ndef disk():\n    CALL\n    return 1\n"
SHAPES = {
    "function": {"test_a": "\n@MARK\ndef test_x():\n    meet(A)\n    meet(B)\n" + _OTHER},
    "call": {"test_a": "\ndef test_x():\n    CALL\n    meet(A)\n    meet(B)\n" + _OTHER},
    "subclass": {
        "test_a": _METHODS.format(name="TestA"),
        "test_b": "from . import test_a\n\nclass TestB(test_a.TestA):\n    fate = B\n",
    },
    "mixin": {
        "base": _METHODS.format(name="Mixin"),
        "middle": "from .base import Mixin as Base\n\nclass Middle(Base):\n    pass\n",
        "test_a": "from .base import *\n\nclass TestA(Mixin):\n    pass\n",
        "test_b": "from .middle import Middle\n\nclass Checks(Middle, unittest.TestCase):\n    fate = B\n",
    },
    "imported test": {
        "test_a": "\n@pytest.fixture\ndef fate():\n    return A\n\n@MARK\ndef test_x(fate):\n    meet(fate)\n" + _OTHER,
        "test_b": "from .test_a import test_x\n\n@pytest.fixture\ndef fate():\n    return B\n",
    },
    "class": {
        "test_a": "\n@MARK\nclass TestA:\n    def test_x(self):\n        meet(A)\n" + _OTHER,
        "test_b": "from . import test_a\n\nclass TestB(test_a.TestA):\n    def test_y(self):\n        meet(B)\n",
    },
    "module": {"test_a": "\npytestmark = MARK\n" + _TWO.format("", ""), "test_b": _OTHER},
    "parameter": {
        "test_a": "\n@pytest.mark.parametrize('fate', [A, pytest.param(B, marks=MARK, id='b')])\n"
        "def test_x(fate):\n    meet(fate)\n" + _OTHER
    },
    "variable": {
        "marks": "\nunsteady = MARK\n",
        "test_a": "from .marks import unsteady\n\n@unsteady\ndef test_x():\n    meet(A)\n" + _OTHER,
        "test_b": "from . import marks\n\n@marks.unsteady\ndef test_y():\n    meet(B)\n",
    },
    "fixture": {
        "conftest": _FIXTURE.format("") + "\n@pytest.fixture\ndef store(disk):\n    return disk\n",
        "test_a": _TWO.format("store", "") + _OTHER,
    },
    "autouse": {"conftest": _FIXTURE.format("(autouse=True)"), "test_a": _TWO.format("", "")},
    "helper": {
        "disks": "\ndef mount():\n    CALL\n    return 1\n",
        "test_a": "from .disks import mount\n" + _TWO.format("", "mount()\n    ") + _OTHER,
    },
}


@dataclass(frozen=True)
class Case:
    folder: str
    shape: str
    condition: str
    fate: str

    @property
    def is_stale(self):
        return self.fate == "passes" and CONDITIONS[self.condition]

    @property
    def can_be_proved(self):
        """A probe leaves a mark that other files import to a person."""
        return self.is_stale and self.shape != "variable"

    def files(self, chance):
        fates = ["passes", self.fate]
        chance.shuffle(fates)
        mark = f"pytest.mark.{chance.choice(['skipif', 'xfail'])}({self.condition}, reason={WHY})"
        call = f"if {self.condition}:\n        pytest.skip({WHY})"
        if self.condition == "True":
            mark, call = f"pytest.mark.skip(reason={WHY})", f"pytest.skip({WHY})"
        elif self.shape == "parameter":
            mark = f"pytest.mark.skip(reason={WHY}) if {self.condition} else ()"
        words = {
            "MARK": mark,
            "CALL": call,
            "A": repr(f"{fates[0]}:{self.folder}a"),
            "B": repr(f"{fates[1]}:{self.folder}b"),
            "OTHER": repr(chance.choice(["passes", "fails"])),
        }
        files = {f"{self.folder}/__init__.py": ""}
        for name, text in SHAPES[self.shape].items():
            files[f"{self.folder}/{name}.py"] = HEAD + re.sub(r"\b[A-Z]+\b", lambda word: words[word[0]], text)
        return files


def project(seed, *, crashes):
    """Its files, and its cases by folder. Each shape is there twice."""
    chance = Random(seed)
    cases = []
    for number, shape in enumerate([*SHAPES] * 2):
        condition = chance.choice([*CONDITIONS, "True", "True", "True"])
        fate = chance.choice([*BAD_FATES, *["passes"] * 5])
        cases.append(Case(f"case{number}", shape, condition, fate))
    if crashes:
        cases.append(Case("crash", chance.choice(["function", "subclass", "fixture"]), "True", "crashes"))
    files = {
        "fates.py": FATES,
        "pytest.ini": "[pytest]\npythonpath = .\n",
        ".gitignore": "__pycache__/\n",
        ".github/stopgap.yml": f"evidence: {{passes: {RUNS - 1}}}\n",
    }
    for case in cases:
        files |= case.files(chance)
    return files, {case.folder: case for case in cases}
