"""Installation tokens. They are shared by a process's jobs, and live in its memory alone.

One is replaced ten minutes before it expires, or after a 401.
"""

import time
from collections.abc import Callable, Hashable
from typing import NamedTuple

from github.Auth import Auth


class Minted(NamedTuple):
    token: str
    expires: float


_NONE = Minted("", 0)
_MARGIN = 600  # seconds; git may need that long with one that it was just given
_minted: dict[Hashable, Minted] = {}
clock = time.time


class InstallationToken(Auth):
    """`mint` gives a new token. `scope` is all that it depends on."""

    def __init__(self, scope: Hashable, mint: Callable[[], Minted]) -> None:
        self._scope, self._mint = scope, mint
        self._last = ""
        self.is_reused = True  # another job minted it

    @property
    def token_type(self) -> str:
        return "token"

    @property
    def token(self) -> str:
        minted = _minted.get(self._scope, _NONE)
        if minted.expires - _MARGIN <= clock():
            _forget_expired()
            minted = _minted[self._scope] = self._mint()
            self.is_reused = False
        self._last = minted.token
        return self._last

    @property
    def _masked_token(self) -> str:
        return "token (removed)"

    def discard(self) -> None:
        """GitHub refused it. Another job may have replaced it already."""
        if _minted.get(self._scope, _NONE).token == self._last:
            _minted.pop(self._scope, None)


def _forget_expired() -> None:
    for scope, minted in _minted.copy().items():  # a copy, since other threads add theirs
        if minted.expires <= clock():
            _minted.pop(scope, None)
