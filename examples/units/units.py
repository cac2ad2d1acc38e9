"""Converts lengths."""

import sys

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

METRES = tomllib.loads("km = 1000\nm = 1\nft = 0.3")


def to_metres(length, unit):
    return length * METRES[unit]
