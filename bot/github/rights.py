"""What an account may do in the repository. `author_association` misreports private members, so it is not used."""

from urllib.parse import quote

from bot.github.client import GitHubError
from bot.github.issues import Issues

_MAINTAINER_ROLES = ("admin", "maintain", "write", "triage")


class Rights:
    def __init__(self, issues: Issues) -> None:
        self._issues = issues
        self._known: dict[str, bool | GitHubError] = {}

    def can_triage(self, login: str) -> bool:
        """Raises GitHubError if GitHub will not say."""
        if login not in self._known:
            try:
                self._known[login] = self._ask(login)
            except GitHubError as error:
                self._known[login] = False if error.status == 404 else error
        known = self._known[login]
        if isinstance(known, GitHubError):
            raise known
        return known

    def _ask(self, login: str) -> bool:
        path = f"/repos/{self._issues.repository.name}/collaborators/{quote(login, safe='')}/permission"
        rights = self._issues.client.get(path)
        # A custom role has a name of its own, and `permission` calls triage "read".
        flags = (rights.get("user") or {}).get("permissions") or {}
        return bool(flags.get("triage")) or any(
            rights.get(key) in _MAINTAINER_ROLES for key in ("role_name", "permission")
        )
