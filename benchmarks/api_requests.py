"""What a sweep costs in requests, on the stand-in. docs/benchmarks.md has the method and the figures.

python -m benchmarks.api_requests [--tickets 10 100 1000] [--as token app]
"""

import argparse
import sys
import tempfile
from pathlib import Path

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from bot.flows.sweeping.report import Request, SweepReport
from bot.flows.sweeping.sweep import sweep
from bot.flows.targets import Options
from bot.github import client, tokens
from bot.settings import Settings
from tests.support.estate import allowed, populate
from tests.support.hub import APP_ID, Hub
from tests.support.hub_http import serve
from tests.support.repos import Code


def measure(hub: Hub, folder: Path, tickets: int, credential: str) -> bool:
    code = Code(folder / "widget")
    populate(hub.repo("acme/widget"), code, tickets)
    env = {"GITHUB_API_URL": hub.url, "STOPGAP_DATA_DIR": str(folder / "data")} | _credentials(hub, credential)
    client.clock, client.pause = lambda: hub.now.timestamp(), lambda seconds: hub.wait(seconds=seconds)

    def run(env: dict[str, str]) -> tuple[SweepReport, int, int, int]:
        """With the requests that count, all of them, and the writes."""
        tokens._minted.clear()  # as in a new process
        hub.requests.clear()
        hub.counted.clear()
        report = sweep(Request(str(code.path), Options(repo="acme/widget"), apply=True), Settings(env), hub.now)
        return report, len(hub.counted), len(hub.requests), len(hub.writes)

    first = 0
    while True:  # writes and searches are paced, so a large repository takes several sweeps
        _, counted, _, writes = run(env)
        if not writes:
            break
        first += counted
        hub.wait(hours=1)
    _, cold, _, _ = run(env | {"STOPGAP_DATA_DIR": str(folder / "empty")})
    hub.wait(days=1)
    _, later, sent, later_writes = run(env)
    print(f"| {tickets:,} | {credential} | {first:,} | {cold:,} | {counted} | {later} | {sent} | {allowed(tickets)} |")
    return max(counted, later) <= allowed(tickets) and not later_writes


def _credentials(hub: Hub, credential: str) -> dict[str, str]:
    if credential == "token":
        return {"GITHUB_TOKEN": "bot-token"}
    key = rsa.generate_private_key(65537, 2048)
    pem = serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
    hub.public_key = key.public_key()
    return {"STOPGAP_APP_ID": APP_ID, "STOPGAP_PRIVATE_KEY": key.private_bytes(*pem).decode()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tickets", type=int, nargs="+", default=[10, 100, 1000])
    parser.add_argument("--as", dest="credentials", choices=["token", "app"], nargs="+", default=["token", "app"])
    args, met = parser.parse_args(), []
    print("| Tickets | As | First sweeps | Cold | Warm | A day later | With 304s | Target |")
    for tickets in args.tickets:
        for credential in args.credentials:
            with tempfile.TemporaryDirectory() as folder, serve(Hub()) as hub:
                met.append(measure(hub, Path(folder), tickets, credential))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
