"""bats, the test runner for shells. Its `load` reads helpers from `.bash` files."""

from bot.languages import script
from bot.languages.folder import LanguageFolder

LANGUAGE = LanguageFolder(
    __name__,
    extensions=("bats", "bash"),
    skip_needles=("skip",),
    list_needles=script.LANGUAGE.list_needles,
    was_a_script=True,
)
