"""A rewrite as a patch that `git apply` takes. It is bytes, since the files may be in any encoding."""

import difflib
import io
import re
from collections.abc import Iterator

from bot.rewrite.edits import FileChange, Rewrite

_UNUSUAL = re.compile(rb'[^ -~]|["\\]')


def patch_of(rewrite: Rewrite) -> bytes:
    lines: list[bytes] = []
    for path, change in sorted(rewrite.files.items()):
        if change.before != change.after:
            lines += [_header(path), *_hunks(change)]
    return b"".join(lines)


def _header(path: str) -> bytes:
    old, new = _quoted(f"a/{path}"), _quoted(f"b/{path}")
    end = b"\t\n" if " " in path else b"\n"  # or `patch` would end the name at the space
    return b"diff --git " + old + b" " + new + b"\n--- " + old + end + b"+++ " + new + end


def _hunks(change: FileChange) -> Iterator[bytes]:
    before = io.BytesIO(change.before).readlines()  # which splits at line feeds only
    after = io.BytesIO(change.after).readlines()
    for line in list(difflib.diff_bytes(difflib.unified_diff, before, after))[2:]:
        yield line
        if not line.endswith(b"\n"):
            yield b"\n\\ No newline at end of file\n"


def _quoted(path: str) -> bytes:
    name = path.encode(errors="surrogateescape")
    escaped = _UNUSUAL.sub(lambda match: b"\\%03o" % match[0][0], name)
    if escaped == name:
        return name
    return b'"' + escaped + b'"'
