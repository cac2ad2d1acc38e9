"""Every command. To add one, write a `Command` and list it here."""

import difflib
import re
from collections import Counter

from bot.commands import asking, deciding, expiring, fixing, linking, proposing, tracking
from bot.commands.call import Call, Command, CommandResult, Misuse
from bot.render.markdown import code, template

_PLAIN_PATH = re.compile(r"\w[\w./-]{0,100}")


def _help(call: Call) -> CommandResult:
    paths = (item.marker.sites[0].path for item in call.assessments if item.marker.in_code and not item.marker.gate)
    folders = Counter(path.rpartition("/")[0] or "." for path in paths if _PLAIN_PATH.fullmatch(path))
    example = next((f"/stopgap snooze --path {folder} 90d" for folder, _ in folders.most_common(1)), "")
    return CommandResult(template("help", commands=COMMANDS, example=example))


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
    tracking.TRACK,
    proposing.PROBE,
    proposing.REMOVE,
    deciding.RESET,
    deciding.RESUME,
)
TAKING_TEXT = frozenset(command.name for command in COMMANDS if command.takes_text)


def command_called(name: str, rest: str) -> Command:
    by_name = {command.name: command for command in COMMANDS} | {"": HELP}
    if name in by_name:
        return by_name[name]
    hint = "`/stopgap help` lists them."
    if near := difflib.get_close_matches(name[:50], by_name, n=1, cutoff=0.55):
        meant = f"/stopgap {near[0]} {rest}" if 0 < len(rest) < 200 else by_name[near[0]].usage
        hint = f"Did you mean {code(meant, 300)}?"
    raise Misuse(f"There is no command {code(name)}. {hint}")
