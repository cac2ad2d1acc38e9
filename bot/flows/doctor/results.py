"""What one check says."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal

from bot.errors import StopgapError
from bot.github.client import GitHubError, NotGitHub, RateLimited

Result = tuple[Literal["ok", "warn", "FAIL", "skip"], str]


def results_of(check: Callable[[], Iterable[Result]]) -> Iterator[Result]:
    """A fault ends its own check, and no other."""
    try:
        yield from check()
    except RateLimited as error:
        yield "FAIL", f"{error}. Run it again after {error.until:%H:%M} UTC."
    except NotGitHub:
        yield (
            "FAIL",
            "The answer was not from GitHub's API. Check GITHUB_API_URL: an Enterprise Server's ends in /api/v3.",
        )
    except GitHubError as error:
        yield "FAIL", f"{error}. Check GITHUB_API_URL and the network, then run it again."
    except StopgapError as error:
        yield "FAIL", str(error)
