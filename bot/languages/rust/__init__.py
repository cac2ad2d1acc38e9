"""Rust."""

from bot.languages.folder import LanguageFolder

LANGUAGE = LanguageFolder(
    __name__,
    extensions=("rs",),
    manifests=("Cargo.toml",),
    skip_needles=("ignore", "macro_rules! skip"),
)
