"""The scope of a place in a Python file. `HERE` marks the place."""

import ast
import warnings

import pytest

from bot.scan.files import find_occurrences, source_of
from bot.scan.vocabulary import Vocabulary

CLASS = "@mark\nclass A(\n    B,\n):\n    x = 1\n\n    def first(self):\n        pass\n\n"
CASES = [
    ("HERE\n", ""),
    ("def f():\n    HERE\n", "f"),
    ("async def f(\n    a=HERE,\n):\n    pass\n", "f"),
    ("def f():\n    pass\nif x:\n    HERE\n", ""),
    ("def f():\n    pass\n    # HERE\n", "f"),
    ("def f():\n    pass\n# HERE\ndef g():\n    pass\n", ""),
    ('def f():\n    x = """\ndef g():\n"""\n    HERE\n', "f"),
    ("@a\n@b(\n    HERE,\n)\ndef f():\n    pass\n", "f"),
    ("def test_a():\n    def inner():\n        HERE\n", "test_a"),
    ("def f():\n    class A:\n        def g(self):\n            HERE\n", "f.A.g"),
    (CLASS + "    @HERE\n    def second(self):\n        pass\n", "A.second"),
    (CLASS + "    def second(self):\n        pass\n    y = HERE\n", "A"),
    (CLASS + "    def second(self):\n        pass\nif x:\n    HERE\n", ""),
    (CLASS + "    class C:\n        def g(self):\n            HERE\n", "A.C.g"),
    ("x = 'a\rb'\r\ndef f():\n    HERE\n", "f"),
]


def scope_in(text):
    source = source_of("a.py", text.encode())
    return source.reader.scope(source, source.text.index("HERE"))


@pytest.mark.parametrize(("text", "name"), CASES)
def test_a_place_belongs_to_the_definition_around_it(text, name):
    assert scope_in(text).name == name


@pytest.mark.parametrize(("text", "name"), CASES)
def test_indentation_gives_the_same_where_ast_refuses(text, name, monkeypatch):
    with_ast = scope_in(text)
    monkeypatch.setattr("bot.languages.python.definitions._parsed", lambda source, section: None)
    assert scope_in(text) == with_ast


@pytest.mark.parametrize(
    "line", ['print "old"', "cdef int x", "type T[U] = list[U]", "x = '\0'", "x = " + "-" * 20_000 + "1"], ids=len
)
def test_code_that_ast_refuses_still_has_scopes(line):
    assert scope_in(f"class A:\n    def f(self):\n        {line}\n        HERE\n").name == "A.f"


def test_a_backslash_does_not_end_a_function_but_ids_stay():
    scope = scope_in("def f():\n    x = 1 + \\\n2\n    HERE\n")
    assert (scope.name, scope.stable_name) == ("f", "")


def test_a_test_under_an_if_is_no_part_of_the_class_above_but_keeps_its_id():
    text = b"class A:\n    pass\nif x:\n    @pytest.mark.skip\n    def test_a():\n        pass\n"
    (skip,) = find_occurrences("test_a.py", text, Vocabulary())
    assert (skip.site.test, skip.scope) == ("test_a", "A.test_a")


def test_a_warning_about_the_scanned_code_is_not_shown():
    with warnings.catch_warnings(record=True, action="always") as shown:
        assert scope_in('def f():\n    x = "\\d" if 1else HERE\n').name == "f"
    assert shown == []


def test_only_the_definition_with_a_marker_is_parsed(monkeypatch):
    parsed, parse = [], ast.parse
    text = CLASS + "    @pytest.mark.skip\n    def test_a(self):\n        pass\ndef other():\n    skipped = 1\n"
    with monkeypatch.context() as patch:
        patch.setattr(ast, "parse", lambda code: parsed.append(code) or parse(code))
        find_occurrences("test_a.py", text.encode(), Vocabulary())
    assert parsed == ["class A:\n    @pytest.mark.skip\n    def test_a(self):\n        pass\n"]
