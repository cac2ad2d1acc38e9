"""What a reply says of a command on many markers."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from bot.commands.call import Call, Choice, Misuse
from bot.model import Decision
from bot.plan import blocks
from bot.plan.blocks import Record
from bot.render.markdown import MAX_BODY, code
from bot.render.replies import caveat
from bot.render.words import count, listed
from bot.verdicts import Assessment

_NAMED = 5
_UNFOLDED = 3  # markers: a reply's first sentence names as many
_ONE_TO_A_LINE = 60
_MOST_RECORDED = MAX_BODY // 2  # the rest of a reply is for its text
_MOST_LISTED = 20_000  # bytes. The reply's record has to fit beside them, and grows as markers are renamed.


def spelt(option: str, value: str) -> str:
    if " " in value:
        return f'--{option} "{value}"'
    return f"--{option} {value}"


def check_size(call: Call, new: tuple[Decision, ...]) -> None:
    if not new or _size(call.made + new) <= _MOST_RECORDED:
        return
    if (size := _size(new)) <= _MOST_RECORDED:
        raise Misuse("This comment has decided as much as one reply can record. Put the command in a new one.")
    ids = {id for decision in new for id in decision.markers}
    fitting = len(ids) * _MOST_RECORDED // size * 9 // 10
    items = [item for item in call.assessments if item.marker.id in ids]
    raise Misuse(
        f"That is {count(len(ids), 'marker')}, and one reply can record about {round(fitting, -1):,} of them. "
        f"Nothing was changed. {in_parts(items)}"
    )


def _size(decisions: tuple[Decision, ...]) -> int:
    return len(blocks.with_record("", Record("", decisions=decisions)))


def in_parts(items: Sequence[Assessment]) -> str:
    """How to go on when they are too many for one command."""
    paths = [item.marker.sites[0].path.split("/") for item in items]
    for depth in range(1, max(map(len, paths), default=0) + 1):
        if len(sizes := Counter("/".join(path[:depth]) for path in paths)) > 1:
            parts = [f"{code(spelt('path', f'./{path}'))} has {size:,}" for path, size in sizes.most_common(_NAMED)]
            return f"Take them in parts, a comment to each: {listed(parts, len(sizes))}."
    return "Take them in parts, a comment to each, with `--ticket`, `--verdict` or `--kind`."


def taken(call: Call, choice: Choice, ids: Sequence[str], *, is_decided: bool) -> str:
    """How many markers a command took, and which."""
    took = set(ids)
    items = [item for item in choice.items if item.marker.id in took]
    said = [f"{code(choice.words)} chose {count(len(choice.items), 'marker')}."]
    if choice.gates:
        said.append(f"That leaves out {count(choice.gates, 'gate')}.")
    if len(items) < len(choice.items):
        said.append(f"The command applies to {len(items):,} of them.")
    if is_decided:
        said.append("A marker that comes later is not covered.")
    if choice.idle:
        said.append(f"{listed(list(map(code, choice.idle[:_NAMED])), len(choice.idle))} matched nothing.")
    text = " ".join(said) + caveat(call.context.scan)
    if len(items) <= _UNFOLDED:
        return text
    return f"{text}\n\n<details><summary>The {len(items):,} markers</summary>\n\n{_names(items)}\n\n</details>"


def _names(items: Sequence[Assessment]) -> str:
    lines: list[str] = []
    room, left = _MOST_LISTED, len(items)
    for line, size in _lines(items):
        if (room := room - len(line.encode())) < 0:
            return "\n".join([*lines, f"- And {left:,} more, for which there is no room."])
        lines.append(line)
        left -= size
    return "\n".join(lines)


def _lines(items: Sequence[Assessment]) -> Iterator[tuple[str, int]]:
    """Each with the number of markers that it names."""
    by_file = defaultdict(list)
    for item in sorted(items, key=lambda item: (item.marker.sites[0].path, item.marker.sites[0].line)):
        site = item.marker.sites[0]
        if len(items) > _ONE_TO_A_LINE:
            by_file[site.path].append(code(item.marker.id))
        elif site.test:
            yield f"- {code(item.marker.id)}: {code(site.test, 100)} in {code(site.path, 100)}", 1
        else:
            yield f"- {code(item.marker.id)} in {code(site.path or 'no file', 100)}", 1
    for path, ids in by_file.items():
        for start in range(0, len(ids), _ONE_TO_A_LINE):
            some = ids[start : start + _ONE_TO_A_LINE]
            yield f"- {code(path or 'no file', 100)}: {', '.join(some)}", len(some)
