import pytest

from bot.rewrite.edits import edited
from bot.syntax.edits import Edit
from bot.text import decode

BEFORE, AFTER = "caf\xe9\none\ntwo\nthree\nend", "caf\xe9\n2\n2b\nend"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("", "latin-1"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")],
)
def test_the_encoding_and_the_line_ends_stay(line_end, mark, encoding):
    before, after = ((mark + text.replace("\n", line_end)).encode(encoding) for text in (BEFORE, AFTER))
    assert decode(before) == BEFORE
    assert edited(before, [Edit(13, 19), Edit(9, 12, "2\n2b"), Edit(5, 9), Edit(5, 7), Edit(5, 9)]) == after


def test_mixed_line_ends_stay_mixed():
    assert edited(b"a\r\nb\nc\r\n", [Edit(2, 3, "x\ny"), Edit(4, 5, "x\ny")]) == b"a\r\nx\ny\nx\r\ny\r\n"


def test_edits_that_disagree_are_refused():
    with pytest.raises(ValueError, match="overlap"):
        edited(b"abcd", [Edit(0, 3), Edit(1, 2, "x")])
