"""What the App needs from GitHub, and its registration from a manifest."""

import re
from dataclasses import dataclass, field
from urllib.parse import quote, urlsplit

from bot.errors import StopgapError
from bot.github.client import Client, NotGitHub
from bot.settings import AppKey

PERMISSIONS = {
    "actions": "read",
    "checks": "write",
    "contents": "write",  # with read, only probes and removals are lost
    "issues": "write",
    "metadata": "read",
    "pull_requests": "write",
}
# Every App gets the events about its installations, and cannot subscribe to them.
EVENTS = ("check_run", "check_suite", "issue_comment", "issues", "pull_request", "push", "repository", "workflow_run")
_LONGEST_NAME = 34


@dataclass(frozen=True)
class AppManifest:
    web_url: str
    organisation: str | None  # None for the user who is signed in
    webhook_url: str
    may_push: bool

    def __post_init__(self) -> None:
        if self.organisation is not None and not re.fullmatch(r"[A-Za-z0-9][\w-]{0,38}", self.organisation, re.ASCII):
            raise StopgapError(f"--org is {self.organisation!r}. Give the organisation's login, such as acme.")

    def form_url(self, state: str) -> str:
        if self.organisation:
            return f"{self.web_url}/organizations/{self.organisation}/settings/apps/new?state={state}"
        return f"{self.web_url}/settings/apps/new?state={state}"

    def as_json(self, redirect_url: str) -> dict[str, object]:
        """An App's name is unique on all of GitHub. Its page lets the user change this one."""
        permissions = dict(PERMISSIONS)
        if not self.may_push:
            permissions["contents"] = "read"
        return {
            "name": f"Stopgap for {self.organisation or urlsplit(self.webhook_url).hostname}"[:_LONGEST_NAME],
            "url": f"{self.web_url}/{self.organisation or ''}",
            "description": "Finds workarounds and skipped tests that have outlived their tickets.",
            "public": False,
            "hook_attributes": {"url": self.webhook_url, "active": True},
            "redirect_url": redirect_url,
            "default_permissions": permissions,
            "default_events": EVENTS,
        }


@dataclass(frozen=True)
class Registered:
    key: AppKey
    url: str
    webhook_secret: str | None = field(repr=False)


def convert(api_url: str, code: str) -> Registered:
    """GitHub gives the key once, for a code that lasts an hour."""
    data = Client(api_url, None).write("POST", f"/app-manifests/{quote(code, safe='')}/conversions")
    try:
        return Registered(AppKey(str(int(data["id"])), data["pem"]), data["html_url"], data.get("webhook_secret"))
    except (KeyError, TypeError, ValueError):
        raise NotGitHub from None


def api_url_of(site: str) -> str:
    """From the address that a browser shows, or from the API's own."""
    match = re.fullmatch(r"(?:(https?)://)?([\w-]+(?:\.[\w-]+)*(?::\d{1,5})?)(?:/api/v3)?/?", site.lower(), re.ASCII)
    if not match:
        raise StopgapError("--github is not a site's address. Use a form like https://github.example.com.")
    host = match[2].removeprefix("api.").removeprefix("www.")
    if host == "github.com" or host.endswith(".ghe.com"):
        return f"https://api.{host}"
    return f"{match[1] or 'https'}://{match[2]}/api/v3"


def webhook_url_of(server: str) -> str:
    if not re.fullmatch(r"https?://[\w-]+(?:\.[\w-]+)*(?::\d{1,5})?(?:/[\w./~-]*)?", server, re.ASCII):
        raise StopgapError("URL is where GitHub will reach the server. Use a form like https://stopgap.example.com.")
    return server.rstrip("/").removesuffix("/webhook") + "/webhook"
