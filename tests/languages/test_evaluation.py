"""The `#if` evaluator, against the real C preprocessor."""

import random
import subprocess

import pytest

from bot.syntax.evaluation import LARGEST, truth_of
from bot.syntax.expressions import parse
from tests.support.tools import program

MINIMUM = 600
NUMBERS = ["0", "1", "2", "7", "63", "100", "599", "600", "601", "700", "0x2bc", "01130", "600U", "650ULL", "0b11"]
EXTREMES = ["9223372036854775807", "18446744073709551615U", "4294967296"]
OPERATORS = ["<", "<=", ">", ">=", "==", "!=", "&&", "||"] * 3 + ["+", "-", "*", "&", "|", "^"]


def expression(dice, depth):
    roll = dice.random()
    if depth == 0 or roll < 0.1:
        return dice.choice([*NUMBERS, *["V"] * 12, "OTHER", "defined(OTHER)", "defined V", dice.choice(EXTREMES)])
    a, b, c = (expression(dice, depth - 1) for _ in range(3))
    if roll < 0.2:
        return f"{dice.choice('!!-~')} {a}"
    if roll < 0.3:
        return f"(({a}) {dice.choice(['/', '%', '<<', '>>'])} {dice.choice([1, 2, 7, 10, 63])})"
    if roll < 0.35:
        return f"({a} ? {b} : {c})"
    return dice.choice(["({} {} {})", "{} {} {}"]).format(a, dice.choice(OPERATORS), b)


def preprocessed(texts, version, other):
    lines = [f"#define V {version}", "" if other is None else f"#define OTHER {other}"]
    lines += [f"#if {text}\n1\n#else\n0\n#endif" for text in texts]
    done = subprocess.run([program("cpp"), "-P", "-w"], input="\n".join(lines), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [word == "1" for word in done.stdout.split()]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.tool
def test_what_it_calls_always_or_never_true_is_so_for_the_preprocessor(seed):
    dice = random.Random(seed)
    texts = [expression(dice, dice.randint(1, 3)) for _ in range(250)]
    claims = [truth_of(parse(text), {"V": (MINIMUM, LARGEST)}) for text in texts]
    assert min(claims.count(True), claims.count(False), claims.count(None)) > 30
    for version in (600, "600U", 601, 650, "699ULL", 700, 701, 2**32, LARGEST):
        for other in (None, 1, -1, "600U"):
            pairs = zip(texts, claims, preprocessed(texts, version, other), strict=True)
            assert [text for text, claim, real in pairs if claim not in (None, real)] == [], (version, other)


@pytest.mark.tool
def test_with_every_value_known_it_nearly_always_answers_and_agrees():
    dice = random.Random(7)
    texts = [expression(dice, 3) for _ in range(600)]
    known = {"V": (650, 650), "OTHER": (3, 3)}
    claims = [truth_of(parse(text), known, {"V": True, "OTHER": True}) for text in texts]
    pairs = zip(texts, claims, preprocessed(texts, 650, 3), strict=True)
    assert [text for text, claim, real in pairs if claim not in (None, real)] == []
    assert claims.count(None) < 60  # an overflow, or a result that depends on a macro's suffix


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("V < 600", False),
        ("V <= 600", None),
        ("V >= 500 && V < 600 || V == 410", False),
        ("V > 700 && V < 650", False),
        ("V / 100 == 5", False),
        ("V < 600 && __has_include(<a/b.h>)", False),
        ("V < 600 || OTHER", None),
        ("V >= 600 or OTHER", True),
        ("V - 700 < 0", None),
        ("1 / (V - V)", None),
    ],
)
def test_conditions(text, truth):
    assert truth_of(parse(text), {"V": (MINIMUM, LARGEST)}) is truth


@pytest.mark.parametrize("text", ["", "V <", "(V", "V 1", "1.5", "09", "V = 1", "(" * 5000, "1 + " * 5000 + "1"])
def test_what_is_no_expression_is_not_read(text):
    assert parse(text) is None
