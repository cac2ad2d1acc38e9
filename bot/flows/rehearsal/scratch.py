"""Refuses any repository that shows a sign of being someone's project. No option overrides that."""

from bot.errors import Refused, StopgapError
from bot.flows.rehearsal.stage import is_rehearsed
from bot.github.client import GitHubError
from bot.github.issues import Issues
from bot.github.session import Session, sign_in
from bot.model import is_repository
from bot.plan import blocks
from bot.render.words import listed
from bot.settings import Settings

_MOST_COMMITS = 5


def open_scratch(name: str, settings: Settings) -> Session:
    """It only reads."""
    if not is_repository(name):
        raise StopgapError(f"--rehearse is {name!r}. Give a scratch repository as OWNER/NAME, such as acme/scratch.")
    if not (settings.app or settings.token):
        raise StopgapError("--rehearse needs credentials. Set GITHUB_TOKEN, or STOPGAP_APP_ID and the App's key.")
    try:
        session = sign_in(settings, name)
        if session.repository.name.lower() != name.lower():
            raise Refused(f"{name} now leads to {session.repository.name}. If that is the one, name it.")
        if why := session.repository.read_only:
            raise Refused(f"Nothing can be written to {name}: {why}. Change that in its settings.")
        signs = _signs_of_use(session)
    except GitHubError as error:
        if error.status == 409:
            raise Refused(f"{name} has no commit to make a branch from. Add a README to it.") from None
        raise StopgapError(f"{name} could not be read: {error}. `stopgap doctor {name}` may say why.") from None
    if signs:
        advice = "Create a new repository with only a README, and name that."
        raise Refused(f"{name} does not look like a scratch repository: it has {listed(signs)}. {advice}")
    return session


def _signs_of_use(session: Session) -> list[str]:
    path = f"/repos/{session.repository.name}"
    about = session.client.get(path)
    issues = Issues(session, frozenset()).listing(most=3)
    # A server that is running has given even a scratch repository its dashboard.
    others = [issue for issue in issues if not is_rehearsed(issue.title) and issue.key != blocks.DASHBOARD]
    pulls = session.client.pages(f"{path}/pulls", most=1, state="all")
    commits = session.client.get(f"{path}/commits", per_page=_MOST_COMMITS + 1)
    signs = {
        "issues or pull requests": others or not all(is_rehearsed(pull["title"]) for pull in pulls),
        f"more than {_MOST_COMMITS} commits": len(commits) > _MOST_COMMITS,
        "stars": about.get("stargazers_count"),
        "forks": about.get("forks_count"),
        "a parent": about.get("fork"),
    }
    return [sign for sign, is_there in signs.items() if is_there]
