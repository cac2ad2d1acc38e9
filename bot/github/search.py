"""GitHub's issue search, within its limits."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Any

from bot.github.client import GitHubError, NotGitHub
from bot.github.issues import Issues, parse_issue
from bot.plan.observed import Issue

MOST_QUERIES = 15  # GitHub allows 30 a minute, and `--apply` may follow a dry run at once
_MOST_TERMS, _MOST_CHARACTERS = 6, 256  # five operators
_FIRST_ADVANCED = (3, 18)  # of Enterprise Server


@dataclass(frozen=True)
class Hits:
    issues: list[Issue]
    crowded: bool  # there are more than a page holds


class Search:
    def __init__(self, issues: Issues) -> None:
        # Search has a limit of its own, and to reach it must not stop the rest of the sweep.
        self._client = issues.client.aside()
        self._repository = issues.repository.name

    def can_find(self, term: str) -> bool:
        return len(self._query([term])) <= _MOST_CHARACTERS

    def batches(self, terms: Sequence[str]) -> Iterator[list[str]]:
        """No larger than they need be: the terms of a batch share one page of hits, and some servers lack OR."""
        size = min(ceil(len(terms) / MOST_QUERIES), _MOST_TERMS)
        batch: list[str] = []
        for term in terms:
            if len(batch) == size or len(self._query([*batch, term])) > _MOST_CHARACTERS:
                yield batch
                batch = []
            batch.append(term)
        if batch:
            yield batch

    def find(self, terms: Sequence[str]) -> Hits:
        """Issues that may have one of the terms in their title, description or comments."""
        try:
            page = self._page(terms)
            if page.get("incomplete_results"):
                raise GitHubError("GitHub's search timed out")
            found = [parse_issue(item) for item in page["items"] if not item.get("pull_request")]
            crowded = page["total_count"] > len(page["items"])
        except (AttributeError, KeyError, TypeError, ValueError):
            raise NotGitHub from None
        except GitHubError as error:
            if error.status != 404:
                raise
            return Hits([], False)  # a server with no search
        return Hits([issue for issue in found if issue.ref.is_in(self._repository)], crowded)

    def _page(self, terms: Sequence[str]) -> Any:
        """In advanced search, what follows an OR loses the qualifiers unless brackets hold it. The older has none."""
        if len(terms) > 1 and self._is_advanced:
            return self._client.get("/search/issues", q=self._query(terms), advanced_search="true", per_page=100)
        return self._client.get("/search/issues", q=self._query(terms, "{}"), per_page=100)

    @cached_property
    def _is_advanced(self) -> bool:
        if not self._client.api_url.endswith("/api/v3"):
            return True
        try:
            version = str(self._client.get("/meta").get("installed_version"))
        except GitHubError as error:
            if error.status not in (403, 404):
                raise
            return False
        return tuple(map(int, re.findall(r"\d+", version))) >= _FIRST_ADVANCED

    def _query(self, terms: Sequence[str], form: str = "({})") -> str:
        return f"repo:{self._repository} is:issue " + form.format(" OR ".join(f'"{term}"' for term in terms))
