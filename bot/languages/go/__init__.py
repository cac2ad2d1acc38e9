"""Go."""

from bot.languages.folder import LanguageFolder

LANGUAGE = LanguageFolder(
    __name__,
    extensions=("go",),
    manifests=("go.mod",),
    skip_needles=("Skip", "skipIf", "skipOn", "skipUnless", "skipWithout", "ginkgo", "XIt(", "PIt("),
)
