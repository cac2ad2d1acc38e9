"""The commands that record nothing."""

from bot.commands.arguments import markers_alone
from bot.commands.call import Call, Command, Result
from bot.render import replies


def _status(call: Call) -> Result:
    return Result(replies.status(markers_alone(call), call.permalinks))


def _scan(call: Call) -> Result:
    """Every command is answered from within a sweep, so this one has only to say what that found."""
    return Result(replies.swept(call.judged, call.world.scan, call.world.observed.dashboard_number))


STATUS = Command("status", "[MARKER]", "Shows its sites, links, verdict and reason.", _status, needs_rights=False)
SCAN = Command("scan", "", "Sweeps the default branch now.", _scan)
