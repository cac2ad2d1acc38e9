"""The command that a table ends with. It has the user's own options, so that it runs as printed."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from bot.render.terminal import WIDTH, width
from bot.render.words import printable

if TYPE_CHECKING:
    from bot.verdicts import Assessment

Option = tuple[str, ...]  # its name, and its value if it has one


@dataclass(frozen=True)
class Given:
    """What the user typed, as far as another command needs it to see the same."""

    path: str = "."
    is_folder: bool = True  # and not OWNER/NAME
    options: Sequence[Option] = ()  # that every command takes
    minimums: Sequence[Option] = ()
    filters: Sequence[Option] = ()  # other than --verdict

    def command(self, words: Sequence[str], *options: Option) -> list[str]:
        """In pieces, between which a line may break."""
        path = [f"./{self.path}" if self.path.startswith("-") else self.path] if self.path != "." else []
        pieces = [("stopgap", *words), path, *dict.fromkeys((*options, *self.options))]
        return [printable(shlex.join(piece)) for piece in pieces if piece]


class NextCommand(NamedTuple):
    purpose: str
    pieces: Sequence[str]

    def as_text(self) -> Iterator[str]:
        yield from ("", f"Next, {self.purpose}:")
        line, *rest = self.pieces
        line = f"  {line}"
        for piece in rest:
            if width(f"{line} {piece} \\") > WIDTH:
                yield f"{line} \\"
                line = "   "
            line += f" {piece}"
        yield line

    def as_markdown(self) -> Iterator[str]:
        """An indented block, which no text can close."""
        yield from ("", f"Next, {self.purpose}:", "", f"    {' '.join(self.pieces)}")


def after_scan(given: Given) -> NextCommand:
    return NextCommand("to read the tickets and see which can go", given.command(["sweep"], *given.filters))


def after_verdicts(shown: "Sequence[Assessment]", given: Given) -> NextCommand | None:
    """The command that it offers writes nothing."""
    from bot.render.worth import by_worth  # a plain scan does without

    debt = [item for item in by_worth(shown) if not item.marker.gate]
    patchable = [item for item in debt if item.marker.is_mechanical]
    for verdict, verb in (("removable", "removes"), ("narrowable", "narrows")):
        if given.is_folder and any(item.verdict == verdict for item in patchable):
            filters = [option for option in given.filters if option not in (("--kind", "todo"), ("--kind", "gate"))]
            pieces = given.command(["remove", "--all"], ("--verdict", verdict), *filters, *given.minimums)
            return NextCommand(f"for the patch that {verb} what is proven", pieces)
    if not debt:
        return None
    return NextCommand("to see all that is known of the first", given.command(["explain", debt[0].marker.id]))
