"""Draws docs/report.png from a made-up repository and the GitHub stand-in: `python -m tests.support.picture`."""

import os
import random
import shutil
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.support.browser import chromium, opened
from tests.support.hub import Hub
from tests.support.hub_http import serve
from tests.support.repos import Code, macro

PARTS = ("conv", "pool", "gemm", "norm", "reduce", "softmax")
FAULTS = ("SLOW_TILES", "ODD_STRIDE", "HALF_PRECISION")
TITLES = ("Wrong result with odd strides", "The compiler hangs at -O3", "NaN in half precision", "Large tiles time out")
GPUS = ("gfx90a", "gfx942", "gfx1100")
CODEOWNERS = "/src/ @acme/kernels\n/test/ @acme/qa\n"


def grow(code, repo):
    """Six years in which markers come, and some go."""
    chance, live, now = random.Random(4), {}, datetime.now(UTC)
    for month in range(72):
        files = {"CODEOWNERS": CODEOWNERS}
        for number in range(100 + 9 * month, 100 + 9 * month + chance.choice([0, 1, 1, 2])):
            part = chance.choice(PARTS)
            if chance.random() < 0.3:
                path = f"test/{part}_{number}.cpp"
                files[path] = f'TEST({part.title()}, Large) {{\n  GTEST_SKIP() << "Hangs, see #{number}";\n}}\n'
            else:
                name = f"{part.upper()}_{chance.choice(FAULTS)}" if chance.random() < 0.2 else f"ISSUE_{number}"
                files[path := f"src/{part}/kernel_{number}.cpp"] = macro(
                    f"WORKAROUND_{name}", int(chance.random() > 0.12)
                )
            live[path] = number
        if len(old := sorted(live.keys() - files.keys())) > 4 and chance.random() < 0.55:
            files[path := chance.choice(old)] = None
            del live[path]
        code.commit(files, f"{now - timedelta(days=30 * (72 - month)):%Y-%m-%d}")
    for number in live.values():
        issue = repo.issue(number, title=f"{TITLES[number % len(TITLES)]} on {GPUS[number % len(GPUS)]}")
        if chance.random() < 0.35:
            issue.close()


def main():
    with tempfile.TemporaryDirectory() as folder, serve(Hub()) as hub:
        code, report = Code(Path(folder, "widget")), Path(folder, "report.html")
        hub.now = datetime.now(UTC)
        grow(code, hub.repo("acme/widget"))
        code.git("remote", "add", "origin", "https://github.com/acme/widget")
        env = {
            "PATH": os.environ["PATH"],
            "GITHUB_API_URL": hub.url,
            "GITHUB_TOKEN": "bot-token",
            "STOPGAP_DATA_DIR": folder,
        }
        command = [sys.executable, "-c", "from bot.cli import main; main()", "sweep", "--format", "html"]
        report.write_bytes(subprocess.run(command, cwd=code.path, env=env, check=True, stdout=subprocess.PIPE).stdout)
        with chromium(shutil.which("chromium")) as browser, opened(browser, report, 1200, 1720) as page:
            page.screenshot(path="docs/report.png")


if __name__ == "__main__":
    main()
