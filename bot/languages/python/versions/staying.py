"""Why a test of versions is meant to stay, whatever the minimum is."""

import ast
import re
from collections.abc import Iterator, Sequence

from bot.formulas import AllOf, AnyOf, Below, Formula, Not, Part, operands_of
from bot.languages.python.versions.branches import unreachable_after
from bot.languages.python.versions.conditions import Condition
from bot.languages.python.versions.modules import Modules
from bot.languages.python.versions.statements import Statement, all_statements
from bot.languages.python.versions.values import Module
from bot.syntax.source import Source
from bot.syntax.versions import Files

UPGRADE = "it tells the user to upgrade"
BEFORE_THE_CHECK = "it runs before the check that tells the user to upgrade"
_EARLY = "its file may run before the minimum is enforced"

_ALWAYS_EARLY = ("setup.py", "noxfile.py", "versioneer.py", "__pip-runner__.py")
# Inside a package, these are modules like any other.
_EARLY_SCRIPTS = re.compile(
    r"(?:bootstrap|build|build_backend|conanfile|configure|dodo|ez_setup|fabfile|get[-_]pip|hatch_build|install|"
    r"installer|pavement|pdm_build|setup[-_]\w+|setupbase|setupext|tasks|toxfile)\.py"
)
_OWN_REQUIREMENTS = re.compile(r"^# /// script$", re.MULTILINE)
_FAKES_THE_VERSION = re.compile(
    r"sys\.version_info *=(?!=)|(?:patch|setattr)[\w.]*\(\s*[^()]{0,100}\bversion_info[\"']"
)
_SKIPS = re.compile(r"\b(?:skip|skipTest|SkipTest|xfail)\b")
_EXPECTS = re.compile(r"\b(?:raises|warns|assert[A-Z]\w*|skipif|skipIf|skipUnless|importorskip|filterwarnings)\(")
_STOPS = re.compile(r"(?:raise\b|assert (?:False|0)\b|(?:\w+\.)*(?:_?exit|quit|abort|die|fail|fatal)\()")
_SPEAKS = re.compile(r"\braise\b|(?:exit|warn\w*|error|critical|fatal|print\w*|echo|stderr\.write)\(", re.IGNORECASE)
_OF_VERSIONS = re.compile(r"version|python|deprecat|support|\d\.\d|_MIN|MIN_|MINIMUM", re.IGNORECASE)
_ASKS_FOR_MORE = re.compile(
    r"\b(?:upgrade|please update|too old|end.of.life|or (?:newer|later|higher|above|greater)\b|"
    r"(?:requires?|needs?|at least|unsupported)\b.{0,40}(?:\d\.\d|python|version)|"
    r"(?:\d\.\d|python|version).{0,40}\b(?:required|needed|(?:not|no longer) supported|unsupported))",
    re.IGNORECASE,
)


def imported_by_setup(files: Files, modules: Modules) -> set[str]:
    """The paths of the modules that a `setup.py` imports, with the packages around them."""
    found = set()
    for path in files.paths:
        if path.rpartition("/")[2] != "setup.py" or modules.is_package(path.rpartition("/")[0]):
            continue
        for name in _imported_names(files.get(path)):
            module = modules.find(name, path)
            if isinstance(module, Module) and (imported := modules.path_of(module)):
                found.add(imported)
    return found


def _imported_names(source: Source | None) -> Iterator[str]:
    if not source:
        return
    for statement in source.once(all_statements):
        if "import" not in statement.code or not statement.tree:
            continue
        for name in _full_names(statement.tree):
            while name:
                yield name
                name = name.rpartition(".")[0]


def _full_names(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Import(aliases):
                yield from (alias.name for alias in aliases)
            case ast.ImportFrom(str() as module, aliases, 0):
                yield from (f"{module}.{alias.name}" for alias in aliases)


def of_file(source: Source, modules: Modules, of_setup: set[str]) -> str:
    folder, _, name = source.path.rpartition("/")
    if name.endswith(".pyi"):
        return "a stub describes other versions too"
    if name in _ALWAYS_EARLY or source.path in of_setup:
        return _EARLY
    if _EARLY_SCRIPTS.fullmatch(name) and not modules.is_package(folder):
        return _EARLY
    if _OWN_REQUIREMENTS.search(source.text):
        return "its script has requirements of its own"
    if _FAKES_THE_VERSION.search(source.text):
        return "its file pretends to run on other versions"
    return ""


def of_branch(condition: Condition, formula: Formula) -> str:
    """Of an `if` or an `elif`."""
    head = condition.statement
    later = head.later_branches
    taken = list(_run_with([head, *(statement for branch in later for statement in unreachable_after(branch))]))
    others = list(_run_with([*later, *unreachable_after(head)]))
    newest = on_the_newest(formula)
    if newest is None:  # only operands can go, and either side may be the one for old versions
        return UPGRADE if any(map(_asks_to_upgrade, taken + others)) else ""
    old, new = (others, taken) if newest else (taken, others)
    only_old_stops = _stops(old, head) and not _stops(new, head)
    if only_old_stops or any(map(_asks_to_upgrade, old)):
        return UPGRADE
    if any(_is_direct(statement, head) and _skips(statement) for statement in new):
        return "it skips the newer versions, and a skip that is always on is a test that never runs"
    return ""


def runs_before(condition: Condition, check: Condition) -> bool:
    """Whether an old version gets to the condition before the check has stopped it, or beside that."""
    head = check.statement
    end = [head, *head.later_branches][-1].last
    if condition.statement.start > end:
        return False
    return head.scope is None or head.scope in condition.statement.ancestors


def on_the_newest(formula: Formula) -> bool | None:
    """If a minimum ever settles the test, it is to this."""
    truths = [on_the_newest(operand) for operand in operands_of(formula)]
    match formula:
        case Below():
            return False
        case Part():
            return truths[0]
        case Not() if truths[0] is not None:
            return not truths[0]
        case AllOf() | AnyOf():
            deciding = isinstance(formula, AnyOf)
            if deciding in truths:
                return deciding
            if None not in truths:
                return not deciding
    return None


def _run_with(statements: Sequence[Statement]) -> Iterator[Statement]:
    """They and their blocks. What a function would do when called is not among them."""
    for statement in statements:
        if statement.keyword not in ("def", "class"):
            yield statement
            yield from _run_with(statement.body)


def _action_start(statement: Statement) -> int:
    """Past the head of a compound statement."""
    return max(statement.start, statement.colon)


def _action(statement: Statement) -> str:
    return statement.source.code[_action_start(statement) : statement.end].lstrip()


def _is_direct(statement: Statement, head: Statement) -> bool:
    """No further condition stands between the statement and the side that it is on."""
    sides = [head, *(branch for branch in head.later_branches if branch.keyword == "else")]
    if statement.keyword:
        return statement in sides
    return statement.parent in sides or statement.parent is head.parent


def _skips(statement: Statement) -> bool:
    action = _action(statement)
    if action == "return":
        return statement.scope is not None and re.match(r"(?:async )?def test", statement.scope.code) is not None
    return _SKIPS.search(action) is not None and "mark." not in action


def _stops(side: Sequence[Statement], head: Statement) -> bool:
    direct = (statement for statement in side if _is_direct(statement, head))
    return any(_STOPS.match(_action(statement)) and not _skips(statement) for statement in direct)


def _asks_to_upgrade(statement: Statement) -> bool:
    code = _action(statement)
    if _SKIPS.search(code) or _EXPECTS.search(statement.code) or code.startswith('"'):
        return False
    source = statement.source
    if _SPEAKS.search(code) and _OF_VERSIONS.search(source.without_comments(_action_start(statement), statement.end)):
        return True
    return any(map(_ASKS_FOR_MORE.search, source.strings(_action_start(statement), statement.end)))
