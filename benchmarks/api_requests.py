"""What a sweep costs in requests, on the stand-in. docs/benchmarks.md has the method and the figures.

python -m benchmarks.api_requests [--tickets 10 100 1000] [--as actions app] [--limit 1000]
"""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from bot.flows.sweeping.report import Request, SweepReport
from bot.flows.sweeping.sweep import sweep
from bot.flows.targets import Options
from bot.github import client, tokens
from bot.settings import Settings
from tests.support.estate import allowed, populate, unserved
from tests.support.hub import APP_ID, Hub
from tests.support.hub_http import serve
from tests.support.repos import Code

_MOST_RUNS = 30


def measure(hub: Hub, folder: Path, tickets: int, credential: str, limit: int) -> bool:
    code, repo = Code(folder / "widget"), hub.repo("acme/widget")
    populate(repo, code, tickets)
    env = {"GITHUB_API_URL": hub.url} | _credentials(hub, credential)
    client.clock, client.pause = lambda: hub.now.timestamp(), lambda seconds: hub.wait(seconds=seconds)
    hub.budget = limit

    def run(data: str) -> SweepReport:
        tokens._minted.clear()  # as in a new process
        hub.requests.clear()
        hub.counted.clear()
        hub.points = 0
        settings = Settings(env | {"STOPGAP_DATA_DIR": str(folder / data)})
        return sweep(Request(str(code.path), Options(repo="acme/widget"), apply=True), settings, hub.now)

    runs, spent, writes = 0, 0, Counter[str]()
    while run(f"empty-{runs}").steps and runs < _MOST_RUNS:
        runs += 1
        spent += len(hub.counted)
        writes.update(line for line in hub.writes if not line.endswith(f"/issues/{repo.dashboard.number}"))
        hub.wait(hours=1)
    cold, points, repeated = len(hub.counted), hub.points, writes.total() - len(writes)
    hub.wait(days=1)
    is_quiet = not run(f"empty-{runs}").steps
    cells = (runs, spent, writes.total(), repeated, cold, points, len(hub.counted), allowed(tickets))
    print(f"| {tickets:,} | {credential} |", *(f"{cell:,} |" for cell in cells))
    return is_quiet and not repeated and not unserved(repo) and max(cold, len(hub.counted)) <= allowed(tickets)


def _credentials(hub: Hub, credential: str) -> dict[str, str]:
    if credential == "token":
        return {"GITHUB_TOKEN": "bot-token"}
    if credential == "actions":
        return {"GITHUB_TOKEN": "actions-token"}
    key = rsa.generate_private_key(65537, 2048)
    pem = serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
    hub.public_key = key.public_key()
    return {"STOPGAP_APP_ID": APP_ID, "STOPGAP_PRIVATE_KEY": key.private_bytes(*pem).decode()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tickets", type=int, nargs="+", default=[10, 100, 1000])
    parser.add_argument("--as", dest="credentials", choices=["actions", "token", "app"], nargs="+", default=["actions"])
    parser.add_argument("--limit", type=int, default=1000, help="requests an hour")
    args, met = parser.parse_args(), []
    print("| Tickets | As | Runs | Their requests | Writes | Repeated | Quiet | Points | With a database | Target |")
    for tickets in args.tickets:
        for credential in args.credentials:
            with tempfile.TemporaryDirectory() as folder, serve(Hub()) as hub:
                met.append(measure(hub, Path(folder), tickets, credential, args.limit))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
