"""From a skip and its stored results to what the verdict says."""

from datetime import UTC, datetime

import pytest

from bot.assess.rules.passing_runs import report
from bot.evidence.joining import Index
from bot.evidence.summaries import summarise
from bot.model import Scan
from bot.render.markdown import with_shown
from bot.results.records import ReportEntry, Result
from bot.syntax.selectors import Hit, by_name
from tests.support.skips import Skip

NOW = datetime(2030, 1, 7, tzinfo=UTC)
SKIPPED = "@pytest.mark.skip\ndef test_sync(): run()\n"


class Stored:
    """Twenty runs of a skip for each call of `add`. It stands in for the database, and for the facts."""

    def __init__(self, files):
        self.skip, self.entries, self.reports = Skip(files), [], {}

    def add(self, *results, platform="linux", probed=False, times=20):
        """With no results, the run wrote no report."""
        digest = str(len(self.reports)) if results else ""
        self.reports[digest] = [Result(*text.split("|")) for text in results]
        manifest = {self.skip.marker.id: ()} if probed else {}
        for _ in range(times):
            self.entries.append(ReportEntry(str(len(self.entries)), platform, "", "", "", NOW, NOW, digest, manifest))
        return self

    def results(self, digest):
        return self.reports[digest]

    def last_before(self, time):
        return []

    @property
    def runs(self):
        markers = (self.skip.marker,)
        return summarise(self, self.entries, NOW, self.skip.target, Scan(None, None, markers), markers)

    @property
    def said(self):
        return report(self.skip.marker, self)


def test_a_test_with_no_result_has_not_failed_and_the_nearest_names_are_given():
    others = [f"test_a|test_{word}|passed" for word in ("async", "cart", "open", "sync_all", "zip")]
    said = Stored({"test_a.py": SKIPPED}).add("test_a|test_sync|passed").add(*others, probed=True, times=1).said
    (runs,) = said.summary.tallies
    assert (runs.passes, runs.failures, runs.missing, said.summary.is_conclusive) == (20, 0, 1, False)
    assert set(said.summary.nearest[:2]) == {"test_a.test_async", "test_a.test_sync_all"}
    assert "No result was found for test_a.py::test_sync. The nearest reported names are" in said.words.text
    assert "fail" not in said.words.text


def test_a_module_that_cannot_be_imported_fails_its_tests():
    said = Stored({"test_a.py": SKIPPED}).add("test_a|test_sync|passed").add("|test_a|failed", times=1).said
    assert "failed on linux" in said.words.text


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ([], "No result was found for test_a.py::test_sync (1 of its 2 variants) and test_a.py::test_sync[2]."),
        (["test_a|test_sync[2]|skipped"], "Only skips were reported for test_a.py::test_sync[2]."),
        (["test_a|test_sync[2]|passed"], "It applies on no other known platform."),
    ],
)
def test_every_variant_must_run(more, words):
    text = "@pytest.mark.parametrize('a', [1, pytest.param(2, marks=pytest.mark.skip)])\ndef test_sync(a): run()"
    said = Stored({"test_a.py": text}).add("test_a|test_sync[1]|passed", *more).said
    assert words in said.words.text
    assert said.summary.is_conclusive == words.startswith("It applies")


@pytest.mark.parametrize(
    ("files", "result"),
    [
        ({"a.test.js": "test.failing('adds', () => { add(); });"}, "|adds"),
        ({"a.test.js": "it.concurrent.fails('adds', () => { add(); });"}, "a.test.js|adds"),
        ({"test_a.py": "class T(TestCase):\n @unittest.expectedFailure\n def test_a(s): run()"}, "test_a.T|test_a"),
        ({"t.cc": "TEST_P(A, B) { if (GetParam() == 3) GTEST_SKIP(); run(); }"}, "In/A|B/0"),
    ],
)
def test_some_passes_count_only_in_a_probe(files, result):
    ordinary = Stored(files).add(f"{result}|passed").said
    assert (ordinary.summary.is_conclusive, "a probe" in ordinary.words.text) == (False, True)
    assert Stored(files).add(f"{result}|passed", probed=True).said.summary.is_conclusive


def test_a_failure_counts_where_the_name_leaves_the_condition_open():
    stored = Stored({"test_a.py": SKIPPED.replace("skip", "skipif(os.name == 'nt')")})
    stored.add("test_a|test_sync|passed", platform="windows").add("test_a|test_sync|failed", platform="linux")
    assert stored.said.summary.unproven == []
    stored.add("test_a|test_sync|failed", platform="ci", times=1)
    assert [runs.platform for runs in stored.said.summary.unproven] == ["ci"]


def test_a_doubt_blocks_the_proof_and_its_names_stay_text():
    files = {"test_a.py": SKIPPED, "@team/#1.py": "import test_a\nprint 'old'"}
    said = Stored(files).add("test_a|test_sync|passed").said
    assert (len(said.summary.proven), said.summary.is_conclusive) == (1, False)
    assert "no proof yet. `@team/#1.py` may use it" in with_shown(said.words.text, said.words.shown, {})


@pytest.mark.parametrize("name", ["test_case_{0}", "Convolution.Case{0}", "test_{1}_by_{2}"])
def test_a_result_is_tried_on_few_selectors_however_many_share_its_words(name):
    names = [name.format(number, *divmod(number, 30)) for number in range(900)]
    tried = []

    def selector(own):
        def match(result):
            tried.append(own)
            return Hit(own) if result.name == own else None

        return by_name(own, match)

    found = Index({own: [selector(own)] for own in names}).join(Result("", own, "passed") for own in names)
    assert list(found) == names
    assert len(tried) <= 4 * len(names)
