"""Annotations that carry one that skips, and methods that skip."""

import re

from bot.syntax.braces import call_end, dotted_start, head_start
from bot.syntax.findings import Helper, Skip
from bot.syntax.helpers import Definition, Helpers, function_around, statement_call, unless_redefined
from bot.syntax.positions import after
from bot.syntax.source import Source

_ANNOTATION = re.compile(r"\s*@(?!interface)[\w.]+")
_HOOK = re.compile(r"@(?:\w+\.)*(?:Before|After)(?:All|Each|Class|Method|Suite|Test|Groups)?\b")
_DECLARED = re.compile(r"\s*(?:(?:public|private|internal|static) )*(?:@interface|annotation class) (\w+)")


def _definition(source: Source, skip: Skip) -> Definition | None:
    if not skip.decorates:
        function = function_around(source, skip)
        if not function or _HOOK.search(source.code, function.start, function.body[0]):
            return None
        is_static = re.search(r"\bstatic\b", source.code[function.start : function.body[0]])
        return function._replace(is_method=False) if is_static else function
    end = skip.end
    while annotation := _ANNOTATION.match(source.code, end):
        end = call_end(source, annotation.end())
    if not (declared := _DECLARED.match(source.code, end)):
        return None
    start = source.code.index("@", head_start(source, skip.start))
    return Definition(declared[1], start, (start, end))


def _call(source: Source, start: int, end: int) -> Skip | None:
    first = dotted_start(source, start)
    if not source.code.endswith("@", 0, first):
        return statement_call(source, start, end)
    last = call_end(source, end) if after(source, end) == end else end
    return Skip(f"@{source.text[start:end]}", first - 1, last, source.reader.scope(source, first), decorates=True)


def _means(source: Source, call: Skip, helper: Helper) -> bool:
    """By its file's name, which is that of its class."""
    folder, _, name = helper.path.rpartition("/")
    if imported := re.search(rf"(?m)^import (?:static )?([\w.]+)\.{helper.name}\b", source.code):
        return imported[1].rpartition(".")[2] in (folder.rpartition("/")[2], name.partition(".")[0])
    is_near = source.path.rpartition("/")[0].endswith(folder.rpartition("/")[2])
    is_known = is_near or name.partition(".")[0] in source.code or helper.is_method
    return is_known and unless_redefined(source, call, helper)


HELPERS = Helpers(_definition, call=_call, means=_means)
