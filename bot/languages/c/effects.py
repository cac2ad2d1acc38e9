"""Whether code can go without a trace. A constructor, an operator or a macro can do anything, so in doubt it cannot."""

import re

from tree_sitter import Node

from bot.languages.c.declarations import Declaration
from bot.languages.c.mentions import DEFINE, directive_at, meant_at, mentions, type_of_variable, type_words
from bot.languages.c.trees import code_of
from bot.syntax.source import Source

_DEEPEST = 4  # declarations that are followed, one from another
_NUMBER = re.compile(
    r"bool|char|short|int|long|float|double|signed|unsigned|u(?:char|short|int|long)|half|const|std"
    r"|u?int(?:_least|_fast)?(?:\d+|ptr|max)_t|s?size_t|ptrdiff_t|w?char\d*_t"
)
_CONTAINER = re.compile(r"w?string|string_view|vector|array|pair|tuple|optional|(?:unordered_)?(?:map|set)|\d+")
_PURE_FUNCTION = re.compile(
    r"(?:std::)?(?:min|max|clamp|f?abs|sqrt|pow|floor|ceil|strlen|strn?cmp|to_string|getenv|string(?:_view)?|size_t)"
    r"|(?:static|const|reinterpret)_cast|(?:std::)?numeric_limits::\w+|offsetof"
)
_PURE_METHOD = re.compile(r"size|length|empty|data|c_str|c?begin|c?end|front|back|count|contains|substr|r?find")
_ACTS = (
    "assignment_expression", "update_expression", "new_expression", "delete_expression", "throw_statement",
    "co_await_expression", "co_yield_statement", "gnu_asm_expression", "compound_literal_expression", "ERROR",
)  # fmt: skip
_NOT_EVALUATED = ("sizeof_expression", "alignof_expression", "decltype")
_MAY_ACT = re.compile(r"\w\s*\(|\+\+|--|(?<![=!<>])=(?!=)")


def has_no_effect(source: Source, node: Node, depth: int = 0) -> bool:
    if node.type in _NOT_EVALUATED:
        return True
    if node.type in _ACTS or depth > _DEEPEST:
        return False
    if node.type == "lambda_expression":  # its body does not run
        return not re.search(r"\w\s*[=({]", code_of(source, node.child_by_field_name("captures")))
    if node.type == "identifier":
        return _is_only_read(source, code_of(source, node))
    if node.type == "call_expression" and not _call_is_pure(source, node, depth):
        return False
    if node.type == "subscript_expression" and not _is_sequence(source, node.named_children[0]):
        return False  # a map's `[]` inserts
    operator = code_of(source, node.child_by_field_name("operator"))
    if operator in ("<<", ">>") and not _is_number(source, node.named_children[0], depth):
        return False  # it may be a stream's
    return all(has_no_effect(source, child, depth) for child in node.named_children)


def value_of(declared: Declaration) -> Node | None:
    if declared.declarator and declared.declarator.type == "init_declarator":
        return declared.declarator.child_by_field_name("value")
    return None


def is_scalar(source: Source, declared: Declaration, depth: int = 0) -> bool:
    """A number or a pointer, so neither its making nor its end runs any code."""
    if _shape(source, declared).startswith("*"):
        return True
    words = type_words(source, declared)
    if words == ["auto"]:
        value = value_of(declared)
        return value is not None and _is_number(source, value, depth + 1)
    return bool(words) and all(_names_a_number(source, word, depth) for word in words)


def is_inert(source: Source, declared: Declaration) -> bool:
    """Whether a variable's type shows that it only holds a value, as a lock or a timer does not."""
    if is_scalar(source, declared) or _shape(source, declared).startswith("&"):
        return True
    if source.path.endswith((".c", ".cl")) or _is_constexpr(source, declared):
        return True
    if type_words(source, declared) == ["auto"]:
        value = value_of(declared)
        return value is not None and _is_inert_value(source, value)
    return _has_plain_type(source, declared)


def _has_plain_type(source: Source, declared: Declaration) -> bool:
    words = type_words(source, declared)
    return bool(words) and all(
        _NUMBER.fullmatch(word) or _CONTAINER.fullmatch(word) or _is_plain_data(source, word) for word in words
    )


def holds_only_a_value(source: Source, declared: Declaration) -> bool:
    if _is_constexpr(source, declared):
        return True
    value = value_of(declared) or declared.declarator
    if value and value.type == "function_declarator" and code_of(source, value).count("(") > 1:
        return False  # the parser takes `string name(next());` for a prototype
    return is_inert(source, declared) and value is not None and has_no_effect(source, value)


def _is_constexpr(source: Source, declared: Declaration) -> bool:
    return re.match(r"[\w\s]*\bconstexpr\b", code_of(source, declared.statement)) is not None


def _is_inert_value(source: Source, value: Node) -> bool:
    if value.type == "lambda_expression":  # a copy may be what keeps an object alive
        captured = re.findall(r"[\[,]\s*(\w+)", code_of(source, value.child_by_field_name("captures")))
        return all(name == "this" or _is_scalar_name(source, name, value.start_byte, 0) for name in captured)
    if value.type == "identifier":
        named = meant_at(source, code_of(source, value), value.start_byte)
        return named is not None and (is_scalar(source, named) or _has_plain_type(source, named))
    if value.type == "call_expression":
        return _is_library_call(source, value)
    return value.type in ("string_literal", "concatenated_string", "initializer_list", "binary_expression")


def _is_plain_data(source: Source, name: str) -> bool:
    """A struct of this file that holds only numbers."""
    bodies = [one.statement for one in mentions(source, name).declarations if one.kind in ("type", "alias")]
    if len(bodies) != 1:
        return False
    fields = re.fullmatch(r"(?:typedef\s+)?struct\s*\w*\s*\{([^(){}:]*)\}[\s\w;]*", code_of(source, bodies[0]))
    return fields is not None and all(_NUMBER.fullmatch(word) for word in re.findall(r"(\w+)[\s*]+\w", fields[1]))


def _shape(source: Source, declared: Declaration) -> str:
    """What stands between its type and its name."""
    if not declared.declarator:
        return ""
    return source.code[declared.declarator.start_byte : declared.at].lstrip("( ")


def _names_a_number(source: Source, word: str, depth: int) -> bool:
    if _NUMBER.fullmatch(word) or word == "enum":
        return True
    types = [one for one in mentions(source, word).declarations if one.kind in ("type", "alias")]
    if depth > _DEEPEST or not types:
        return False
    return all(code_of(source, one.statement).startswith("enum") or is_scalar(source, one, depth + 1) for one in types)


def _is_scalar_name(source: Source, name: str, at: int, depth: int) -> bool:
    declared = meant_at(source, name, at)
    return declared is not None and (declared.kind == "constant" or is_scalar(source, declared, depth + 1))


def _is_number(source: Source, node: Node, depth: int) -> bool:
    if depth > _DEEPEST:
        return False
    if node.type in ("number_literal", "true", "false", "null", *_NOT_EVALUATED):
        return True
    if node.type == "identifier":
        return _is_scalar_name(source, code_of(source, node), node.start_byte, depth)
    if node.type == "call_expression":
        return _is_number(source, node.named_children[0], depth)  # by the type that the function returns
    if node.type == "field_expression":
        owners = type_of_variable(source, code_of(source, node.named_children[0]), node.start_byte)
        members = mentions(source, code_of(source, node.child_by_field_name("field"))).declarations
        own = [one for one in members if one.is_member and [one.owner] == owners]
        return bool(own) and all(is_scalar(source, one, depth + 1) for one in own)
    if node.type == "subscript_expression":
        words = type_of_variable(source, code_of(source, node.named_children[0]), node.start_byte)
        return bool(words) and all(_NUMBER.fullmatch(word) or word in ("vector", "array", "string") for word in words)
    is_arithmetic = node.type in ("binary_expression", "unary_expression", "parenthesized_expression")
    if is_arithmetic or node.type in ("conditional_expression", "initializer_list"):
        return all(_is_number(source, child, depth) for child in node.named_children)
    return False


def _is_sequence(source: Source, node: Node) -> bool:
    if node.type != "identifier" or not (declared := meant_at(source, code_of(source, node), node.start_byte)):
        return False
    is_array = source.code.startswith("[", declared.at + len(declared.name))
    return (
        is_array or is_scalar(source, declared) or bool({"vector", "array", "string"} & {*type_words(source, declared)})
    )


def _is_only_read(source: Source, name: str) -> bool:
    for declared in mentions(source, name).declarations:
        if declared.kind == "macro" and (directive := directive_at(source, declared.at)):
            define = DEFINE.match(source.code, directive[0])
            if not define or _MAY_ACT.search(source.code, define.end(), directive[1]):
                return False
        elif declared.kind != "function" and "volatile" in code_of(source, declared.statement):
            return False
    return True


def _is_library_call(source: Source, call: Node) -> bool:
    callee = call.named_children[0]
    if callee.type == "field_expression":
        return _PURE_METHOD.fullmatch(code_of(source, callee.child_by_field_name("field"))) is not None
    name = re.sub(r"<.*>", "", code_of(source, callee), flags=re.DOTALL)
    is_known = callee.type == "primitive_type" or _PURE_FUNCTION.fullmatch(name) is not None
    return is_known and not mentions(source, name).declarations


def _call_is_pure(source: Source, call: Node, depth: int) -> bool:
    """One of the standard library's that only ask, or one of this file's that only returns a value."""
    if _is_library_call(source, call):
        return True
    callee = call.named_children[0]
    if callee.type != "identifier":
        return False
    definitions = [one for one in mentions(source, code_of(source, callee)).declarations if one.defines]
    for declared in definitions:
        body = declared.statement and declared.statement.child_by_field_name("body")
        if (
            declared.kind != "function"
            or not body
            or [child.type for child in body.named_children] != ["return_statement"]
        ):
            return False
        if not has_no_effect(source, body, depth + 1):
            return False
    return bool(definitions)
