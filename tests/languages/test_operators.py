"""C's operators over a range of versions. The rows need no preprocessor, unlike the random ones beside them."""

import pytest

from bot.syntax.evaluation import truth_of
from bot.syntax.expressions import parse


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("!(V < 600)", True),
        ("!OTHER", None),
        ("+V > 699", False),
        ("-3 < 0 && ~0 == -1", True),
        ("-1 < 0U", False),
        ("defined(V) && !defined(GONE)", True),
        ("defined(OTHER)", None),
        ("V < 600 ? 1 : 0", False),
        ("OTHER ? 1 : 2", True),
        ("OTHER ? 1 : 0", None),
        ("(1 ? -1 : 0U) < 0", False),
        ("V >> 8 == 2", True),
        ("V << 1 < 1200", False),
        ("1 << 64", None),
        ("V % 1000 >= 600", True),
        ("V % 7 > 6", False),
        ("V % 7 == 3", None),
        ("(6 & 3) == 2 && (6 | 3) == 7 && (6 ^ 3) == 5", True),
        ("(V & 15) > 15", False),
        ("(V | 1) == 601", None),
    ],
)
def test_a_condition_is_decided_only_if_it_is_the_same_from_600_to_699(text, truth):
    assert truth_of(parse(text), {"V": (600, 699)}, {"V": True, "GONE": False}) is truth
