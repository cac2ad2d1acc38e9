"""The fault run at full length. docs/benchmarks.md has the method and the figures.

python -m benchmarks.faults sqlite|postgres [--events 1000] [--seed 1]
"""

import argparse
import sys
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path

from tests.support.fault_run import FaultRun
from tests.support.fleet import fleet_of
from tests.support.hub import Hub
from tests.support.hub_http import serve
from tests.support.postgres import running_postgres

ALLOWED_TAKEOVER = 60  # seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", choices=["sqlite", "postgres"])
    parser.add_argument("--events", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    args, began = parser.parse_args(), time.monotonic()
    with (
        tempfile.TemporaryDirectory() as folder,
        running_postgres() if args.database == "postgres" else nullcontext() as postgres,
        serve(Hub()) as hub,
        fleet_of(hub, Path(folder), postgres.new_database() if postgres else f"sqlite:///{folder}/db") as fleet,
    ):
        run = FaultRun(fleet, postgres, repositories=25, seed=args.seed)
        run.run(args.events, kills=10)
        lost, repeated = run.lost(), run.repeated()
    print(f"{len(run.accepted)} events and {len(hub.writes)} writes in {time.monotonic() - began:.0f} s")
    print(", ".join(f"{name}: {times}" for name, times in sorted(run.counts.items())))
    print("Taken over after", " and ".join(f"{seconds:.0f} s" for seconds in run.takeovers))
    print(f"Lost: {lost or 'none'}. Written twice: {repeated or 'none'}.")
    sys.exit(bool(lost or repeated or max(run.takeovers) > ALLOWED_TAKEOVER))


if __name__ == "__main__":
    main()
