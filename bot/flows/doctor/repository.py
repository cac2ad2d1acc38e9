"""Checks of one repository: that Stopgap can reach it, and can read its config."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bot import config
from bot.diagnosis import Diagnosis
from bot.flows import clones
from bot.flows.targets import Checkout, Options, locate, target_of
from bot.github.client import GitHubError
from bot.github.session import Session, sign_in
from bot.model import is_repository
from bot.settings import Settings

_NONE_GIVEN = "Name one: `stopgap doctor OWNER/NAME`."


@dataclass
class CheckedRepository:
    where: str | None
    settings: Settings
    _session: Session | None = None

    @property
    def is_remote(self) -> bool:
        return bool(self.where and is_repository(self.where) and not Path(self.where).exists())

    def access(self) -> Iterator[Diagnosis]:
        name = self.where
        if not self.is_remote:
            name = self._local().repository
        if not name:
            yield Diagnosis("skip", f"No `origin` on GitHub is here. {_NONE_GIVEN}")
            return
        self._session = session = sign_in(self.settings, name)
        if why := session.repository.read_only:
            yield Diagnosis("FAIL", f"Nothing can be written to {name}: {why}. Change that in its settings.")
        elif self.settings.app:
            yield Diagnosis("ok", f"The App is installed on {name}.")
        else:
            yield _token_rights(session)

    def config(self) -> Iterator[Diagnosis]:
        options = Options()
        if self._session and self.is_remote:
            info, token = self._session.repository, self._session.token
            checkout, tip = clones.own_clone(info.name, self.settings, token, branch=info.default_branch, fetch=True)
            options = Options(rev=tip)
            yield Diagnosis("ok", f"git fetched {info.default_branch}.")
        else:
            checkout = self._local()
        target = target_of(checkout, options)
        paths = (target.project + path for path in config.PATHS)
        if found := next((path for path in paths if target.tree.read(path) is not None), None):
            yield Diagnosis("ok", f"{found} is valid.")
        elif checkout.git or self.where:
            yield Diagnosis("ok", "There is none, so the defaults apply.")
        else:
            yield Diagnosis("skip", f"No repository is here. {_NONE_GIVEN}")

    def _local(self) -> Checkout:
        return locate(self.where or ".", Options(), self.settings)


def _token_rights(session: Session) -> Diagnosis:
    """GitHub tells its owner's rights. What a token itself may write, only a write would show."""
    name = session.repository.name
    try:
        session.client.get(f"/repos/{name}/issues", per_page=1)
    except GitHubError as error:
        if error.status not in (403, 404):
            raise
        return Diagnosis("FAIL", f"The token cannot read the issues of {name}. Give it write access to Issues.")
    rights = session.client.get(f"/repos/{name}").get("permissions")
    is_person = not (session.login or "").endswith("[bot]")
    if is_person and rights and not any(map(rights.get, ("triage", "push", "maintain", "admin"))):
        return Diagnosis(
            "FAIL", f"{session.login} may not label or reopen issues in {name}. Give that account the Triage role."
        )
    return Diagnosis(
        "ok", f"The token reads {name}. For --apply it needs write access to Issues, which GitHub does not show."
    )
