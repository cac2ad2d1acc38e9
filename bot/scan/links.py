"""Decides which references track a marker. A wrong link comments on a stranger's issue, so doubt links nothing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.config import Area
from bot.model import Introduced, IssueRef, Link, LinkRole
from bot.scan import references
from bot.scan.references import Citation


@dataclass(frozen=True)
class Home:
    """Where a marker lives, which is what gives a bare number its meaning."""

    repository: str | None
    settings: Area
    introduced: Introduced | None = None
    vendored: bool = False

    def of_project(self, project: str) -> str | None:
        known = {_key(prefix): repository for prefix, repository in self.settings.projects.items()}
        if self.repository:
            known.setdefault(_key(self.repository.partition("/")[2]), self.repository)
        return known.get(_key(project))

    def resolve(self, citation: Citation) -> str | None:
        if citation.ref:
            return citation.ref
        if citation.project:
            repository = self.of_project(citation.project)
            if repository or not citation.guessed:
                return f"{repository}#{citation.number}" if repository else None
        if self.vendored:
            return None
        for move in sorted(self.settings.renumbered, key=lambda move: move.before):
            if self.introduced and self.introduced.date < move.before:
                return f"{move.repo}#{citation.number}"
        return f"{self.repository or ''}#{citation.number}"


def link(name: str, own: Sequence[str], nearby: Sequence[str], home: Home) -> tuple[Link, ...]:
    """`own` are the marker's own comments. Those `nearby` can only say which repository the name's number is in."""
    cited = [citation for text in own for citation in references.in_text(text, home.settings.references)]
    around = [citation for text in nearby for citation in references.in_text(text, home.settings.references)]
    named = [_in_namespace(name, citation, home) for citation in references.in_name(name)]
    links = [Link(ref, "tracks", "name") for citation in named if (ref := _named(citation, cited, around, home))]

    named_numbers = {citation.number for citation in named if citation.number}
    names_a_key = any(citation.ref for citation in named)
    spelt_out = {issue.number for citation in cited if (issue := IssueRef.parse(citation.ref))}
    for citation in cited:
        # "issue 12" beside a name or a URL that has 12 is the same ticket again, wherever that lives.
        ref = None if citation.number in named_numbers | spelt_out else home.resolve(citation)
        if ref:
            # The name outranks its comment. A Jira name still leaves room for the GitHub issue that discusses it.
            outranked = bool(named_numbers) or (names_a_key and not IssueRef.parse(ref))
            role: LinkRole = "related" if outranked and citation.role == "tracks" else citation.role
            unsure = citation.guessed and not home.of_project(citation.project)
            links.append(Link(ref, "doubtful" if unsure else role, "comment"))

    unique: dict[str, Link] = {}
    for found in sorted(links, key=lambda found: found.role != "tracks"):
        unique.setdefault(found.ref.lower(), found)
    return tuple(unique.values())


def _in_namespace(name: str, citation: Citation, home: Home) -> Citation:
    """CK_WORKAROUND_ISSUE_12 is CK's issue, if the config knows CK."""
    namespace = name.partition("_")[0]
    if citation.number and not citation.project and home.of_project(namespace):
        return Citation(number=citation.number, project=namespace)
    return citation


def _named(citation: Citation, own: list[Citation], nearby: list[Citation], home: Home) -> str | None:
    """A URL with the name's number outranks the name's guess at the repository."""
    resolved = home.resolve(citation)
    if not citation.number or (citation.project and resolved):
        return resolved
    for other in own + nearby:
        if re.search(rf"[#/=]{citation.number}$", other.ref):
            return other.ref
    # WORKAROUND_ISSUE_12 under "clang issue 12" is clang's.
    elsewhere = next((other for other in own if other.number == citation.number and other.project), None)
    return home.resolve(elsewhere) if elsewhere and not citation.project else resolved


def _key(project: str) -> str:
    return re.sub(r"[^a-z0-9]", "", project.lower())
