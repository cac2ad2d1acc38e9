"""gtest's filters, such as `Conv.*:Pool.*-*Slow*`. Its programs run on their own and under CTest."""

from bot.syntax.selectors import fits


def takes(filter: str, name: str) -> bool:
    wanted, _, unwanted = filter.partition("-")
    return _fits_any(name, wanted or "*") and not _fits_any(name, unwanted)


def _fits_any(name: str, globs: str) -> bool:
    return any(fits(name, glob) for glob in globs.split(":"))


def may_share_a_test(one: str, other: str) -> bool:
    """In doubt, they do."""
    return any(_may_meet(first, second) for first in _wanted(one) for second in _wanted(other))


def _wanted(filter: str) -> list[str]:
    return (filter.partition("-")[0] or "*").replace("?", "*").split(":")


def _may_meet(one: str, other: str) -> bool:
    if "*" not in one:
        return fits(one, other)
    if "*" not in other:
        return fits(other, one)
    # Between their first and last stars, each can take in all that the other has.
    starts = sorted((one.partition("*")[0], other.partition("*")[0]), key=len)
    ends = sorted((one.rpartition("*")[2], other.rpartition("*")[2]), key=len)
    return starts[1].startswith(starts[0]) and ends[1].endswith(ends[0])
