"""Signs in for one repository: as the App, with a token, or not at all."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple

from github import Auth

from bot.errors import StopgapError
from bot.github.client import Client, GitHubError, NotAllowed, NotGitHub, RateLimited
from bot.github.tokens import InstallationToken, Minted
from bot.settings import AppKey, Settings

# The most that a job's token gets, whatever else the App was granted. A patch may touch a workflow.
_WRITTEN = ("issues", "pull_requests", "checks", "contents", "workflows")
_READ = ("actions", "metadata")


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
        if not self.client.auth:
            return None
        return self.client.auth.token


def sign_in(settings: Settings, repository: str, known: RepositoryInfo | None = None) -> Session:
    """Raises GitHubError if GitHub cannot answer now, and another StopgapError if it says no."""
    auth: Auth.Auth | None = None
    login = installation = None
    if settings.app:
        login, auth, installation = App(settings.api_url, settings.app).access_to(repository)
    elif settings.token:
        auth = Auth.Token(settings.token)
    client = Client(settings.api_url, auth, settings.job.fence if settings.job else None)
    if auth and not login:
        login = token_owner(client, settings)
    info = known or _read_info(client, repository, settings)
    client.may_read_anonymously = True
    if settings.job and info.name.lower() != settings.job.repository:
        raise Renamed(info.name, installation)
    if login:
        login = login.lower()
    return Session(client, login, info, f"{settings.api_url} {login or ''} {installation or ''}")


def _read_info(client: Client, repository: str, settings: Settings) -> RepositoryInfo:
    try:
        data = _repository(client, repository)
        return RepositoryInfo(
            name=data["full_name"],
            url=data.get("html_url") or f"{settings.web_url}/{data['full_name']}",
            default_branch=data["default_branch"],
            private=bool(data.get("private")),
            parent=_parent(data),
            read_only=_why_read_only(data),
        )
    except (KeyError, TypeError):
        raise NotGitHub from None
    except NotAllowed:
        advice = "Add this machine's address to that list, or run Stopgap on a machine that is on it."
        raise NotFound(f"{repository} could not be read: its owner's IP allow list refuses it. {advice}") from None
    except GitHubError as error:
        if error.passing or isinstance(error, RateLimited):
            raise
        remedy = "that the token has access to it" if client.auth else "set GITHUB_TOKEN if it is private"
        raise NotFound(f"{repository} could not be read: {error}. Check its name, and {remedy}.") from None


def _parent(repository: dict[str, Any]) -> str | None:
    if not repository.get("fork"):
        return None
    parent: dict[str, str] = repository.get("parent") or {}
    return parent.get("full_name")


def _why_read_only(repository: dict[str, Any]) -> str:
    if repository.get("archived"):
        return "it is archived"
    if not repository.get("has_issues", True):
        return "its issues are off"
    return ""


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


class AppAccess(NamedTuple):
    login: str
    token: InstallationToken
    installation: int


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

    def access_to(self, repository: str) -> AppAccess:
        """The token is not narrowed to the repository: tickets and pinned dependencies may be in its neighbours."""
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
        login = self._login_in(installation)
        granted = installation["permissions"]
        needed = {name: granted[name] for name in _WRITTEN if name in granted}
        token = self._token(installation["id"], needed | {name: "read" for name in _READ if name in granted})
        _ = token.token  # a refusal to mint one is not the repository's fault
        return AppAccess(login, token, installation["id"])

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

    def _login_in(self, installation: dict[str, Any]) -> str:
        if slug := installation.get("app_slug"):
            return f"{slug}[bot]"
        return self.login()

    def _token(self, installation: int, permissions: dict[str, str]) -> InstallationToken:
        scope = self.client.api_url, self._id, installation, frozenset(permissions.items())
        return InstallationToken(scope, partial(self._mint, installation, permissions))

    def _mint(self, installation: int, permissions: dict[str, str]) -> Minted:
        path = f"/app/installations/{installation}/access_tokens"
        minted = self.client.repeatable_post(path, {"permissions": permissions})
        try:
            return Minted(str(minted["token"]), datetime.fromisoformat(minted["expires_at"]).timestamp())
        except (KeyError, TypeError, ValueError):
            raise NotGitHub from None
