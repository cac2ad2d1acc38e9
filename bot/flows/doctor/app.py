"""Checks of the credentials, and of the App as GitHub has it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from github import Auth

from bot.diagnosis import Diagnosis
from bot.github.client import Client, GitHubError
from bot.github.registration import EVENTS, PERMISSIONS
from bot.github.session import App, token_owner
from bot.render.words import count, listed
from bot.settings import Settings

_LEVELS = ("read", "write", "admin")
_OPTIONAL = ("workflows",)  # for a removal that touches .github/workflows/
_MOST_NAMED = 20  # installations with a fault


def credentials(settings: Settings) -> Iterator[Diagnosis]:
    if key := settings.app:
        yield Diagnosis("ok", f"The key is that of {App(settings.api_url, key).login()}, on {settings.web_url}.")
    elif settings.token:
        login = token_owner(Client(settings.api_url, Auth.Token(settings.token)), settings)
        yield Diagnosis("ok", f"A token of {login}, on {settings.web_url}. Only `serve` needs an App.")
    else:
        yield Diagnosis("FAIL", "There are none. Set GITHUB_TOKEN, or load the file that `stopgap setup` writes.")


@dataclass
class AppOnRecord:
    settings: Settings

    @cached_property
    def _client(self) -> Client:
        assert self.settings.app
        return App(self.settings.api_url, self.settings.app).client

    @cached_property
    def _app(self) -> Any:
        return self._client.get("/app")

    @property
    def _page(self) -> str:
        owner = self._app.get("owner") or {}
        if owner.get("type") == "Organization":
            return f"{self.settings.web_url}/organizations/{owner['login']}/settings/apps/{self._app['slug']}"
        return f"{self.settings.web_url}/settings/apps/{self._app['slug']}"

    def permissions(self) -> Iterator[Diagnosis]:
        has, where = self._app.get("permissions") or {}, f"{self._page}/permissions"
        lacking = _lacking(has, PERMISSIONS | {"contents": "read"})
        extra = _lacking(PERMISSIONS, {name: level for name, level in has.items() if name not in _OPTIONAL})
        if lacking:
            yield Diagnosis("FAIL", f"The App lacks {listed(lacking)}. Grant that at {where}")
        elif has["contents"] == "read":
            yield Diagnosis(
                "ok", "All but write access to Contents, which only `/stopgap probe` and `/stopgap remove` need."
            )
        else:
            yield Diagnosis("ok", "It has all that it needs.")
        if extra:
            yield Diagnosis("warn", f"It does not need {listed(extra)}. Take that away at {where}")

    def events(self) -> Iterator[Diagnosis]:
        lacking = [event for event in EVENTS if event not in (self._app.get("events") or ())]
        advice = f"Subscribe it at {self._page}/permissions"
        if lacking == ["repository"]:
            yield Diagnosis("warn", f"The App does not get Repository events, so it notices a rename late. {advice}")
        elif lacking:
            yield Diagnosis("FAIL", f"The App does not get {listed(_titles(lacking))}. {advice}")
        else:
            yield Diagnosis("ok", "It is subscribed to all that it needs.")

    def webhook(self) -> Iterator[Diagnosis]:
        if (hook := self._unless_absent("/app/hook/config")) is None:
            yield Diagnosis("warn", f"GitHub shows no webhook. Check that it is active at {self._page}")
            return
        url, faults = urlsplit(hook.get("url") or ""), []
        if not url.path.endswith("/webhook"):
            faults.append("Its URL does not end in /webhook")
        if hook.get("content_type") != "json":
            faults.append("Its content type is not JSON")
        if not hook.get("secret"):
            faults.append("It has no secret")
        for fault in faults:
            yield Diagnosis("FAIL", f"{fault}. Change that at {self._page}")
        if url.scheme == "http" or str(hook.get("insecure_ssl")) == "1":
            yield Diagnosis("warn", f"It is sent without verified TLS. Change that at {self._page}")
        elif not faults:
            yield Diagnosis("ok", f"It goes to {url.hostname}.")

    def deliveries(self) -> Iterator[Diagnosis]:
        """GitHub never shows the secret, so only a delivery can tell whether the server has the same."""
        if not (latest := self._unless_absent("/app/hook/deliveries", per_page=1)):
            yield Diagnosis("skip", "GitHub shows none yet.")
            return
        status, when = latest[0]["status_code"], latest[0]["delivered_at"]
        again = f"then redeliver it at {self._page}/advanced"
        if 200 <= status < 300:
            yield Diagnosis("ok", f"The last one, at {when}, was taken.")
        elif status == 401:
            advice = "Give the server the App's secret as STOPGAP_WEBHOOK_SECRET"
            yield Diagnosis("FAIL", f"The last one, at {when}, was refused with 401. {advice}, {again}")
        else:  # as it is between `setup` and the first `serve`
            answer = f"got {status}" if status else "had no answer"
            yield Diagnosis(
                "warn", f"The last one, at {when}, {answer}. Start `stopgap serve` where GitHub reaches it, {again}"
            )

    def installations(self) -> Iterator[Diagnosis]:
        found = self._client.pages("/app/installations")
        faults = [fault for installation in found if (fault := self._fault_of(installation))]
        faults.sort(key=lambda fault: fault.status != "FAIL")
        yield from faults[:_MOST_NAMED]
        if len(faults) > _MOST_NAMED:
            yield Diagnosis("warn", f"And {len(faults) - _MOST_NAMED} more.")
        if not found:
            page = self._app.get("html_url") or f"{self.settings.web_url}/apps/{self._app['slug']}"
            yield Diagnosis("FAIL", f"The App is installed nowhere. Install it at {page}/installations/new")
        elif len(found) > len(faults):
            yield Diagnosis("ok", f"{count(len(found) - len(faults), 'installation')} with all that the App asks for.")

    def _fault_of(self, installation: Any) -> Diagnosis | None:
        """An installation keeps its old permissions until its owner accepts the App's new ones."""
        account = installation.get("account") or {}
        name = account.get("login") or account.get("slug") or f"Installation {installation['id']}"
        page = installation.get("html_url") or "its settings"
        if installation.get("suspended_at"):
            return Diagnosis("warn", f"{name}: it is suspended. An owner can lift that at {page}")
        asked = self._app.get("permissions") or {}
        wanted = {key: min(level, asked[key], key=_rank) for key, level in PERMISSIONS.items() if key in asked}
        events = set(EVENTS) & set(self._app.get("events") or ()) - set(installation.get("events") or ())
        lacking = _lacking(installation.get("permissions") or {}, wanted)
        lacking += [f"the event {title}" for title in _titles(sorted(events))]
        if lacking:
            return Diagnosis("FAIL", f"{name} has not accepted {listed(lacking)}. An owner can do so at {page}")
        return None

    def _unless_absent(self, path: str, **query: int) -> Any:
        try:
            return self._client.get(path, **query)
        except GitHubError as error:
            if error.status != 404:
                raise
            return None


def _rank(level: str | None) -> int:
    return _LEVELS.index(level) if level in _LEVELS else -1


def _lacking(has: Mapping[str, str], wanted: Mapping[str, str]) -> list[str]:
    titles = zip(_titles(wanted), wanted.items(), strict=True)
    return [f"{title} ({level})" for title, (name, level) in titles if _rank(has.get(name)) < _rank(level)]


def _titles(names: Iterable[str]) -> list[str]:
    """As GitHub's settings page has them."""
    return [name.replace("_", " ").capitalize() for name in names]
