"""How GitLab is opened for a run, and how its settings are checked."""

from functools import partial

from bot.trackers import sites
from bot.trackers.gitlab import tickets

NAME = "gitlab"
_GITLAB = sites.Product("GitLab", "PRIVATE-TOKEN", tickets.site_of, tickets.is_on, tickets.read, tickets.try_access)

open_tracker = partial(sites.open_sites, _GITLAB)
check_settings = partial(sites.check_sites, _GITLAB)
diagnose = partial(sites.diagnose_sites, _GITLAB)
