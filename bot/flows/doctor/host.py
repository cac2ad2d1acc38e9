"""Checks of this machine and its settings."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from tempfile import TemporaryFile

from sqlalchemy.exc import SQLAlchemyError

from bot.diagnosis import Diagnosis
from bot.errors import StopgapError
from bot.flows.doctor.results import results_of
from bot.git import OLDEST_VERSION, version
from bot.settings import Settings
from bot.store import cause, connected
from bot.store.damage import Damaged, damage_in, describe, files_of
from bot.store.evidence import check_results
from bot.store.totals import Totals

_GIB = 2**30


def git() -> Iterator[Diagnosis]:
    found = ".".join(map(str, version()))
    wanted = ".".join(map(str, OLDEST_VERSION))
    if version() < OLDEST_VERSION:
        yield Diagnosis("FAIL", f"Version {found} cannot be given a token safely. Install git {wanted} or later.")
    else:
        yield Diagnosis("ok", f"Version {found}.")


def data_folder(settings: Settings) -> Iterator[Diagnosis]:
    folder = settings.folder()
    try:
        # A run as root may have left folders that the server's own user cannot write to.
        for place in (folder, *(one for one in folder.iterdir() if one.is_dir() and one.name != "lost+found")):
            with TemporaryFile(dir=place, buffering=0) as file:
                file.write(b".")
    except OSError as error:
        advice = "Give it, with all that it holds, to this user, or set STOPGAP_DATA_DIR to another."
        yield Diagnosis("FAIL", f"Cannot write in {folder} ({error.strerror}). {advice}")
        return
    if (free := shutil.disk_usage(folder).free) < _GIB:
        yield Diagnosis(
            "warn", f"{folder} has only {free >> 20} MiB free for clones. Free some, or set STOPGAP_DATA_DIR."
        )
    else:
        yield Diagnosis("ok", f"{folder}, with {free // _GIB} GiB free.")


def database(settings: Settings) -> Iterator[Diagnosis]:
    yield from results_of(partial(_main_database, settings))
    with suppress(StopgapError):  # a bad setting, which has just been reported
        for queue in files_of(settings.database_url)[1:]:
            if why := damage_in(queue, thorough=True):
                yield Diagnosis("FAIL", describe(queue, why))


def _main_database(settings: Settings) -> Iterator[Diagnosis]:
    if not settings.has_database:
        yield Diagnosis("ok", "None yet. SQLite's is made in the data folder when it is needed.")
        return
    with connected(settings.database_url) as engine:
        for file in files_of(settings.database_url)[:1]:
            if why := damage_in(file, thorough=True):
                raise Damaged(describe(file, why))
            check_results(engine)
        try:
            Totals(engine).add({"readyz": 1})
        except SQLAlchemyError as error:
            yield Diagnosis(
                "FAIL", f"It takes no writes: {cause(error)}. Check its disk, and that it is not a replica."
            )
        else:
            yield Diagnosis("ok", f"{engine.url.database} ({engine.name}) takes writes, and its schema is current.")


def server(settings: Settings) -> Iterator[Diagnosis]:
    def read(name: str) -> list[Diagnosis]:
        getattr(settings, name)
        return []

    names = ("webhook_secret", "port", "sweep_interval")
    faults = [fault for name in names for fault in results_of(partial(read, name))]
    yield from faults
    if not faults:
        yield Diagnosis("ok", f"Port {settings.port}, with a webhook secret.")
