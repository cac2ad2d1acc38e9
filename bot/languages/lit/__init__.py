"""Directives of LLVM's lit. It reads them from the lines of any file, whatever its language."""

from bot.languages.folder import LanguageFolder

LANGUAGE = LanguageFolder(
    __name__,
    skip_needles=("XFAIL:", "UNSUPPORTED:"),
    directives=("XFAIL", "UNSUPPORTED"),
    masking_skips=("XFAIL",),
)
