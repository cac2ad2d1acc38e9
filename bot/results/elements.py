"""XML reports. Of JUnit's, no more is held than one test case and the suites around it."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from bot.results.records import BadReport, NotAReport

SUITES = ("testsuites", "testsuite")
_MOST_DEPTH = 100
_MOST_ELEMENTS = 1_500_000
_CHUNK = 2**20


class Closed(NamedTuple):
    """A whole test case, or a suite less its cases and inner suites."""

    element: Element
    around: tuple[Element, ...]  # the suites, from the root inwards


def closed_elements(data: bytes, name: str) -> Iterator[Closed]:
    """In the order of their end tags. Raises BadReport."""
    return _parsed(data, name, _Handler(data, name, SUITES))


def whole_tree(data: bytes, name: str, root: str) -> Element:
    """For another format than JUnit's, within the same limits. Raises BadReport."""
    handler = _Handler(data, name, (root,))
    list(_parsed(data, name, handler))
    return handler.builder.close()


def _parsed(data: bytes, name: str, handler: "_Handler") -> Iterator[Closed]:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = handler.start
    parser.EndElementHandler = handler.end
    parser.CharacterDataHandler = handler.builder.data
    parser.StartDoctypeDeclHandler = handler.doctype
    fault = "is not well-formed XML"
    try:
        for start in range(0, len(data), _CHUNK):
            parser.Parse(data[start : start + _CHUNK], False)
            yield from handler.take()
        fault = "is truncated"
        parser.Parse(b"", True)
    except (expat.ExpatError, LookupError, ValueError) as error:  # the last two for an encoding that expat lacks
        raise BadReport(f"{name} {fault} ({error}). Give the whole file, as the runner wrote it.") from None
    yield from handler.take()


class _Handler:
    """expat's own callbacks, since ElementTree's parser cannot refuse a DOCTYPE before it reads the entities."""

    def __init__(self, data: bytes, name: str, roots: tuple[str, ...]) -> None:
        self.builder = TreeBuilder()
        self._roots = roots
        self._data = data
        self._name = name
        self._open: list[Element] = []
        self._closed: list[Closed] = []
        self._count = 0

    def take(self) -> list[Closed]:
        taken, self._closed = self._closed, []
        return taken

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name = self._name
        if not self._count:
            _check_root(tag, self._roots, self._data, name)
        self._count += 1
        if len(self._open) >= _MOST_DEPTH:
            raise BadReport(f"{name} is nested over {_MOST_DEPTH} deep, as no report is. Give the runner's own file.")
        if self._count > _MOST_ELEMENTS:
            raise BadReport(f"{name} is too large: it has over {_MOST_ELEMENTS:,} elements. Report fewer tests.")
        self._open.append(self.builder.start(tag, attributes))

    def end(self, tag: str) -> None:
        self.builder.end(tag)
        element = self._open.pop()
        if tag in SUITES or (tag == "testcase" and self._open[-1].tag in SUITES):
            self._closed.append(Closed(element, tuple([outer for outer in self._open if outer.tag in SUITES])))
            if self._open:
                del self._open[-1][-1]

    def doctype(self, root: str, system: str | None, public: str | None, has_subset: bool) -> None:
        message = (
            f"{self._name} has a DOCTYPE, which can declare XML entities. No runner writes one: give its own file."
        )
        if root.startswith("testsuite"):
            raise BadReport(message)
        raise NotAReport(message)


def _check_root(tag: str, roots: tuple[str, ...], data: bytes, name: str) -> None:
    if tag not in roots:
        hint = "Give JUnit XML or gtest JSON, or the folder that holds the reports."
        if tag == "Site":
            hint = "Run CTest with --output-junit."
        raise NotAReport(f"{name} is not a JUnit report: its root element is <{tag[:40]}>. {hint}")
    # A large file takes seconds to parse, and its end tells at once.
    if len(data) > 2**20 and f"</{tag}".encode() not in data[-(2**16) :]:
        raise BadReport(f"{name} is truncated: it has no </{tag}>. Give the whole file, as the runner wrote it.")
