"""The last step of every patch, whatever made its edits: what they left unused goes, and what they broke refuses it.

A file that parsed before must still parse: Python by `ast`; JavaScript, TypeScript, Go, Java, C# and Rust by
tree-sitter. Elsewhere, brackets and `#if` chains must still close. Uses of a lost name are looked for in other files
too in Python and Go. A refusal is placed at the line of the original file. A probe leaves only the skip at fault, and
lifts the others. It leaves the constants and helpers of Python, Go and Java, since no compiler or common linter objects
to them, and all helpers of a macro's branch.
"""

from collections.abc import Iterable, Iterator, Sequence

from bot.rewrite.draft import FileDraft
from bot.rewrite.edits import Obstacle
from bot.rewrite.lines import with_their_lines
from bot.syntax.change import Change, Fault, Files
from bot.syntax.limits import PastLimit
from bot.syntax.source import Source


def finish(drafts: Sequence[FileDraft], tree: Files, *, is_probe: bool = False) -> list[Obstacle]:
    """Edits the drafts further, and returns the places that would no longer build. `tree` has the files unchanged."""
    files = _PatchedFiles({draft.source.path: draft for draft in drafts}, tree)
    obstacles = []
    for draft in drafts:
        if not draft.is_changed:
            continue
        try:
            obstacles += [files.obstacle(fault) for fault in _finish(draft, files, is_probe)]
        except PastLimit as error:
            obstacles.append(Obstacle(draft.source.path, 1, str(error)))
    return sorted(set(obstacles))


def faults_in(drafts: Sequence[FileDraft], tree: Files) -> list[Obstacle]:
    """The places that would no longer build with the drafts as they are."""
    files = _PatchedFiles({draft.source.path: draft for draft in drafts}, tree)
    changes = [Change(draft.original, draft.source, draft.kept, files) for draft in drafts if draft.is_changed]
    return sorted({files.obstacle(fault) for one in changes for fault in one.after.language.rewriter.faults(one)})


def _finish(draft: FileDraft, files: Files, is_probe: bool) -> Iterable[Fault]:
    rewriter = draft.source.language.rewriter
    while True:
        change = Change(draft.original, draft.source, draft.kept, files, is_probe, draft.unsupported)
        if fault := _new_syntax_error(change):
            return [fault]
        draft.apply(with_their_lines(draft.source, list(rewriter.leftovers(change))))
        if draft.source.text == change.after.text:
            draft.manual += [draft.obstacle(note.offset, note.why) for note in rewriter.manual_work(change)]
            return rewriter.faults(change)


def _new_syntax_error(change: Change) -> Fault | None:
    find = change.after.language.rewriter.syntax_error
    offset = find(change.after)
    if offset is None or change.before.once(find) is not None:
        return None
    return Fault(change.after, offset, "with the patch, the file would no longer parse here")


class _PatchedFiles:
    def __init__(self, drafts: dict[str, FileDraft], tree: Files) -> None:
        self._drafts = drafts
        self._tree = tree

    def holding(self, word: str) -> Iterator[Source]:
        yield from (draft.source for draft in self._drafts.values() if word in draft.source.text)
        yield from (source for source in self._tree.holding(word) if source.path not in self._drafts)

    def source(self, path: str) -> Source | None:
        if path in self._drafts:
            return self._drafts[path].source
        return self._tree.source(path)

    def obstacle(self, fault: Fault) -> Obstacle:
        if draft := self._drafts.get(fault.source.path):
            return draft.obstacle(fault.offset, fault.why)
        return Obstacle(fault.source.path, fault.source.line_of(fault.offset), fault.why)
