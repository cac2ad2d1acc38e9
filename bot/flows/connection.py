"""What every flow makes of a session with GitHub."""

from bot.github.issues import Issues
from bot.github.session import Session
from bot.render.markdown import Place
from bot.scan import Target
from bot.settings import Settings


def place_of(session: Session, settings: Settings) -> Place:
    return Place(session.repository.name, session.repository.url, settings.enterprise, session.repository.private)


def issues_of(session: Session, target: Target) -> Issues:
    return Issues(session, frozenset(login.lower() for login in (session.login, *target.config.accounts) if login))
