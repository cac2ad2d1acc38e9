"""Assembler, and `.inc` files, which hold either assembler or C."""

from bot.languages.folder import LanguageFolder

LANGUAGE = LanguageFolder(
    __name__,
    extensions=("s", "asm", "inc", "ll", "clif", "isle", "wat", "wast", "fir"),
    is_bulky=True,
)
