"""Functions that skip the test that they are handed."""

import re

from bot.syntax.findings import Helper, Skip
from bot.syntax.helpers import Definition, Helpers, first_words, qualifier
from bot.syntax.source import Source

_MAJOR_VERSION = re.compile(r"/v\d+(?=/|$)")  # a module's path has it, and its folder mostly does not


def _definition(source: Source, skip: Skip) -> Definition | None:
    name, brace = skip.scope.name, skip.scope.body - 1
    if not name or skip.scope.is_test:
        return None
    start = source.code.rfind("\nfunc", 0, brace) + 1
    head = re.compile(rf"func *(\([^()]*\) *)?{name}(?:\[[^\]]*\])?\(").match(source.code, start)
    if not head:
        return None
    is_exported = name[0].isupper() and not source.path.endswith("_test.go")
    body, parameters = (brace + 1, source.closing(brace) - 1), first_words(source, head.end() - 1)
    return Definition(name, start, body, parameters, "tree" if is_exported else "folder", is_method=bool(head[1]))


def _means(source: Source, call: Skip, helper: Helper) -> bool:
    folder, package = helper.path.rpartition("/")[0], qualifier(call)
    imported = source.once(_imports)
    if helper.is_method:
        return bool(package) and package not in imported
    if not package and source.path.rpartition("/")[0] == folder:
        return True
    if not (path := imported.get(package or ".")):  # a package need not be named as its folder is
        return bool(package) and package == folder.rpartition("/")[2]
    return _is_at(path, folder)


def _is_at(import_path: str, folder: str) -> bool:
    """A module's path need not hold the folders above its own, so only the last two are compared."""
    ours, theirs = (_MAJOR_VERSION.sub("", path).split("/")[::-1] for path in (folder, import_path))
    return len(theirs) > 1 and (not folder or ours[:2] == theirs[: len(ours[:2])])


def _imports(source: Source) -> dict[str, str]:
    """By the name that each goes by."""
    head = source.text[: max(source.code.find("\nfunc"), 0)]
    found = re.findall(r'(?m)^(?:import)?[ \t(]*([\w.]+ )?"([^"\n]+)"', head)
    return {alias.strip() or path.rpartition("/")[2]: path for alias, path in found}


HELPERS = Helpers(_definition, means=_means)
