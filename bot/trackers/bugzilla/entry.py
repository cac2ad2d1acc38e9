"""How Bugzilla is opened for a run, and how its settings are checked."""

from functools import partial

from bot.trackers import sites
from bot.trackers.bugzilla import tickets

NAME = "bugzilla"
_BUGZILLA = sites.Product(
    "Bugzilla", "X-Bugzilla-API-Key", tickets.site_of, tickets.is_on, tickets.read, tickets.try_access
)

open_tracker = partial(sites.open_sites, _BUGZILLA)
check_settings = partial(sites.check_sites, _BUGZILLA)
diagnose = partial(sites.diagnose_sites, _BUGZILLA)
