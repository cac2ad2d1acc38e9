"""Ruby."""

from bot.languages.folder import LanguageFolder

LANGUAGE = LanguageFolder(
    __name__,
    extensions=("rb",),
    was_a_script=True,
    skip_needles=(
        "skip",
        "pend",
        "omit",
        "xit",
        "xspecify",
        "xexample",
        "xscenario",
        "xdescribe",
        "xcontext",
        "xfeature",
        " if: ",
        " unless: ",
        "_excluding",
    ),
)
