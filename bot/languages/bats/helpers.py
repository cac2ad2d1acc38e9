"""Shell functions that skip, such as `skip_if_rootless`."""

from bot.languages.bats.reader import command, function_at, functions
from bot.syntax.findings import Helper, Reach, Skip
from bot.syntax.helpers import Definition, Helpers
from bot.syntax.source import Source

_REFUSAL = "a shell function may do other work, which the test may need"


def _definition(source: Source, skip: Skip) -> Definition | None:
    scope, end = function_at(source, skip.start)
    if not scope.name or scope.is_test:
        return None
    start = source.bounds(source.line_of(scope.body - 1))[0]
    reach: Reach = "file" if source.path.endswith(".bats") else "tree"
    # Any command may do anything. So, as with a method, only its name can show that skipping is its job.
    return Definition(scope.name, start, (scope.body, end), reach=reach, is_method=True, refusal=_REFUSAL)


def _means(source: Source, call: Skip, helper: Helper) -> bool:
    return source.path == helper.path or all(one.scope.name != helper.name for one in source.once(functions))


HELPERS = Helpers(_definition, call=command, means=_means)
