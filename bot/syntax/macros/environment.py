"""What the languages share about a workaround that an environment variable switches.

As with a macro, the workaround is the side that runs when the variable is on: set, or set to a word such as 1.
"""

from collections.abc import Sequence

from bot.syntax.findings import truth
from bot.syntax.macros.switch import Unresolved

UNCLEAR_READ = "it is not plain how this code uses the environment variable, so the workaround's side is not known"
MIXED_READS = "this asks only whether the variable is set, and other code reads its value; 0 is on for one of them"


def means_on(words: Sequence[str], at: int) -> bool:
    """Whether a variable that is one of the words turns the workaround on."""
    meanings = {_meaning(word) for word in words}
    if meanings not in ({"on"}, {"off"}):
        raise Unresolved("the variable is compared with a word that is not plainly on or off", at)
    return meanings == {"on"}


def _meaning(word: str) -> str:
    if word.isdigit() and word not in ("0", "1"):  # one of several modes
        return "unknown"
    spelled = {"enable": "on", "enabled": "on", "y": "on", "disable": "off", "disabled": "off", "n": "off"}
    return spelled.get(word.lower()) or truth(word)
