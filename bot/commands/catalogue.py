"""Every command. To add one, write a `Command` and list it here."""

import difflib

from bot.commands import asking, deciding, expiring, fixing, linking, proposing
from bot.commands.call import Call, Command, CommandResult, Misuse
from bot.render.markdown import code, template


def _help(call: Call) -> CommandResult:
    return CommandResult(template("help", commands=COMMANDS))


HELP = Command("help", "", "Lists the commands.", _help, needs_rights=False)
COMMANDS = (
    HELP,
    asking.STATUS,
    asking.SCAN,
    linking.LINK,
    linking.UNLINK,
    deciding.PERMANENT,
    deciding.SNOOZE,
    expiring.UNTIL,
    fixing.FIXED_IN,
    deciding.NOTE,
    deciding.ADOPT,
    linking.TRACK,
    proposing.PROBE,
    proposing.REMOVE,
    deciding.RESET,
    deciding.RESUME,
)
TAKING_TEXT = frozenset(command.name for command in COMMANDS if command.takes_text)


def command_called(name: str) -> Command:
    by_name = {command.name: command for command in COMMANDS} | {"": HELP}
    if name in by_name:
        return by_name[name]
    hint = "`/stopgap help` lists them."
    if near := difflib.get_close_matches(name[:50], by_name, n=1, cutoff=0.55):
        hint = f"Did you mean {code(by_name[near[0]].usage)}?"
    raise Misuse(f"There is no command {code(name)}. {hint}")
