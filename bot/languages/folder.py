"""A language whose parts are the files of its folder.

Each part is loaded when it is first needed: compiling every reader's patterns would double the start-up time.
"""

from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from bot.syntax.governed import Governed
    from bot.syntax.helpers import Helpers
    from bot.syntax.names import Names
    from bot.syntax.reader import Reader
    from bot.syntax.rewriter import Rewriter
    from bot.syntax.runner import Runner
    from bot.syntax.versions import Versions

Part = TypeVar("Part")


@dataclass(eq=False)
class LanguageFolder:
    """`Language` says what the fields mean."""

    package: str
    extensions: tuple[str, ...] = ()
    file_names: tuple[str, ...] = ()
    takes_any_file: bool = False
    was_a_script: bool = False
    is_bulky: bool = False
    skip_needles: tuple[str, ...] = ()
    list_needles: tuple[str, ...] = ()
    directives: tuple[str, ...] = ()
    manifests: tuple[str, ...] = ()
    masking_skips: tuple[str, ...] = ()

    @cached_property
    def reader(self) -> "Reader":
        reader: Reader = import_module(f"{self.package}.reader").READER
        return reader

    @cached_property
    def rewriter(self) -> "Rewriter":
        from bot.syntax.rewriter import Rewriter

        return self._optional("rewriter", Rewriter())

    @cached_property
    def helpers(self) -> "Helpers":
        from bot.syntax.helpers import Helpers

        return self._optional("helpers", Helpers())

    @cached_property
    def names(self) -> "Names":
        from bot.syntax.names import Names

        return self._optional("names", Names())

    @cached_property
    def governed(self) -> "Governed":
        from bot.syntax.governed import Governed

        return self._optional("governed", Governed())

    @cached_property
    def runner(self) -> "Runner":
        from bot.syntax.runner import Runner

        return self._optional("runner", Runner())

    @cached_property
    def versions(self) -> "Versions":
        from bot.syntax.versions import Versions

        return self._optional("versions", Versions())

    def _optional(self, file: str, default: Part) -> Part:
        """`names.py` gives `NAMES`, and so on. The default rewrites, matches and runs nothing."""
        module = f"{self.package}.{file}"
        if not find_spec(module):
            return default
        part: Part = getattr(import_module(module), file.upper())
        return part
