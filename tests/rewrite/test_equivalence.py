"""Random programs mean the same to the real tools before a removal, with the macro forced, as after it."""

import itertools
import random
import subprocess

import pytest

from bot.rewrite.edits import CannotRewrite
from tests.support.removals import without
from tests.support.tools import program

SETTINGS = list(itertools.product((0, 1, 2), (0, 3)))
both_ways = pytest.mark.parametrize("keep", [False, True])


def run(*command, text=None, fine=(0,)):
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    assert done.returncode in fine, done.stderr
    return done.stdout


def expression(dice, atoms, forms, depth=3):
    if not depth or dice.random() < 0.25:
        return dice.choice(atoms)
    return dice.choice(forms).format(*(expression(dice, atoms, forms, depth - 1) for _ in range(3)))


def chain(dice, words, condition, line, depth=2):
    def body():
        parts = [
            line() if not depth or dice.random() < 0.6 else chain(dice, words, condition, line, depth - 1)
            for _ in range(dice.randint(0, 2))
        ]
        return "".join(parts)

    heads = [words[0], *[words[1]] * dice.choice((0, 0, 1, 2)), *[words[2]] * dice.randint(0, 1)]
    return "".join(head.format(condition()) + body() for head in heads) + words[3]


def rewritten(cases, path, keep, share):
    """The cases that are not refused, before and after."""
    pairs = []
    for case in cases:
        try:
            pairs.append((case, without(case, path, keep=keep)))
        except CannotRewrite:
            continue
    assert len(pairs) >= share * len(cases)
    before, after = map("".join, zip(*pairs, strict=True))
    assert "WA" in before and "WA" not in after
    return before, after


def directives(atoms, forms):
    dice, numbers = random.Random(6), itertools.count()
    words = ("#if {}\n", "# elif {} // note\n", "#else\n", "#endif\n")
    return [
        chain(dice, words, lambda: expression(dice, atoms, forms), lambda: f"line{next(numbers)}\n") for _ in range(300)
    ]


def preprocessed(text, *flags):
    return [
        run(program("g++"), "-E", "-P", "-xc++", f"-DA={a}", f"-DB={b}", *flags, "-", text=text).split()
        for a, b in SETTINGS
    ]


@both_ways
@pytest.mark.tool
def test_the_preprocessor_agrees(keep):
    atoms = ["WA", "WA", "defined(WA)", "defined WA", "A", "B", "defined(C)", "2"]
    forms = [
        "{} && {}",
        "{} || {}",
        "({} && {})",
        "({}||{})",
        "!{}",
        "!({})",
        "{} == {}",
        "({}) + {} > 1",
        "({} ? {} : {})",
        "{} \\\n && {}",
    ]
    before, after = rewritten(directives(atoms, forms), "a.cpp", keep, 1)
    assert preprocessed(after) == preprocessed(before, "-DWA=1" if keep else "-UWA")


@both_ways
@pytest.mark.tool
def test_unifdef_agrees(keep):
    """It leaves compound conditions alone, so on those only the meaning can be compared."""

    def unifdef(text):
        return run(program("unifdef"), "-DWA=1" if keep else "-UWA", text=text, fine=(0, 1))

    def code(text):
        return [line for line in text.splitlines() if line.startswith("line")]

    before, after = rewritten(
        directives(["WA", "!WA", "defined(WA)", "A", "B"], ["({} && {})", "({} || {})"]), "a.cpp", keep, 1
    )
    assert code(after) == code(unifdef(before))
    assert preprocessed(after) == preprocessed(unifdef(before), "-DWA=1" if keep else "-UWA")


@both_ways
@pytest.mark.tool
def test_compiled_code_agrees(keep, tmp_path):
    dice, numbers = random.Random(6), itertools.count()
    atoms = ["WA", "WA", "!WA", "WA == 0", "a", "b", "a < b", "say(a)", "same<int, long>()"]
    forms = ["{} && {}", "{} || {}", "({} && {})", "({} or {})", "!({})", "({} ? {} : {})", "{} ? {} : {}"]

    def statement(depth):
        test, n = expression(dice, atoms, forms, dice.randint(0, 2)), next(numbers)
        simple = [
            f"say({n});",
            f"say({n}); // note\n",
            f"say({test});",
            f"b = {test};",
            f"say(2 * ({test}));",
            f"{{ int a = {n}; say(a); }}",
        ]
        nested = [
            "if(@) $",
            "if(@)\n$\nelse\n$",
            "if(@) $ else $",
            "if(@)\n{\n$\n$\n}",
            "if(@) {\n$\n} else if(@) {\n$\n}",
            "for(int i : two) $",
        ]
        if not depth or dice.random() < 0.3:
            return dice.choice(simple[: dice.choice((2, 6))])
        first, *others = dice.choice(nested).replace("@", test).split("$")
        return first + "".join(statement(depth - 1) + other for other in others)

    cases = [f"{{\n{statement(3)}\nsay(-1);\n}}\n" for _ in range(600)]
    outputs = []
    for body in rewritten(cases, "a.cpp", keep, 0.5):
        text = f"""extern "C" int printf(const char*, ...);
            int say(int n) {{ printf("%d\\n", n); return n; }}
            template<class A, class B> bool same() {{ return sizeof(A) == sizeof(B); }}
            int two[2];
            void all(int a, int b) {{ {body} }}
            int main() {{ for(int n = 0; n < 9; n++) all(n / 3, n % 3); }}"""
        run(program("g++"), "-w", "-xc++", f"-DWA={int(keep)}", "-o", tmp_path / "a.out", "-", text=text)
        outputs.append(run(tmp_path / "a.out").split())
    assert outputs[0] == outputs[1]


@both_ways
@pytest.mark.tool
def test_cmake_agrees(keep, tmp_path):
    dice, numbers = random.Random(6), itertools.count()
    atoms = ["WA", "NOT WA", "${WA}", "A", "NOT B", "A EQUAL 2", 'NOT B MATCHES "3"']
    forms = ["{} AND {}", "{} OR {}", "({} AND {})", "({}\n OR {})", "NOT ({})"]
    words = ("if({})\n", "elseif({})\n", "else()\n", "endif()\n")
    cases = [
        chain(dice, words, lambda: expression(dice, atoms, forms, 2), lambda: f"  message(STATUS {next(numbers)})\n")
        for _ in range(400)
    ]
    outputs = []
    for body in rewritten(cases, "a.cmake", keep, 0.6):
        calls = "".join(f"all({a} {b})\n" for a, b in SETTINGS)
        (tmp_path / "a.cmake").write_text(
            f"cmake_policy(VERSION 3.15)\nfunction(all A B)\n{body}endfunction()\n{calls}"
        )
        outputs.append(run(program("cmake"), f"-DWA={'ON' if keep else 'OFF'}", "-P", tmp_path / "a.cmake").split())
    assert outputs[0] == outputs[1]
