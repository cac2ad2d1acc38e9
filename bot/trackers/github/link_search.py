"""Looks on GitHub for the issues behind macros whose code cites none.

Each macro is searched for once. After that, the issues and comments that changed lately show what is new.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import islice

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
_MOST_THREADS, _MOST_COMMITS, _PAGE = 100, 60, 100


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
    decided = with_decisions(scan, observer.observed.decisions).markers
    linked = {marker.id for marker in decided if any(link.source == "command" for link in marker.links)}
    wanted = sorted((m for m in macros if m.id not in linked), key=lambda m: (not m.tracking, m.id))
    seeker = _Seeker(issues, observer, now, before)
    if wanted:
        seeker.read_pulls(wanted[:MOST_SOUGHT], target)
        seeker.read_threads(wanted[:MOST_SOUGHT], recent)
    if len(wanted) > MOST_SOUGHT:
        seeker.warnings.append(f"Of {len(wanted):,} macros that cite no issue, only {MOST_SOUGHT} are looked up.")
    return seeker.result(scan, macros)


@dataclass
class _Seeker:
    issues: Issues
    observer: Observer
    now: datetime
    before: InferredLinks
    warnings: list[str] = field(default_factory=list)
    left: set[str] = field(default_factory=set)  # ids of the macros that a cap holds back

    def __post_init__(self) -> None:
        self.found, self.since = dict(self.before.found), self.before.since
        self.searched, self.pulled = unpack(self.before.searched), unpack(self.before.pulled)
        self.paused = bool(self.before.paused and self.now < self.before.paused + _PAUSE)

    def result(self, scan: Scan, macros: Sequence[Marker]) -> LinkSearch:
        kept = {marker.id for marker in macros} | scan.excluded
        found = {id: twin for id, twin in self.found.items() if id in kept or not scan.complete}
        live = set(map(digest, macros)) if scan.complete else self.searched | self.pulled
        searched, pulled = pack(self.searched & live), pack(self.pulled & live)
        twins = InferredLinks(to_keep(found, self.before.found), searched, pulled, self.since if searched else None)
        # Only progress moves the time, so that a sweep that learns nothing edits nothing.
        moved = replace(self.before, paused=None) != twins
        paused = self.now if moved and self.left and not self.paused else self.before.paused
        if self.left:
            self.warnings.append(f"The search for the issues of {count(len(self.left), 'macro')} goes on next time.")
        return LinkSearch(replace(twins, paused=paused), tuple(self.warnings))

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
                self.found[marker.id] = replace(self._twin(marker), around=said.around, closer=said.closer)
                self.pulled.add(digest(marker))

    def read_threads(self, macros: Sequence[Marker], recent: Mapping[int, Sequence[Post]]) -> None:
        state = dict(self.found), set(self.searched), self.since
        try:
            self._read_threads(macros, recent)
        except GitHubError as error:
            self.found, self.searched, self.since = state  # a match that went unread may be the second one
            self.warnings.append(f"The issues that name macros could not be read: {error}.")

    def _read_threads(self, macros: Sequence[Marker], recent: Mapping[int, Sequence[Post]]) -> None:
        heads = {issue.ref.number: issue for issue in self._latest(macros)}
        comments = {number: list(posts) for number, posts in recent.items()}
        told = defaultdict(list)
        for number, thread in self.issues.threads.items():
            if (post := thread.status_post) and post.block and post.block.status:
                heads[number], comments[number] = thread.issue, list(thread.comments)
                for id in post.block.status.markers:
                    told[id].append(number)
        self._search([marker for marker in macros if digest(marker) not in self.searched], heads, comments)
        texts = [(number, replace(issue.description, body=issue.title)) for number, issue in heads.items()]
        texts += [(number, issue.description) for number, issue in heads.items()]
        texts += [(number, post) for number, posts in comments.items() for post in posts]
        texts = [(number, post) for number, post in texts if not post.author.is_bot and not post.block]
        for marker in macros:
            settled = digest(marker) in self.searched
            if settled or marker.id in told:
                matches = self._matches(marker, texts, heads)
                self.found[marker.id] = with_matches(self._twin(marker), matches, settled=settled, told=told[marker.id])

    def _latest(self, macros: Sequence[Marker]) -> list[Issue]:
        """The issues that changed last. Once they no longer reach back to the last search, a new one is due."""
        path = f"/repos/{self.issues.repository.name}/issues"
        page = list(map(parse_issue, self.issues.client.pages(path, most=1, state="all", sort="updated")))
        oldest = min((issue.updated_at for issue in page), default=self.now)
        outrun = len(page) >= _PAGE and self.since and oldest > self.since + _PAUSE
        if outrun and not self.paused and self.searched.issuperset(map(digest, macros)):
            self.searched, self.since = set(), None
        return page

    def _search(self, macros: Sequence[Marker], heads: dict[int, Issue], comments: dict[int, list[Post]]) -> None:
        if not macros:
            return
        search = Search(self.issues)
        terms = {marker.id: set(filter(search.can_find, _terms(marker))) for marker in macros}
        ordered = list(dict.fromkeys(term for own in terms.values() for term in sorted(own)))
        done: set[str] = set()
        crowded: set[str] = set()
        read: set[int] = set()
        failed = False
        for batch in islice(search.batches(ordered), 0 if self.paused else MOST_QUERIES):
            # The first macro is always finished, or one with many hits would hold up the rest for ever.
            if len(read) >= _MOST_THREADS and terms[macros[0].id] <= done:
                break
            try:
                hits = search.find(batch)
            except GitHubError as error:
                self.warnings.append(f"GitHub's issues could not be searched: {error}. The next sweep tries again.")
                failed = True
                break
            for issue in hits.issues:
                number = issue.ref.number
                heads[number] = issue
                if issue.comment_count and not issue.key and number not in read:
                    read.add(number)
                    comments[number] = self._comments(number)
            done.update(batch)
            crowded.update(batch if hits.crowded else ())
        for marker in macros:
            if terms[marker.id] <= done:
                self.searched.add(digest(marker))
                self.since = self.since or self.now
                self.found[marker.id] = replace(self._twin(marker), crowded=bool(terms[marker.id] & crowded))
            elif not failed:
                self.left.add(marker.id)

    def _comments(self, number: int) -> list[Post]:
        """Not through `Issues.thread`: a hit that comes to nothing must be no part of the plan."""
        try:
            found = self.issues.client.pages(f"/repos/{self.issues.repository.name}/issues/{number}/comments")
        except GitHubError as error:
            if error.status not in (404, 410):
                raise
            return []
        return [parse_post(comment, comment["id"]) for comment in found]

    def _matches(self, marker: Marker, texts: Collection[tuple[int, Post]], heads: dict[int, Issue]) -> dict[int, bool]:
        """By issue: whether someone with triage rights names the macro there."""
        if not list(_terms(marker)):
            return {}
        named = spellings(marker.name, jira_keys(marker))
        # A plain substring first, since this runs for every macro and post.
        needles = [marker.name, *(key.partition("-")[2] for key in jira_keys(marker))]
        matches = dict.fromkeys(self._twin(marker).trusted, True)
        for number, post in texts:
            if matches.get(number) or not any(needle in post.body for needle in needles):
                continue
            if named.search(own_words(post.body)) and self._can_be_twin(number, heads):
                matches[number] = self.observer.rights.can_triage(post.author.login)
        return matches

    def _can_be_twin(self, number: int, heads: dict[int, Issue]) -> bool:
        try:
            issue = heads.get(number) or self.issues.issue(IssueRef(self.issues.repository.name, number))
        except GitHubError as error:
            if error.status not in (404, 410):
                raise
            return False
        return not issue.is_pull and not issue.key and issue.ref.is_in(self.issues.repository.name)

    def _twin(self, marker: Marker) -> InferredLink:
        return self.found.get(marker.id, InferredLink())


def _terms(marker: Marker) -> Iterator[str]:
    if marker.name.isidentifier() and "_" in marker.name.strip("_"):  # one word alone is in every other thread
        yield marker.name
    yield from jira_keys(marker)
