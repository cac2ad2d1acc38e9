"""How the number of markers changed over a branch's history. The scan counts it, and the report draws it."""

from dataclasses import dataclass
from datetime import date

from bot.model import Introduced


@dataclass(frozen=True)
class CountChange:
    """What one commit of the branch did to the number of markers. Gates are not counted."""

    at: Introduced
    added: int
    removed: int
    retired: tuple[str, ...] = ()  # the macros among the removed


@dataclass(frozen=True)
class Timeline:
    turns: tuple[CountChange, ...] = ()  # oldest first
    end: date | None = None  # of the last commit
    note: str = ""  # why there is none, or what it lacks
