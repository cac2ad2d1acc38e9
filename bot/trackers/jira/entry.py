"""How Jira is opened for a run, and how its settings are checked."""

from collections.abc import Iterator

from bot.diagnosis import Diagnosis
from bot.settings import Settings
from bot.trackers.http import TrackerError
from bot.trackers.jira.stand_in import LackingJira
from bot.trackers.jira.tracker import JiraTracker
from bot.trackers.protocol import Tracker, TrackerContext

NAME = "jira"


def open_tracker(context: TrackerContext) -> Tracker | None:
    if context.settings.jira_is_off:
        return None
    access, repository = context.settings.jira, context.issues.repository
    if not access or not access.repositories.has(repository.name):
        return LackingJira(context.dashboard_record)
    if repository.private or not access.token:  # what is read with no token is public
        return JiraTracker(access, public_keys=None)
    return JiraTracker(access, public_keys=context.default_branch_refs)


def check_settings(settings: Settings) -> None:
    _ = settings.jira  # it is checked as it is read


def diagnose(settings: Settings) -> Iterator[Diagnosis]:
    access = settings.jira
    if not access:
        yield _without_url(settings)
        return
    try:
        JiraTracker(access, public_keys=None).try_access()
    except TrackerError as error:
        yield Diagnosis("FAIL", f"It could not be read: {error}. Check the STOPGAP_JIRA_ settings and the network.")
    else:
        yield Diagnosis("ok", f"{access.url} answers, for {', '.join(access.repositories.names)}.")


def _without_url(settings: Settings) -> Diagnosis:
    is_begun = any(value for name, value in settings.env.items() if name.startswith("STOPGAP_JIRA_"))
    if is_begun and not settings.jira_is_off:
        return Diagnosis(
            "FAIL", "Some of its settings are given, but not STOPGAP_JIRA_URL. Set it, or set it to `off`."
        )
    return Diagnosis("skip", "Not set up.")
