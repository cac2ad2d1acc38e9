"""A rewrite as a patch that `git apply` takes. It is bytes, since the files may be in any encoding."""

import difflib
import hashlib
import io
import re
from collections.abc import Iterator, Sequence

from bot.rewrite.edits import FileChange, Rewrite, SameLines

_UNUSUAL = re.compile(rb'[^ -~]|["\\]')


def patch_of(rewrite: Rewrite) -> bytes:
    lines: list[bytes] = []
    for path, change in sorted(rewrite.files.items()):
        if change.before != change.after:
            lines += [_header(path), *_hunks(change)]
    return b"".join(lines)


def digest_of(rewrite: Rewrite) -> str:
    """Of the lines that it changes and those beside them. While that stays the same, an older patch still merges."""
    digest = hashlib.sha256()
    for path, change in sorted(rewrite.files.items()):
        lines = [line for line in _hunks(change, context=1) if not line.startswith(b"@@")]
        digest.update(b"".join([_header(path), *lines]))
    return digest.hexdigest()[:12]


def _header(path: str) -> bytes:
    old, new = _quoted(f"a/{path}"), _quoted(f"b/{path}")
    end = b"\t\n" if " " in path else b"\n"  # or `patch` would end the name at the space
    return b"diff --git " + old + b" " + new + b"\n--- " + old + end + b"+++ " + new + end


class _Matcher(difflib.SequenceMatcher[bytes]):
    """difflib takes quadratic time, so it compares only what lies between the lines that are known to be the same."""

    def __init__(self, before: list[bytes], after: list[bytes], same: Sequence[SameLines]) -> None:
        super().__init__(None, [], [])
        self._blocks: list[difflib.Match] = []
        old = new = 0
        for run in [*same, SameLines(len(before), len(after), 0)]:
            # The runs count the text's lines, which are not those of the bytes in every encoding.
            lines = before[run.before : run.before + run.length]
            is_inside = run.before + run.length <= len(before) and run.after + run.length <= len(after)
            if is_inside and lines == after[run.after : run.after + run.length]:
                self._compare(before[old : run.before], after[new : run.after], old, new)
                self._add(*run)
                old, new = run.before + run.length, run.after + run.length
        self._blocks.append(difflib.Match(len(before), len(after), 0))

    def get_matching_blocks(self) -> list[difflib.Match]:
        return self._blocks

    def _compare(self, before: list[bytes], after: list[bytes], old: int, new: int) -> None:
        for block in difflib.SequenceMatcher(None, before, after).get_matching_blocks():
            self._add(old + block.a, new + block.b, block.size)

    def _add(self, old: int, new: int, size: int) -> None:
        if self._blocks and (last := self._blocks[-1]).a + last.size == old and last.b + last.size == new:
            self._blocks[-1] = last._replace(size=last.size + size)
        elif size:
            self._blocks.append(difflib.Match(old, new, size))


def _hunks(change: FileChange, context: int = 3) -> Iterator[bytes]:
    before = io.BytesIO(change.before).readlines()  # which splits at line feeds only
    after = io.BytesIO(change.after).readlines()
    for hunk in _Matcher(before, after, change.same).get_grouped_opcodes(context):
        yield b"@@ -%s +%s @@\n" % (_range(hunk[0][1], hunk[-1][2]), _range(hunk[0][3], hunk[-1][4]))
        for tag, old_start, old_end, new_start, new_end in hunk:
            if tag == "equal":
                yield from _signed(b" ", before[old_start:old_end])
            else:
                yield from _signed(b"-", before[old_start:old_end])
                yield from _signed(b"+", after[new_start:new_end])


def _range(start: int, end: int) -> bytes:
    if end == start:
        return b"%d,0" % start
    if end == start + 1:
        return b"%d" % end
    return b"%d,%d" % (start + 1, end - start)


def _signed(sign: bytes, lines: list[bytes]) -> Iterator[bytes]:
    for line in lines:
        yield sign + line
        if not line.endswith(b"\n"):
            yield b"\n\\ No newline at end of file\n"


def _quoted(path: str) -> bytes:
    name = path.encode(errors="surrogateescape")
    escaped = _UNUSUAL.sub(lambda match: b"\\%03o" % match[0][0], name)
    if escaped == name:
        return name
    return b'"' + escaped + b'"'
