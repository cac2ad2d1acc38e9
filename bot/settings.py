"""The operator's settings, from the environment. Nothing here can come from a scanned repository."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bot.errors import StopgapError
from bot.text import decode

_APP_VARIABLES = ("STOPGAP_APP_ID", "STOPGAP_PRIVATE_KEY", "STOPGAP_PRIVATE_KEY_FILE")
Fence = Callable[[], None]  # called before each write to GitHub; it raises if the job is no longer this worker's


@dataclass(frozen=True)
class Job:
    """What a worker holds while it acts on a repository."""

    repository: str
    fence: Fence


@dataclass(frozen=True)
class AppKey:
    app_id: str
    private_key: str = field(repr=False)


@dataclass(frozen=True)
class RepositoryList:
    names: tuple[str, ...]  # in lower case: owner/name or owner/*

    def has(self, repository: str) -> bool:
        name = repository.lower()
        return name in self.names or f"{name.partition('/')[0]}/*" in self.names


@dataclass(frozen=True)
class JiraAccess:
    url: str
    cloud: bool  # or else Data Center
    email: str = field(repr=False)
    token: str = field(repr=False)
    repositories: RepositoryList
    projects: tuple[str, ...]  # if any, other keys belong to some other Jira


@dataclass(frozen=True)
class Settings:
    """Each value is checked when it is first needed, so that a stray variable cannot break an unrelated command."""

    env: Mapping[str, str] = field(repr=False)
    job: Job | None = None  # only in a worker

    def _get(self, name: str) -> str:
        return self.env.get(name, "").strip()

    def words(self, name: str) -> tuple[str, ...]:
        """A list, with commas or spaces."""
        return tuple(self._get(name).replace(",", " ").split())

    def repository_list(self, name: str, tracker: str) -> RepositoryList:
        names = tuple(map(str.lower, self.words(name)))
        if not names or not all(re.fullmatch(r"[\w-]+/(?:\*|[\w.-]+)", one) for one in names):
            raise StopgapError(f"{name} must list who may use {tracker}. Use a form like acme/widget,lab/*.")
        return RepositoryList(names)

    @property
    def token(self) -> str | None:
        token = self._get("GITHUB_TOKEN") or self._get("GH_TOKEN")
        if not re.fullmatch(r"[!-~]*", token):
            raise StopgapError("GITHUB_TOKEN holds spaces or characters that no token has. Copy the token again.")
        return token or None

    @property
    def in_actions(self) -> bool:
        return self._get("GITHUB_ACTIONS") == "true"

    @property
    def api_url(self) -> str:
        url = self._get("GITHUB_API_URL").rstrip("/") or "https://api.github.com"
        match = re.fullmatch(r"https?://(?:[\w-]+(?:\.[\w-]+)*|\[[0-9a-fA-F:]+\])(?::(\d+))?(?:/[\w./-]*)?", url)
        if not match or int(match[1] or 0) > 65535:
            raise StopgapError("GITHUB_API_URL is not a plain URL. Use a form like https://github.example.com/api/v3.")
        return url

    @property
    def web_url(self) -> str:
        parts = urlsplit(self.api_url)
        if parts.path == "/api/v3":
            return f"{parts.scheme}://{parts.netloc}"
        return f"{parts.scheme}://{parts.netloc.removeprefix('api.')}"

    @property
    def enterprise(self) -> bool:
        return self.api_url.endswith(("/api/v3", ".ghe.com"))

    @property
    def hosts(self) -> tuple[str, ...]:
        """A scan needs these and no API, so the URL is not checked."""
        return own_hosts(self._get("GITHUB_API_URL"))

    def git_url(self, repository: str) -> str:
        template = self._get("STOPGAP_GIT_URL") or self.web_url + "/{repo}.git"
        return template.replace("{repo}", repository)

    @property
    def app(self) -> AppKey | None:
        app_id = self._get("STOPGAP_APP_ID")
        key = self._get("STOPGAP_PRIVATE_KEY")
        file = self._get("STOPGAP_PRIVATE_KEY_FILE")
        if not self.names_app:
            return None
        if not app_id:
            raise StopgapError("STOPGAP_APP_ID is not set. Set it to the App ID on the App's settings page.")
        if not (key or file):
            raise StopgapError("The App has no key. Set STOPGAP_PRIVATE_KEY or STOPGAP_PRIVATE_KEY_FILE.")
        try:
            key = key or decode(_path(file).read_bytes())
        except OSError as error:
            raise StopgapError(
                f"STOPGAP_PRIVATE_KEY_FILE cannot be read ({error.strerror}). Set it to the path of the .pem file."
            ) from None
        return AppKey(app_id, _pem(key))

    @property
    def names_app(self) -> bool:
        """Even if only in part."""
        return any(map(self._get, _APP_VARIABLES))

    @property
    def jira_is_off(self) -> bool:
        """Said outright, which an unset variable is not."""
        return self._get("STOPGAP_JIRA_URL").lower() == "off"

    @property
    def jira(self) -> JiraAccess | None:
        """No message repeats a value: a credential may have been put in the wrong variable."""
        url = self._get("STOPGAP_JIRA_URL")
        email = self._get("STOPGAP_JIRA_EMAIL")
        token = self._get("STOPGAP_JIRA_TOKEN")
        if not url or self.jira_is_off:
            return None
        host = check_site(url, "STOPGAP_JIRA_URL", "https://acme.atlassian.net", has_token=bool(token))
        if not re.fullmatch(r"[!-~]*", token + email):
            raise StopgapError(
                "STOPGAP_JIRA_TOKEN or STOPGAP_JIRA_EMAIL holds spaces or odd characters. Copy it again."
            )
        hosted = host.endswith(".atlassian.net")
        if (email and not token) or (hosted and token and not email):
            raise StopgapError(
                "Jira Cloud takes an address and a token. Set STOPGAP_JIRA_EMAIL and STOPGAP_JIRA_TOKEN."
            )
        names = self.repository_list("STOPGAP_JIRA_REPOSITORIES", "Jira")
        cloud = bool(email) or hosted or host == "api.atlassian.com"
        projects = tuple(map(str.upper, self.words("STOPGAP_JIRA_PROJECTS")))
        return JiraAccess(url.rstrip("/"), cloud, email, token, names, projects)

    def jira_site(self, repository: str | None, project: str) -> str | None:
        """Where a person can open that project's tickets. A link needs none of the settings that reading does."""
        url = self._get("STOPGAP_JIRA_URL").rstrip("/")
        names = tuple(map(str.lower, self.words("STOPGAP_JIRA_REPOSITORIES")))
        projects = tuple(map(str.upper, self.words("STOPGAP_JIRA_PROJECTS")))
        if (names and not RepositoryList(names).has(repository or "")) or (projects and project not in projects):
            return None
        try:
            host = check_site(url, "STOPGAP_JIRA_URL", "", has_token=False)
        except StopgapError:
            return None
        return None if host == "api.atlassian.com" else url  # that gateway has no pages

    @property
    def webhook_secret(self) -> str:
        if not self._get("STOPGAP_WEBHOOK_SECRET"):
            raise StopgapError("STOPGAP_WEBHOOK_SECRET is not set. Set it to the webhook secret of the App.")
        return self._get("STOPGAP_WEBHOOK_SECRET")

    def upload_token(self, repository: str) -> str:
        """It is derived, so it needs no storage and outlives the database."""
        import hmac

        secret = self._get("STOPGAP_UPLOAD_SECRET") or self._get("STOPGAP_WEBHOOK_SECRET")
        if not secret:
            raise StopgapError(
                "Set STOPGAP_WEBHOOK_SECRET, or STOPGAP_UPLOAD_SECRET, to the value that the server has."
            )
        key = hmac.digest(secret.encode(), b"stopgap uploads", "sha256")  # so that no token is a webhook's signature
        return "stopgap_" + hmac.digest(key, repository.lower().encode(), "sha256").hex()

    @property
    def data_dir(self) -> Path:
        if given := self._get("STOPGAP_DATA_DIR"):
            return _path(given)
        from platformdirs import user_data_path

        return user_data_path("stopgap")

    def folder(self, name: str = "") -> Path:
        """A folder in the data folder, made if need be. It may hold private code, so only its owner can enter it."""
        try:
            self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self.data_dir / name).mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise StopgapError(
                f"Cannot write to {self.data_dir} ({error.strerror}). Set STOPGAP_DATA_DIR to a writable folder."
            ) from None
        return self.data_dir / name

    @property
    def database_url(self) -> str:
        url = self._get("STOPGAP_DATABASE_URL") or f"sqlite:///{self.folder() / 'stopgap.db'}"
        if not re.match(r"sqlite:///(?!:memory:).|postgres(?:ql)?(?:\+\w+)?://", url):
            raise StopgapError("STOPGAP_DATABASE_URL must be sqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME.")
        return re.sub(r"^postgres[^:]*", "postgresql", url)

    @property
    def secrets(self) -> set[str]:
        """What must reach no log. One that is very short would be found in ordinary words."""
        names = (name for name in self.env if re.fullmatch(r"(?:STOPGAP|GITHUB|GH)_\w*(?:TOKEN|SECRET|KEY)", name))
        passwords = re.findall(r"(?:://[^:/]*:(?=.*@)|[?&]password=)([^@&]+)", self._get("STOPGAP_DATABASE_URL"))
        found = {*map(self._get, names), *passwords, *map(unquote, passwords)}
        return {secret for secret in found if len(secret) > 8}

    @property
    def has_database(self) -> bool:
        """A command that only reads must not make one."""
        return bool(self._get("STOPGAP_DATABASE_URL")) or os.path.exists(self.data_dir / "stopgap.db")  # noqa: PTH110

    @property
    def port(self) -> int:
        text = self._get("PORT") or "8080"
        if not re.fullmatch(r"[0-9]{1,5}", text) or int(text) > 65535:
            raise StopgapError(f"PORT is {text!r}. Set it to a number up to 65535.")
        return int(text)

    @property
    def sweep_interval(self) -> timedelta:
        text = self._get("STOPGAP_SWEEP_INTERVAL") or "1d"
        seconds = _seconds(text)
        if not 1 <= seconds <= 366 * 86400:
            raise StopgapError(
                f"STOPGAP_SWEEP_INTERVAL is {text!r}. Give from one second to a year, such as 3600, 30m, 6h or 1d."
            )
        return timedelta(seconds=seconds)


def own_hosts(api_url: str) -> tuple[str, ...]:
    """Where links to this GitHub's issues point. An API that is no enterprise's may be a proxy of github.com."""
    host, _, path = api_url.lower().rstrip("/").partition("://")[2].partition("/")
    host = host.removesuffix(":443")
    if path.endswith("api/v3"):
        return (host,)
    host = host.removeprefix("api.")
    if host.endswith(".ghe.com"):
        return (host,)
    return tuple(dict.fromkeys(["github.com", host or "github.com"]))


def check_site(url: str, variable: str, example: str, *, has_token: bool) -> str:
    """The host of a tracker's address."""
    match = re.fullmatch(r"(https?)://([\w-]+(?:\.[\w-]+)*|\[[0-9a-fA-F:]+\])(?::(\d{1,5}))?(?:/[\w./-]*)?", url)
    if not match or int(match[3] or 0) > 65535:
        raise StopgapError(f"{variable} is not a plain URL. Use a form like {example}.")
    host = match[2].lower()
    if has_token and match[1] == "http" and host not in ("localhost", "127.0.0.1", "[::1]"):
        raise StopgapError(f"{variable} would send the token unencrypted. Use https.")
    return host


def _seconds(interval: str) -> float:
    """0 for what is no interval."""
    match = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?) ?([smhd]?)", interval.lower())
    if not match:
        return 0
    return float(match[1]) * {"m": 60, "h": 3600, "d": 86400}.get(match[2], 1)


def _pem(key: str) -> str:
    """Many hosts take one-line values only, so it may have `\\n` for its line ends, or be in Base64."""
    import base64

    try:
        return base64.b64decode("".join(key.split()), validate=True).decode()
    except ValueError:
        return key.replace("\\n", "\n")


def _path(text: str) -> Path:
    return Path(os.path.expanduser(text)).absolute()  # noqa: PTH111 (pathlib's raises for an unknown ~user)
