"""Failures that a user can act on. Each message is one line: the cause, then the next step."""


class StopgapError(Exception):
    """Bad usage, config or environment."""

    exit_code = 2


class Refused(StopgapError):
    """The request was understood, and carrying it out would not be safe."""

    exit_code = 1


class Passing(StopgapError):
    """The same request may work later."""
