"""Prints how many of the pure packages' branches a run of coverage.py saw taken, and fails if too few.

coverage.py's own `fail_under` counts statements too, which flatters the figure.
"""

import json
import sys
import tomllib
from pathlib import Path

LEAST = 0.9


def pure_packages():
    """Those that import-linter keeps from the outside world."""
    settings = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())
    (contract,) = (one for one in settings["tool"]["importlinter"]["contracts"] if "pure packages" in one["name"])
    return sorted(contract["source_modules"])


def branches_of(packages, files):
    """How many were taken, and how many there are."""
    prefixes = tuple(package.replace(".", "/") + end for package in packages for end in ("/", ".py"))
    summaries = [file["summary"] for path, file in files.items() if path.startswith(prefixes)]
    return sum(one["covered_branches"] for one in summaries), sum(one["num_branches"] for one in summaries)


def main(report):
    files, packages = json.loads(Path(report).read_text())["files"], pure_packages()
    for package in packages:
        _print_row(package, *branches_of([package], files))
    taken, total = branches_of(packages, files)
    _print_row("all branches", taken, total)
    if not total or taken / total < LEAST:
        sys.exit(f"error: that is below {LEAST:.0%}. `.venv/bin/coverage report -m` lists what no quick test reaches.")


def _print_row(name, taken, total):
    if total:
        print(f"{name:<16}{taken:>6} of {total:>5}{taken / total:>8.1%}")


if __name__ == "__main__":
    main(sys.argv[1])
