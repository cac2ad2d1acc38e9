"""Times the HTML report of 10,000 markers in headless Chromium: `python -m benchmarks.report`."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import CDPSession

from tests.support.browser import chromium, opened
from tests.support.repos import Code, macro

MARKERS, RUNS = 10_000, 3
ACTIONS = {
    "search": "search.value = 'issue_77'; search.dispatchEvent(new Event('input'))",
    "clear the search": "search.value = ''; search.dispatchEvent(new Event('input'))",
    "filter": "verdict.value = 'unknown'; verdict.dispatchEvent(new Event('input'))",
    "sort by place": "document.querySelector('[data-sort=where]').click()",
    "open a row": "document.querySelector('.row button').click()",
}
# Until the frame after the one that shows the result.
PAINTED = "await new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def write_report(folder: Path) -> Path:
    code, report = Code(folder / "big"), folder / "report.html"
    for year in range(10):
        numbers = range(1 + year * MARKERS // 10, 1 + (year + 1) * MARKERS // 10, 10)
        files = {
            f"src/part{n % 37}/file{n}.cpp": "".join(macro(f"WORKAROUND_ISSUE_{n + k}", k) for k in range(10))
            for n in numbers
        }
        code.commit(files, f"{2015 + year}-03-01")
    command = [sys.executable, "-c", "from bot.cli import main; main()", "scan", str(code.path), "--rev", "HEAD"]
    command += ["--repo", "acme/big", "--format", "html"]
    for name in ("cold", "cached"):
        start, before = time.perf_counter(), os.times()
        done = subprocess.run(
            command, env=os.environ | {"STOPGAP_DATA_DIR": str(folder)}, check=True, capture_output=True
        )
        cpu = sum(os.times()[2:4]) - sum(before[2:4])
        print(
            f"write, {name}: {time.perf_counter() - start:.1f} s ({cpu:.1f} s of CPU), {len(done.stdout) / 1e6:.1f} MB"
        )
    report.write_bytes(done.stdout)
    return report


def cpu_time(session: CDPSession) -> float:
    """Of the page's main thread, in milliseconds. Other work on the machine disturbs it less than the clock."""
    metrics = session.send("Performance.getMetrics")["metrics"]
    return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")


def main() -> None:
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in ("load", *ACTIONS)}
    with tempfile.TemporaryDirectory() as folder, chromium(shutil.which("chromium")) as browser:
        report = write_report(Path(folder))
        for _ in range(RUNS):
            with opened(browser, report) as page:
                session = page.context.new_cdp_session(page)
                session.send("Performance.enable")
                for name, action in {"load": "", **ACTIONS}.items():
                    start, before = time.perf_counter(), cpu_time(session)
                    if name == "load":
                        page.reload()
                    page.evaluate(f"async () => {{ {action}; {PAINTED} }}")
                    times[name].append((1000 * (time.perf_counter() - start), cpu_time(session) - before))
                assert page.inner_text("#count") == f"{MARKERS * 9 // 10:,} markers."
    for name, taken in times.items():
        clock, cpu = map(statistics.median, zip(*taken, strict=True))
        print(f"{name}: {clock:.0f} ms ({cpu:.0f} ms of CPU)")
    print(f"load average: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
