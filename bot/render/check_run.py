"""A check's findings as a check run. The words around them are in `rules/templates/check.md`."""

from dataclasses import dataclass
from typing import Literal

from bot.changes.findings import Finding, Review
from bot.render.findings import TITLES, Voice, headline, message, plain
from bot.render.markdown import Place, code, fit, line_link, reference, template
from bot.render.words import printable

NAME = "Stopgap"
_MAX_ANNOTATIONS = 500  # ten requests. No one reads more, and GitHub limits writes by the hour.
_LEVELS = {"note": "notice", "warn": "warning", "fail": "failure"}
_SECTIONS = {"fail": "Must be fixed", "warn": "Worth a look", "note": "For the record"}

Conclusion = Literal["success", "neutral", "failure"]


@dataclass(frozen=True)
class Annotation:
    """With the field names of GitHub's API. GitHub shows all of it as plain text."""

    path: str
    start_line: int
    end_line: int
    annotation_level: str
    title: str
    message: str


@dataclass(frozen=True)
class CheckRun:
    conclusion: Conclusion
    title: str
    summary: str
    annotations: tuple[Annotation, ...]


def check_run(review: Review, place: Place) -> CheckRun:
    placed = [finding for finding in review.findings if finding.in_head]
    voice = plain(place.repository)
    annotations = tuple(
        Annotation(printable(f.path), f.line, f.line, _LEVELS[f.level], TITLES[f.rule], message(f, voice))
        for f in placed[:_MAX_ANNOTATIONS]
    )
    # The line break makes room for the one character by which a summary's limit is below a comment's.
    summary = fit(lambda rows: _summary(review, place, rows, len(placed) - len(annotations)) + "\n").rstrip()
    return CheckRun(_conclusion(review), headline(review), summary, annotations)


def _conclusion(review: Review) -> Conclusion:
    if review.failed:
        return "failure"
    if any(finding.level == "warn" for finding in review.findings):
        return "neutral"
    return "success"


def _summary(review: Review, place: Place, rows: int, unannotated: int) -> str:
    voice = Voice(code, lambda ref: reference(ref, place), marks="{}")
    sections = []
    for level, title in _SECTIONS.items():
        if found := [finding for finding in review.findings if finding.level == level]:
            shown = [{"where": _link(f, review, place), "message": message(f, voice)} for f in found[:rows]]
            sections.append({"level": level, "title": title, "rows": shown, "more": len(found) - len(shown)})
    warnings = [code(warning, 400) for warning in review.warnings[:10]]
    return template("check", review=review, sections=sections, warnings=warnings, unannotated=unannotated)


def _link(finding: Finding, review: Review, place: Place) -> str:
    if not place.url:
        return code(f"{finding.path}:{finding.line}")
    if finding.in_head:
        return line_link(place, review.head.commit, finding.path, finding.line)
    return line_link(place, review.base.commit, finding.path, finding.line)
