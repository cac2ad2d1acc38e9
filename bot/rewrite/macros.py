"""Takes one macro out of one file. Each round rewrites the outermost sites, until none is left or none will give."""

import re
from collections.abc import Iterator

from bot.rewrite.draft import FileDraft
from bot.rewrite.edits import Obstacle
from bot.syntax import comments
from bot.syntax.edits import Edit
from bot.syntax.macros.blocks import Block, Head, head_at
from bot.syntax.macros.conditionals import resolved
from bot.syntax.macros.definitions import definition_at, definitions_in, only_defines, without_definition
from bot.syntax.macros.lines import comment_above, ends_a_paragraph, is_blank, line_end, without_gap
from bot.syntax.macros.switch import Switch, Unresolved
from bot.syntax.source import Source

_LABELS = "this comment names the macro, and may label code that stays"
_SHARED = "this comment stood above the definition, and may label the code after it too"
_UNDOES = re.compile(r"#\s*undef|(?i:unset)")


def resolve(draft: FileDraft, switch: Switch) -> list[Obstacle]:
    """Rewrites the draft, and returns the sites that are still in its code."""
    try:
        draft.apply(draft.source.language.rewriter.macros.as_switch(draft.source, switch))
        _check_order(draft.source, switch)
        above = {text: draft.obstacle(at, _SHARED) for at, text in _above_definitions(draft.source, switch)}
    except Unresolved as unresolved:
        return [draft.obstacle(unresolved.at or 0, unresolved.why)]
    while True:
        edits, stuck = _round(draft.source, switch)
        if not edits:
            break
        draft.apply(edits)
    source = draft.source
    draft.manual += [draft.obstacle(start, _LABELS) for start, _ in switch.sites(source) if source.in_comment(start)]
    draft.manual += [note for text, note in above.items() if text in source.text and not switch.is_in(text)]
    return [draft.obstacle(at, why) for at, why in stuck]


def _round(source: Source, switch: Switch) -> tuple[list[Edit], list[tuple[int, str]]]:
    edits: list[Edit] = []
    stuck, done = [], -1
    for start, end in switch.sites(source):
        if start < done:
            continue
        try:
            step = _step(source, start, end, switch)
        except Unresolved as unresolved:
            stuck.append((start if unresolved.at is None else unresolved.at, unresolved.why))
        except RecursionError:
            stuck.append((start, "this code is nested too deeply"))
        else:
            if step and min(edit.start for edit in step) > done:  # neighbours wait, or both would take one blank line
                edits += step
                done = max(edit.end for edit in step)
    return edits, stuck


def _step(source: Source, start: int, end: int, switch: Switch) -> list[Edit]:
    if source.in_comment(start):
        return _lone_comment(source, start, switch)
    if found := head_at(source, start):
        return _branch(source, *found, switch)
    if statement := definition_at(source, start, end, switch):
        return [without_definition(source, *statement, switch)]
    macros = source.language.rewriter.macros
    if edit := macros.without_flag(source, start, end, switch):
        return [edit]
    if source.span_at(start):
        raise Unresolved("it stands in a string, which may reach a compiler or the environment")
    return macros.resolved_use(source, start, switch)


def _branch(source: Source, block: Block, head: Head, switch: Switch) -> list[Edit]:
    if only_defines(source, block, switch):
        return [without_definition(source, block[0].start, block[-1].end, switch)]
    if head.keyword in ("else", "endif") and not any(
        switch.is_in(source.without_comments(*other.test)) for other in block if other.keyword not in ("else", "endif")
    ):
        return [Edit(*head.test)]
    return resolved(source, block, switch)


def _lone_comment(source: Source, at: int, switch: Switch) -> list[Edit]:
    """A comment can go if no code stands beside it or below it, and it speaks of nothing else."""
    line = source.line_of(at)
    if switch.stale and re.fullmatch(r"\s*#\s*(?:else|endif)\s*", code := source.code_on(line)):
        start = source.bounds(line)[0] + len(code.rstrip())
        return [Edit(start, line_end(source, start))]
    if not switch.stale or not comments.is_comment_line(source, line):
        return []
    below = comments.block(source, line, 1)[-1] + 1
    lines = comment_above(source, below)
    text = "\n".join(map(source.text_on, lines))
    if line not in lines or not all(map(switch.is_in, re.findall(r"\w*WORKAROUND_\w+", text))):
        return []
    is_apart = lines[0] == 1 or is_blank(source, lines[0] - 1)
    return [without_gap(source, lines[0], lines[-1])] if is_apart and ends_a_paragraph(source, below) else []


def _above_definitions(source: Source, switch: Switch) -> Iterator[tuple[int, str]]:
    for start, _ in definitions_in(source, 0, len(source.text), switch):
        if lines := comment_above(source, source.line_of(start)):
            first, last = source.bounds(lines[0])[0], source.bounds(lines[-1])[1]
            yield first, source.text[first : last + 1]


def _check_order(source: Source, switch: Switch) -> None:
    """Refuses code that rests on where the macro is set. Once the definitions have gone, nothing would show that."""
    undone = False
    for start, end in switch.sites(source):
        if source.in_comment(start):
            continue
        if statement := definition_at(source, start, end, switch):
            undone = _UNDOES.match(source.code, statement[0]) is not None
        elif (found := head_at(source, start)) and only_defines(source, found[0], switch):
            continue
        elif found and _gives_default(source, *found, switch):
            raise Unresolved("other code shares the block that gives it its default", start)
        elif undone and switch.on:
            raise Unresolved("it is undefined again before this use, so it is not on everywhere", start)


def _gives_default(source: Source, block: Block, head: Head, switch: Switch) -> bool:
    inside = definitions_in(source, head.end, block[-1].start, switch)
    return any(not _UNDOES.match(source.code, start) for start, _ in inside) and (
        head.keyword.endswith("def") or re.search(r"(?i)\bdefined\b", source.code[slice(*head.test)]) is not None
    )
