"""`/stopgap fixed-in`: a marker waits until every supported version has the fix."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from bot.assess.versions import minimum_reaches, versions_for
from bot.model import Decision, Marker, Ruling, Scan


def with_fix(marker: Marker, decision: Decision) -> Marker:
    """A decision's text is a name and a version. It replaces an earlier one for that name."""
    others = (other for other in marker.fixed_in if _fix(other)[0] != _fix(decision)[0])
    return replace(marker, fixed_in=(*others, decision))


def ruled_by_fixes(marker: Marker, scan: Scan) -> Marker:
    if not marker.fixed_in:
        return marker
    rulings = [_ruling(decision, versions_for(scan, marker)) for decision in marker.fixed_in]
    # With fixes in several dependencies, it needs them all.
    verdict = min((ruling.verdict for ruling in rulings), key=("waiting", "unknown", "removable").index)
    deciding = [ruling for ruling in rulings if ruling.verdict == verdict]
    shown = tuple(text for ruling in deciding for text in ruling.shown)
    ruling = Ruling(verdict, " ".join(ruling.reason for ruling in deciding), shown, source="fixed-in")
    return marker.with_ruling(ruling)


def _fix(decision: Decision) -> tuple[str, str]:
    name, _, version = decision.text.partition(" ")
    return name.lower(), version


def _ruling(decision: Decision, versions: Mapping[str, str]) -> Ruling:
    name, version = _fix(decision)
    who = re.sub(r"[^\w-]", "", decision.by)
    said = f"On {decision.at:%Y-%m-%d}, {who} recorded that it is fixed in {decision.text}"
    reached = minimum_reaches(versions, name, version)
    ruling = partial(Ruling, source="fixed-in")
    if reached is None:
        return ruling("unknown", f"{said}, but the oldest supported version is not known.", (decision.text,))
    oldest = f"{name} {versions[name]}"
    if reached:
        return ruling("removable", f"{said}, and the oldest supported version is {oldest}.", (decision.text, oldest))
    return ruling("waiting", f"{said}, but {oldest} is still supported.", (decision.text, oldest))
