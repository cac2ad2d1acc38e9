"""The README and the pages of docs/, parsed as GitHub shows them."""

import re
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
_MARK = re.compile(r"\*Needs a real service: [^*]+\.\*")


@dataclass(frozen=True)
class Example:
    place: str
    language: str
    text: str
    needs_service: bool  # the paragraph before it says so


@dataclass(frozen=True)
class Page:
    path: Path
    text: str
    examples: list[Example]
    spans: list[str]  # of code, outside the examples
    links: list[str]
    anchors: set[str]


def read_page(path):
    text = path.read_text()
    tokens = MarkdownIt("commonmark").enable("table").parse(text)
    examples, anchors = [], set()
    for index, token in enumerate(tokens):
        if token.type in ("fence", "code_block"):
            marked = index > 1 and bool(_MARK.fullmatch(tokens[index - 2].content))
            examples.append(Example(f"{path.name}:{token.map[0] + 1}", token.info, token.content, marked))
        elif token.type == "heading_open":
            title = "".join(child.content for child in tokens[index + 1].children)
            anchor = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            anchors.add(next(a for n in range(99) if (a := f"{anchor}-{n}" if n else anchor) not in anchors))
    inline = [child for token in tokens for child in token.children or ()]
    spans = [child.content for child in inline if child.type == "code_inline"]
    links = [link for child in inline if (link := child.attrs.get("href") or child.attrs.get("src"))]
    return Page(path, text, examples, spans, links, anchors)


def steps(example):
    """Each command of a shell example, with the output that the page shows for it, or None."""
    text = example.text.replace("\\\n", "")
    if example.language == "sh":
        return [(line, None) for raw in text.splitlines() if (line := re.sub(r"(?:^|\s+)#(?: .*)?$", "", raw))]
    before, *commands = re.split(r"(?m)^\$ ", text)
    assert not before, f"{example.place}: a console example begins with `$ `."
    return [tuple(command.split("\n", 1)) for command in commands]


def shows(shown, printed):
    """In a page's output, `...` stands for any text, and alone on a line for any lines."""
    lines = (
        r"(?:.*\n)*?" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"
        for line in shown.splitlines()
    )
    return bool(re.fullmatch("".join(lines), printed))


PAGES = {path: read_page(path) for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")))}
EXAMPLES = [example for page in PAGES.values() for example in page.examples]
