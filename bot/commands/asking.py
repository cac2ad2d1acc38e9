"""The commands that record nothing."""

from bot.commands.advice import next_step
from bot.commands.arguments import markers_alone
from bot.commands.call import Call, Command, CommandResult
from bot.render import replies
from bot.render.worth import by_worth

_SHOWN = 10  # markers


def _status(call: Call) -> CommandResult:
    items = markers_alone(call)
    shown = by_worth(items)[:_SHOWN]
    entries = []
    for item in shown:
        entries.append(replies.status([item], call.permalinks))
        if step := next_step(item):
            entries.append(f"  {step}")
    if len(items) > len(shown):
        entries.append(f"- And {len(items) - len(shown):,} more. Name one to see it.")
    return CommandResult("\n".join(entries), took=items)


def _scan(call: Call) -> CommandResult:
    """Every command is answered from within a sweep, so this one has only to say what that found."""
    return CommandResult(replies.swept(call.assessments, call.context.scan, call.context.observed.dashboard_number))


STATUS = Command(
    "status",
    "[MARKER]",
    "Shows its sites, links and verdict, and what to do next.",
    _status,
    needs_rights=False,
    takes_many=True,
)
SCAN = Command("scan", "", "Sweeps the default branch now.", _scan)
