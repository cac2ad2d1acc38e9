"""Removes all that compilers' minimums make dead in a clone, and has g++ and clang++ preprocess it before and after.

python benchmarks/versions_c.py cccl|math CLONE [--sample 30] [--seed 1] [--minimum NAME=VERSION]

The clone is not changed. A minimum above the installed compiler's version should make files differ.
docs/benchmarks.md has the figures.
"""

import argparse
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from bot.assess import assess
from bot.assess.facts import Facts
from bot.evidence.floors import read_floors
from bot.flows.patching.groups import remove_group
from bot.flows.scan import run_scan
from bot.flows.targets import Options, locate, target_of
from bot.model import Marker
from bot.settings import Settings

COMPILERS = ("g++", "clang++")
# Removing a line moves those below it.
FLAGS = ["-x", "c++", "-std=c++17", "-w", "-D__LINE__=0", "-D__DATE__=0", "-D__TIME__=0"]


@dataclass(frozen=True)
class Project:
    minimums: tuple[str, ...]
    includes: tuple[str, ...]


PROJECTS = {
    # docs/cccl/3.0_migration_guide.rst, "Platform support"
    "cccl": Project(
        ("gcc=7", "clang=14", "msvc=1920", "cuda=12.0"),
        ("libcudacxx/include", "libcudacxx/test/support", "thrust", "cub", "cudax/include", "c2h/include"),
    ),
    # README.md, "Supported Compilers". Visual Studio 2015 is MSVC 19.0.
    "math": Project(("gcc=5", "clang=5", "msvc=19.0"), ("include", "include_private", "test")),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", choices=PROJECTS)
    parser.add_argument("clone")
    parser.add_argument("--sample", type=int, default=30, help="how many of the removable ones to list")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--minimum", action="append", default=[])
    arguments = parser.parse_args()
    project = PROJECTS[arguments.project]

    options = Options(history=False, minimums=(*project.minimums, *arguments.minimum))
    settings = Settings(dict(os.environ))
    target = target_of(locate(arguments.clone, options, settings), options)
    scan = run_scan(target, options, settings)
    facts = Facts(scan, datetime.now(UTC), floors=read_floors(target))
    items = [item for item in assess(facts) if is_of_compilers(item.marker)]
    for (kind, verdict), number in sorted(Counter((item.marker.kind, item.verdict) for item in items).items()):
        print(f"{number:5} {kind} {verdict}")
    removable = [item.marker for item in items if item.verdict == "removable"]
    for marker in random.Random(arguments.seed).sample(removable, min(arguments.sample, len(removable))):
        print(f"drawn: {marker.sites[0].path}:{marker.sites[0].line}: {marker.sites[0].code}")

    group = remove_group(target, scan, [item for item in items if item.has_proven_patch])
    for path, line, why in (obstacle for refusal in group.refused for obstacle in refusal.obstacles):
        print(f"refused: {path}:{line}: {why}")
    patched = {path: change.after for path, change in group.rewrite.files.items()}
    with_an_if = {item.marker.sites[0].path for item in group.removed if item.marker.kind == "version"}
    print(f"{len(patched)} files change, {len(with_an_if & patched.keys())} of them in an #if")
    results = compare(Path(arguments.clone), {path: patched[path] for path in with_an_if & patched.keys()}, project)
    for result, number in sorted(results.items()):
        print(f"{number:5} {result}")
    return int(any("differs" in result for result in results))


def is_of_compilers(marker: Marker) -> bool:
    return marker.version_test is not None and marker.version_test.ecosystem in ("c", "lit")


def compare(clone: Path, patched: dict[str, bytes], project: Project) -> Counter[str]:
    with tempfile.TemporaryDirectory() as folder:
        copy, stubs = Path(folder, "tree"), Path(folder, "stubs")
        shutil.copytree(clone, copy, symlinks=True, ignore=shutil.ignore_patterns(".git", "doc", "docs"))
        search = [*(f"-I{copy / include}" for include in project.includes), "-idirafter", str(stubs)]
        commands = {
            (compiler, path): [compiler, *FLAGS, *search, str(copy / path)]
            for path in sorted(patched)
            for compiler in COMPILERS
        }
        before = {key: preprocessed(command, stubs) for key, command in commands.items()}
        for path, data in patched.items():
            (copy / path).write_bytes(data)
        results: Counter[str] = Counter()
        for (compiler, path), command in commands.items():
            if before[compiler, path] is None:
                results[f"{compiler} cannot preprocess"] += 1
            elif before[compiler, path] == preprocessed(command, stubs):
                results[f"{compiler} gives the same"] += 1
            else:
                results[f"{compiler} differs: {path}"] += 1
        print(f"{sum(file.is_file() for file in stubs.rglob('*'))} missing headers were taken to be empty")
        return results


def preprocessed(command: list[str], stubs: Path) -> int | None:
    """A hash of the output's words. A header that is not installed, such as CUDA's, gets an empty stand-in."""
    while True:
        done = subprocess.run([*command, "-E", "-P"], capture_output=True, text=True, errors="replace", check=False)
        if not done.returncode:
            return hash(tuple(done.stdout.split()))
        missing = re.search(r"fatal error: '?(\w[\w./+-]*?)(?:' file not found|: No such file)", done.stderr)
        if not missing or ".." in missing[1] or (stubs / missing[1]).exists():
            return None
        (stubs / missing[1]).parent.mkdir(parents=True, exist_ok=True)
        (stubs / missing[1]).touch()


if __name__ == "__main__":
    sys.exit(main())
