"""The function, the class or the test that a place in a Python file belongs to."""

from bisect import bisect_right

from bot.languages.python.definitions import Definition, by_indentation, definitions_near
from bot.syntax.findings import Scope
from bot.syntax.source import Source

_DEEPEST = 20  # names in one scope


def scope(source: Source, offset: int) -> Scope:
    chain = definitions_around(source, offset)
    if not chain:
        return Scope()
    own = _up_to_test(chain)
    found = Scope(_name(own), _is_test(own[-1], offset), _body(source, own[-1]))
    if method := _method_in(own, chain):
        found = found._replace(name=_name(method), name_in_ids=found.name)
    if not any(definition.is_in_block for definition in chain) and not source.once(_has_joined_lines):
        return found
    # Stored ids were made by indentation, which takes a definition under an `if` for part of the one above the `if`,
    # and ends a definition at a line that a backslash joins, if that is not indented.
    indented = _chain(source, offset, source.once(by_indentation))
    return found._replace(name_in_ids=_name(_up_to_test(indented)))


def definitions_around(source: Source, offset: int) -> list[Definition]:
    """From the outside in."""
    return _chain(source, offset, definitions_near(source, offset))


def _has_joined_lines(source: Source) -> bool:
    return "\\\n" in source.code


def statement_start(source: Source, offset: int) -> int:
    """The start of the line on which the statement at the offset begins."""
    brackets = [found[-1] for kind in "([{" if (found := source.enclosing(offset, kind))]
    return source.statement(min([offset, *brackets]))[0]


def _chain(source: Source, offset: int, definitions: list[Definition]) -> list[Definition]:
    """Those around the offset, from the outside in."""
    chain: list[Definition] = []
    definition = _innermost(source, offset, definitions)
    while definition and len(chain) < _DEEPEST:
        chain.insert(0, definition)
        definition = definition.parent
    return chain


def _innermost(source: Source, offset: int, definitions: list[Definition]) -> Definition | None:
    statement = statement_start(source, offset)
    indent = source.indent_of(source.line_of(statement))
    following = bisect_right(definitions, offset, key=lambda definition: definition.start)
    if source.code.startswith("@", statement + indent) and following < len(definitions):
        return definitions[following]  # a decorator belongs to the next definition
    if not following:
        return None
    found: Definition | None = definitions[following - 1]
    # A comment is in no tree. It belongs to what it is indented under.
    while found and found.start < statement and (found.indent >= indent or found.end < statement):
        found = found.parent
    return found


def _up_to_test(chain: list[Definition]) -> list[Definition]:
    """A function inside a test is part of the test."""
    for index, definition in enumerate(chain):
        if definition.name.startswith("test"):
            return chain[: index + 1]
    return chain


def _method_in(own: list[Definition], chain: list[Definition]) -> list[Definition]:
    """The chain up to a test, where that is in a class whose own name begins with `test`."""
    if own[-1].is_class and (rest := _up_to_test(chain[len(own) :])) and rest[-1].name.startswith("test"):
        return own + rest
    return []


def _name(chain: list[Definition]) -> str:
    return ".".join(definition.name for definition in chain)


def _is_test(definition: Definition, offset: int) -> bool:
    if definition.is_class or definition.name.startswith("test"):
        return True
    is_decorated = offset < definition.start  # whatever its name, a function that is marked as a test is one
    return is_decorated and not definition.name.lower().startswith(("setup", "_"))


def _body(source: Source, definition: Definition) -> int:
    """Just past the colon of its head."""
    opening = source.code.find("(", definition.start, source.statement(definition.start)[1])
    if opening < 0:
        return source.code.find(":", definition.start) + 1
    return source.code.find(":", source.closing(opening)) + 1
