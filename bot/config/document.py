"""A YAML file's bytes to plain values and their lines. What an editor or a paste did to it is read, or named."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any

import yaml

from bot.config import ConfigError
from bot.text import decode_yaml

Keys = tuple[str | int, ...]
_MAX_VALUES = 20_000  # aliases let a few lines stand for billions
_ODD_SPACE = "[\u00a0\u2000-\u200b\u202f\u205f\u2060\u3000\ufeff]"
# Where YAML wants white space, such a character becomes part of a key or a value, and nothing shows it.
_MISPLACED_SPACE = re.compile(rf"(?:^|[:,\s-])({_ODD_SPACE})|({_ODD_SPACE})(?:$|#)")
_CURLY_QUOTE = re.compile("(?:^|[\\[{,:-]\\s*)([\u2018\u2019\u201a\u201c\u201d\u201e\u00ab])")
_QUOTE_IT = "Put the text in single quotes."


def read_document(data: bytes, name: str, known: Callable[[Keys], list[str]]) -> tuple[Any, dict[Keys, int]]:
    """`known` gives the keys that may stand below a path. One of those with no value is left out."""
    text, reader = _decoded(data, name), _Reader(name, known)
    try:
        documents = [node for node in yaml.compose_all(text, yaml.SafeLoader) if not node.tag.endswith(":null")]
        if len(documents) > 1:
            fault = "a second document begins here. Delete the `---` above it, and merge the two."
            raise ConfigError(name, _line(documents[1]), fault)
        if not documents:
            return None, reader.lines
        return reader.plain(documents[0], ()), reader.lines
    except yaml.MarkedYAMLError as error:
        raise ConfigError(name, *_explain(error, text)) from None
    except yaml.reader.ReaderError as error:
        fault = f"holds the control character U+{error.character:04X}. Delete it, and save the file as UTF-8."
        raise ConfigError(name, text.count("\n", 0, error.position) + 1, fault) from None
    except (ValueError, OverflowError):
        raise ConfigError(name, None, f"a \\U escape names no character. {_QUOTE_IT}") from None
    except RecursionError:
        raise ConfigError(name, None, "nested too deeply, or an alias refers to itself. Flatten it.") from None


def _decoded(data: bytes, name: str) -> str:
    try:
        return decode_yaml(data)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(error.encoding, "replace").count("\n") + 1
        fault = f"the byte 0x{error.object[error.start]:02X} is not {error.encoding.upper()}. Save the file as UTF-8."
        raise ConfigError(name, line, fault) from None


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def _line_at(mark: yaml.Mark | None) -> int | None:
    return mark.line + 1 if mark else None


def _look_alike(text: str) -> str | None:
    if space := _MISPLACED_SPACE.search(text):
        char = space[1] or space[2]
        return f"holds a {unicodedata.name(char).lower()} (U+{ord(char):04X}). Type a plain space in its place."
    if quote := _CURLY_QUOTE.search(text):
        return f"holds the curly quote {quote[1]}, which YAML reads as text. Type ' or \" in its place."
    return None


def _explain(error: yaml.MarkedYAMLError, text: str) -> tuple[int, str]:
    lines, problem = text.splitlines(), str(error.problem)
    line = _line_at(error.problem_mark) or 1
    if "'\\t'" in problem:
        return line, "not valid YAML (it has a tab). Use spaces."
    if "'`'" in problem:
        return line, "not valid YAML (it has a back-tick). Delete the code fence, or use single quotes."
    for number in (line, _line_at(error.context_mark) or line, line - 1):
        if 0 < number <= len(lines) and (fault := _look_alike(lines[number - 1].partition("#")[0].strip(" "))):
            return number, fault
    if "alias" in f"{error.context} {problem}":
        return line, f"not valid YAML (a * begins an alias, and no anchor has that name). {_QUOTE_IT}"
    if "escape" in problem:
        return line, f"not valid YAML (a \\ in double quotes begins an escape). {_QUOTE_IT}"
    if "duplicate anchor" in str(error.context):
        return line, "not valid YAML (an earlier anchor has this name). Rename one of them."
    return line, f"not valid YAML ({problem}). Check quotes and indentation."


class _Reader:
    def __init__(self, name: str, known: Callable[[Keys], list[str]]) -> None:
        self.lines: dict[Keys, int] = {(): 1}
        self._name, self._known, self._seen = name, known, 0

    def plain(self, node: yaml.Node, keys: Keys) -> Any:
        """Scalars stay text, so that the schema decides their type and `6.10` is never 6.1."""
        self.lines.setdefault(keys, _line(node))
        self._count(1)
        if isinstance(node, yaml.SequenceNode):
            return [self.plain(item, (*keys, index)) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.ScalarNode):
            if node.tag.endswith(":null"):
                return None
            return self._text(node)
        mapping = {}
        for key, (line, value_node) in self._entries(node).items():
            self.lines[*keys, key] = line
            value = self.plain(value_node, (*keys, key))
            # `exclude:` with its items commented out means the default. An unknown key must still reach the schema.
            if value is not None or key not in self._known(keys):
                mapping[key] = value
        return mapping

    def _entries(self, node: yaml.Node) -> dict[str, tuple[int, yaml.Node]]:
        """A mapping's own keys win over those that `<<` brings, and of those the first."""
        if not isinstance(node, yaml.MappingNode):
            raise ConfigError(self._name, _line(node), "`<<` merges only mappings. Give it one, as in `<<: *name`.")
        own: dict[str, tuple[int, yaml.Node]] = {}
        merged: dict[str, tuple[int, yaml.Node]] = {}
        for key_node, value in node.value:
            if not isinstance(key_node, yaml.ScalarNode):
                raise ConfigError(self._name, _line(key_node), "a key must be plain text. Put it in quotes.")
            if key_node.tag.endswith(":merge"):
                sources = value.value if isinstance(value, yaml.SequenceNode) else [value]
                for source in sources:
                    merged = self._entries(source) | merged
                    self._count(len(merged) + 1)
            elif (key := self._text(key_node)) in own:
                fault = f"`{key}` is already on line {own[key][0]}. Merge the two."
                raise ConfigError(self._name, _line(key_node), fault)
            else:
                own[key] = _line(key_node), value
        return merged | own

    def _text(self, node: yaml.ScalarNode) -> str:
        fault = None
        if not node.style:  # in quotes, any character is meant
            fault = _look_alike(node.value)
        if node.tag.startswith("!"):  # as in `- !keep/**`, which would be read as no text at all
            fault = f"a ! begins a YAML tag. {_QUOTE_IT}"
        if node.style == '"' and "\b" in node.value:
            fault = f"\\b in double quotes is a backspace. {_QUOTE_IT}"
        if fault:
            raise ConfigError(self._name, _line(node), fault)
        return str(node.value)

    def _count(self, values: int) -> None:
        self._seen += values
        if self._seen > _MAX_VALUES:
            fault = f"more than {_MAX_VALUES} values once aliases are expanded. Shorten it."
            raise ConfigError(self._name, None, fault)
