"""Signs in for one repository: as the App, with a token, or not at all."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

from github import Auth

from bot.errors import StopgapError
from bot.github.client import Client, GitHubError, NotGitHub, RateLimited
from bot.github.tokens import InstallationToken
from bot.settings import AppKey, Settings

# The most that a job's token gets, whatever else the App was granted. A patch may touch a workflow.
_WRITTEN, _READ = ("issues", "pull_requests", "checks", "contents", "workflows"), ("actions", "metadata")


class NotInstalled(StopgapError):
    pass


class Renamed(StopgapError):
    """A worker holds the old name, and another may hold the new one."""

    def __init__(self, name: str, installation: int | None) -> None:
        super().__init__(f"It is now {name}.")
        self.name, self.installation = name, installation


class NotFound(StopgapError):
    pass


@dataclass(frozen=True)
class RepositoryInfo:
    name: str  # as GitHub spells it today
    url: str
    default_branch: str
    private: bool
    parent: str | None
    read_only: str  # why its issues cannot be written to, or ""


@dataclass(frozen=True)
class Session:
    client: Client
    login: str | None  # None with no credentials
    repository: RepositoryInfo
    credential: str  # whose view of GitHub this is; it outlasts any one token

    @property
    def token(self) -> str | None:
        """An installation's is renewed when it is about to expire."""
        return self.client.auth.token if self.client.auth else None


def sign_in(settings: Settings, repository: str) -> Session:
    """Raises GitHubError if GitHub cannot answer now, and another StopgapError if it says no."""
    auth: Auth.Auth | None
    if settings.app:
        login, auth, installation = App(settings.api_url, settings.app).access_to(repository)
    else:
        login, auth, installation = None, Auth.Token(settings.token) if settings.token else None, None
    client = Client(settings.api_url, auth, settings.job.fence if settings.job else None)
    if auth and not login:
        login = token_owner(client, settings)
    try:
        data = _repository(client, repository)
        info = RepositoryInfo(
            data["full_name"],
            data.get("html_url") or f"{settings.web_url}/{data['full_name']}",
            data["default_branch"],
            bool(data.get("private")),
            (data.get("parent") or {}).get("full_name") if data.get("fork") else None,
            "it is archived" if data.get("archived") else "" if data.get("has_issues", True) else "its issues are off",
        )
    except (KeyError, TypeError):
        raise NotGitHub from None
    except GitHubError as error:
        if error.passing or isinstance(error, RateLimited):
            raise
        remedy = "that the token has access to it" if auth else "set GITHUB_TOKEN if it is private"
        raise NotFound(f"{repository} could not be read: {error}. Check its name, and {remedy}.") from None
    if settings.job and info.name.lower() != settings.job.repository:
        raise Renamed(info.name, installation)
    login = login and login.lower()
    return Session(client, login, info, f"{settings.api_url} {login or ''} {installation or ''}")


def _repository(client: Client, name: str) -> Any:
    try:
        return client.get(f"/repos/{name}")
    except GitHubError as error:
        if not (error.status in (403, 404) and isinstance(client.auth, InstallationToken) and client.auth.is_reused):
            raise
        client.auth.discard()  # it may be older than the App's access to this repository
    return client.get(f"/repos/{name}")


def token_owner(client: Client, settings: Settings) -> str:
    try:
        return str(client.get("/user")["login"])
    except (KeyError, TypeError):
        raise NotGitHub from None
    except GitHubError as error:
        if error.status == 401:
            raise StopgapError("GitHub rejected the token (401). Set GITHUB_TOKEN to one that is valid.") from None
        if error.status != 403:
            raise
    # An installation's token is no user's. A workflow's is one of these.
    try:
        login = str(client.query("query { viewer { login } }")["viewer"]["login"])
        return login.removesuffix("[bot]") + "[bot]"
    except (GitHubError, KeyError, TypeError):
        if settings.in_actions:
            return "github-actions[bot]"
        raise StopgapError("GitHub will not say whose token this is. Use a personal token, or the App's key.") from None


class App:
    def __init__(self, api_url: str, key: AppKey) -> None:
        auth = Auth.AppAuth(key.app_id, key.private_key)
        try:
            auth.create_jwt()
        except Exception:  # PyJWT and cryptography each raise several kinds
            raise StopgapError(
                "The App's key is not an RSA private key in PEM form. Use the .pem from GitHub."
            ) from None
        self.client, self._id = Client(api_url, auth), key.app_id

    def login(self) -> str:
        try:
            return f"{self.client.get('/app')['slug']}[bot]"
        except (KeyError, TypeError):
            raise NotGitHub from None
        except GitHubError as error:
            if error.status in (401, 404):
                advice = "Check STOPGAP_APP_ID, the private key and this machine's clock."
                raise StopgapError(f"GitHub rejected the App's credentials ({error.status}). {advice}") from None
            raise

    def access_to(self, repository: str) -> tuple[str, InstallationToken, int]:
        """The App's login, a token, and its installation's id.

        The token is not narrowed to the repository: tickets and pinned dependencies may be in its neighbours.
        """
        try:
            installation = self.client.get(f"/repos/{repository}/installation")
        except GitHubError as error:
            if error.status in (401, 404):
                self.login()  # it raises if the fault is in the credentials
            if error.status == 404:
                raise NotInstalled(f"The App is not installed on {repository}. Install it there.") from None
            raise
        if not isinstance(installation, dict) or not installation.keys() >= {"id", "permissions"}:
            raise NotGitHub
        if installation.get("suspended_at"):
            raise NotInstalled(f"The App's installation on {repository} is suspended. Lift that in its settings.")
        login = f"{slug}[bot]" if (slug := installation.get("app_slug")) else self.login()
        granted = installation["permissions"]
        needed = {name: granted[name] for name in _WRITTEN if name in granted}
        token = self._token(installation["id"], needed | {name: "read" for name in _READ if name in granted})
        _ = token.token  # a refusal to mint one is not the repository's fault
        return login, token, installation["id"]

    def repositories(self) -> Iterator[tuple[str, int]]:
        """Each repository with its installation's id, as far as GitHub will list them."""
        for installation in self.client.pages("/app/installations"):
            try:
                listing = Client(self.client.api_url, self._token(installation["id"], {"metadata": "read"}))
                found = listing.pages("/installation/repositories", within="repositories")
            except GitHubError as error:
                if error.status not in (403, 404):  # suspended, or a server without the route
                    raise
                continue
            yield from ((repository["full_name"], installation["id"]) for repository in found)

    def _token(self, installation: int, permissions: dict[str, str]) -> InstallationToken:
        scope = self.client.api_url, self._id, installation, frozenset(permissions.items())
        return InstallationToken(scope, partial(self._mint, installation, permissions))

    def _mint(self, installation: int, permissions: dict[str, str]) -> tuple[str, float]:
        path = f"/app/installations/{installation}/access_tokens"
        minted = self.client.repeatable_post(path, {"permissions": permissions})
        try:
            return str(minted["token"]), datetime.fromisoformat(minted["expires_at"]).timestamp()
        except (KeyError, TypeError, ValueError):
            raise NotGitHub from None
