"""Rust."""

from bot.languages.folder import LanguageFolder

LANGUAGE = LanguageFolder(
    __name__,
    extensions=("rs",),
    skip_needles=("ignore",),
)
