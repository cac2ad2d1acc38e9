"""Checks the removal patch of every skip in a Python project: ruff finds nothing new, and pytest the same tests.

python benchmarks/removals.py CLONE [--python VENV/bin/python] [PYTEST OPTIONS]

The clone is only read. Without --python, no tests are collected.
"""

import argparse
import gc
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from bot.flows.patching.files import TreeFiles, write_files
from bot.flows.patching.rewriting import removal
from bot.flows.scan import run_scan
from bot.flows.targets import Options, locate, target_of
from bot.rewrite.diff import patch_of
from bot.rewrite.edits import CannotRewrite, Rewrite
from bot.settings import Settings

RUFF = str(Path(sys.executable).with_name("ruff"))
_ADDRESS = re.compile(r"0x[0-9a-f]{8,}")  # of a parameter, which differs from run to run


class Patch(NamedTuple):
    place: str
    path: str
    rewrite: Rewrite

    @property
    def after(self) -> bytes:
        return self.rewrite.files[self.path].after


class Removals(NamedTuple):
    patches: list[Patch]
    refusals: Counter[str]
    together: Rewrite  # of all the skips that have a patch


def patches_of(root: Path, settings: Settings) -> Removals:
    """One for each skip, gates too, and how often each reason refused one."""
    options = Options(history=False)
    target = target_of(locate(str(root), options, settings), options)
    scan = run_scan(target, options, settings)
    files = TreeFiles(target)
    patches, refusals = [], Counter[str]()
    removed = []
    for marker in scan.markers:
        if marker.kind != "skip":
            continue
        site = marker.sites[0]
        try:
            patches.append(Patch(f"{site.path}:{site.line}", site.path, removal(target, scan, [marker], files=files)))
            removed.append(marker)
        except CannotRewrite as refusal:
            refusals[refusal.obstacles[0].why] += 1
    return Removals(patches, refusals, removal(target, scan, removed, files=files))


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
    """By file, the ids of its tests, and a line if it could not be collected. Each package has a run of its own."""
    by_package: dict[Path, list[str]] = defaultdict(list)
    for path in paths:
        package = next((up for up in Path(path).parents if (root / up / "pyproject.toml").exists()), Path())
        by_package[package].append(str(Path(path).relative_to(package)))
    env = os.environ | {"PYTHONHASHSEED": "0", "PYTHONPATH": str(root)}
    tests: dict[str, list[str]] = defaultdict(list)
    for package, own in by_package.items():
        done = subprocess.run([*pytest, *own], cwd=root / package, env=env, capture_output=True, text=True)
        for line in done.stdout.splitlines():
            if line.startswith("ERROR "):
                tests[str(package / line.split()[1])].append("ERROR")
            elif "::" in line and line.partition("::")[0].endswith(".py"):
                tests[str(package / line.partition("::")[0])].append(_ADDRESS.sub("", line))
    return tests


def changed_collections(root: Path, together: Rewrite, pytest: list[str]) -> list[str]:
    """Before, and with all the patches at once."""
    paths = [path for path in together.files if Path(path).name.startswith("test_")]
    before = collected(root, pytest, paths)
    unusable = [path for path in paths if not before[path] or "ERROR" in before[path]]
    print(f"collected: {sum(map(len, before.values()))} tests; of {len(paths)} files, none from", unusable)
    if len(unusable) == len(paths):
        sys.exit("pytest collects nothing. Install the project's dependencies for --python.")
    write_files(root, together)
    after = collected(root, pytest, paths)
    changed = [path for path in paths if before[path] != after[path]]
    return [f"{path}: {len(before[path])} tests became {len(after[path])}" for path in changed]


def main() -> None:
    parser = argparse.ArgumentParser(description="Exits 1 if a patch adds a finding or changes the collected tests.")
    parser.add_argument("clone", type=Path)
    parser.add_argument("--python", help="one that has pytest and the project's dependencies")
    args, for_pytest = parser.parse_known_args()
    gc.set_threshold(500_000)  # or half of the time goes into walking over the syntax trees that are kept
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        os.environ.update(STOPGAP_DATA_DIR=str(scratch / "data"), GITHUB_API_URL="http://127.0.0.1:0")
        root = scratch / "project"
        subprocess.run(["git", "clone", "--quiet", "--shared", args.clone, root], check=True)
        patches, refusals, together = patches_of(root, Settings(os.environ))
        print(f"{len(patches)} patches, {refusals.total()} refusals")
        for why, count in refusals.most_common():
            print(f"{count:5} {why}")
        in_python = [patch for patch in patches if patch.path.endswith(".py")]
        faults = new_findings(root, in_python, scratch / "ruff")
        print(f"ruff: {len(faults)} new findings in {len(in_python)} patches", *faults, sep="\n", flush=True)
        if args.python:
            pytest = [args.python, "-m", "pytest", "--collect-only", "-q", "--assert=plain", *for_pytest]
            changed = changed_collections(root, together, pytest)
            print(f"pytest: {len(changed)} files collect other tests", *changed, sep="\n")
            faults += changed
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
