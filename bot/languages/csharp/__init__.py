"""C#."""

from bot.languages.folder import LanguageFolder

LANGUAGE = LanguageFolder(
    __name__,
    extensions=("cs",),
    skip_needles=(
        "Skip", "Ignore", "ActiveIssue", "Condition", "Explicit", "Inconclusive", "Quarantined", "Platform",
        "OSVersion", "Assume.That",
    ),
)  # fmt: skip
