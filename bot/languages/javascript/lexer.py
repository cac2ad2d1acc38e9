"""Finds comments and strings. What a slash, a quote or `<` opens depends on what stands before it."""

import re

from bot.syntax.braces import COMMENT, QUOTED
from bot.syntax.limits import PastLimit, never_closes
from bot.syntax.source import Source, Span

# For the markup around a component's script. Nothing in that may hide more than it can be seen to.
SYNTAX = re.compile(
    rf"(?P<comment>//[^\n]*|/\*(?:(?!\*/).){{0,2000}}+\*/) | (?P<string>{QUOTED})", re.VERBOSE | re.DOTALL
)
_SCRIPT = re.compile(r"(?ms)^[ \t]*<script\b[^\n]{0,500}?>(.*?)(?:</script>|\Z)")
_TOKEN = re.compile(
    rf"""(?=[/"'`<{{}}])(?:(?P<comment>{COMMENT})
      | (?P<string>"(?:\\.|[^"\\\n])*+" | (?<!\\)'(?:\\.|[^'\\\n])*+') | (?<!\\)[/`<{{}}])""",
    re.VERBOSE | re.DOTALL,
)
_TEMPLATE_TEXT = re.compile(r"(?:[^`\\$]++|\\.|\$(?!\{))*+", re.DOTALL)
_REGULAR_EXPRESSION = re.compile(r"/(?:\\.|\[(?:\\.|[^\]\\\n]){0,20000}+\]|[^/\\\n\[]){1,20000}+/")
_BEFORE_A_VALUE = re.compile(
    r"(?:(?<![\w$.])(?:return|typeof|case|default|in|of|do|else|void|yield|await|throw|delete)"
    r"|(?<![\w$.])(?:if|while) ?\((?:[^()]|\([^()]*\))*\)|(?<![\w)\]])!|(?<!\+)\+|(?<!-)-|[(\[{,;:=&|?*%^~>]|\.\.\.)\Z"
)
_TAG = re.compile(r"<(?:([^\W\d][\w$.:-]*+)(?:<[^<>]{0,200}>)?|(?=>))")
_IN_TAG = re.compile(
    rf"""\s*+(?:(?P<comment>{COMMENT}) | =\s*(?P<string>"[^"]*+"|'[^']*+') | [\w$:-]++ | = | (?P<mark>/?>|\{{))""",
    re.VERBOSE | re.DOTALL,
)
_TEXT = re.compile(r"\s*+([^<{]*+)")
_END_TAG = re.compile(r"</\s*([\w$.:-]*)\s*>")
_REREADINGS = 20  # of the whole file, spent on what looked like JSX and was not


class _NotJsx(Exception):
    def __init__(self, offset: int) -> None:
        self.offset = offset


def is_a_component(source: Source) -> bool:
    """Markup, with the code in `<script>`."""
    return source.path.endswith((".vue", ".svelte"))


def spans(source: Source) -> list[Span]:
    lexer = _Lexer(source)
    try:
        if is_a_component(source):
            lexer.component()
        else:
            lexer.code(0)
    except RecursionError:
        raise PastLimit("its templates or its JSX nest too deeply") from None
    return lexer.spans


class _Lexer:
    """Each method reads one construct from an offset, and returns where it ends."""

    def __init__(self, source: Source) -> None:
        self.spans: list[Span] = []
        self._source = source
        self._text = source.text
        self._has_jsx = not source.path.endswith((".ts", ".mts", ".cts")) and re.search("</|/>", source.text)
        self._reread = 0

    def component(self) -> None:
        done = 0
        for script in _SCRIPT.finditer(self._source.text):
            self._markup(done, script.start(1))
            done = script.end(1)
            self._text = self._source.text[:done]
            self.code(script.start(1))
        self._markup(done, len(self._source.text))

    def _markup(self, start: int, end: int) -> None:
        found = SYNTAX.finditer(self._source.text, start, end)
        self.spans += [Span(*match.span(), match.lastgroup == "comment") for match in found]

    def code(self, at: int, *, in_braces: bool = False) -> int:
        depth = 0
        while token := _TOKEN.search(self._text, at):
            start, at = token.span()
            if token.lastgroup:
                self.spans.append(Span(start, at, token.lastgroup == "comment"))
            elif token[0] == "{":
                depth += 1
            elif token[0] == "}":
                depth -= 1
                if in_braces and depth < 0:
                    return at
            elif token[0] == "`":
                at = self._template(start)
            elif token[0] == "/":
                at = self._slash(start)
            elif self._has_jsx and _TAG.match(self._text, start) and self._expects_a_value(start):
                at = self._element_or_bracket(start)
        return len(self._text)

    def _template(self, start: int) -> int:
        """It is one string, with the code in its placeholders."""
        count = len(self.spans)
        at = _end_of(_TEMPLATE_TEXT, self._text, start + 1)
        while self._text.startswith("${", at):
            at = _end_of(_TEMPLATE_TEXT, self._text, self.code(at + 2, in_braces=True))
        if not self._text.startswith("`", at):
            raise never_closes("string", self._source.line_of(start))
        self.spans[count:] = [Span(start, at + 1, False)]
        return at + 1

    def _slash(self, start: int) -> int:
        if self._expects_a_value(start) and (literal := _REGULAR_EXPRESSION.match(self._text, start)):
            self.spans.append(Span(*literal.span(), False))
            return literal.end()
        return start + 1

    def _expects_a_value(self, offset: int) -> bool:
        end, index = self._last_visible(offset), len(self.spans) - 1
        while index >= 0 and self.spans[index].end >= end > self.spans[index].start:
            if not self.spans[index].is_comment:
                return False
            end = self._last_visible(self.spans[index].start)
            index -= 1
        if not end or (self._text[end - 1] == "}" and "\n" in self._text[end:offset]):
            return True
        reach = 200 if self._text[end - 1] == ")" else 8
        return _BEFORE_A_VALUE.search(self._text, max(end - reach, 0), end) is not None

    def _last_visible(self, offset: int) -> int:
        while offset and self._text[offset - 1].isspace():
            offset -= 1
        return offset

    def _element_or_bracket(self, start: int) -> int:
        """Type parameters begin as a tag does."""
        count = len(self.spans)
        try:
            return self._element(start)
        except _NotJsx as stop:
            self._reread += stop.offset - start
        if self._reread > _REREADINGS * len(self._text):
            raise never_closes("JSX element", self._source.line_of(start))
        del self.spans[count:]
        return start + 1

    def _element(self, start: int) -> int:
        tag = _TAG.match(self._text, start)
        if not tag:
            raise _NotJsx(start)
        at = tag.end()
        while part := _IN_TAG.match(self._text, at):
            at = part.end()
            if part["mark"] == "/>":
                return at
            if part["mark"] == ">":
                return self._children(at, tag[1] or "")
            if part["mark"]:
                at = self.code(at, in_braces=True)
            elif part.lastgroup:
                self.spans.append(Span(*part.span(part.lastgroup), part.lastgroup == "comment"))
        raise _NotJsx(at)

    def _children(self, at: int, name: str) -> int:
        while text := _TEXT.match(self._text, at):
            if text[1]:
                self.spans.append(Span(text.start(1), text.start(1) + len(text[1].rstrip()), False))
            at = text.end()
            if at == len(self._text) or re.match(r"(?s)\(.*=>", text[1]):  # as in `<T>(value) => ...`
                break
            if end_tag := _END_TAG.match(self._text, at):
                if end_tag[1] != name:
                    break
                return end_tag.end()
            at = self._child(at)
        raise _NotJsx(at)

    def _child(self, start: int) -> int:
        if self._text[start] == "{":
            return self.code(start + 1, in_braces=True)
        return self._element(start)


def _end_of(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at
