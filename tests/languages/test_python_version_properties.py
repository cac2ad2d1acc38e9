"""Generated conditions, judged by Stopgap and run by Python on many versions at and above the minimum."""

import random
from collections import Counter, namedtuple
from itertools import product
from types import SimpleNamespace

import pytest
from packaging.version import Version

from tests.support.sizes import size
from tests.support.trees import rewritten, settled_at, version_tests_in

VersionInfo = namedtuple("VersionInfo", "major minor micro releaselevel serial")
LEVELS = {"alpha": ("a1", 0xA1), "candidate": ("rc1", 0xC1), "final": ("", 0xF0)}
MINIMUMS = ["3", "3.8", "3.9", "3.9.2", "3.10", "3.10.0rc1"]
RELEASES = [(2, 7, 0), (3, 0, 0), *product([3], range(8, 12), range(4)), (4, 0, 0)]
OPERATORS = ["<", "<=", ">", ">=", "==", "!="]
HEAD = "import sys, lib\nfrom packaging.version import Version\n"
SHAPES = [
    "if {}:\n    log(1)\n",
    "if {}:\n    log(1)\nelse:\n    log(2)\n",
    "if {}: log(1)\nelif a:\n    log(2)\nelse:\n    log(3)\n",
    "if a:\n    log(1)\nelif {}:\n    log(2)\nelif b:\n    log(3)\n",
    "for _ in 'ab':\n    if {}:\n        log(1)\nelse:\n    log(2)\n",
    "def f():\n    if {}:\n        return 1\n    log(2)\nlog(f())\n",
    "log(1 if {} else 2)\n",
]


def comparison(rng):
    numbers = (rng.choice([2, 3, 3, 3, 3, 4]), rng.randint(7, 11), rng.randint(0, 3), "final", 0)
    literal, operator = numbers[: rng.choice([1, 2, 2, 2, 3, 3, 4, 5])], rng.choice(OPERATORS)
    python = rng.choice(["sys.version_info", "sys.version_info[:2]", "sys.version_info[0:3]", "sys.version_info[:1]"])
    text = ".".join(map(str, literal[:3])) + rng.choice(["", "", "rc1", ".dev0"])
    hexadecimal = int.from_bytes([*numbers[:3], rng.choice([0, 0xA1, 0xF0, 0xFF])])
    return rng.choice(
        [
            f"{python} {operator} {literal}",
            f"{literal} {operator} {python}",
            f"{literal} {operator} {python} {rng.choice(OPERATORS)} (3, {rng.randint(7, 11)})",
            f"{python} {rng.choice(['in', 'not in'])} [{literal}, (3, 7)]",
            f"sys.version_info[0] {operator} {rng.choice([2, 3])}",
            f"(sys.version_info.major == 3 and sys.version_info.minor {operator} {numbers[1]})",
            f"(sys.version_info.major < 3 or sys.version_info[1] {operator} {numbers[1]})",
            f"sys.hexversion {operator} {hexadecimal:#x}",
            f"Version(lib.__version__) {operator} Version('{text}')",
            f"Version(lib.__version__).release {operator} {literal[:3]}",
            f"Version(lib.__version__).release[:2] {operator} {literal[:3]}",
        ]
    )


def condition(rng, depth=2):
    kind = rng.random()
    if not depth or kind < 0.45:
        return comparison(rng)
    if kind < 0.55:
        return f"not ({condition(rng, depth - 1)})"
    operands = [condition(rng, depth - 1), rng.choice(["a", "b", "log(0)", comparison(rng)])]
    rng.shuffle(operands)
    return rng.choice(["{}", "({})"]).format(rng.choice([" and ", " or "]).join(operands))


def worlds(minimum, *, with_python_4):
    for release, level in product(RELEASES, LEVELS):
        suffix, code = LEVELS[level]
        text = ".".join(map(str, release)).removesuffix(".0") + suffix
        if Version(text) >= Version(minimum) and (with_python_4 or release[0] < 4):
            info = VersionInfo(*release, level, code & 0xF)
            python = SimpleNamespace(version_info=info, hexversion=int.from_bytes([*release, code]))
            yield {"sys": python, "lib": SimpleNamespace(__version__=text), "Version": Version}


def run(code, world):
    logged = []
    exec(code, {**world, "log": logged.append})
    return logged


@pytest.mark.parametrize("minimum", MINIMUMS)
def test_a_verdict_and_its_patch_hold_on_every_supported_version(minimum):
    rng = random.Random(minimum)
    seen = Counter()
    supported = {flag: list(worlds(minimum, with_python_4=flag)) for flag in (False, True)}
    for _ in range(size(300, quick=25)):
        text = condition(rng)
        program = rng.choice(SHAPES).format(text)
        for found in version_tests_in({"module.py": HEAD + program}, "module.py"):
            settled = settled_at(found, python=minimum, lib=minimum)
            seen[bool(settled.parts)] += 1
            if not settled.parts:
                continue
            after = rewritten(found, python=minimum, lib=minimum).removeprefix(HEAD)
            assert after != program
            test, old, new = compile(text, "", "eval"), compile(program, "", "exec"), compile(after, "", "exec")
            # A test of the major or the minor number alone is taken to be about Pythons 2 and 3.
            for world in supported["major" not in text and "[0]" not in text]:
                world = {**world, "a": rng.random() < 0.5, "b": rng.random() < 0.5}
                assert settled.always in (None, bool(eval(test, {**world, "log": lambda _: None}))), (text, world)
                assert run(new, world) == run(old, world), (program, after, world)
    assert seen[True] and seen[False]
