"""Random nests of branches: wherever a test ran to its end before, it does exactly the same after."""

import itertools
import random
import subprocess

import pytest

from bot.model import Marker
from bot.rewrite.edits import edited
from bot.rewrite.skips import lifted_where_safe
from bot.scan.files import find_occurrences, source_of
from bot.scan.vocabulary import Vocabulary
from tests.support.sizes import size
from tests.support.tools import program

CASES = size(150, quick=40)


def statement(rng, depth):
    """A number to record, a kind of skip, or a list of (condition or None, statements)."""
    if depth == 3 or rng.random() < 0.55:
        return rng.choice([rng.randrange(100), rng.randrange(100), "always", "maybe"])
    conditions = [*rng.sample("abc", rng.randint(1, 3)), *[None] * rng.randint(0, 1)]
    return [(name, [statement(rng, depth + 1) for _ in range(rng.choice([1, 1, 2]))]) for name in conditions]


def as_python(node, rng, indent):
    if not isinstance(node, list):
        return indent + {"always": "pytest.skip()", "maybe": "skip_if(c)"}.get(node, f"run({node})") + "\n"
    text = ""
    for name, body in node:
        head = indent + (f"{'elif' if text else 'if'} {name}:" if name else "else:")
        inner = "".join(as_python(child, rng, indent + "    ") for child in body)
        text += (
            f"{head} {inner.lstrip()}"
            if inner.count("\n") == 1 and ":" not in inner and rng.random() < 0.2
            else f"{head}\n{inner}"
        )
    return text


def as_c(node, rng, indent):
    if not isinstance(node, list):
        return indent + {"always": "GTEST_SKIP();", "maybe": "SKIP_IF(c);"}.get(node, f"run({node});") + "\n"
    text = ""
    for name, body in node:
        head = "else " * bool(text) + (f"if({name})" if name else "")
        inner = "".join(as_c(child, rng, indent + "  ") for child in body)
        styles = [f"{head} {{\n{inner}{indent}}}\n", f"{head}\n{indent}{{\n{inner}{indent}}}\n"]
        styles += [f"{head}\n{inner}", f"{head} {inner.lstrip()}"] * (len(body) == 1)
        text = (text[:-1] + " " if text.endswith("}\n") and rng.random() < 0.5 else text + indent) + rng.choice(styles)
    return text


def before_and_after(seed, path, write, frame):
    rng = random.Random(seed)
    text = frame % "".join(write(statement(rng, 0), rng, "    ") for _ in range(3))
    seen = [one for one in find_occurrences(path, text.encode(), Vocabulary()) if rng.random() < 0.8]
    markers = [Marker(str(index), "skip", one.name, "on", (one.site,)) for index, one in enumerate(seen)]
    edits, left = lifted_where_safe(source_of(path, text.encode()), markers)
    after = edited(text.encode(), edits).decode()
    assert after.lower().count("skip") == text.lower().count("skip") - len(markers) + len(left), text + after
    return text, after


def test_python():
    def trace(text, flags):
        ran = []
        stop = {"skip": staticmethod(lambda: 1 / 0)}
        names = {"run": ran.append, "pytest": type("pytest", (), stop), "skip_if": lambda flag: flag and 1 / 0}
        try:
            exec(f"{text}\ntest_it(*{flags})", names)
        except ZeroDivisionError:
            return None
        return ran

    pairs = [before_and_after(seed, "test_a.py", as_python, "def test_it(a, b, c):\n%s") for seed in range(CASES)]
    assert sum(before != after for before, after in pairs) > CASES / 2
    for (before, after), flags in itertools.product(pairs, itertools.product([0, 1], repeat=3)):
        assert trace(before, flags) in (None, trace(after, flags)), before + after


@pytest.mark.tool
def test_c(tmp_path):
    pairs = [before_and_after(seed, "a.c", as_c, "TEST(A, B) {\n%s}\n") for seed in range(CASES)]
    assert sum(before != after for before, after in pairs) > CASES / 2
    head = """
        #include <stdio.h>
        #define TEST(suite, name) (int a, int b, int c)
        #define GTEST_SKIP() return (void)printf("skipped")
        #define SKIP_IF(flag) do { if(flag) GTEST_SKIP(); } while(0)
        #define run(n) printf("%d ", n)
    """
    texts = [text for pair in pairs for text in pair]
    functions = "".join(f"void f{index} {text}" for index, text in enumerate(texts))
    calls = "".join(f'f{index}(n & 1, n & 2, n & 4); puts("");' for index in range(len(texts)))
    whole = f"{head}\n{functions}int main() {{ for(int n = 0; n < 8; n++) {{ {calls} }} }}"
    subprocess.run([program("g++"), "-w", "-xc++", "-", "-o", tmp_path / "a"], input=whole, text=True, check=True)
    traces = subprocess.run([tmp_path / "a"], capture_output=True, text=True, check=True).stdout.splitlines()
    for before, after, pair in zip(traces[::2], traces[1::2], pairs * 8, strict=True):
        assert "skipped" in before or before == after, "".join(pair)
