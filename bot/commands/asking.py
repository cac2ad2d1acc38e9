"""The commands that record nothing."""

from bot.commands.arguments import markers_alone
from bot.commands.call import Call, Command, CommandResult
from bot.render import replies


def _status(call: Call) -> CommandResult:
    return CommandResult(replies.status(markers_alone(call), call.permalinks))


def _scan(call: Call) -> CommandResult:
    """Every command is answered from within a sweep, so this one has only to say what that found."""
    return CommandResult(replies.swept(call.assessments, call.context.scan, call.context.observed.dashboard_number))


STATUS = Command("status", "[MARKER]", "Shows its sites, links, verdict and reason.", _status, needs_rights=False)
SCAN = Command("scan", "", "Sweeps the default branch now.", _scan)
