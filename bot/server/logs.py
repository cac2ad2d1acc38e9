"""One log for the server and its libraries: a JSON object a line, or plain text on a terminal."""

import json
import logging
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from types import MappingProxyType

from bot.git import without_credentials

log = logging.getLogger("stopgap")
_fields: ContextVar[Mapping[str, object]] = ContextVar("fields", default=MappingProxyType({}))
_TOKENS = r"\b(?:gh[pousr]|github_pat)_[\w.-]+|\beyJ[\w-]+\.[\w-]+\.[\w-]+"  # GitHub's own, and a JWT


@contextmanager
def about(**fields: object) -> Iterator[None]:
    """Adds the fields to each line that this thread logs meanwhile."""
    before = _fields.set({**_fields.get(), **fields})
    try:
        yield
    finally:
        _fields.reset(before)


class Lines(logging.Formatter):
    def __init__(self, secrets: Iterable[str], *, plain: bool) -> None:
        super().__init__()
        self._plain = plain
        self._secret = re.compile("|".join([*map(re.escape, sorted(secrets, key=len, reverse=True)), _TOKENS]))

    def format(self, record: logging.LogRecord) -> str:
        # A library's exception may quote a URL or a header, so secrets are taken out here, where all lines pass.
        message = without_credentials(self._secret.sub("[secret]", super().format(record)))
        at = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        if self._plain:
            return f"{at} {record.levelname} {message}"
        line = {"time": at, "severity": record.levelname, "message": message, "pid": record.process}
        return json.dumps({**line, **_fields.get()})


def start_logging(secrets: Iterable[str]) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Lines(secrets, plain=sys.stderr.isatty()))
    logging.basicConfig(handlers=[handler], force=True)
    logging.captureWarnings(True)
    log.setLevel(logging.INFO)
    logging.getLogger("apscheduler.scheduler").setLevel(logging.ERROR)  # a periodic job that overlaps itself is no news


def adopt(name: str) -> None:
    """For a library that gives its logger a handler of its own."""
    logger = logging.getLogger(name)
    logger.handlers, logger.propagate = [], True
