"""Installation tokens. They are shared by a process's jobs, and live in its memory alone."""

import time
from collections.abc import Callable, Hashable

from github.Auth import Auth

_MARGIN = 600  # seconds; git may need that long with one that it was just given
_minted: dict[Hashable, tuple[str, float]] = {}
clock = time.time


class InstallationToken(Auth):
    """`mint` gives a new token, and the time at which it expires. `scope` is all that it depends on."""

    def __init__(self, scope: Hashable, mint: Callable[[], tuple[str, float]]) -> None:
        self._scope, self._mint = scope, mint
        self._last = ""
        self.is_reused = True  # another job minted it

    @property
    def token_type(self) -> str:
        return "token"

    @property
    def token(self) -> str:
        self._last, expires = _minted.get(self._scope, ("", 0))
        if expires - _MARGIN <= clock():
            for scope, (_, ends) in _minted.copy().items():
                if ends <= clock():
                    _minted.pop(scope, None)
            self._last, _ = _minted[self._scope] = self._mint()
            self.is_reused = False
        return self._last

    @property
    def _masked_token(self) -> str:
        return "token (removed)"

    def discard(self) -> None:
        """GitHub refused it. Another job may have replaced it already."""
        if _minted.get(self._scope, ("", 0))[0] == self._last:
            _minted.pop(self._scope, None)
