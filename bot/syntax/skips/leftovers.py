"""Variables and imports that only the skips used. Go refuses to compile them, and many builds elsewhere do too."""

import re
from collections.abc import Iterator, Sequence

from bot.syntax.skips.effects import only_asks
from bot.syntax.skips.cuts import Cut, LocatedSkip, Range, Unsafe, after, before, items, remaining, without_items
from bot.syntax.source import Source

_NAME = re.compile(r"(?<![\w.])(?<!->)(?<!::)[A-Za-z_]\w*")
_GO_IMPORT = re.compile(r'^(?:import\b)?[ \t]*((?:\w+[ \t]+)?)("+)', re.MULTILINE)
_GO_DECLARATION = re.compile(r"(?<![\w.])(\w+(?:, *\w+)*) *:=|\bvar +(\w+(?:, *\w+)*)")
_GO_NAMES = re.compile(r"(\w+(?:, *\w+)*)")
_DECLARATION = (
    r"^[ \t]*((?:const |constexpr )*(?:auto|bool|int|size_t|std::string|const|let|var)(?: const)?[ &*]+{} *=)"
)


def with_variables(source: Source, cuts: Sequence[Cut]) -> list[Cut]:
    made = list(cuts)
    for cut in made if _name(source) in ("go", "c", "javascript") else ():  # it grows: one variable may need another
        for name in dict.fromkeys(_NAME.findall(source.code, cut.start, cut.end)):
            made += (_go_variable if _name(source) == "go" else _variable)(source, name, cut, made)
    return made


def with_imports(source: Source, made: list[Cut]) -> list[Cut]:
    imports = {"go": _go_imports, "jvm": _jvm_imports, "python": _python_imports, "javascript": _javascript_imports}
    if _name(source) not in imports:
        return made
    used = {name: cut.lift for cut in made for name in _NAME.findall(source.code, cut.start, cut.end)}
    left = remaining(source, 0, len(source.code), made) + " ".join(cut.text for cut in made)
    return made + list(imports[_name(source)](source, used, left))


def _uses(name: str, code: str) -> int:
    return len(re.findall(rf"(?<!\w)(?<!(?<!\.)\.){name}\b", code))


def _variable(source: Source, name: str, cut: Cut, made: Sequence[Cut]) -> list[Cut]:
    """One that may do more than hold a value stays. That costs a warning at most."""
    for brace in source.enclosing(cut.start, "{"):
        if brace < cut.lift.skip.scope.body - 1 or not cut.lift.skip.scope.name:
            break
        for match in re.compile(_DECLARATION.format(name), re.MULTILINE).finditer(source.code, brace, cut.start):
            end = source.bounds(source.line_of(match.end()))[1]
            is_whole = source.code[match.end() : end].rstrip().endswith(";") and source.inside(end) == brace
            if source.inside(match.start(1)) != brace or not is_whole or source.code.count(";", match.end(), end) > 1:
                continue
            rest = slice(end, source.closing(brace))
            in_strings = _name(source) == "javascript" and re.search(rf"\$\{{[^}}]*\b{name}\b", source.text[rest])
            is_used = in_strings or _uses(name, remaining(source, rest.start, rest.stop, made))
            is_one = not any(source.inside(at) == brace for at in range(match.end(), end) if source.code[at] == ",")
            if is_one and not is_used and only_asks(source, match.end(), end) and not _is_cut(match.start(1), made):
                return [Cut(match.start(1), before(source, end), cut.lift)]
    return []


def _is_cut(offset: int, made: Sequence[Cut]) -> bool:
    return any(cut.start <= offset < cut.end for cut in made)


def _go_variable(source: Source, name: str, cut: Cut, made: Sequence[Cut]) -> list[Cut]:
    body = next(iter(source.enclosing(cut.start, "{")[-1:]), None)
    if body is None or name == "_":
        return []
    found = sorted(_go_declarations(source, body), key=lambda match: match.start())
    scopes = {m: _go_scope(source, m) for m in found if name in re.findall(r"\w+", m[1] or m[2])}
    visible = [match for match, (start, end) in scopes.items() if start <= cut.start < end]
    own = next((match for match in visible if scopes[match][1] == scopes[visible[-1]][1]), None)
    if not own or _is_cut(own.start(), made):
        return []
    start, end = scopes[own]
    inner = [match for match, scope in scopes.items() if match.start() > start and scope[1] < end]
    shadows = [Cut(*hidden, cut.lift) for match in inner for hidden in (match.span(), scopes[match])]
    left = remaining(source, start, end, [*made, *shadows])
    if _uses(name, re.sub(r"(?m)(?:^|\bif |\bfor )[ \t]*\w+(?:, *\w+)* *:?=(?!=)", "", left)):
        return []
    is_alone = (own[1] or own[2]) == name and not source.code[source.statement(own.start())[0] : own.start()].strip()
    value = source.code.find("=", own.start(), start) + 1 or start
    if not is_alone or _uses(name, left) or not only_asks(source, value, start):
        raise Unsafe(cut.lift, "it would leave a variable unused, which Go does not compile")
    return [Cut(own.start(), before(source, start), cut.lift)]


def _go_declarations(source: Source, body: int) -> Iterator[re.Match[str]]:
    yield from _GO_DECLARATION.finditer(source.code, body, source.closing(body))
    for group in re.compile(r"\bvar +\(").finditer(source.code, body, source.closing(body)):
        opening = group.end() - 1
        for start in (
            line.end() for line in re.compile(r"\n\s*").finditer(source.code, opening, source.closing(opening))
        ):
            if source.inside(start) == opening and (names := _GO_NAMES.match(source.code, start)):
                yield names


def _go_scope(source: Source, declaration: re.Match[str]) -> Range:
    code, around = source.code, source.inside(declaration.start())
    ends = re.compile(r";|(?<![,|&+.])\n|(?<= )\{").finditer(code, declaration.end())
    in_head = re.search(r"\b(?:if|for|switch)\s+$", source.before(declaration.start(), 20))
    own = [at for at in (end.start() for end, _ in zip(ends, range(500), strict=False)) if source.inside(at) == around]
    start = next((at for at in own if in_head or code[at] != "{"), len(code))
    if not in_head:
        return start, source.closing(source.enclosing(declaration.start(), "{")[0])
    end = source.closing(next((at for at in own if code[at] == "{"), start))
    while code.startswith("else", after(source, end)) and (brace := code.find(" {", end)) >= 0:
        end = source.closing(brace + 1)
    return start, end


def _go_imports(source: Source, used: dict[str, LocatedSkip], left: str) -> Iterator[Cut]:
    first = re.search(r"(?m)^(?:func|var|type|const)\b", source.code)
    for match in _GO_IMPORT.finditer(source.code, 0, first.start() if first else 0):
        path = re.sub(r"[/.]v\d+$", "", source.text[slice(*match.span(2))].strip('"`'))
        name = match[1].strip() or re.sub(r"^go-|[-.]go$|-", "", path.rpartition("/")[2])
        if name in used and not re.search(rf"(?<!\w)(?<!(?<!\.)\.){name}\.", left):
            yield Cut(after(source, match.start()), match.end(), used[name], "piece")


def _jvm_imports(source: Source, used: dict[str, LocatedSkip], left: str) -> Iterator[Cut]:
    for match in re.finditer(r"(?m)^import +(?:static +)?[\w.]+\.(\w+);?(?=[ \t]*$)", source.code):
        if match[1] in used and not _uses(match[1], left) and not re.search(rf"@link +{match[1]}\b", source.text):
            yield Cut(*match.span(), used[match[1]], "syntax")


def _python_imports(source: Source, used: dict[str, LocatedSkip], left: str) -> Iterator[Cut]:
    if not re.fullmatch(r"test_.*|.*_test\.py", source.path.rpartition("/")[2]):
        return  # other modules may import the name from this one
    for match in re.finditer(r"(?m)^(?:from [\w.]+ )?import (?:(\()|([\w, ]+?)(?= *$))", source.code):
        names = items(source, match.start(1)) if match[1] else _words(source, *match.span(2))
        end = source.closing(match.start(1)) if match[1] else match.end()
        # Another module may be imported for what that does.
        if match[0].startswith("from") or re.fullmatch(r"pytest|unittest|sys|os|platform", match[2] or ""):
            yield from _without_names(source, (match.start(), end), names, used, left)


def _javascript_imports(source: Source, used: dict[str, LocatedSkip], left: str) -> Iterator[Cut]:
    for match in re.finditer(r'(?m)^import (\{)[^}]*\} from "+;?', source.code):
        yield from _without_names(source, match.span(), items(source, match.start(1)), used, left)


def _words(source: Source, start: int, end: int) -> list[Range]:
    return [match.span() for match in re.compile(r"\w+(?: as \w+)?").finditer(source.code, start, end)]


def _without_names(
    source: Source, whole: Range, every: list[Range], used: dict[str, LocatedSkip], left: str
) -> list[Cut]:
    gone = {}
    for item in every:
        name = source.code[slice(*item)].split()[-1]
        if name in used and _uses(name, left) == 1 and not _is_in_a_string(source, name, left):
            gone[item] = used[name]
    if gone and len(gone) == len(every):
        return [Cut(*whole, next(iter(gone.values())), "syntax")]
    return [cut._replace(shape="syntax") for cut in without_items(source, every, gone)]


def _is_in_a_string(source: Source, name: str, left: str) -> bool:
    """It may be read there: by an f-string, a template, or a condition that pytest evaluates."""
    return any(left[match.start()] == '"' for match in re.finditer(rf"\b{name}\b", source.text))


def _name(source: Source) -> str:
    return str(vars(source.language)["package"]).rpartition(".")[2]
