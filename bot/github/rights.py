"""What an account may do in the repository. `author_association` misreports private members, so it is not used."""

from typing import Any
from urllib.parse import quote

from bot.github.client import GitHubError
from bot.github.issues import Issues

_WRITING_ROLES = frozenset(("admin", "maintain", "write", "push"))


class Rights:
    def __init__(self, issues: Issues) -> None:
        self._issues = issues
        self._known: dict[str, frozenset[str] | GitHubError] = {}

    def can_triage(self, login: str) -> bool:
        """Raises GitHubError if GitHub will not say."""
        return "triage" in self._roles(login) or self.can_write(login)

    def can_write(self, login: str) -> bool:
        return not _WRITING_ROLES.isdisjoint(self._roles(login))

    def _roles(self, login: str) -> frozenset[str]:
        if login not in self._known:
            try:
                self._known[login] = self._ask(login)
            except GitHubError as error:
                if error.status == 404:
                    self._known[login] = frozenset()
                else:
                    self._known[login] = error
        known = self._known[login]
        if isinstance(known, GitHubError):
            raise known
        return known

    def _ask(self, login: str) -> frozenset[str]:
        path = f"/repos/{self._issues.repository.name}/collaborators/{quote(login, safe='')}/permission"
        return _roles_in(self._issues.client.get(path))


def _roles_in(rights: Any) -> frozenset[str]:
    """A custom role has a name of its own, and `permission` calls triage "read"."""
    flags = (rights.get("user") or {}).get("permissions") or {}
    return frozenset((rights.get("role_name"), rights.get("permission"), *filter(flags.get, flags)))
