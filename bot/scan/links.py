"""Decides which references track a marker. A wrong link comments on a stranger's issue, so doubt links nothing.

Of stacked skips, only the first has the comment above. After "see also", another project's issue still tracks a comment
marker that cites nothing else. A ticket that opens a comment is only related if "Disabled because" gives another. So is
one in the sentence above a TODO, unless that sentence tells of a fault or the TODO refers to it.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bot import rulebook
from bot.config import Area
from bot.model import IssueRef, Link, linked_issue
from bot.scan import references
from bot.scan.references import Citation

_MAX_RELATED = 5  # the message of a squashed import cites hundreds


@dataclass(frozen=True)
class Home:
    """Where a marker lives, which is what gives a bare number its meaning."""

    repository: str | None
    settings: Area
    numbering: str | None  # the repository whose issues bare numbers meant when the marker was written
    vendored: bool = False
    ceiling: int | None = None  # above any number that that repository can have reached
    hosts: tuple[str, ...] = ("github.com",)  # of the GitHub that it is on

    def of_project(self, project: str) -> str | None:
        homes = filter(None, [*(move.repo for move in self.settings.renumbered), self.numbering, self.repository])
        known = {_key(home.partition("/")[2]): home for home in homes}
        if self.numbering:  # a repository that kept its name when it moved
            known[_key(self.numbering.partition("/")[2])] = self.numbering
        known |= {_key(prefix): repository for prefix, repository in self.settings.projects.items()}
        return known.get(_key(project))

    def resolve(self, citation: Citation) -> str | None:
        if citation.ref:
            return citation.ref
        if citation.project:
            if repository := self.of_project(citation.project):
                return f"{repository}#{citation.number}"
            if not citation.guessed:
                return None
        if self.vendored:
            return None
        return f"{self.numbering or ''}#{citation.number}"

    def citations(self, texts: Iterable[str]) -> list[Citation]:
        cited = (found for text in dict.fromkeys(texts) for found in references.in_text(text, self.settings.references))
        return list(map(self.placed, cited))

    def placed(self, citation: Citation) -> Citation:
        """An Enterprise Server has repositories of its own: its links name issues, and github.com's stay URLs."""
        if citation.on_github_com and "github.com" not in self.hosts:
            return replace(citation, ref=f"https://github.com/{citation.ref.replace('#', '/issues/')}")
        if "://" in citation.ref and (issue := linked_issue(citation.ref, self.hosts)):
            return replace(citation, ref=str(issue))
        return citation


def read_ref(repository: str | None, settings: Area, hosts: tuple[str, ...], text: str) -> str | None:
    """The ticket that a person names. A bare number is this repository's as it is today."""
    home = Home(repository, settings, repository, hosts=hosts)
    return next(filter(None, map(home.resolve, home.citations([text]))), None)


def link(name: str, own: Sequence[str], nearby: Sequence[str], home: Home) -> tuple[Link, ...]:
    """`own` are the marker's own comments. Those `nearby` can only say which repository the name's number is in."""
    cited = home.citations(own)
    named = [_in_namespace(name, citation, home) for citation in references.in_name(name)]
    links = []
    if named:
        around = home.citations(nearby)
        links = [found for citation in named if (found := _from_name(citation, cited, around, home))]

    # "issue 12" beside a name or a URL that has 12 is the same ticket again, wherever that lives.
    repeated = {citation.number for citation in named if citation.number}
    repeated |= {issue.number for citation in cited if (issue := _issue_in(citation.ref))}
    for citation in cited:
        if citation.number not in repeated and (ref := home.resolve(citation)):
            links.append(_from_comment(citation, ref, named, home))
    return merged(links)


def _issue_in(ref: str) -> IssueRef | None:
    return IssueRef.parse(ref) or linked_issue(ref, ["github.com"])


def _from_comment(citation: Citation, ref: str, named: list[Citation], home: Home) -> Link:
    found = Link(ref, citation.role, "comment", assumed=not citation.ref)
    if citation.role == "doubtful" or (citation.guessed and not home.of_project(citation.project)):
        return replace(found, role="doubtful", doubt="the text around the number suggests another project")
    if citation.role != "tracks":
        return found
    if _name_outranks(ref, named):
        return replace(found, role="related")
    if home.ceiling and not citation.project and citation.number > home.ceiling:
        doubt = "the number is far above those of this repository's pull requests"
        return replace(found, role="doubtful", doubt=doubt)
    return found


def _name_outranks(ref: str, named: list[Citation]) -> bool:
    """A name outranks its comment, but a Jira name leaves room for the GitHub issue that discusses it."""
    if any(citation.number for citation in named):
        return True
    return any(citation.ref for citation in named) and not _issue_in(ref)


def related(text: str, source: str, home: Home) -> list[Link]:
    """What a commit message, or a comment about the test, cites. It is shown, and drives nothing."""
    cited = references.in_text(text, home.settings.references, 1)  # the looser spellings would only add clutter
    sure = (home.placed(found) for found in cited if found.role != "doubtful" and not found.guessed)
    refs = dict.fromkeys(ref for citation in sure if (ref := home.resolve(citation)))
    return [Link(ref, "related", source) for ref in list(refs)[:_MAX_RELATED]]


def only_pointer(text: str, home: Home) -> Link | None:
    """After "see also", another project's ticket tracks a comment that cites nothing else."""
    if not home.repository or not references.is_a_lone_pointer(text, home.settings.references):
        return None
    (cited,) = home.citations([text])
    issue = _issue_in(cited.ref)
    if not issue or issue.repository.lower().partition("/")[0] == home.repository.lower().partition("/")[0]:
        return None
    return Link(cited.ref, "tracks", "comment")


def cites(text: str, home: Home) -> bool:
    """Whether it gives a ticket as its reason, even one that cannot be linked."""
    cited = (citation for citation in home.citations([text]) if citation.role != "related")
    return any(citation.edition == 1 or home.resolve(citation) for citation in cited)


def merged(*groups: Iterable[Link]) -> tuple[Link, ...]:
    """One link for each ticket, those that track first. That a commit cites a name's number too is worth knowing."""
    unique: dict[tuple[str, bool], Link] = {}
    for found in sorted((found for group in groups for found in group), key=lambda found: found.role != "tracks"):
        first = unique.get((found.ref.lower(), False))
        confirms = bool(first and first.source == "name" and first.assumed and found.source == "commit")
        unique.setdefault((found.ref.lower(), confirms), found)
    return tuple(unique.values())


def _in_namespace(name: str, citation: Citation, home: Home) -> Citation:
    """CK_WORKAROUND_ISSUE_12 is CK's issue, if the config knows CK."""
    namespace = name.partition("_")[0]
    is_a_project = home.of_project(namespace) or namespace.lower() in rulebook.load("references")["other_projects"]
    if citation.number and not citation.project and is_a_project:
        return Citation(number=citation.number, project=namespace)
    return citation


def _from_name(citation: Citation, own: list[Citation], nearby: list[Citation], home: Home) -> Link | None:
    """A URL with the name's number outranks the name's guess at the repository."""
    ref = home.resolve(citation)
    urls = []
    if citation.number:
        urls = [other.ref for other in own + nearby if re.search(rf"[#/=]{citation.number}$", other.ref)]
    # WORKAROUND_ISSUE_12 under "clang issue 12" is clang's.
    elsewhere = [other for other in own if other.number == citation.number and other.project]
    if urls and not (citation.project and ref):
        ref = urls[0]
    elif elsewhere and citation.number and not citation.project:
        ref = home.resolve(elsewhere[0])
    if not ref:
        return None
    return Link(ref, "tracks", "name", assumed=bool(citation.number) and ref not in urls)


def _key(project: str) -> str:
    return re.sub(r"[^a-z0-9]", "", project.lower())
