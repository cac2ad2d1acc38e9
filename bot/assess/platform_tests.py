"""Reads one test for a platform, with no `and` or `or` in it: `sys.platform == "win32"`, `IS_ASAN`, `isWindows()`."""

import re
from collections.abc import Callable, Mapping, Sequence

from bot import rulebook
from bot.assess.platform_names import Term, canonical, family_of, has_word, is_target, vocabulary
from bot.syntax.conditions import UNKNOWN

STRING = re.compile(r""""[^"]*"|'[^']*'""")
_STRINGS = rf"(?P<strings>[(\[{{]*\s*(?:(?:{STRING.pattern})\s*,?\s*)+[)\]}}]*)"
_IS = r"\s*(?P<sign>===?|!==?|=|not in|in|STREQUAL)\s*"
# How code compares an answer with strings, and whether the answer `a` satisfies the string `s`. `@` is the question.
_FORMS: tuple[tuple[str, Callable[[str, str], bool]], ...] = (
    (rf"{_STRINGS}\s*(?P<sign>not in|in) @", lambda a, s: s in a),
    (rf"@{_IS}{_STRINGS}", str.__eq__),
    (rf"{_STRINGS}{_IS}@", str.__eq__),
    (rf"@\.starts[Ww]ith{_STRINGS}", str.startswith),
    (rf"strings\.HasPrefix\(@,{_STRINGS}", str.startswith),
    (rf"@\.includes{_STRINGS}", lambda a, s: s in a),
    (rf"{_STRINGS}\.includes\(@\)", str.__eq__),
)
_LOWERED = r"(?P<lowered>\.(?:lower|casefold|toLowerCase)\(\))?"
_CALL_WITH_NO_ARGUMENTS = re.compile(r"(?<![\w.>])[\w:]+\(\)")


class Unclear(Exception):
    """The name of a platform cannot show whether the condition holds there."""


def terms_of_test(text: str, negated: bool, declared: frozenset[str]) -> list[Term]:
    """`declared` are the parts of the config's names of platforms."""
    rules = rulebook.load("platforms")
    if UNKNOWN in STRING.sub("", text):
        raise Unclear
    if re.search(rules["parameter"], text):
        rest = re.sub(rules["parameter"], "parameter", text)
        if _CALL_WITH_NO_ARGUMENTS.search(rest) or re.search(rules["environment"], rest):
            raise Unclear
        return [Term()]  # it picks some of the test's variants, on any platform
    for question, answers in rules["questions"].items():
        if asked := re.search(rf"(?<![\w.])(?:{question})(?!\w){_LOWERED}", text):
            shape = f"{text[: asked.start()]}@{text[asked.end() :]}"
            return _by_answers(shape, answers, negated, lowered=bool(asked["lowered"]))
    text = re.sub(rules["environment"], "variable", text)
    named = _named(text, declared)
    if not named or re.search(rules["unclear"], text.replace("->", ".")):
        raise Unclear
    negated ^= sum(bool(re.search(sign, text)) for sign in rules["negations"]) % 2 == 1
    return by_words(named, negated, needs_all=not re.search(r"[,{\[|]", text))  # no list of choices, so IsLinuxArm64()


def by_words(named: Sequence[str], negated: bool, *, needs_all: bool) -> list[Term]:
    if needs_all and negated:
        return [Term(lacks=frozenset([word])) for word in named]
    if needs_all:
        return [Term(frozenset(named))]
    if negated:
        return [Term(lacks=frozenset(named))]
    return [Term(frozenset([word])) for word in named]


def _by_answers(shape: str, answers: Mapping[str, str], negated: bool, *, lowered: bool) -> list[Term]:
    """Tries the comparison on every answer, so that `"win" in sys.platform` holds on Darwin too."""
    for form, satisfies in _FORMS:
        if not (match := re.fullmatch(form, shape)):
            continue
        terms: list[Term] = []
        for string in STRING.findall(match["strings"]):
            own = [name for answer, name in answers.items() if satisfies(_cased(answer, lowered), string[1:-1])]
            if not own:
                raise Unclear
            terms += map(_term_named, own)
        sign = match.groupdict().get("sign") or ""
        if negated != sign.startswith(("!", "not")):
            return _none_of(terms)
        return list(dict.fromkeys(terms))
    raise Unclear


def _cased(answer: str, lowered: bool) -> str:
    return answer.lower() if lowered else answer


def _term_named(name: str) -> Term:
    parts = name.split("+")
    lacks = [part.removeprefix("not ") for part in parts if part.startswith("not ")]
    return Term(frozenset(part for part in parts if not part.startswith("not ")), frozenset(lacks))


def _none_of(terms: Sequence[Term]) -> list[Term]:
    if not any(term.has for term in terms):  # as `not windows`
        return [Term(term.lacks) for term in terms]
    if not all(term.has for term in terms):
        raise Unclear
    systems = family_of("linux")
    main = frozenset(word for term in terms for word in term.has if len(term.has) == 1 or word not in systems)
    # A system may have its own spelling of a processor, which the comparison overlooks.
    overlooked = []
    for word in sorted(main.difference(systems)):
        for system in systems:
            if not any(term.holds_on(f"{word}+{system}") for term in terms):
                overlooked.append(Term(frozenset([word, system]), is_owed=False))
    return [Term(lacks=main), *overlooked]


def _named(text: str, declared: frozenset[str]) -> list[str]:
    found = []
    for string in STRING.findall(text):
        words = _words_of(string, declared)
        # Whatever is compared with "gfx942" is a GPU. What is compared with "apple" may be anything.
        if any(family_of(word) and word not in declared for word in words):
            raise Unclear
        found += words
    code = STRING.sub(" ", text)
    in_names = [word for name in re.findall(r"\w+", code) for word in _words_of(name, declared)]
    if in_names and not found and code != text:
        raise Unclear  # linux.release() == "6.1"
    # What qualifies a name says nothing, and a GPU target may be compared with anything.
    names = re.findall(r"\b\w++(?!\.|::|->)", code)
    if in_names and all(map(is_target, in_names)):
        names = [name for name in names if _words_of(name, declared)]
    if in_names and any(_says_more(name, declared) for name in names):
        raise Unclear
    return list(dict.fromkeys([*found, *in_names]))


def _spaced(text: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[a-z]{2})(?=[A-Z])", "_", text).lower()


def _words_of(text: str, declared: frozenset[str]) -> list[str]:
    spaced = _spaced(text)
    rest = vocabulary().sub(" ", spaced)
    known = [canonical(match[0]) for match in vocabulary().finditer(spaced)]
    return [*known, *(word for word in sorted(declared) if has_word(rest, word))]


def _says_more(name: str, declared: frozenset[str]) -> bool:
    """As `linux_lacks_ipv6` does. A macro in capitals may begin with its project's name."""
    rest = vocabulary().sub(" ", _spaced(name))
    if name.isupper():
        rest = re.sub(r"^[a-z0-9]+_(?=(?:skip|use|enable|with|os|is|has|build|test|platform)_)", "", rest)
    allowed = {*rulebook.load("platforms")["fillers"], *declared}
    return any(word not in allowed for word in re.findall(r"[a-z][a-z0-9]*|[0-9]{2,}", rest))
