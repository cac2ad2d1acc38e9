"""The checks of `stopgap doctor`. None writes on GitHub, and none repeats a secret."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from bot.diagnosis import Diagnosis
from bot.flows.doctor import app, host, repository
from bot.flows.doctor.results import results_of
from bot.settings import Settings
from bot.trackers.catalogue import TRACKERS


def examine(where: str | None, settings: Settings) -> Iterator[tuple[str, Diagnosis]]:
    failed: set[str] = set()

    def run(topic: str, check: Callable[[], Iterable[Diagnosis]], *needs: str) -> Iterator[tuple[str, Diagnosis]]:
        if lacking := [need for need in needs if need in failed]:
            yield topic, Diagnosis("skip", f"Mend the {lacking[0]} first.")
            return
        for result in results_of(check):
            if result.status == "FAIL":
                failed.add(topic)
            yield topic, result

    yield from run("git", host.git)
    yield from run("data folder", partial(host.data_folder, settings))
    yield from run("database", partial(host.database, settings))
    yield from run("credentials", partial(app.credentials, settings))
    if settings.names_app:
        yield from run("server", partial(host.server, settings))
        registered = app.AppOnRecord(settings)
        yield from run("permissions", registered.permissions, "credentials")
        yield from run("events", registered.events, "credentials")
        yield from run("webhook", registered.webhook, "credentials")
        yield from run("deliveries", registered.deliveries, "credentials")
        yield from run("installations", registered.installations, "credentials")
    for tracker in TRACKERS:
        yield from run(tracker.NAME, partial(tracker.diagnose, settings))
    subject = repository.CheckedRepository(where, settings)
    yield from run("repository", subject.access, "git", "credentials")
    if subject.is_remote:
        yield from run("config", subject.config, "git", "credentials", "repository")
    else:
        yield from run("config", subject.config, "git")
