"""Tickets, from whichever tracker knows them. Each tracker is a folder, and `catalogue.py` lists the folders.

What is imported here loads no HTTP client, so an offline run can look tickets up.
"""

from bot.trackers.github.stand_in import Unavailable
from bot.trackers.lookup import look_up
from bot.trackers.protocol import Tracker

__all__ = ["Tracker", "Unavailable", "look_up"]
