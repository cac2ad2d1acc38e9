"""The parts of the manual that are made from the code. `script/docs` runs this, and it rewrites them in place.

A page marks a part with the lines `<!-- script/docs: NAME -->` and `<!-- end -->`. `PARTS` has the names.
"""

import inspect
import json
import re
from collections import Counter
from functools import partial

import click

from bot import assess, rulebook
from bot.assess.rules import lost_decision
from bot.cli.root import stopgap
from bot.commands.catalogue import COMMANDS
from bot.config import schema
from tests.support.manual import PAGES, ROOT

MARKED = re.compile(r"(?ms)^<!-- script/docs: (?P<name>[^\n]*) -->\n.*?^<!-- end -->$")
_OF_CODE = r"(?<![\w/.-])(?:--format \w+|--[a-z][\w-]*|\{\w+\}|[A-Z]+_[A-Z_0-9]+\b|\.[a-z][\w./]*\w)"


def prose(text):
    """Help for a terminal or an editor, as Markdown."""
    pieces = re.split(r"(`[^`]*`)", " ".join(text.split()))
    for index in range(0, len(pieces), 2):
        plain = re.sub(r"[*<]", r"\\\g<0>", pieces[index])
        pieces[index] = re.sub(r"docs/(([\w-]+\.md)(?:#[\w-]+)?)", r"[\2](\1)", re.sub(_OF_CODE, r"`\g<0>`", plain))
    return "".join(pieces)


def spans(names):
    return ", ".join(f"`{name}`" for name in names)


def table(header, rows):
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def commands(group=stopgap, prefix="stopgap"):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


def parameters(command, kind):
    """Each as `--help` shows it: how it is typed, and what it means."""
    context = click.Context(command)
    records = (each.get_help_record(context) for each in command.params if isinstance(each, kind))
    return [(f"`{typed}`", prose(_without_brackets(meaning))) for typed, meaning in filter(None, records)]


def _without_brackets(meaning):
    meaning = re.sub(r"; [\d<>=]*x[\d<>=]+\]", "]", meaning)
    meaning = re.sub(r"\[[\d<>=]*x[\d<>=]+\]", "", meaning).replace("[required]", "Required.")
    return re.sub(r"\[default: (.*?)\]", r"Default: \1.", meaning.replace("[default: .]", "Default: `.`"))


def _shared_options():
    seen = Counter(row for _, command in commands() for row in parameters(command, click.Option))
    return [row for row, times in seen.items() if times > 1 and not row[0].startswith(("`--format", "`--tests"))]


def command_list():
    rows = []
    for name, command in commands():
        summary = command.help.partition("\n")[0]
        rows.append((f"[`{name}`](#{name.replace(' ', '-')})", prose(summary)))
    return table(("Command", "What it does"), rows)


def command_details():
    sections, shared = [], _shared_options()
    for name, command in commands():
        usage = " ".join([name, *command.collect_usage_pieces(click.Context(command))]).replace(" [OPTIONS]", "")
        about, _, example = inspect.cleandoc(command.help).partition("Example: ")
        sections += [f"### {name}", f"`{usage}`", f"{prose(about)} Example: `{example}`"]
        rows = parameters(command, click.Argument) + parameters(command, click.Option)
        if own := [row for row in rows if row not in shared]:
            sections.append(table(("Argument or option", "Meaning"), own))
        if others := [re.search(r"--[\w-]+", row[0])[0] for row in rows if row in shared]:
            sections.append(f"It also takes these [shared options](#options): {spans(others)}.")
    return "\n\n".join(sections)


def shared_options():
    return table(("Option", "Meaning"), _shared_options())


def _inside(node):
    """A schema, and all the schemas within it."""
    if isinstance(node, dict):
        yield node
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from _inside(child)


def _keys(section, definitions, prefix, defaults):
    for key, entry in section["properties"].items():
        meaning = prose(entry["description"])
        choices = entry.get("anyOf", [entry])[0].get("enum")
        if choices:
            meaning += f" One of {spans(choices)}."
        if key in section.get("required", ()):
            meaning += " Required."
        default = defaults.get(key, entry.get("default"))
        if isinstance(default, bool):
            default = str(default).lower()  # as YAML spells it
        if isinstance(default, int | str):
            meaning += f" Default: `{default}`."
        yield f"`{prefix}{key}`", meaning

        refs = {node["$ref"].rpartition("/")[2] for node in _inside(entry) if "$ref" in node}
        if refs and key not in ("areas", "kinds"):  # those two repeat keys that are listed already
            (name,) = refs
            step = {"array": "[].", "object": ".NAME."}.get(entry["anyOf"][0].get("type"), ".")
            inner = rulebook.load("policy") if key == "policy" else {}
            yield from _keys(definitions[name], definitions, prefix + key + step, inner)


def config_keys():
    root = json.loads(schema.generate())
    return table(("Key", "Meaning"), _keys(root, root["definitions"], "", {}))


def variables(group):
    entries = rulebook.load("environment")[group].items()
    return table(("Variable", "Meaning"), ((spans(names.split(", ")), prose(text)) for names, text in entries))


def slash_commands():
    def who(command):
        if command.needs_write:
            return "Write"
        return "Triage" if command.needs_rights else "None"

    rows = ((f"`{each.usage}`", prose(each.effect), who(each)) for each in COMMANDS)
    return table(("Command", "Effect", "Rights needed"), rows)


def cases_of(module):
    """The lines `- VERDICT: when` that end a rule's docstring."""
    return re.findall(r"(?m)^- (\w+): (.*(?:\n  .*)*)", module.__doc__)


def verdicts():
    """In the order in which `assess` tries them: rule by rule, but among the signals the strongest first."""
    cases, signals = [], []
    for rule in assess.RULES:
        own = cases_of(inspect.getmodule(rule.answer))
        if rule.is_signal:
            signals += own
            continue
        cases += sorted(signals, key=lambda case: assess.STRONGEST_FIRST.index(case[0])) + own
        signals = []
    cases += cases_of(lost_decision)
    return table(("Verdict", "When"), ((f"`{verdict}`", prose(when)) for verdict, when in cases))


PARTS = {
    "command list": command_list,
    "commands": command_details,
    "shared options": shared_options,
    "config keys": config_keys,
    "slash commands": slash_commands,
    "verdicts": verdicts,
    **{f"{group} variables": partial(variables, group) for group in rulebook.load("environment")},
}


def renewed(text):
    def renew(part):
        if part["name"] not in PARTS:
            raise SystemExit(f"script/docs has no part {part['name']!r}. It has: {', '.join(PARTS)}.")
        return f"<!-- script/docs: {part['name']} -->\n\n{PARTS[part['name']]()}\n\n<!-- end -->"

    marks = len(re.findall(r"(?m)^<!-- script/docs:", text))
    text, parts = MARKED.subn(renew, text)
    if parts != marks:  # or the text up to the next part's end would be lost
        raise SystemExit("A part that script/docs makes lacks its last line, <!-- end -->.")
    return text


if __name__ == "__main__":
    for path, page in PAGES.items():
        if (text := renewed(page.text)) != page.text:
            path.write_text(text)
            print(f"Rewrote {path.relative_to(ROOT)}")
