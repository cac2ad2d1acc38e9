"""Go."""

from bot.languages.folder import LanguageFolder

LANGUAGE = LanguageFolder(
    __name__,
    extensions=("go",),
    skip_needles=("Skip", "skipIf", "skipOn", "skipUnless", "skipWithout"),
)
