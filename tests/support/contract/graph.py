"""Queries, their variables and their answers against the GraphQL schema."""

import re
from functools import cache, lru_cache

import graphql as gql

from tests.support.contract import descriptions

_SCALARS = {"Int": int, "Float": float, "Boolean": bool}  # the rest are strings
_PATTERNS = {"DateTime": r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z", "GitObjectID": "[0-9a-f]{40}"}


@cache
def _schema():
    described = descriptions.load("graphql")
    return gql.build_client_schema(described.get("data", described), assume_valid=True)


@lru_cache(256)
def _read(query):
    try:
        document = gql.parse(query, no_location=True)
    except gql.GraphQLError as error:
        return None, [error.message]
    return document, [error.message for error in gql.validate(_schema(), document)]


def problems(asked, answer):
    """`answer` is None where there is none to check."""
    if not isinstance(asked, dict) or not isinstance(asked.get("query"), str):
        return ["the body needs a `query`"]
    document, found = _read(asked["query"])
    if found:
        return found
    found = [f"unknown body field `{key}`" for key in asked.keys() - {"query", "variables", "operationName"}]
    operation, given = gql.get_operation_ast(document, asked.get("operationName")), asked.get("variables") or {}
    declared = operation.variable_definitions or ()
    found += [f"unknown variable `{name}`" for name in given.keys() - {one.variable.name.value for one in declared}]
    if isinstance(errors := gql.get_variable_values(_schema(), declared, given), list):
        found += [error.message for error in errors]
    if found or answer is None:
        return found
    found = [f"unknown answer field `{key}`" for key in answer.keys() - {"data", "errors", "extensions"}]
    if not all(isinstance(error.get("message"), str) for error in answer.get("errors", ())):
        found.append("an error needs a `message`")
    if answer.get("data") is None:
        return found if answer.get("errors") else [*found, "the answer has neither `data` nor `errors`"]
    root = _schema().get_root_type(operation.operation)
    return [*found, *_Walk(document, given).value(answer["data"], root, [operation], "data")]


class _Walk:
    """An answer has just the fields that were asked for, each of its type."""

    def __init__(self, document, variables):
        self.variables, self.selected = variables, {}
        self.fragments = {d.name.value: d for d in document.definitions if isinstance(d, gql.FragmentDefinitionNode)}

    def value(self, value, kind, nodes, at):
        if value is None:
            return [f"{at} may not be null"] if gql.is_non_null_type(kind) else []
        kind = gql.get_nullable_type(kind)
        if gql.is_leaf_type(kind):
            return [] if _is_a(value, kind) else [f"{at}: {value!r} is not a {kind}"]
        if not isinstance(value, list if gql.is_list_type(kind) else dict):
            return [f"{at}: {value!r} is not a {kind}"]
        if gql.is_list_type(kind):
            return [p for n, item in enumerate(value) for p in self.value(item, kind.of_type, nodes, f"{at}.{n}")]
        kinds = _schema().get_possible_types(kind) if gql.is_abstract_type(kind) else [kind]
        fitting = [one for one in kinds if self.fields(one, nodes).keys() == value.keys()]
        fitting = [one for one in fitting if value.get("__typename", one.name) == one.name]
        if not fitting:
            return [f"{at} has {sorted(value)}, which is not what was asked of a {kind}"]
        return min((list(self.object(value, one, nodes, at)) for one in fitting), key=len)

    def object(self, value, kind, nodes, at):
        for key, asked in self.fields(kind, nodes).items():
            if (name := asked[0].name.value) == "__typename":
                continue
            field = kind.fields[name]
            if gql.get_named_type(field.type).name.endswith("Connection"):
                yield from self.paging(asked[0], f"{at}.{key}")
            yield from self.value(value[key], field.type, asked, f"{at}.{key}")

    def paging(self, node, at):
        """GitHub's own rule, which the schema cannot state. A count alone needs no page."""
        given = {a.name.value: gql.value_from_ast_untyped(a.value) for a in node.arguments or ()}
        given |= {
            a.name.value: self.variables.get(a.value.name.value)
            for a in node.arguments or ()
            if isinstance(a.value, gql.VariableNode)
        }
        size = given.get("first") or given.get("last") or 0
        is_count = all(getattr(s, "name", None) and s.name.value == "totalCount" for s in node.selection_set.selections)
        if not (1 <= size <= 100 or (is_count and not size)):
            yield f"{at} needs `first` or `last`, from 1 to 100"

    def fields(self, kind, nodes):
        """The nodes that select each key of an object of this kind."""
        if (key := (kind.name, *map(id, nodes))) not in self.selected:
            found = self.selected[key] = {}
            for node in nodes:
                for field in self.flatten(kind, node):
                    found.setdefault((field.alias or field.name).value, []).append(field)
        return self.selected[key]

    def flatten(self, kind, node):
        for part in filter(self.is_included, node.selection_set.selections):
            if isinstance(part, gql.FieldNode):
                yield part
                continue
            part = self.fragments[part.name.value] if isinstance(part, gql.FragmentSpreadNode) else part
            on = _schema().get_type(part.type_condition.name.value) if part.type_condition else kind
            if on is kind or (gql.is_abstract_type(on) and _schema().is_sub_type(on, kind)):
                yield from self.flatten(kind, part)

    def is_included(self, node):
        for directive in node.directives or ():
            condition = directive.arguments[0].value
            holds = self.variables.get(condition.name.value) if hasattr(condition, "name") else condition.value
            if bool(holds) == (directive.name.value == "skip"):
                return False
        return True


def _is_a(value, kind):
    if gql.is_enum_type(kind):
        return isinstance(value, str) and value in kind.values
    if type(value) is not _SCALARS.get(kind.name, str):
        return False
    if kind.name == "Int":
        return -(2**31) <= value < 2**31
    return kind.name not in _PATTERNS or bool(re.fullmatch(_PATTERNS[kind.name], value))
