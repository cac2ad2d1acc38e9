"""Languages that have C's comments and braces, and no skips of their own that Stopgap knows."""

from bot.languages.folder import LanguageFolder

LANGUAGE = LanguageFolder(
    __name__,
    extensions=(
        "swift", "dart", "proto", "td", "fbs", "thrift", "zig", "v", "sv", "svh", "css", "scss", "less", "wit",
    ),
)  # fmt: skip
