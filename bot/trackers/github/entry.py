"""How GitHub is opened as a tracker. A run with no session opens none, and has `stand_in.Unavailable`."""

from collections.abc import Iterable

from bot.diagnosis import Diagnosis
from bot.settings import Settings
from bot.trackers.github.tracker import GitHubTracker
from bot.trackers.protocol import Tracker, TrackerContext

NAME = "github"


def open_tracker(context: TrackerContext) -> Tracker:
    return GitHubTracker(context.issues, context.own_labels, context.progress)


def check_settings(settings: Settings) -> None:
    """It has none of its own: tickets are read with the credentials that all else on GitHub is."""


def diagnose(settings: Settings) -> Iterable[Diagnosis]:
    """The check of those credentials says all that there is to say."""
    return ()
