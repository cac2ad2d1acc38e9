"""Checks the removal patch of every skip in a Python project: ruff finds nothing new, and pytest the same tests.

python benchmarks/removals.py CLONE [--python VENV/bin/python] [PYTEST OPTIONS]

The clone is only read. Without --python, no tests are collected.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from bot.flows.patching.files import TreeFiles
from bot.flows.patching.rewriting import removal
from bot.flows.scan import run_scan
from bot.flows.targets import Options, locate, target_of
from bot.rewrite.diff import patch_of
from bot.rewrite.edits import CannotRewrite, Rewrite
from bot.settings import Settings

RUFF = str(Path(sys.executable).with_name("ruff"))


class Patch(NamedTuple):
    place: str
    path: str
    rewrite: Rewrite

    @property
    def after(self) -> bytes:
        return self.rewrite.files[self.path].after


def patches_of(root: Path, settings: Settings) -> tuple[list[Patch], Counter[str]]:
    """One for each skip, gates too, and how often each reason refused one."""
    options = Options(history=False)
    target = target_of(locate(str(root), options, settings), options)
    scan = run_scan(target, options, settings)
    files = TreeFiles(target)
    patches, refusals = [], Counter[str]()
    for marker in scan.markers:
        if marker.kind != "skip":
            continue
        site = marker.sites[0]
        try:
            patches.append(Patch(f"{site.path}:{site.line}", site.path, removal(target, scan, [marker], files=files)))
        except CannotRewrite as refusal:
            refusals[refusal.obstacles[0].why] += 1
    return patches, refusals


def new_findings(root: Path, patches: list[Patch], scratch: Path) -> list[str]:
    """Each patch is applied by git to its own copy of its file, and one run of ruff reads them all."""
    copies = {f"before/{patch.path}": patch.path for patch in patches}
    copies |= {f"{number}/{patch.path}": patch.path for number, patch in enumerate(patches)}
    for copy, path in copies.items():
        (scratch / copy).parent.mkdir(parents=True, exist_ok=True)
        (scratch / copy).write_bytes((root / path).read_bytes())
    for number, patch in enumerate(patches):
        subprocess.run(["git", "apply"], input=patch_of(patch.rewrite), cwd=scratch / str(number), check=True)
        if (scratch / str(number) / patch.path).read_bytes() != patch.after:
            sys.exit(f"{patch.place}: the printed patch and --write differ")
    command = [RUFF, "check", "--isolated", "--no-cache", "--select", "F", "--exit-zero", "--output-format", "json"]
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for finding in json.loads(subprocess.check_output([*command, "."], cwd=scratch)):
        message = finding["message"].partition(" from line")[0]
        found[Path(finding["filename"]).relative_to(scratch).as_posix()][f"{finding['code']} {message}"] += 1
    return [
        f"{patch.place}: {finding}"
        for number, patch in enumerate(patches)
        for finding in found[f"{number}/{patch.path}"] - found[f"before/{patch.path}"]
    ]


def collected(root: Path, pytest: list[str], paths: list[str]) -> dict[str, list[str]]:
    """By file, the ids of its tests, and a line if it could not be collected."""
    env = os.environ | {"PYTHONHASHSEED": "0", "PYTHONPATH": str(root)}
    output = subprocess.run([*pytest, *paths], cwd=root, env=env, capture_output=True, text=True).stdout
    tests: dict[str, list[str]] = defaultdict(list)
    for line in output.splitlines():
        if line.startswith("ERROR "):
            tests[line.split()[1]].append("ERROR")
        elif "::" in line and line.partition("::")[0].endswith(".py"):
            tests[line.partition("::")[0]].append(line)
    return tests


def changed_collections(root: Path, patches: list[Patch], pytest: list[str]) -> list[str]:
    """A test file's patched versions stand beside it under other names, so one run collects them all."""
    is_a_test = [patch for patch in patches if Path(patch.path).name.startswith("test_")]
    originals = sorted({patch.path for patch in is_a_test})
    before = collected(root, pytest, originals)
    unusable = [path for path in originals if not before[path] or "ERROR" in before[path]]
    print(f"collected: {sum(map(len, before.values()))} tests; of {len(originals)} files, none from {len(unusable)}")
    if len(unusable) == len(originals):
        sys.exit("pytest collects nothing. Install the project's dependencies for --python.")
    copies = {f"{patch.path.removesuffix('.py')}_{number}.py": patch for number, patch in enumerate(is_a_test)}
    for copy, patch in copies.items():
        (root / copy).write_bytes(patch.after)
    after: dict[str, list[str]] = defaultdict(list)
    names = list(copies)
    for first in range(0, len(names), 50):  # all at once would take gigabytes
        after |= collected(root, pytest, names[first : first + 50])
    changed = []
    for copy, patch in copies.items():
        (root / copy).unlink()
        renamed = [
            line.replace(copy, patch.path).replace(Path(copy).stem, Path(patch.path).stem) for line in after[copy]
        ]
        if renamed != before[patch.path]:
            changed.append(f"{patch.place}: {len(before[patch.path])} tests became {len(renamed)}")
    shared = [patch for patch in patches if patch not in is_a_test]
    return changed + [patch.place for patch in shared if _changes_its_folder(root, patch, pytest, before)]


def _changes_its_folder(root: Path, patch: Patch, pytest: list[str], before: dict[str, list[str]]) -> bool:
    """A conftest.py or a helper is patched in place, and the test file with skips that is nearest to it collected."""
    usable = [path for path, tests in before.items() if tests and "ERROR" not in tests]
    nearest = max(usable, key=lambda path: (len(os.path.commonpath([path, patch.path])), -len(before[path])))
    (root / patch.path).write_bytes(patch.after)
    try:
        return collected(root, pytest, [nearest])[nearest] != before[nearest]
    finally:
        (root / patch.path).write_bytes(patch.rewrite.files[patch.path].before)


def main() -> None:
    parser = argparse.ArgumentParser(description="Exits 1 if a patch adds a finding or changes the collected tests.")
    parser.add_argument("clone", type=Path)
    parser.add_argument("--python", help="one that has pytest and the project's dependencies")
    args, for_pytest = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        os.environ.update(STOPGAP_DATA_DIR=str(scratch / "data"), GITHUB_API_URL="http://127.0.0.1:0")
        root = scratch / "project"
        subprocess.run(["git", "clone", "--quiet", "--shared", args.clone, root], check=True)
        patches, refusals = patches_of(root, Settings(os.environ))
        print(f"{len(patches)} patches, {refusals.total()} refusals")
        for why, count in refusals.most_common():
            print(f"{count:5} {why}")
        in_python = [patch for patch in patches if patch.path.endswith(".py")]
        faults = new_findings(root, in_python, scratch / "ruff")
        print(f"ruff: {len(faults)} new findings in {len(in_python)} patches", *faults, sep="\n", flush=True)
        if args.python:
            pytest = [args.python, "-m", "pytest", "--collect-only", "-q", "--assert=plain", *for_pytest]
            changed = changed_collections(root, in_python, pytest)
            print(f"pytest: {len(changed)} patches change what is collected", *changed, sep="\n")
            faults += changed
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
