"""Runs one check, and words a fault that ends it."""

from collections.abc import Callable, Iterable, Iterator

from bot.diagnosis import Diagnosis
from bot.errors import StopgapError
from bot.github.client import GitHubError, NotGitHub, RateLimited


def results_of(check: Callable[[], Iterable[Diagnosis]]) -> Iterator[Diagnosis]:
    """A fault ends its own check, and no other."""
    try:
        yield from check()
    except RateLimited as error:
        yield Diagnosis("FAIL", f"{error}. Run it again after {error.until:%H:%M} UTC.")
    except NotGitHub:
        yield Diagnosis(
            "FAIL",
            "The answer was not from GitHub's API. Check GITHUB_API_URL: an Enterprise Server's ends in /api/v3.",
        )
    except GitHubError as error:
        yield Diagnosis("FAIL", f"{error}. Check GITHUB_API_URL and the network, then run it again.")
    except StopgapError as error:
        yield Diagnosis("FAIL", str(error))
