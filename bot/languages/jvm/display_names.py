"""JUnit 5's display names, which Gradle reports in place of the methods' names."""

import re
from collections import Counter, defaultdict

from bot.syntax.braces import call_end
from bot.syntax.selectors import WORD
from bot.syntax.source import Source

_ANNOTATION = re.compile(r"@(?:\w+\.)*(DisplayName|ParameterizedTest|RepeatedTest)\b")
_STRING = r'"((?:\\.|[^"\\])*)"'
_DEFAULT_PATTERNS = {"ParameterizedTest": "[{index}] {arguments}", "RepeatedTest": "repetition {n} of {total}"}


def display_names(source: Source) -> dict[str, dict[str, str]]:
    """By class and method, a glob for the names of its runs. Empty where that cannot tell it from another method."""
    titles: dict[str, str] = {}
    patterns: dict[str, str] = {}
    for annotation in _ANNOTATION.finditer(source.code):
        test = source.reader.scope(source, annotation.start() + 1).name
        arguments = source.text[annotation.end() : call_end(source, annotation.end())]
        if annotation[1] == "DisplayName":
            titles[test] = _string(arguments, after=r"\(\s*(?:value\s*=\s*)?")
        else:
            patterns[test] = _string(arguments, after=r"\bname\s*=\s*") or _DEFAULT_PATTERNS[annotation[1]]
    globs = {test: title.replace("*", "?") for test, title in titles.items()}
    for test, pattern in patterns.items():
        globs[test] = _as_glob(pattern, globs.get(test) or f"{test.rpartition('.')[2]}(*)")
    uses = Counter((test.rpartition(".")[0], glob) for test, glob in globs.items())
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for test, glob in globs.items():
        owner, _, method = test.rpartition(".")
        found[owner][method] = ""
        if uses[owner, glob] == 1 and _is_telling(glob, source, owner):
            found[owner][method] = glob
    return dict(found)


def _string(arguments: str, after: str) -> str:
    if found := re.search(after + _STRING, arguments):
        return re.sub(r"\\(.)", r"\1", found[1]).strip()
    return ""


def _as_glob(pattern: str, title: str) -> str:
    parts = pattern.replace("*", "?").replace("''", "'").split("{displayName}")
    return title.join(re.sub(r"\{[^{}]*\}", "*", part) for part in parts)


def _is_telling(glob: str, source: Source, owner: str) -> bool:
    """A method that the class inherits may have the default names too."""
    if glob in ("[*] *", "repetition * of *"):
        return not re.search(rf"\bclass\s+{re.escape(owner)}\b[^{{]{{0,200}}(?:extends|implements|:)", source.code)
    return WORD.search(glob) is not None
