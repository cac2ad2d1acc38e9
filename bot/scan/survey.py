"""What a scan saw that a config could say more about. All of it is a guess."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from bot import rulebook
from bot.model import IssueRef, Marker, Scan, is_jira_key
from bot.scan import Target, references
from bot.scan.cache import Cache
from bot.scan.compiler_survey import Compiler, survey_compilers
from bot.scan.markers import MarkerDraft, draft_markers, usages_of
from bot.scan.reading import read_tree
from bot.scan.renumbering import Restart, find_restart
from bot.scan.vocabulary import Vocabulary, rule
from bot.syntax.compilers import families
from bot.text import decode

_VERSION_MACRO = re.compile(r"(?i)VERSION|(?<![A-Z])(?:VER|MAJOR|MINOR|PATCH|PATCHLEVEL)(?![A-Z])|^__GNUC__$")
_MANIFESTS = ("CMakeLists.txt", "Cargo.toml", "go.mod", "package.json", "pyproject.toml", "setup.py", "pom.xml")
_NO_PROJECT = re.compile(
    r"(?i)(?:tests?|examples?|samples?|docs?|fixtures?)(?:[-_].*)?|bench\w*|testdata|playground|\..*"
)


@dataclass(frozen=True)
class Prefix:
    names: tuple[str, ...]  # that have it, and no link
    repository: str | None  # one that the code cites, and that it may be short for


@dataclass(frozen=True)
class Survey:
    """Each counter counts markers."""

    prefixes: dict[str, Prefix]
    jira: Counter[str]
    vendored: Counter[str]
    version_macros: Counter[str]
    compilers: dict[str, Compiler]
    skip_macros: dict[str, Counter[tuple[bool, str]]]  # whether each call is a gate, and why
    areas: Counter[str]
    restart: Restart | None


def survey(target: Target, scan: Scan, cache: Cache) -> Survey:
    occurrences, _ = read_tree(target.tree, target.project, Vocabulary(), cache, None)
    drafts, markers = draft_markers(occurrences, target.config, lambda path: True), scan.markers
    paths = [marker.sites[0].path for marker in markers]
    keys = ({ref.rpartition("-")[0] for ref in marker.tracking if is_jira_key(ref)} for marker in markers)
    compared = Counter(macro for draft in drafts for macro in sorted(_version_macros(draft)))
    built_in = _needing_no_value()
    return Survey(
        _prefixes(markers),
        Counter(project for projects in keys for project in sorted(projects)),
        Counter(filter(None, (_vendored_folder(path.removeprefix(target.project)) for path in paths))),
        Counter({macro: number for macro, number in compared.items() if macro not in built_in}),
        survey_compilers(target, scan, [macro for macro in compared.elements() if macro in built_in]),
        _skip_macros(markers, drafts),
        _areas(target, paths),
        _restart(target, scan),
    )


def _restart(target: Target, scan: Scan) -> Restart | None:
    """Only one that some marker is older than."""
    if not (target.git and target.commit and scan.dated):
        return None
    restart = find_restart(target.git, target.commit, scan)
    if restart and restart.older:
        return restart
    return None


def _prefixes(markers: Sequence[Marker]) -> dict[str, Prefix]:
    names = defaultdict(list)
    for marker in markers:
        if not any(link.source == "name" for link in marker.links):
            for citation in references.in_name(marker.name):
                names[citation.project].append(marker.name)
    issues = (IssueRef.parse(link.ref) for marker in markers for link in marker.links)
    cited = [name for name, _ in Counter(issue.repository for issue in issues if issue).most_common() if name]
    return {
        prefix: Prefix(tuple(dict.fromkeys(found)), next((name for name in cited if _is_short_for(prefix, name)), None))
        for prefix, found in sorted(names.items())
        if prefix
    }


def _is_short_for(prefix: str, repository: str) -> bool:
    words = re.findall("[a-z0-9]+", repository.partition("/")[2].lower())
    return prefix.lower().replace("_", "") in ("".join(words), "".join(word[0] for word in words), *words[:1])


def _vendored_folder(path: str) -> str:
    folders, known = path.split("/")[:-1], rulebook.load("references")["vendored_folders"]
    return next(("/".join(folders[:at]) for at, name in enumerate(folders, 1) if name.lower() in known), "")


def _needing_no_value() -> set[str]:
    """To give `__GNUC__` a value would say that every compiler is gcc."""
    return {macro for family in families() if not family.files for macro in family.macros}


def _version_macros(draft: MarkerDraft) -> set[str]:
    texts = (text for use in usages_of(draft.occurrences) for text in (use.value, *(one.text for one in use.under)))
    # A call such as MAKE_VERSION(6, 2) has no value of its own, and an include guard is compared with nothing.
    names = {
        name for text in texts if re.search("[<>=]", text) for name in re.findall(r"\b[A-Za-z_]\w*+(?! ?\()", text)
    }
    return {name for name in names if name.isascii() and _VERSION_MACRO.search(name) and name != draft.name}


def _skip_macros(markers: Sequence[Marker], drafts: Sequence[MarkerDraft]) -> dict[str, Counter[tuple[bool, str]]]:
    """A framework's own skip is a gate here and debt there, so its name settles nothing."""
    own = {draft.name for draft in drafts if draft.context or rule("skip", "conditional").fullmatch(draft.name)}
    found: dict[str, Counter[tuple[bool, str]]] = defaultdict(Counter)
    for marker in markers:
        if marker.kind == "skip" and marker.name in own and not rule("skip", "of_frameworks").fullmatch(marker.name):
            found[marker.name][marker.gate, marker.why] += 1
    return dict(sorted(found.items(), key=lambda item: -item[1].total()))


def _areas(target: Target, paths: Sequence[str]) -> Counter[str]:
    """Folders near the top that are projects of their own and have markers. One alone is no monorepo."""
    folders = set()
    for file in target.tree.files():
        folder, _, name = file.path.rpartition("/")
        parts = folder.removeprefix(target.project).split("/")
        if name not in _MANIFESTS or not folder.startswith(target.project) or not folder or len(parts) > 2:
            continue
        if _vendored_folder(file.path) or any(map(_NO_PROJECT.fullmatch, parts)):
            continue
        if name == "CMakeLists.txt":  # most are only a part of the project above
            (data,) = target.tree.contents([file])
            if isinstance(data, OSError) or not re.search(r"(?im)^[ \t]*project[ \t]*\(", decode(data)):
                continue
        folders.add(folder)
    outermost = [folder for folder in sorted(folders) if folder.rpartition("/")[0] not in folders]
    found = Counter(folder for path in paths for folder in outermost if path.startswith(f"{folder}/"))
    if len(found) < 2:
        return Counter()
    return found
