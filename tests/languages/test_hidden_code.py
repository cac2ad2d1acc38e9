"""Nothing that only looks like a comment or a string hides a skip, and nothing that defines a skip is one."""

import pytest

from bot.syntax.limits import PastLimit
from tests.support.patches import skips_of

BELOW = "\ntest.skip('sorts', () => { sort(`a`); }); /* the end */\n"
HARMLESS = [
    "render(<p>Matches src/*.js</p>);",
    "render(<p>Press ` or ' :) at http://localhost</p>);",
    "render(<><A b=\"c\\\" d='/*' {...e} /* f */ g={<i>/*</i>} />\n  {all.map((n) => <b key={n}>`{n}/*</b>)}\n</>);",
    "const view = () =>\n  // why\n  <A.B<string> c>/*</A.B>;",
    "const same = <T,>(a: T) => a, also = <T>(a: T) => a; render(<p>/*</p>);",
    "type F = { <T>(a: T): T }; render(<p>/*</p>);",
    "if (a <b && c> d) run(<br />);",
    "const glob = /[/*]/, tick = / `/;",
    "if (ok(a)) /\\/*/.test(b);",
    "run(a +/`/.source, typeof /`/, b=>/`/);",
    "function f() {}\n/`/.test(a);",
    "const half = a / 2, b = `/`, c = d[0]++ / 2 + `/`, e = f! / 2 + `/`, g = 'a' / 2 + `/`;",
    "const deep = `a${`b${`c${'`'}`}`}${{ a: { b: /`/ } }}`;",
]


@pytest.mark.parametrize("code", HARMLESS)
def test_a_skip_below_is_found(code):
    assert [marker.name for marker in skips_of("a.test.tsx", code + BELOW)] == ["test.skip"]


@pytest.mark.parametrize(
    ("path", "text", "count"),
    [
        ("a.test.jsx", "render(<p>test.skip('a', () => 1)</p>);", 0),
        ("a.test.ts", "const a = <string>b; // </string>" + BELOW, 1),
        ("a.vue", f"<template><p>src/*.js `</p></template>\n<script>{BELOW}</script>\n<style>/* a */</style>", 1),
    ],
)
def test_markup_is_no_code(path, text, count):
    assert len(skips_of(path, text)) == count


@pytest.mark.parametrize(
    ("path", "text", "what"),
    [
        ("a.test.js", "/* a\ntest.skip('a', () => {});\n", "comment"),
        ("a.test.js", "run(`a${b}\ntest.skip('a', () => {});\n", "string"),
        ("test_a.py", '"""a\npytest.skip("a")\n', "string"),
        ("a_test.go", 'run(`a\nt.Skip("a")\n', "string"),
        ("a.rs", "/* a\n#[ignore]\nfn a() {}\n", "comment"),
        ("a.cpp", "/* a\nGTEST_SKIP();\n", "comment"),
    ],
)
def test_what_never_closes_is_reported(path, text, what):
    with pytest.raises(PastLimit, match=f"the {what} that opens on line 2 never closes"):
        skips_of(path, "\n" + text)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("bdd.js", "context.xit = context.it.skip = function (title) { return context.it(title); };"),
        ("bdd.js", "const a = describe.skip ||= (title) => {};"),
        ("bdd.js", "a = test.skip.each = (table) => {};"),
        ("bdd.js", "exports.xit = it.skip;"),
        ("bdd.js", "const same = a === it.skip;"),
        ("conftest.py", "pytest.mark.skip = pytest.mark.skipif = nothing"),
        ("a_test.go", "func (f *fake) SkipNow() {}\ntype tb interface {\n\tSkipNow()\n}"),
        ("a.cpp", "static bool SKIP_IF_SLOW(int n)\n{ return n; }"),
        ("a.sh", "SKIP_IF_SLOW() {\n  exit 77\n}"),
    ],
)
def test_a_definition_is_no_skip(path, text):
    assert skips_of(path, text + "\n") == []
