"""What a trial's job uploads, made without running a test."""

from bot.flows.evidence.trials import artifact_name
from bot.results import bundle
from bot.results.packing import pack
from bot.results.records import ReportEntry, Result
from tests.support.hub_actions import zipped
from tests.support.workflows import upload


def upload_trial(hub, run, platform, *outcomes, commit=None):
    """One report of gtest's Conv.Large for each outcome."""
    packed = [pack([Result("Conv", "Large", outcome)]) for outcome in outcomes]
    tested = commit or run.commit
    entries = [ReportEntry("run", platform, "", tested, "", hub.now, hub.now, one.digest) for one in packed]
    id = str(next(hub.ids))
    data = bundle.write_bundle(bundle.of_one_trial(id, entries, {one.digest: one for one in packed}))
    upload(hub, run, artifact_name(platform, run.attempt, id), zipped({bundle.FILE: data}))
