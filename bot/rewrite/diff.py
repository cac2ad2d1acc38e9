"""A rewrite as a patch that `git apply` takes. It is bytes, since the files may be in any encoding."""

import difflib
import io
import re
from collections.abc import Iterator

from bot.rewrite.edits import FileChange, Rewrite

_UNUSUAL = re.compile(rb'[^ -~]|["\\]')


def patch_of(rewrite: Rewrite) -> bytes:
    changed = ((path, change) for path, change in sorted(rewrite.files.items()) if change.before != change.after)
    return b"".join(line for path, change in changed for line in _lines(path, change))


def _lines(path: str, change: FileChange) -> Iterator[bytes]:
    old, new = _quoted(f"a/{path}"), _quoted(f"b/{path}")
    end = b"\t\n" if " " in path else b"\n"  # or `patch` would end the name at the space
    yield b"diff --git " + old + b" " + new + b"\n--- " + old + end + b"+++ " + new + end
    before, after = (io.BytesIO(data).readlines() for data in (change.before, change.after))  # at line feeds only
    for line in list(difflib.diff_bytes(difflib.unified_diff, before, after))[2:]:
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def _quoted(path: str) -> bytes:
    name = path.encode(errors="surrogateescape")
    escaped = _UNUSUAL.sub(lambda match: b"\\%03o" % match[0][0], name)
    return name if escaped == name else b'"' + escaped + b'"'
