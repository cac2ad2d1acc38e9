"""Compares the dead tests of Python's version with those of ruff's UP036, and tries their patches on a copy.

python -m benchmarks.versions_python REPOSITORY [--python PATH] [--tests PATH...]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from bot.evidence.floors import read_floors
from bot.flows.patching.files import write_files
from bot.flows.patching.rewriting import removal
from bot.flows.scan import run_scan
from bot.flows.targets import Options, locate, target_of
from bot.settings import Settings

TOOLS = Path(sys.executable).parent
DEAD = ("removable", "narrowable")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--python", help="one that can run the project's tests: they run before and after the patch")
    parser.add_argument("--tests", nargs="*", default=[], help="to run besides the test files that the patch touches")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["STOPGAP_DATA_DIR"] = f"{folder}/data"
        copy = Path(folder, "copy")
        output(["git", "clone", "--quiet", "--shared", args.repository.resolve(), copy], Path(folder))
        faults = compare(copy, args.python, args.tests)
    print(*faults or ["No fault."], sep="\n")
    sys.exit(bool(faults))


def compare(root: Path, python: str | None, tests: list[str]) -> list[str]:
    options, settings = Options(history=False, repo="acme/widget"), Settings(os.environ)
    target = target_of(locate(str(root), options, settings), options)
    scan = run_scan(target, options, settings)
    oldest = read_floors(target).at("module.py", "")["python"]
    print(f"Python {oldest.minimum} ({oldest.place})")
    version = "py" + "".join(oldest.minimum.split(".")[:2])

    sweep = [TOOLS / "stopgap", "sweep", "--offline", "--no-history", "--format", "json", "--repo", "acme/widget"]
    verdicts = {marker["id"]: marker for marker in json.loads(output(sweep, root))["markers"]}
    markers = {f"{one.sites[-1].path}:{one.sites[-1].line}": one for one in scan.markers if one.version_test}
    of_ruff = {f"{one['filename']}:{one['location']['row']}" for one in ruff(root, "UP036", version)}
    dead = {place: marker for place, marker in markers.items() if verdicts[marker.id]["verdict"] in DEAD}
    print(f"{len(markers)} version tests: {dict(Counter(verdicts[marker.id]['verdict'] for marker in dead.values()))}")
    print(f"ruff reports {len(of_ruff)}, and {len(of_ruff & dead.keys())} of those are dead here too")
    for place in sorted(of_ruff & markers.keys() - dead.keys()):
        print(f"  stays  {place}: {verdicts[markers[place].id]['reason']}")
    for place in sorted(dead.keys() - of_ruff):
        print(f"  beyond {place}: {verdicts[dead[place].id]['verdict']}, {dead[place].version_test.condition.text}")
    faults = [f"No marker at {place}" for place in sorted(of_ruff - markers.keys())]

    findings = lint(root, version)
    write_files(root, removal(target, scan, list(dead.values())))
    print(output(["git", "diff", "--shortstat"], root).strip())
    touched = output(["git", "diff", "--name-only"], root).splitlines()
    for path in touched:
        with warnings.catch_warnings(action="ignore"):
            compile((root / path).read_bytes(), path, "exec")
    faults += [f"New finding: {finding}" for finding in lint(root, version) - findings]
    if python:
        faults += changed_results(root, python, [path for path in touched if "test_" in path] + tests)
    return faults


def changed_results(root: Path, python: str, tests: list[str]) -> list[str]:
    after = results(root, python, tests)
    output(["git", "checkout", "--quiet", "."], root)
    before = results(root, python, tests)
    print(f"Tests before: {dict(Counter(before.values()))}. After: {dict(Counter(after.values()))}")
    if "passed" not in before.values():
        return ["No test passed before the patch, so the run shows nothing."]
    names = sorted(before.keys() | after.keys())
    return [
        f"{name}: {before.get(name)}, then {after.get(name)}" for name in names if before.get(name) != after.get(name)
    ]


def results(root: Path, python: str, tests: list[str]) -> dict[str, str]:
    report = root.parent / "report.xml"
    report.unlink(missing_ok=True)
    subprocess.run([python, "-B", "-m", "pytest", f"--junitxml={report}", *tests], cwd=root, capture_output=True)
    found = {}
    for case in ElementTree.parse(report).iter("testcase"):
        outcomes = [child.tag for child in case if child.tag in ("failure", "error", "skipped")]
        found[f"{case.get('classname')}.{case.get('name')}"] = next(iter(outcomes), "passed")
    return found


def lint(root: Path, version: str) -> Counter[str]:
    """With no line numbers, since a patch moves lines."""
    found = ruff(root, "F", version)
    return Counter(f"{one['filename']}: {one['code']} {one['message'].partition(' from line ')[0]}" for one in found)


def ruff(root: Path, rules: str, version: str) -> list[dict]:
    command = [TOOLS / "ruff", "check", "--isolated", "--no-cache", "--exit-zero", "--output-format", "json"]
    if rules == "UP036":  # a project silences it just where it has dead branches
        command.append("--ignore-noqa")
    found = json.loads(output([*command, "--select", rules, "--target-version", version], root))
    own = [one for one in found if one["code"].startswith(rules)]
    return [{**one, "filename": str(Path(one["filename"]).relative_to(root))} for one in own]


def output(command: list[str | Path], folder: Path) -> str:
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


if __name__ == "__main__":
    main()
