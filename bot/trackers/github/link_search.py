"""Looks on GitHub for the issues behind macros whose code cites none.

Each macro is searched for once. After that, the issues and comments that changed lately show what is new.

GitHub's search splits words, so each hit is read here. A title counts as written by the issue's author.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import islice
from typing import NamedTuple

from bot.assess.decisions import with_decisions
from bot.github.client import GitHubError
from bot.github.issues import Issues, parse_issue, parse_post
from bot.github.observer import Observer
from bot.github.search import MOST_QUERIES, Search
from bot.model import IssueRef, Marker, Scan
from bot.plan.blocks import InferredLink, InferredLinks
from bot.plan.inferred_links import MOST_SOUGHT, digest, jira_keys, lacks_issue, pack, to_keep, unpack, with_matches
from bot.plan.observed import Issue, Post
from bot.render.words import count
from bot.scan import Target
from bot.trackers.claims import own_words, spellings
from bot.trackers.github.origins import origin

_PAUSE = timedelta(minutes=10)  # after a sweep that left work over, however many events start another
_MOST_THREADS = 100
_MOST_COMMITS = 60
_PAGE = 100


@dataclass(frozen=True)
class LinkSearch:
    twins: InferredLinks
    warnings: tuple[str, ...] = ()


def search_links(
    scan: Scan, target: Target, issues: Issues, observer: Observer, recent: Mapping[int, Sequence[Post]], now: datetime
) -> LinkSearch:
    """`recent` are the latest comments, by thread. Whatever fails, nothing that was found before is lost."""
    before = observer.observed.dashboard_record.twins
    if not issues.client.auth:  # GitHub tells only those who sign in what rights anyone has
        return LinkSearch(before)
    macros = [marker for marker in scan.markers if lacks_issue(marker)]
    decided = [one.marker for one in with_decisions(scan, observer.observed.decisions)]
    linked = {marker.id for marker in decided if any(link.source == "command" for link in marker.links)}
    wanted = sorted((m for m in macros if m.id not in linked), key=lambda m: (not m.tracking, m.id))
    seeker = _Seeker(issues, observer, now, before)
    if wanted:
        seeker.read_pulls(wanted[:MOST_SOUGHT], target)
        seeker.read_threads(wanted[:MOST_SOUGHT], recent)
    if len(wanted) > MOST_SOUGHT:
        seeker.warnings.append(f"Of {len(wanted):,} macros that cite no issue, only {MOST_SOUGHT} are looked up.")
    return seeker.result(scan, macros)


class _Text(NamedTuple):
    """A title, a description or a comment that a person wrote."""

    number: int
    post: Post


@dataclass
class _Threads:
    """What has been read of the repository's threads, by number."""

    issues: dict[int, Issue]
    comments: dict[int, list[Post]]

    def texts(self) -> list[_Text]:
        titles = [_Text(number, replace(issue.description, body=issue.title)) for number, issue in self.issues.items()]
        descriptions = [_Text(number, issue.description) for number, issue in self.issues.items()]
        comments = [_Text(number, post) for number, posts in self.comments.items() for post in posts]
        return [
            text for text in titles + descriptions + comments if not text.post.author.is_bot and not text.post.block
        ]


@dataclass
class _Queries:
    """How far one sweep's queries came."""

    done: set[str] = field(default_factory=set)  # terms
    crowded: set[str] = field(default_factory=set)  # those with more hits than a page holds
    failed: bool = False


class _Seeker:
    def __init__(self, issues: Issues, observer: Observer, now: datetime, before: InferredLinks) -> None:
        self.issues = issues
        self.observer = observer
        self.now = now
        self.before = before
        self.found = dict(before.found)
        self.since = before.since
        self.searched = unpack(before.searched)
        self.pulled = unpack(before.pulled)
        self.paused = bool(before.paused and now < before.paused + _PAUSE)
        self.warnings: list[str] = []
        self.left: set[str] = set()  # ids of the macros that a cap holds back

    def result(self, scan: Scan, macros: Sequence[Marker]) -> LinkSearch:
        if scan.complete:
            self._forget_all_but(macros, scan.excluded)
        if not self.searched:
            self.since = None
        links = InferredLinks(
            to_keep(self.found, self.before.found), pack(self.searched), pack(self.pulled), self.since
        )
        paused = self.before.paused
        # Only progress moves the time, so that a sweep that learns nothing edits nothing.
        if self.left and not self.paused and links != replace(self.before, paused=None):
            paused = self.now
        if self.left:
            self.warnings.append(f"The search for the issues of {count(len(self.left), 'macro')} goes on next time.")
        return LinkSearch(replace(links, paused=paused), tuple(self.warnings))

    def _forget_all_but(self, macros: Sequence[Marker], excluded: Collection[str]) -> None:
        kept = {marker.id for marker in macros}.union(excluded)
        self.found = {id: link for id, link in self.found.items() if id in kept}
        digests = set(map(digest, macros))
        self.searched &= digests
        self.pulled &= digests

    def read_pulls(self, macros: Sequence[Marker], target: Target) -> None:
        by_commit = defaultdict(list)
        for marker in macros:
            if marker.introduced and digest(marker) not in self.pulled:
                by_commit[marker.introduced.commit].append(marker)
        for at, (commit, markers) in enumerate(by_commit.items()):
            if self.paused or at >= _MOST_COMMITS:
                self.left.update(marker.id for marker in markers)
                continue
            try:
                said = origin(commit, self.issues, target)
            except GitHubError as error:
                self.warnings.append(f"The pull requests that added macros could not be read: {error}.")
                return
            for marker in markers:
                self.found[marker.id] = replace(self._link_of(marker), around=said.around, closer=said.closer)
                self.pulled.add(digest(marker))

    def read_threads(self, macros: Sequence[Marker], recent: Mapping[int, Sequence[Post]]) -> None:
        found, searched, since = dict(self.found), set(self.searched), self.since
        try:
            self._read_threads(macros, recent)
        except GitHubError as error:
            self.found, self.searched, self.since = found, searched, since  # an unread match may be the second one
            self.warnings.append(f"The issues that name macros could not be read: {error}.")

    def _read_threads(self, macros: Sequence[Marker], recent: Mapping[int, Sequence[Post]]) -> None:
        threads = _Threads(
            issues={issue.ref.number: issue for issue in self._latest(macros)},
            comments={number: list(posts) for number, posts in recent.items()},
        )
        listed_in = defaultdict(list)  # by marker id, the issues whose status comment lists it
        for number, thread in self.issues.threads.items():
            post = thread.status_post
            if not post or not post.block or not post.block.status:
                continue
            threads.issues[number] = thread.issue
            threads.comments[number] = list(thread.comments)
            for id in post.block.status.markers:
                listed_in[id].append(number)
        self._search([marker for marker in macros if digest(marker) not in self.searched], threads)
        texts = threads.texts()
        for marker in macros:
            settled = digest(marker) in self.searched
            if settled or marker.id in listed_in:
                matches = self._matches(marker, texts, threads)
                link = self._link_of(marker)
                self.found[marker.id] = with_matches(link, matches, settled=settled, told=listed_in[marker.id])

    def _latest(self, macros: Sequence[Marker]) -> list[Issue]:
        """The issues that changed last. Once they no longer reach back to the last search, a new one is due."""
        path = f"/repos/{self.issues.repository.name}/issues"
        page = list(map(parse_issue, self.issues.client.pages(path, most=1, state="all", sort="updated")))
        oldest = min((issue.updated_at for issue in page), default=self.now)
        outrun = len(page) >= _PAGE and self.since and oldest > self.since + _PAUSE
        if outrun and not self.paused and self.searched.issuperset(map(digest, macros)):
            self.searched, self.since = set(), None
        return page

    def _search(self, macros: Sequence[Marker], threads: _Threads) -> None:
        if not macros:
            return
        search = Search(self.issues)
        terms = {marker.id: set(filter(search.can_find, _terms(marker))) for marker in macros}
        queries = _Queries()
        if not self.paused:
            queries = self._query(search, list(terms.values()), threads)
        for marker in macros:
            if terms[marker.id] <= queries.done:
                self.searched.add(digest(marker))
                self.since = self.since or self.now
                crowded = bool(terms[marker.id] & queries.crowded)
                self.found[marker.id] = replace(self._link_of(marker), crowded=crowded)
            elif not queries.failed:
                self.left.add(marker.id)

    def _query(self, search: Search, terms_by_macro: Sequence[set[str]], threads: _Threads) -> _Queries:
        """Adds each hit to `threads`, with its comments."""
        ordered = list(dict.fromkeys(term for terms in terms_by_macro for term in sorted(terms)))
        queries = _Queries()
        read: set[int] = set()
        for batch in islice(search.batches(ordered), MOST_QUERIES):
            # The first macro is always finished, or one with many hits would hold up the rest for ever.
            if len(read) >= _MOST_THREADS and terms_by_macro[0] <= queries.done:
                break
            try:
                hits = search.find(batch)
            except GitHubError as error:
                self.warnings.append(f"GitHub's issues could not be searched: {error}. The next sweep tries again.")
                queries.failed = True
                break
            self.issues.expect(issue.ref for issue in hits.issues)
            for issue in hits.issues:
                number = issue.ref.number
                threads.issues[number] = issue
                if issue.comment_count and not issue.key and number not in read:
                    read.add(number)
                    threads.comments[number] = self._comments(number)
            queries.done.update(batch)
            if hits.crowded:
                queries.crowded.update(batch)
        return queries

    def _comments(self, number: int) -> list[Post]:
        """Not through `Issues.thread`: a hit that comes to nothing must be no part of the plan."""
        try:
            found = self.issues.items(IssueRef(self.issues.repository.name, number), "comments", expected=True)
        except GitHubError as error:
            if error.status not in (404, 410):
                raise
            return []
        return [parse_post(comment, comment["id"]) for comment in found]

    def _matches(self, marker: Marker, texts: Collection[_Text], threads: _Threads) -> dict[int, bool]:
        """By issue: whether someone with triage rights names the macro there."""
        if not list(_terms(marker)):
            return {}
        named = spellings(marker.name, jira_keys(marker))
        # A plain substring first, since this runs for every macro and post.
        needles = [marker.name, *(key.partition("-")[2] for key in jira_keys(marker))]
        matches = dict.fromkeys(self._link_of(marker).trusted, True)
        for number, post in texts:
            if matches.get(number) or not any(needle in post.body for needle in needles):
                continue
            if named.search(own_words(post.body)) and self._can_track(number, threads):
                matches[number] = self.observer.rights.can_triage(post.author.login)
        return matches

    def _can_track(self, number: int, threads: _Threads) -> bool:
        try:
            issue = threads.issues.get(number) or self.issues.issue(IssueRef(self.issues.repository.name, number))
        except GitHubError as error:
            if error.status not in (404, 410):
                raise
            return False
        return not issue.is_pull and not issue.key and issue.ref.is_in(self.issues.repository.name)

    def _link_of(self, marker: Marker) -> InferredLink:
        return self.found.get(marker.id, InferredLink())


def _terms(marker: Marker) -> Iterator[str]:
    if marker.name.isidentifier() and "_" in marker.name.strip("_"):  # one word alone is in every other thread
        yield marker.name
    yield from jira_keys(marker)
