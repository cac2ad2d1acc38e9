"""Whether an expression only asks. No types are known, so it goes by how calls are named, and in doubt says no."""

import re

from bot.syntax.skips.cuts import LocatedSkip, Unsafe
from bot.syntax.source import Source

_CHANGES = re.compile(r"(?<![=!<>])=(?![=>~])|<<=|>>=|\+\+|--|<-|[(,]\s*&\s*\w|\b(?:await|yield|new|delete|co_await)\b")
_NAMED_ARGUMENT = re.compile(r"(?<=[(,])\s*\w+\s*=(?!=)")
_CALL = re.compile(r"(\w+)\s*(?:<[\w\s:,*&<>]{0,200}>\s*)?\(")
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_ACTS = re.compile(
    "acquire|add|alloc|allocate|append|bind|build|call|clear|close|compile|connect|create|delete|do|emplace|enable|"
    "erase|exec|execute|flush|fork|init|initialize|insert|install|launch|load|lock|make|mkdir|mount|next|open|pop|"
    "prepare|push|put|read|recv|register|release|remove|reset|run|send|set|setup|spawn|start|stop|submit|sync|take|"
    "try|unlink|unshare|update|wait|write"
)
_ASKS = re.compile(
    "abs|all|and|any|are|at|available|back|begin|bool|can|cast|compare|contains|count|decltype|defined|dtype|else|"
    "empty|enabled|end|ends|endswith|equal|equals|exists|find|float|front|get|getattr|getenv|has|hasattr|have|if|in|"
    "includes|index|int|is|isinstance|issubclass|kind|len|length|lookup|lower|major|match|matches|max|min|minor|"
    "name|needs|not|of|or|parse|platform|rfind|same|search|should|size|sizeof|split|starts|startswith|str|strcmp|"
    "string|strlen|strncmp|strstr|substr|support|supported|supports|sysconf|test|tuple|type|typeof|upper|using|"
    "value|version|lt|lte|gt|gte|satisfies|number"
)
# A value is held to more than a condition is: `reply = client.get(url)` may be the very thing that a test does.
_ONLY_COMPUTES = re.compile(
    r"(?:\w+[.:]+)*_?(?:(?:[iI]s|[hH]as|[sS]upports)(?:[A-Z_]\w*)?|(?i:"
    r"starts_?with|ends_?with|contains|includes|equals\w*|(?:to_?)?(?:lower|upper)(?:_?case)?|r?split|strip|trim|"
    r"get_?env|lookupenv|getproperty|getoption|find_spec|which|lookpath|\w*version(?:_tuple)?|parse_?int"
    r"))|(?:platform|os\.path|runtime|strings|(?:pytest\.)?mark|(?:std::)?env)[.:]+\w+|"
    r"os\.(?:environ\.get|platform|arch|type|release|uname|cpu_count|gete?uid)|sys\.get\w+|testing\.Short|"
    r"re\.compile|version\.parse|struct\.calcsize|unittest\.skip\w*|"
    r"len|int|str|bool|float|tuple|list|set|frozenset|dict|range|min|max|any|all|sorted|type|getattr|hasattr|"
    r"isinstance|issubclass|callable|Number|String|Boolean|and|or|not|in|if|else|typeof"
)
_CONFIGURATION = re.compile(r"\bcfg!\((?:[^()]|\([^()]*\))*\)")
# A macro may do anything, and a `?` after a value may return.
_HIDES_CODE = re.compile(r"\w!(?!=)|\?(?![\s.?])")
_CALLED = re.compile(r"([\w.:]*\w|[)\]>])\s*\(")


def has_no_effect(source: Source, start: int, end: int) -> bool:
    """Whether a value that nothing reads can go uncomputed."""
    code = _CONFIGURATION.sub("", source.code[start:end])
    if source.language.rewriter.grammar.has_named_arguments:
        code = _NAMED_ARGUMENT.sub("", code)
    interpolates_a_call = re.search(r"\{[^{}]*\(", source.text[start:end])
    if _CHANGES.search(code) or interpolates_a_call or _HIDES_CODE.search(code):
        return False
    return all(_ONLY_COMPUTES.fullmatch(name.lstrip(".")) for name in _CALLED.findall(code))


def only_asks(source: Source, start: int, end: int) -> bool:
    grammar = source.language.rewriter.grammar
    return code_only_asks(source.code[start:end], has_named_arguments=grammar.has_named_arguments)


def code_only_asks(code: str, *, has_named_arguments: bool = False) -> bool:
    changes = _CHANGES.search(_NAMED_ARGUMENT.sub("", code) if has_named_arguments else code)
    return not changes and all(_call_only_asks(call[1], code[call.end() :]) for call in _CALL.finditer(code))


def _call_only_asks(name: str, arguments: str) -> bool:
    words = [word.lower() for word in _WORDS.findall(name)]
    if words and re.fullmatch(r"is|has|have|can|get(?:opt\w+|ini|[a-z]*id)?|should|supports", words[0]):
        return True
    if any(map(_ACTS.fullmatch, words)):
        return False
    takes_nothing = arguments.lstrip().startswith(")")
    return takes_nothing or any(map(_ASKS.fullmatch, words))


def check_condition(source: Source, start: int, end: int, located: LocatedSkip) -> None:
    if not only_asks(source, start, end):
        raise Unsafe(located, "its condition may do something that the test needs")


def check_arguments(source: Source, located: LocatedSkip) -> None:
    """Those of a skip that lets the test go on have been evaluated by then."""
    opening = source.code.find("(", located.skip.start, located.skip.end)
    if opening >= 0 and not located.always:
        check_condition(source, opening, source.closing(opening), located)
