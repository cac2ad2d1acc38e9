"""The evidence tables, on both databases."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

from sqlalchemy import func, select

from bot.results.packing import pack
from bot.results.records import ReportEntry, Result
from bot.store.evidence import Arrival, EvidenceStore
from bot.store.tables import results

NOW, NEVER = datetime(2030, 1, 7, tzinfo=UTC), datetime(2000, 1, 1, tzinfo=UTC)


def arrival(key, at=NOW, name="B"):
    return Arrival(key, ReportEntry("run", "gfx90a", "", "abc1", "", at, at, ""), pack([Result("A", name, "passed")]))


def test_racing_uploads_store_a_report_once(engine):
    store = EvidenceStore(engine, "acme/widget")
    with ThreadPoolExecutor(4) as pool:
        fresh = list(pool.map(lambda _: store.add([arrival("a"), arrival("b")], NEVER), range(8)))
    assert sum(map(sum, fresh)) == len(store.entries(NOW)) == 2


def test_a_repository_reads_and_forgets_only_its_own(engine):
    ours, theirs, old = EvidenceStore(engine, "Acme/Widget"), EvidenceStore(engine, "acme/other"), NOW - timedelta(9)
    assert ours.add([arrival("a", old)], NEVER) == theirs.add([arrival("a", old)], NEVER) == [True]
    assert len(ours.last_before(NOW)) == 1
    ours.add([arrival("b", name="Secret")], NOW)
    (entry,) = ours.entries(NEVER)
    assert (ours.results(entry.results), theirs.results(entry.results)) == ([Result("A", "Secret", "passed")], [])
    assert (ours.begun(), theirs.begun()) == (NOW, old)
    with engine.connect() as connection:
        assert connection.scalar(select(func.count()).select_from(results)) == 2
