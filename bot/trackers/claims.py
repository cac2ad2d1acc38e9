"""What a person's own words say: that a thread is about a macro, or that a pull request works around an issue."""

import re
from collections.abc import Callable, Iterator, Sequence

_WORKAROUND = re.compile(r"(?i)\bwork(?:s|ed|ing)?[ -]?arounds?(?:ed)?\b|\bw/a\b|(?-i:\bWA\b)")
_DENIAL = re.compile(r"(?i)\b(?:remov|revert|drop|delet|replac|retir)\w*|\b(?:no|not|without|unlike|instead)\b|n't\b")
_OTHER_CLAIM = re.compile(
    r"(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|until|because|see|cf|(?:un)?related|similar|(?:un)?like|same as"
    r"|follow[ -]?up|unblock\w*|while (?:test|work|review|debug|investigat)ing|not for)\b"
)
_NO_CLAIM = re.compile(r"(?:[-*+] )?\[ \]|.*\?$")  # a box that is not ticked, or a question
_BY_MEANS_OF = re.compile(r"(?i)\b(?:with|by|via|using)(?: \w+){0,3} $")
_SENTENCE_END = re.compile(r"[.;!]\s|(?<=\?)\s|(?<!:)\n\s*(?:\n|[-*+] |#+ |\d+\. )")
_HIDDEN = re.compile(r"(?is)<!--.*?(?:-->|\Z)|<blockquote\b.*?(?:</blockquote>|\Z)")
_COMMAND = re.compile(r"(?i)(?<![\w.])/stopgap(?![\w/-]|\.\w).*")
_SIGNATURE = re.compile(r"<!-- /?stopgap:|Posted by Stopgap")


def spellings(name: str, keys: Sequence[str]) -> re.Pattern[str]:
    """A macro's name as it is, and its Jira keys however they are typed. GitHub's search is looser than this."""
    loose = (rf"(?i:(?<![a-z0-9]){re.sub('-', '[-_ ]', key)}(?![a-z0-9]))" for key in keys)
    return re.compile("|".join([rf"(?:(?<=-D)|(?<![A-Za-z0-9])(?<!\w_)){re.escape(name)}(?!_*[A-Za-z0-9])", *loose]))


def own_words(markdown: str, *, code: bool = True) -> str:
    """Less quotations, HTML comments and slash commands. Nothing, if it is Stopgap's text or a copy of it."""
    from markdown_it import MarkdownIt

    lines = re.split(r"\r\n?|\n", markdown)
    dropped = ["blockquote_open"]
    if not code:
        dropped += ["fence", "code_block"]
    for block in MarkdownIt().parse(markdown):
        if block.type in dropped and block.map:
            start, end = block.map
            lines[start:end] = [""] * len(lines[start:end])
    text = "\n".join(lines)
    if _SIGNATURE.search(text):
        return ""
    return _COMMAND.sub("", _HIDDEN.sub("", text))


def worked_around(title: str, description: str, closes: Sequence[str], cited: Callable[[str], list[str]]) -> list[str]:
    """The issues that a pull request says it works around. `cited` gives those that a piece of text cites."""
    sentences = [title, *_SENTENCE_END.split(own_words(description, code=False))]
    said = [ref for sentence in sentences for clause in _claims(sentence) for ref in cited(clause)]
    if not said and list(_claims(title)):  # the whole of it is a workaround, so that is how it closes an issue
        said = list(closes)
    return list({ref.lower(): ref for ref in said}.values())


def _claims(sentence: str) -> Iterator[str]:
    sentence = " ".join(sentence.split())
    word = _WORKAROUND.search(sentence)
    if not word or _NO_CLAIM.match(sentence):
        return
    before, onward = sentence[: word.start()], sentence[word.start() :]
    if _DENIAL.search(before):
        return
    yield _OTHER_CLAIM.split(onward)[0]
    if _BY_MEANS_OF.search(before):
        yield before
