"""A patch to read, whose markers are annotated as those of `samples` are."""

import re
from textwrap import dedent


def versions(patch):
    """The file before, what the scan must say of it, and the file after. Lines with `-` go, and those with `+` come."""
    lines = dedent(patch).lstrip("\n").splitlines(keepends=True)
    before, after = ([_unmarked(line) for line in lines if not line.startswith(sign)] for sign in "+-")
    expected = [
        (number, *(field.strip() for field in line.partition(" @@ ")[2].split("|")))
        for number, line in enumerate(before, 1)
        if " @@ " in line
    ]
    return re.sub(r" @@ .*", "", "".join(before)), expected, re.sub(r" @@ .*", "", "".join(after))


def _unmarked(line):
    return re.sub(r"^[-+]", "", re.sub(r"^[-+] ", "  ", line))
