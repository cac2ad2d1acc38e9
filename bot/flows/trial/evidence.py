"""A trial's results as one run of evidence: a folder of reports, and the manifest of a probe."""

import shutil
import uuid
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from bot.flows.evidence.intake import Run, add_batch, read_batch
from bot.flows.trial.entrants import Entrant
from bot.flows.trial.rounds import failure_of
from bot.languages import masks_failures
from bot.results.cases import write_junit
from bot.results.manifest import Manifest, write_manifest
from bot.results.reading import File
from bot.settings import Settings


class Evidence:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._id = f"trial-{uuid.uuid4().hex[:16]}"
        self._reports = 0
        folder.mkdir()

    def keep(self, report: bytes) -> None:
        """The same bytes count once, so each report gets a line of its own."""
        self._reports += 1
        name = f"{self._id}-{self._reports}"
        if report.rstrip().endswith(b">"):
            report += f"\n<!-- {name} -->\n".encode()
        (self._folder / f"{name}.xml").write_bytes(report)

    def store(
        self, entrants: Sequence[Entrant], run: Run, settings: Settings, now: datetime, save: Path | None
    ) -> bool:
        """False if no test has run."""
        probed = {one.marker.id: one.named for one in entrants if _was_probed(one)}
        if not any(one.passes or one.failure for one in entrants):
            return False
        # A crash with no name to report it under is a probed test with no result, which blocks the proof as well.
        if crashes := [failure_of(one.sample, one.failure) for one in entrants if one.has_crashed and one.sample]:
            self.keep(write_junit(crashes))
        (self._folder / "probe.json").write_bytes(write_manifest(Manifest(probed)))
        if save:
            shutil.copytree(self._folder, save, dirs_exist_ok=True)
        run = replace(run, id=self._id)
        files = (File(file.name, file.read_bytes()) for file in sorted(self._folder.iterdir()))
        add_batch(read_batch(files, run), run, settings, now)
        return True


def _was_probed(one: Entrant) -> bool:
    """A probed test with no result blocks the proof for weeks. One that the command leaves out must not."""
    if one.failure or (one.present and masks_failures(one.marker.name)):
        return True
    return bool(one.passes) and all(selector in one.present for selector in one.selectors if selector.required)
