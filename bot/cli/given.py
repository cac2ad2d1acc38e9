"""What the user typed, for the command that is offered next."""

from pathlib import Path

from bot.flows.targets import Options
from bot.render.next_command import Given, Option
from bot.selection import Selection


def given(path: str, options: Options, selection: Selection, *, offline: bool = False) -> Given:
    named = {"--repo": options.repo, "--config": options.config, "--rev": options.rev}
    common: list[Option] = [(name, str(value)) for name, value in named.items() if value is not None]
    flags = {"--offline": offline, "--no-history": not options.history}
    common += [(name,) for name, is_set in flags.items() if is_set]
    lists = {
        "--kind": selection.kinds,
        "--path": selection.paths,
        "--owner": selection.owners,
        "--ticket": selection.tickets,
    }
    filters = [(name, value) for name, values in lists.items() for value in values]
    return Given(path, Path(path).exists(), common, [("--minimum", one) for one in options.minimums], filters)
