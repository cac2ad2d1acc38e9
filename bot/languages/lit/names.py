from bot.syntax.names import Names

NAMES = Names(masking_skips=("XFAIL",))
