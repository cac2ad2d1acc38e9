"""The stored format. These blocks are as version 1 writes them, and every later version must read them."""

from datetime import UTC, date, datetime

from hypothesis import given
from hypothesis import strategies as st

from bot.model import Decision
from bot.plan.blocks import FirstRun, IndexEntry, Record, RememberedHistory, Status, read_record, with_record

AT = datetime(2030, 1, 7, 12, tzinfo=UTC)


def test_a_version_1_notice():
    block = (
        '<!-- stopgap:v1 follow-up:other%2Flib%233 {"at":"2030-01-07T12:00:00Z","backlog":true,"closed":true,'
        '"first_run":{"at":"2030-01-07T12:00:00Z","commit":"abc","dashboard":9},"reopened":"2030-01-07T12:00:00Z",'
        '"status":{"dates":{"W":"2024-03-05"},"markers":{"W":"outlived"},"pins":{"abc":{"0a1b2c3d":2}}},'
        '"verdicts":["outlived"]} -->'
    )
    record = Record(
        "follow-up:other/lib#3",
        at=AT,
        first_run=FirstRun(AT, "abc", 9),
        status=Status({"W": "outlived"}, {"abc": {"0a1b2c3d": 2}}, {"W": "2024-03-05"}),
        verdicts=("outlived",),
        closed=True,
        backlog=True,
        reopened=AT,
    )
    assert read_record(f"Text\n\n{block}\nAdded by an editor.") == record
    assert with_record("Text", record) == f"Text\n\n{block}"


def test_a_version_1_dashboard():
    block = (
        '<!-- stopgap:v1 dashboard {"index":{"7":{"adopted":"2030-01-07T12:00:00Z","notified":"2030-01-07T12:00:00Z"},'
        '"8":{"follow_up":"follow-up:w","reopened":true}},"released":true} -->'
    )
    assert read_record(block) == Record(
        "dashboard", index={7: IndexEntry(AT, AT), 8: IndexEntry(reopened=True, follow_up="follow-up:w")}, released=True
    )


def test_a_version_1_dashboard_that_remembers_history():
    block = (
        '<!-- stopgap:v1 dashboard {"history":{"W":{"cited":["a/b\\u00237"],"deleted":["def","2025-01-01"],'
        '"introduced":["abc","2024-03-05"]}}} -->'
    )
    past = RememberedHistory(("abc", date(2024, 3, 5)), ("def", date(2025, 1, 1)), ("a/b#7",))
    assert read_record(block) == Record("dashboard", history={"W": past})


def test_a_version_1_reply():
    block = (
        '<!-- stopgap:v1 reply:55 {"asked":"2030-01-07T12:00:00Z","decisions":[{"action":"snooze",'
        '"at":"2030-01-07T12:00:00Z","by":"alice","comment":55,"issue":7,"markers":{"skip-0a1b2c3":"a.cpp"},'
        '"ref":"KEY-1","text":"why","until":"2030-01-07T12:00:00Z"}],"outsider":true} -->'
    )
    decision = Decision("snooze", {"skip-0a1b2c3": "a.cpp"}, "alice", AT, 55, 7, "KEY-1", "why", AT)
    assert read_record(block) == Record("reply:55", asked=AT, outsider=True, decisions=(decision,))


def test_a_version_1_dashboard_with_decisions_and_a_packed_index():
    block = '<!-- stopgap:v1 dashboard {"decided":[7],"packed":"eNozVzAEAAEZAIk="} -->'
    assert read_record(block) == Record("dashboard", index={7: IndexEntry(), 8: IndexEntry()}, decided=(7,))


@given(st.lists(st.sampled_from(["-", ">", "<!", "\n", " ", "@a", "#1", "é", "\\", '"', "%"]), min_size=1).map("".join))
def test_no_text_can_break_out_of_a_block(text):
    record = Record(text, status=Status({text: text}))
    body = with_record("", record)
    assert read_record(body) == record
    assert not [sign for sign in ("--", ">", "<", "@", "#", "\n") if sign in body.strip()[4:-3]]
