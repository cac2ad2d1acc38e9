"""Every tracker that Stopgap can read. The first that handles a ref is the one that is asked."""

import bot.trackers.bugzilla.entry
import bot.trackers.github.entry
import bot.trackers.gitlab.entry
import bot.trackers.jira.entry
from bot.trackers.protocol import Tracker, TrackerContext, TrackerEntry

TRACKERS: tuple[TrackerEntry, ...] = (
    bot.trackers.github.entry,
    bot.trackers.jira.entry,
    bot.trackers.gitlab.entry,
    bot.trackers.bugzilla.entry,
)


def open_trackers(context: TrackerContext) -> list[Tracker]:
    opened = [entry.open_tracker(context) for entry in TRACKERS]
    return [tracker for tracker in opened if tracker is not None]
