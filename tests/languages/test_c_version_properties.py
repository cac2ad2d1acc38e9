"""The real preprocessor must agree with every verdict and patch, with each compiler at many supported versions."""

import random
import subprocess

import pytest

from tests.support.compilers import found_in, patched, result_of
from tests.support.tools import program

pytestmark = pytest.mark.tool

NUMBERS = {
    "__GNUC__": (3, 4, 5, 8, 9, 10, 13),
    "__GNUC_MINOR__": (0, 1, 2, 3, 4),
    "(__GNUC__ * 100 + __GNUC_MINOR__)": (402, 408, 902, 903, 904, 1000),
    "__clang_major__": (9, 13, 14, 15, 18),
    "_MSC_VER": (1400, 1900, 1928, 1929, 1930),
    "_MSC_FULL_VER": (190023026, 192900000, 192930133),
    "__CUDACC_VER_MAJOR__": (10, 11, 12, 13),
    "__CUDACC_VER_MINOR__": (0, 1, 2),
    "CUDA_VERSION": (11080, 12000, 12010, 12020),
    "HIP_VERSION": (50700000, 60200000, 60241134),
    "OTHER": (0, 1),
}
FLAGS = ("__GNUC__", "__clang__", "_MSC_VER", "__CUDACC__", "__NVCC__", "CUDA_VERSION", "__INTEL_COMPILER", "OTHER")
AS_GCC = {"__GNUC__": 4, "__GNUC_MINOR__": 2}


def gcc(major, minor):
    return {"__GNUC__": major, "__GNUC_MINOR__": minor}


def clang(major):
    return {"__clang__": 1, "__clang_major__": major}


def msvc(version, build):
    return {"_MSC_VER": version, "_MSC_FULL_VER": version * 100000 + build}


def nvcc(major, minor):
    return {"__NVCC__": 1, "__CUDACC__": 1, "__CUDACC_VER_MAJOR__": major, "__CUDACC_VER_MINOR__": minor}


HOSTS = [
    *(gcc(*version) for version in ((9, 3), (9, 4), (10, 0), (10, 1), (13, 2), (15, 0))),
    *(clang(major) | AS_GCC for major in (14, 15, 18)),
    *(msvc(*version) for version in ((1929, 0), (1929, 30133), (1930, 30705), (1950, 1))),
    clang(14) | msvc(1929, 0),
    clang(19) | msvc(1933, 0),
    gcc(9, 3) | {"__INTEL_COMPILER": 2021},
    msvc(1929, 0) | {"__INTEL_COMPILER": 2021},
    {},
]
TOOLKITS = [
    {},
    nvcc(12, 1),
    nvcc(12, 2) | {"CUDA_VERSION": 12020},
    nvcc(13, 0) | {"CUDA_VERSION": 13000},
    {"CUDA_VERSION": 12010},
    {"HIP_VERSION": 60200000},
    {"HIP_VERSION": 70051831},
]
BUILDS = [host | toolkit | other for host in HOSTS for toolkit in TOOLKITS for other in ({}, {"OTHER": 1})]
BUILDS.append(clang(14) | AS_GCC | {"__CUDACC__": 1, "CUDA_VERSION": 12010})


def condition(dice, depth):
    if depth and dice.random() < 0.75:
        joined = dice.choice([" && ", " && ", " || "]).join(condition(dice, depth - 1) for _ in range(2))
        return dice.choice(["{}", "({})", "({})", "!({})"]).format(joined)
    if dice.random() < 0.35:
        return dice.choice(["defined({})", "!defined({})"]).format(dice.choice(FLAGS))
    name = dice.choice(list(NUMBERS))
    comparison = f"{name} {dice.choice(['<', '<', '<=', '==', '!=', '>', '>='])} {dice.choice(NUMBERS[name])}"
    return dice.choice([comparison, f"({name} && {comparison})"])


def chain(dice):
    inner = f"#if {condition(dice, 2)}\na\n#elif {condition(dice, 1)}\nb\n#else\nc\n#endif\n"
    return dice.choice([inner, f"#if {condition(dice, 0)}\nd\n{inner}#endif\n"])


def preprocessed(texts):
    """For each text, its words in each build."""
    body = "@\n".join(texts)
    pieces = []
    for build in BUILDS:
        pieces += [f"#define {name} {value}\n" for name, value in build.items()]
        pieces += [body, "$$\n", *(f"#undef {name}\n" for name in build)]
    command = [program("cpp"), "-undef", "-P", "-w", "-nostdinc"]
    output = subprocess.run(command, input="".join(pieces), capture_output=True, text=True, check=True).stdout
    return list(zip(*([one.split() for one in build.split("@")] for build in output.split("$$")[:-1]), strict=True))


def test_a_patch_changes_nothing_in_any_supported_build():
    dice = random.Random(1)
    found = [one for _ in range(80) for one in found_in(chain(dice))]
    results = [result_of(one) for one in found]
    dead = [one for one, result in zip(found, results, strict=True) if result is not None]
    before = preprocessed([one.source.text for one in dead])
    after = preprocessed([patched(one) for one in dead])
    assert [(one.line, one.source.text) for one, old, new in zip(dead, before, after, strict=True) if old != new] == []
    assert {True, False, None} <= {result for result in results if not isinstance(result, list)}
    assert (len(dead) > 20, len(before[0])) == (True, len(BUILDS))
