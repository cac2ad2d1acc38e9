"""Words a first config. Prose stands behind `##`, and each setting behind `#`, so that no guess takes effect."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import yaml

from bot import rulebook
from bot.model import Scan
from bot.render.reports import census
from bot.render.terminal import wrapped
from bot.render.words import count, listed, printable
from bot.scan.compiler_survey import Compiler
from bot.scan.renumbering import Restart
from bot.scan.survey import Prefix, Survey

SCHEMA = "stopgap.schema.json"
_MOST = 20  # entries in a section
_UNKNOWN = "OWNER/NAME"


def starter_config(scan: Scan, seen: Survey) -> str:
    sections = [
        _opening(scan),
        _projects(seen.prefixes),
        _renumbered(seen.restart),
        _jira(seen.jira),
        _exclude(seen.vendored),
        _versions(seen.version_macros, seen.compilers),
        _skips(seen.skip_macros),
        _areas(seen.areas),
        _policy(),
    ]
    return "\n\n".join(filter(None, map("\n".join, sections))) + "\n"


def _prose(text: str, indent: int = 0) -> str:
    first, *rest = wrapped(text, 3 + indent).split("\n")
    return "\n".join(f"##{line[2:]}" for line in (first, *rest))


def _quoted(text: str) -> str:
    """On one line whatever it holds, so that it cannot leave its comment."""
    if re.fullmatch(r"[A-Za-z_][\w/.-]*", text, re.ASCII) and text.lower() != "null":
        return text
    return yaml.safe_dump(text, default_style='"', width=2**30, allow_unicode=text.isprintable()).rstrip("\n")


def _more(total: int) -> Iterator[str]:
    if total > _MOST:
        yield _prose(f"And {total - _MOST:,} more.", 2)


def _opening(scan: Scan) -> Iterator[str]:
    found = census(scan)
    yield f"# yaml-language-server: $schema={SCHEMA}"
    yield _prose(
        f"Stopgap's config. Every key is optional. The scan found {found}. The settings below are guesses: check "
        "one, then delete the # before its lines."
    )


def _projects(prefixes: dict[str, Prefix]) -> Iterator[str]:
    if not prefixes:
        return
    yield _prose("These names cite another project's issue, and have no link until you give its repository.")
    yield "# projects:"
    for prefix, found in list(prefixes.items())[:_MOST]:
        yield f"#   {_quoted(prefix)}: {_quoted(found.repository or _UNKNOWN)}  # {printable(found.names[0])}"
    yield from _more(len(prefixes))


def _renumbered(restart: Restart | None) -> Iterator[str]:
    if not restart:
        return
    yield _prose(
        f"Around {restart.day}, the numbers of merged pull requests fall from about {restart.high} to {restart.low}. "
        "If the project moved here then, a bare number in an older marker means an issue of its old home. "
        f"That would change {count(restart.older, 'marker')}."
    )
    yield "# renumbered:"
    yield f"#   - {{before: {restart.day}, repo: {_quoted(restart.repository or _UNKNOWN)}}}"


def _jira(projects: Counter[str]) -> Iterator[str]:
    if not projects:
        return
    most = projects.most_common(_MOST)
    cited = listed([f"{name} ({count(number, 'marker')})" for name, number in most], len(projects))
    yield _prose(
        f"These look like Jira projects: {cited}. This file cannot turn Jira on. Where Stopgap runs, set "
        "STOPGAP_JIRA_URL, STOPGAP_JIRA_TOKEN and STOPGAP_JIRA_REPOSITORIES; until then their state is unknown."
    )


def _exclude(folders: Counter[str]) -> Iterator[str]:
    if not folders:
        return
    yield _prose("These folders look vendored, so their markers may not be yours to retire.")
    yield "# exclude:"
    for folder, number in folders.most_common(_MOST):
        glob = "".join(map(_glob_for, folder))
        yield f"#   - {_quoted(f'/{glob}/')}  # {count(number, 'marker')}"
    yield from _more(len(folders))


def _glob_for(char: str) -> str:
    if char in "\\*?[]":
        return f"\\{char}"
    if char.isprintable():
        return char
    return "*"


def _dependency_of(macro: str) -> str:
    if word := re.search("[a-z][a-z0-9]{0,39}", macro.lower()):
        return word[0]
    return "sdk"


def _versions(macros: Counter[str], compilers: dict[str, Compiler]) -> Iterator[str]:
    if not macros and not compilers:
        return
    groups = defaultdict(list)
    for macro, _ in macros.most_common(_MOST):
        groups[_dependency_of(macro)].append(macro)
    yield _prose(
        "The code tests these versions. Replace each 0 with the oldest version that you support, and under `macros` "
        "with the macro's value there. What is off from there on is then removable."
    )
    if any(compiler.wrappers for compiler in compilers.values()):
        yield _prose("Compare each of `wrappers` with the macro's definitions: a wrong one makes a wrong proof.")
    yield "# versions:"
    for name in dict.fromkeys([*sorted(compilers), *groups]):
        yield f"#   {_quoted(name)}:"
        yield from _minimum(compilers.get(name))
        if name in groups:
            yield "#     macros:"
        for macro in sorted(groups.get(name, ())):
            yield f"#       {macro}: 0  # guards {count(macros[macro], 'workaround')}"
    yield from _more(len(macros))


def _minimum(compiler: Compiler | None) -> Iterator[str]:
    if not compiler:
        yield '#     minimum: "0"'
        return
    yield f'#     minimum: "0"  # in {count(compiler.tests, "condition")}'
    if compiler.wrappers:
        yield "#     wrappers:"
    for wrapper in compiler.wrappers[:_MOST]:
        yield f"#       {_quoted(wrapper.form)}: {_quoted(wrapper.meaning)}"


def _skips(macros: dict[str, Counter[tuple[bool, str]]]) -> Iterator[str]:
    if not macros:
        return
    yield _prose(
        "A gate skips for a missing capability, and is only counted. Debt skips for a defect. This is how the calls "
        "of your own skips were classed, with the commonest reason:"
    )
    for name, calls in list(macros.items())[:_MOST]:
        yield _prose(name, 2)
        for gate, noun in ((True, "a gate"), (False, "debt")):
            if whys := Counter({why: number for (is_gate, why), number in calls.items() if is_gate == gate}):
                yield _prose(f"{whys.total():,} as {noun}: {whys.most_common(1)[0][0]}", 4)
    yield from _more(len(macros))
    yield _prose("List only the names that are classed wrongly.")
    yield from ("# skips:", "#   gates: []", "#   debt: []")


def _areas(folders: Counter[str]) -> Iterator[str]:
    if not folders:
        return
    yield _prose(
        "These folders look like projects of their own. Make one an area if it came from another repository or "
        "supports other versions: it can then have its own `projects`, `renumbered`, `references` and `versions`. "
        "Its markers get new ids, so decide before the first `sweep --apply`."
    )
    yield "# areas:"
    for folder, number in folders.most_common(_MOST):
        yield f"#   {_quoted(folder)}: {{}}  # {count(number, 'marker')}"
    yield from _more(len(folders))


def _policy() -> Iterator[str]:
    remarks = {
        "reopen_after_days": "after a notice; 0 is at once; or never",
        "remind_after_days": "of silence on an open ticket",
        "max_notifications": "issues in any 24 hours",
        "backlog_per_week": "issues that had lapsed before the first run",
    }
    yield _prose("How often Stopgap speaks up. These are the defaults.")
    yield "# policy:"
    yield from (f"#   {key}: {rulebook.load('policy')[key]}  # {remark}" for key, remark in remarks.items())
