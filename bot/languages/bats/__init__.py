"""bats, the test runner for shells."""

from bot.languages.folder import LanguageFolder

LANGUAGE = LanguageFolder(__name__, extensions=("bats",), skip_needles=("skip",), was_a_script=True)
