"""What commit messages show of a fix's fate."""

import pytest

from bot.assess.reverts import Commit, fate_of

FIX, FIRST, SECOND, THIRD = (letter * 40 for letter in "abcd")
REVERT = f'Revert "Report errors (#5)" (#6)\n\nThis reverts commit {FIX}.'
UNDO = f'Reapply "Report errors (#5)" (#7)\n\nThis reverts commit {FIRST}.'


def fate(*messages, fix="Report errors (#5)"):
    ids = [FIX, FIRST, SECOND, THIRD]
    later = [Commit(ids[at + 1], (ids[at],), message) for at, message in enumerate(messages)]
    return fate_of("up/lib", 5, [Commit(FIX, ("0" * 40,), fix)], later)


@pytest.mark.parametrize(
    ("message", "sure"),
    [
        (REVERT, True),
        ("Unbreak the build (#6)\n\nReverts up/lib#5", True),
        ('Revert "Report errors"', False),
        ('[L0] Revert "[L0] Report errors"', False),
        ("Revert #5 (#6)", False),
        ("Back out aaaaaaa", False),
        ("Roll back error reports\n\nSee https://github.com/up/lib/pull/5", False),
        (f"Partially revert it\n\nThis reverts commit {FIX} for Windows.", False),
    ],
)
def test_any_likely_wording_is_a_revert(message, sure):
    assert (fate(message).holds, fate(message).sure) == (False, sure)


@pytest.mark.parametrize(
    "message", ["Revert #55", "Reverts other/lib#5", "Test #5", 'Revert "Report errors twice"', "", "Report errors"]
)
def test_other_commits_are_not(message):
    assert fate(message).holds


def test_a_revert_is_undone_only_in_gits_own_words_and_can_come_back():
    assert fate(REVERT, UNDO).holds
    assert fate(REVERT, 'Revert "Revert "Report errors"" (#7)\n\nReverts up/lib#6').holds
    assert not fate(REVERT, UNDO, f"Revert it again\n\nThis reverts commit {SECOND}.").holds
    assert not fate(REVERT, f"Partially {UNDO}").holds
    for message in ('Revert "Revert "Report errors"" (#7)', "Reland: Report errors (#7)", "Report errors (#7)"):
        assert (fate(REVERT, message).holds, fate(REVERT, message).again.number) == (False, 7)


def test_a_fix_may_be_a_revert_itself():
    assert not fate('Reapply "Cache it"', fix='Revert "Cache it" (#5)').holds
