"""The HTML report: one file that loads nothing. Its template, style sheet and script are in `rules/report/`."""

import base64
import hashlib
import json
import re
from dataclasses import replace

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup, escape

from bot import rulebook
from bot.model import VERDICTS
from bot.render.page import charts, rows
from bot.render.page.facts import CONTEXT, Facts
from bot.render.page.steps import next_steps
from bot.render.page.unread import unread
from bot.render.reports import headline
from bot.render.words import count, printable
from bot.render.worth import by_worth

_FOLDER = rulebook.RULES / "report"


def as_html(facts: Facts) -> str:
    """In ASCII, so that it is the same file whatever the encoding of standard output."""
    style = (_FOLDER / "report.css").read_text("ascii")
    script = "".join((_FOLDER / name).read_text("ascii") for name in ("search.js", "report.js"))
    template = (_FOLDER / "report.html").read_text("ascii")
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"count": count, "prose": _prose, "printable": printable, "number": "{:,}".format}
    scan = facts.scan
    ordered = by_worth(facts.shown)
    table = [rows.row(item, facts) for item in ordered]
    gates = sum(item.marker.category == "gate" for item in ordered)
    narrowed = replace(scan, repository=None, markers=tuple(item.marker for item in facts.shown))
    data = {"markers": table, "files": rows.files(facts), "verdicts": VERDICTS, "context": CONTEXT}
    page = environment.from_string(template).render(
        facts=facts,
        scan=scan,
        headline=headline(narrowed, len(scan.markers)),
        unread=unread(facts),
        steps=next_steps(ordered, facts),
        has_owners=any(item.marker.owners for item in ordered),
        verdicts=charts.by_verdict(facts),
        ages=charts.by_age(facts),
        history=charts.over_time(facts.timeline),
        rows=table,
        gates=gates,
        others=len(table) - gates,
        needed=len(table) - gates - len(facts.debt),
        # With no `<` in it, no text can end the element or open a comment.
        data=Markup(json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")),
        style=Markup(style),
        script=Markup(script),
        style_hash=_digest(style),
        script_hash=_digest(script),
    )
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _prose(text: str) -> Markup:
    """Stopgap's own sentences mark code with backticks."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(printable(text)))))
