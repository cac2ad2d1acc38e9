"""Signs in for one repository: as the App, with a token, or not at all."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from github import Auth

from bot.errors import StopgapError
from bot.github.client import Client, GitHubError, NotGitHub, RateLimited
from bot.settings import AppKey, Settings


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
    token: str | None = field(repr=False)
    repository: RepositoryInfo


def sign_in(settings: Settings, repository: str) -> Session:
    """Raises GitHubError if GitHub cannot answer now, and another StopgapError if it says no."""
    login, token, installation = None, settings.token if not settings.app else None, None
    if settings.app:
        app = App(settings.api_url, settings.app)
        login, (token, installation) = app.login(), app.token_for(repository)
    client = Client(
        settings.api_url, Auth.Token(token) if token else None, settings.job.fence if settings.job else None
    )
    if token and not login:
        login = token_owner(client, settings)
    try:
        data = client.get(f"/repos/{repository}")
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
        remedy = "that the token has access to it" if token else "set GITHUB_TOKEN if it is private"
        raise NotFound(f"{repository} could not be read: {error}. Check its name, and {remedy}.") from None
    if settings.job and info.name.lower() != settings.job.repository:
        raise Renamed(info.name, installation)
    return Session(client, login and login.lower(), token, info)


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
        self.client = Client(api_url, auth)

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

    def token_for(self, repository: str) -> tuple[str, int]:
        """With its installation's id."""
        try:
            installation = self.client.get(f"/repos/{repository}/installation")
        except GitHubError as error:
            if error.status == 404:
                raise NotInstalled(f"The App is not installed on {repository}. Install it there.") from None
            raise
        if installation.get("suspended_at"):
            raise NotInstalled(f"The App's installation on {repository} is suspended. Lift that in its settings.")
        return self._mint(installation["id"], installation["permissions"]), installation["id"]

    def repositories(self) -> Iterator[tuple[str, int]]:
        """Each repository with its installation's id, as far as GitHub will list them."""
        for installation in self.client.pages("/app/installations"):
            try:
                token = self._mint(installation["id"], {"metadata": "read"})
                listing = Client(self.client.api_url, Auth.Token(token))
                found = listing.pages("/installation/repositories", within="repositories")
            except GitHubError as error:
                if error.status not in (403, 404):  # suspended, or a server without the route
                    raise
                continue
            yield from ((repository["full_name"], installation["id"]) for repository in found)

    def _mint(self, installation: int, permissions: dict[str, str]) -> str:
        path = f"/app/installations/{installation}/access_tokens"
        return str(self.client.repeatable_post(path, {"permissions": permissions})["token"])
