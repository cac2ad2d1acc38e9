"""A sweep: scan, gather the facts, assess, plan and, if asked, apply."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

from bot.assess import assess
from bot.errors import Refused, StopgapError
from bot.flows import clones
from bot.flows.gather import gather_facts
from bot.flows.gather.sources import Offline, sources_for
from bot.flows.scan import run_scan
from bot.flows.sweeping.online import nothing_written, sweep_online
from bot.flows.sweeping.report import Request, SweepReport
from bot.flows.targets import Checkout, Options, locate, target_of
from bot.github.client import GitHubError
from bot.github.session import NotFound, Session, sign_in
from bot.model import is_repository
from bot.render.markdown import Place
from bot.scan import Target
from bot.settings import Settings


def sweep(request: Request, settings: Settings, now: datetime) -> SweepReport:
    if not request.apply:
        target, session, why = open_to_read(request, settings)
        if session:
            return replace(sweep_online(request, target, session, settings, now), target=target)
        scan = run_scan(target, request.options, settings)
        facts = gather_facts(scan, sources_for(target, settings, Offline(why)), now)
        place = Place(scan.repository, enterprise=settings.enterprise)
        warnings = (*no_ticket_read(request, why), *facts.warnings)
        return SweepReport(scan, assess(facts), place, warnings=warnings, target=target)

    if request.offline:
        raise StopgapError("--apply writes to GitHub, and --offline forbids that. Leave one of them out.")
    checkout, name = _locate(request, settings)
    _check_applicable(checkout, name, settings)
    session, _ = _connect(request, name, settings, is_path=checkout is not None)
    assert session
    if session.repository.read_only:
        raise Refused(f"Nothing can be written to {name}: {session.repository.read_only}. Sweep it without --apply.")
    with clones.exclusive(session.repository.name, "apply", settings):
        target = _target(request, checkout, session, settings)
        return replace(sweep_online(request, target, session, settings, now), target=target)


def open_to_read(request: Request, settings: Settings) -> tuple[Target, Session | None, str]:
    """For a run that writes nothing: what to scan, and a session or why there is none."""
    checkout, name = _locate(request, settings)
    session, why = _connect(request, name, settings, is_path=checkout is not None)
    return _target(request, checkout, session, settings), session, why


def no_ticket_read(request: Request, why: str) -> tuple[str, ...]:
    if request.offline:
        return ()
    return (f"No ticket was read: {why}. The verdicts come from the code alone.",)


def _locate(request: Request, settings: Settings) -> tuple[Checkout | None, str | None]:
    """The folder, unless a clone is to be made, and the repository's name."""
    options = request.options
    if not request.clone and (Path(request.where).exists() or not is_repository(request.where)):
        checkout = locate(request.where, options, settings)
        return checkout, checkout.repository
    if options.repo and options.repo.lower() != request.where.lower():
        raise StopgapError(f"{request.where} is no folder here. Check the path; to have it cloned, leave out --repo.")
    return None, request.where


def _check_applicable(checkout: Checkout | None, name: str | None, settings: Settings) -> None:
    if checkout and not checkout.git:
        raise Refused(
            f"--apply reads a commit, and {checkout.root} is not a git repository. Give a clone or OWNER/NAME."
        )
    if checkout and checkout.folder:
        raise Refused(f"--apply reads the whole repository, not one folder. Run it on {checkout.root}.")
    if not name:
        raise StopgapError("--apply needs a repository, and no `origin` on GitHub names one. Add --repo OWNER/NAME.")
    if not (settings.app or settings.token):
        raise StopgapError("--apply needs credentials. Set GITHUB_TOKEN, or STOPGAP_APP_ID and the App's private key.")


def _connect(request: Request, name: str | None, settings: Settings, *, is_path: bool) -> tuple[Session | None, str]:
    """A session, or why there is none. Only a dry run can do without."""
    if request.offline:
        return None, "offline"
    if not name:
        return None, "the repository is not known (add --repo OWNER/NAME)"
    try:
        return sign_in(settings, name), ""
    except GitHubError as error:
        if request.apply:
            raise nothing_written(error, settings) from None
        return None, str(error)
    except NotFound as error:
        if not is_path:
            raise NotFound(f"{name} is no folder here, and on GitHub {error}") from None
        if settings.app or settings.token:
            raise
        return None, "with no token the repository is not visible (set GITHUB_TOKEN)"


def _target(request: Request, checkout: Checkout | None, session: Session | None, settings: Settings) -> Target:
    if session:
        return _target_on_github(request, checkout, session, settings)
    options = request.options
    if not checkout:
        checkout, tip = clones.own_clone(request.where, settings, None, branch=None, fetch=False)
        options = replace(options, rev=_revision(options, tip, "HEAD"))
    return target_of(checkout, options)


def _target_on_github(request: Request, checkout: Checkout | None, session: Session, settings: Settings) -> Target:
    options = request.options
    info = session.repository
    branch = info.default_branch
    if not checkout:
        checkout, tip = clones.own_clone(info.name, settings, session.token, branch=branch, fetch=True)
        assert checkout.git
        rev = _revision(options, tip, branch)
        if request.apply and checkout.git.require_commit(rev) != tip:
            raise Refused(f"--apply reads only the tip of {branch}, and {rev} is not that. Leave out --rev.")
        options = replace(options, rev=rev)
    elif request.apply and branch:
        options = replace(options, rev=clones.default_branch_commit(checkout, options, branch, settings, session.token))
    target = target_of(checkout, options)
    if checkout.git:
        clones.fetch_watched(checkout.git, info.name, target.config.branches, settings, session.token)
    return replace(target, repository=info.name, parent=info.parent)


def _revision(options: Options, tip: str, default_branch: str) -> str:
    """The one to read in Stopgap's own clone, whose names for the tip may be out of date."""
    if not options.rev or options.rev in ("HEAD", default_branch):
        return tip
    return options.rev
