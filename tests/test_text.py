import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.rewrite.edits import Edit, edited
from bot.text import decode, read_text

MARKS = [b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE]
CUT_SHORT = "// TODO: one\n".encode("utf-16")[:-1]


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (b"", ""),
        (codecs.BOM_UTF8, ""),
        (b"\xe9", "é"),
        (b"\xcf\xf0\xe8\xe2\xe5\xf2", "Ïðèâåò"),  # a guesser would say Windows-1251
        (b"\x93a\x81", "\x93a\x81"),
        (codecs.BOM_UTF8 + b"caf\xe9", "café"),
        (b"\xc3\xa9 \xe9", "Ã© é"),  # the whole file has one encoding, and marker ids rest on that
        (b'<?xml version="1.0" encoding="koi8-r"?>\xe9', '<?xml version="1.0" encoding="koi8-r"?>é'),
        ("é\r\n".encode("utf-32"), "é\n"),
        (b"a\rb\r", "a\nb\n"),
        (b"a\rb\r\n", "a\rb\n"),
    ],
)
def test_bytes_have_one_reading_and_no_warning(caplog, data, text):
    assert (decode(data), caplog.messages) == (text, [])


@given(st.sampled_from(MARKS), st.binary(max_size=12))
def test_saving_gives_back_every_byte(mark, rest):
    decoded = read_text(mark + rest)
    assert decoded.saved(decoded.text) == mark + rest


def test_a_file_that_is_not_what_its_mark_says_is_not_edited():
    with pytest.raises(UnicodeError):
        edited(CUT_SHORT, [Edit(0, 1)])


def test_a_file_that_is_not_what_its_mark_says_makes_the_scan_incomplete(stopgap, tmp_path):
    (tmp_path / "a.c").write_bytes(CUT_SHORT)
    run = stopgap("scan", tmp_path, "--format", "json")
    assert not run.json["complete"]
    assert "a.c was not scanned: its encoding is broken" in run.err
