"""Markers made by hand, for testing the stages after the scan."""

from dataclasses import replace
from datetime import UTC, date, datetime

from bot.formulas import Part, VersionTest
from bot.model import Introduced, Link, Macro, Marker, Scan, Site
from bot.runs import PlatformRuns, RunSummary

BORN = Introduced("a" * 40, date(2024, 3, 5))


def cites(*refs):
    return tuple(Link(f"acme/widget#{ref}" if isinstance(ref, int) else ref, "tracks", "comment") for ref in refs)


def guess(number):
    return Link(f"acme/widget#{number}", "tracks", "name", assumed=True)


def named(name, *links, state="on", path="src/conv.cpp", deleted=None, overridable=False, **fields):
    site = Site(path, 3, "mention" if state == "mentioned" else "definition", code=f"#define {name} 1")
    return Marker(
        name, "workaround", name, state, (site,), links, introduced=BORN, macro=Macro(overridable, deleted), **fields
    )


def dangling(name, *links, on):
    return named(name, *links, state="mentioned", deleted=Introduced("d" * 40, date.fromisoformat(on)))


def skip(number, *refs, name="pytest.mark.xfail", path="tests/test_conv.py", test="test_conv", **fields):
    site = Site(path, number, "use", test, f"{name}()")
    return Marker(f"skip-{number:07x}", "skip", name, "on", (site,), cites(*refs), introduced=BORN, **fields)


def comment(number, *refs, name="workaround", path="src/conv.cpp", text="Until the driver is mended."):
    kind = "workaround" if name == "workaround" else "todo"
    site = Site(path, number, "use", code=text)
    return Marker(f"{kind}-{number:07x}", kind, name, "on", (site,), cites(*refs), introduced=BORN)


def run_summary(**platforms):
    """By platform, the passes and the failures. Twenty passes are proof."""
    tallies = tuple(PlatformRuns(name, True, *counts, last=date(2030, 1, 5)) for name, counts in platforms.items())
    return RunSummary(tallies, needed=20, days=30, placed=True, added_at=datetime(2030, 1, 5, tzinfo=UTC))


def version_test(number, condition, path="widget/compat.py", **fields):
    test = VersionTest(Part(f"condition {number}", condition), "python", **fields)
    site = Site(path, number, "use", code=test.condition.text)
    return Marker(f"version-{number:07x}", "version", "version test", "on", (site,), version_test=test, gate=True)


class Planted:
    """Stands in for the scanner. Each call is a commit that has these markers."""

    def __init__(self, code, monkeypatch):
        self._code, self._markers = code, {}
        self.shallow = False
        monkeypatch.setattr("bot.flows.scan.scan", self._scan)

    def __call__(self, *markers):
        self._markers[self._code.commit({})] = markers

    def _scan(self, target, *, history, **_):
        markers, dated = self._markers[target.commit], history and not self.shallow
        return Scan(target.repository, target.commit, markers if dated else tuple(map(_undated, markers)), dated=dated)


def _undated(marker):
    links = tuple(link for link in marker.links if link.source != "commit")
    return replace(marker, introduced=None, macro=marker.macro and replace(marker.macro, deleted=None), links=links)
