"""Bytes to text. Nothing else in Stopgap works out a file's encoding."""

import codecs
import contextlib
import json
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from bs4 import UnicodeDammit

# For `git grep`, which sees no word in a UTF-16 file. A search for these finds such files, so that they are read.
UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class Decoded(NamedTuple):
    """A file's text with its own line ends, and what it takes to save that again."""

    text: str
    encoding: str
    mark: bytes  # its byte-order mark, if it has one
    marked_as: str | None  # the encoding that the mark stands for

    @property
    def is_wide(self) -> bool:
        """UTF-16 or UTF-32, by its mark. Such a file has zero bytes, and is not binary."""
        return self.marked_as not in (None, "utf-8")

    @property
    def is_broken(self) -> bool:
        """It is not what its mark says, so `text` means nothing."""
        return self.is_wide and self.encoding != self.marked_as

    @property
    def with_line_feeds(self) -> str:
        if "\r" not in self.text:
            return self.text
        if "\n" in self.text:
            return self.text.replace("\r\n", "\n")
        return self.text.replace("\r", "\n")

    def saved(self, text: str) -> bytes:
        """`text`, as this file would hold it."""
        return self.mark + text.encode(self.encoding)


def read_text(data: bytes) -> Decoded:
    """By the byte-order mark, else as UTF-8, else as Latin-1. That fits any bytes, so nothing is ever guessed."""
    with contextlib.suppress(UnicodeDecodeError):  # most files. Loading the library would cost a scan a twentieth.
        if data.startswith(codecs.BOM_UTF8):
            return Decoded(data.decode("utf-8-sig"), "utf-8", codecs.BOM_UTF8, "utf-8")
        return Decoded(data.decode(), "utf-8", b"", None)
    read = _unicode_dammit()(data, user_encodings=["utf-8", "latin-1"])
    mark = data[: len(data) - len(read.markup)]
    return Decoded(str(read.unicode_markup), str(read.original_encoding), mark, read.detector.sniffed_encoding)


def decode(data: bytes) -> str:
    """The text, with a line feed at the end of each line."""
    return read_text(data).with_line_feeds


def decode_yaml(data: bytes) -> str:
    """YAML has JSON's rule: Unicode only, told by a mark or by where the zero bytes are. Raises UnicodeDecodeError."""
    return data.decode(json.detect_encoding(data))


@cache
def _unicode_dammit() -> "type[UnicodeDammit]":
    """Loaded late, since a cached scan reads no file."""
    import logging

    from bs4 import UnicodeDammit

    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns of replaced characters in an empty file
    return UnicodeDammit
