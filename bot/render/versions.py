"""What `stopgap versions` prints."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bot.model import Marker, Scan
from bot.render.markdown import code
from bot.render.next_command import Given, NextCommand
from bot.render.terminal import WIDTH, shortened, width, wrapped
from bot.render.words import listed
from bot.verdicts import Assessment

_LISTED = 10  # markers of one minimum
_STEPS = 8
_LEAST_ROOM = 24  # characters for a marker's code
_VERDICTS = {"removable": "can be removed", "narrowable": "can be narrowed", "outlived": "reached their end"}


@dataclass(frozen=True)
class Step:
    minimum: str
    frees: Sequence[Marker]  # those that no lower step does


@dataclass(frozen=True)
class MinimumReport:
    name: str
    minimum: str
    path: str
    line: int
    lapsed: Sequence[Assessment]
    steps: Sequence[Step]

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path


@dataclass(frozen=True)
class VersionsReport:
    scan: Scan
    minimums: Sequence[MinimumReport]
    never_run: Sequence[Assessment]
    lacking: Mapping[str, int]  # by name, how many markers test a version that has no minimum
    warnings: Sequence[str]


@dataclass(frozen=True)
class _Medium:
    quote: Callable[[str], str]
    heading: Callable[[str], str]
    item: Callable[[str], str]
    detail: Callable[[str], str]


_TERMINAL = _Medium(
    lambda text: shortened(text, WIDTH - 6), wrapped, lambda text: wrapped(text, 2), lambda text: wrapped(text, 4)
)
_MARKDOWN = _Medium(code, "### {}\n".format, "- {}".format, "  - {}".format)


def as_json(report: VersionsReport) -> dict[str, Any]:
    return {
        "schema": 1,
        "repository": report.scan.repository,
        "commit": report.scan.commit,
        "complete": report.scan.complete,
        "minimums": list(map(_minimum_json, report.minimums)),
        "never_run": [_marker_json(item.marker) for item in report.never_run],
        "no_minimum": dict(sorted(report.lacking.items())),
        "warnings": list(report.warnings),
    }


def as_lines(report: VersionsReport, given: Given, *, markdown: bool) -> list[str]:
    medium = _MARKDOWN if markdown else _TERMINAL
    telling = [one for one in report.minimums if one.lapsed or one.steps]
    telling.sort(key=lambda one: (-len(one.lapsed), one.name, one.path))
    sections = [list(_minimum(one, medium)) for one in telling]
    if others := [one for one in report.minimums if not (one.lapsed or one.steps)]:
        sections.append(list(_others(others, medium)))
    if report.never_run:
        heading = medium.heading(f"Skipped on every supported version, so never run ({len(report.never_run):,})")
        sections.append([heading, *(medium.item(_where(item.marker, medium)) for item in report.never_run)])
    if report.lacking:
        names = [f"{medium.quote(name)} ({number:,})" for name, number in Counter(report.lacking).most_common(_LISTED)]
        sections.append([medium.heading("Tested, with no minimum"), medium.item(listed(names, len(report.lacking)))])
    if step := _next_command(report, given):
        sections.append(list(step.as_markdown() if markdown else step.as_text())[1:])
    else:
        sections.append([wrapped(_why_nothing(report))])
    return [line for section in sections for line in ("", *section)][1:]


def _minimum(one: MinimumReport, medium: _Medium) -> Iterator[str]:
    yield medium.heading(f"{medium.quote(f'{one.name} {one.minimum}')}, from {medium.quote(one.place)}")
    if not one.lapsed:
        yield medium.item("Nothing is dead now.")
    for verdict, words in _VERDICTS.items():
        if items := sorted((item for item in one.lapsed if item.verdict == verdict), key=_place):
            yield medium.item(f"Markers that {words}: {len(items):,}")
            yield from (medium.detail(_where(item.marker, medium)) for item in items[:_LISTED])
            if len(items) > _LISTED:
                yield medium.detail(f"And {len(items) - _LISTED:,} more.")
    for step in one.steps[:_STEPS]:
        yield medium.item(f"{medium.quote(f'{one.name} {step.minimum}')} would free {len(step.frees):,} more.")
    if later := one.steps[_STEPS:]:
        yield medium.item(f"Later versions would free {sum(len(step.frees) for step in later):,} more.")


def _others(minimums: Sequence[MinimumReport], medium: _Medium) -> Iterator[str]:
    by_path = defaultdict(list)
    for one in minimums:
        by_path[one.path].append(medium.quote(f"{one.name} {one.minimum}"))
    yield medium.heading("Minimums that no marker waits for")
    for path, names in sorted(by_path.items()):
        yield medium.item(f"{medium.quote(path)}: {', '.join(names)}")


def _place(item: Assessment) -> tuple[str, int]:
    return item.marker.sites[0].path, item.marker.sites[0].line


def _where(marker: Marker, medium: _Medium) -> str:
    site = marker.sites[0]
    what = marker.name if marker.is_macro else site.code
    if marker.version_test:
        what = marker.version_test.condition.text
    place = f"{site.path}:{site.line}"
    room = max(WIDTH - 6 - width(place), _LEAST_ROOM)
    return f"{medium.quote(place)}  {medium.quote(shortened(what, room))}"


def _next_command(report: VersionsReport, given: Given) -> NextCommand | None:
    if any(one.lapsed for one in report.minimums):
        pieces = given.command(["remove", "--all"], ("--kind", "version"), *given.minimums)
        if any(item.marker.kind != "version" for one in report.minimums for item in one.lapsed):
            pieces = given.command(["remove", "--all"], *given.minimums)
        return NextCommand("for the patch that takes out what is dead", pieces)
    if raised := next((one for one in report.minimums if one.steps), None):
        others = (option for option in given.minimums if option[1].partition("=")[0].lower() != raised.name)
        minimum = "--minimum", f"{raised.name}={raised.steps[0].minimum}"
        pieces = given.command(["sweep"], ("--verdict", "removable"), *others, minimum)
        return NextCommand("to see what the first step would free", pieces)
    return None


def _why_nothing(report: VersionsReport) -> str:
    if report.minimums:
        return "No minimum version frees anything."
    return "No manifest gives a minimum. Name one under `versions` in the config, or try --minimum NAME=VERSION."


def _minimum_json(one: MinimumReport) -> dict[str, Any]:
    return {
        "name": one.name,
        "minimum": one.minimum,
        "path": one.path,
        "line": one.line or None,
        "markers": [_marker_json(item.marker) | {"verdict": item.verdict} for item in one.lapsed],
        "next": [{"minimum": step.minimum, "frees": list(map(_marker_json, step.frees))} for step in one.steps],
    }


def _marker_json(marker: Marker) -> dict[str, Any]:
    return {"id": marker.id, "path": marker.sites[0].path, "line": marker.sites[0].line}
