import pytest

from bot.changes.closings import Message, find_closings


def closed(text, markdown=True):
    hosts = ("github.com", "git.acme.dev")
    return [str(c.issue) for c in find_closings([Message("it", text, markdown)], "acme/widget", hosts)]


@pytest.mark.parametrize("markdown", [True, False])
def test_every_keyword_closes_with_every_kind_of_reference(markdown):
    urls = ("https://github.com/acme/widget/issues/7", "https://git.acme.dev/acme/widget/issues/7#issuecomment-1")
    for word in ("close", "Closes", "closed", "FIX", "fixes", "fixed", "resolve", "resolves", "Resolved"):
        for gap in (" ", ": ", ":", "\r\n"):
            for reference in ("#7", "GH-7", "acme/widget#7", *urls):
                assert closed(f"This ({word}{gap}{reference}).", markdown) == ["acme/widget#7"]


@pytest.mark.parametrize(
    ("text", "issues"),
    [
        ("Fixes #7, #8 and closes other/lib#9", ["acme/widget#7", "other/lib#9"]),
        ("- [x] **Fixes** #7\n\n> fixes #7", ["acme/widget#7"]),
        ("Fixes [the crash](https://github.com/acme/widget/issues/7)", ["acme/widget#7"]),
        ("<details>\nFixes #7\n</details>", ["acme/widget#7"]),
        ("See #7. Prefixes #7, fixing #7, fixes issue #7, fixes #7a, fixes 7", []),
        ("<!-- Write\n\nFixes #7 -->\nOr <!-- fixes #7 --> `fixes #7`, fixes `it` #7\n```\nfixes #7\n```", []),
        ("Fixes https://gitlab.example/acme/widget/issues/7", []),
    ],
)
def test_what_a_description_closes(text, issues):
    assert closed(text) == issues
