"""Times `stopgap scan` as a whole process. docs/benchmarks.md has the method and the figures.

python benchmarks/scan.py speed CLONE [--rev REV] [SCAN OPTIONS]
python benchmarks/scan.py scale
"""

import argparse
import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

GREP_WORDS = ["WORKAROUND", "SKIP_IF", "GTEST_SKIP", "DISABLED_", "XFAIL", "orkaround", "TODO"]
STOPGAP = str(Path(sys.executable).with_name("stopgap"))
ALLOWED = {"no cache": 3.0, "cached": 1.0, "history, no cache": 8.0, "report, no cache": 20.0}  # times git grep
ALLOWED_MEGABYTES = 200
ALLOWED_GROWTH = 11.0  # for ten times the input

# Five markers a file, of every kind.
SOURCE = """\
// Hangs on some devices, see #{n}.
#define WORKAROUND_ISSUE_{n} 1
TEST(Suite{n}, Large) {{
#if WORKAROUND_ISSUE_{n} && WORKAROUND_SHARED
    SKIP_IF_ASAN();
#endif
    // TODO(#{n}): take the fast path.
    if (!HasDevice()) GTEST_SKIP() << "needs a device";
}}
TEST(Suite{n}, DISABLED_Small) {{}}
"""
PLAIN = "int step_{n}(int a, int b) {{ return a * {n} + b; }} // one step\n"


def measure(command: list[str], data: str) -> tuple[float, float]:
    """Seconds, and the peak memory in megabytes of the largest process."""
    env = os.environ | {"STOPGAP_DATA_DIR": data, "GITHUB_API_URL": "http://127.0.0.1:0"}
    start = time.perf_counter()
    process = subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"This failed: {' '.join(command)}")
    return time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def in_turn(commands: dict[str, list[str]], rounds: int) -> dict[str, tuple[float, float]]:
    """The median time and the most memory of each. A first round, which is not counted, fills the caches."""
    with tempfile.TemporaryDirectory() as data:
        runs = [{name: measure(command, data) for name, command in commands.items()} for _ in range(rounds + 1)][1:]
    return {
        name: (statistics.median(run[name][0] for run in runs), max(run[name][1] for run in runs)) for name in commands
    }


def speed(clone: str, rev: str, rounds: int, options: list[str]) -> bool:
    scan = [STOPGAP, "scan", clone, "--rev", rev, "--format", "json", *options]
    commands = {
        "git grep": ["git", "-C", clone, "grep", "-lIF", *(f"-e{word}" for word in GREP_WORDS), rev],
        "no cache": [*scan, "--no-history", "--no-cache"],
        "cached": [*scan, "--no-history"],
        "history, no cache": [*scan, "--no-cache"],
        "history, cached": scan,
        "report, no cache": [*scan, "--no-cache", "--format", "html"],
    }
    results, holds = in_turn(commands, rounds), True
    for name, (seconds, megabytes) in results.items():
        ratio = seconds / results["git grep"][0]
        fits = ratio <= ALLOWED.get(name, ratio) and (megabytes < ALLOWED_MEGABYTES or name == "git grep")
        print(f"{name:18} {seconds:6.2f} s {ratio:6.2f} x grep {megabytes:5.0f} MB{'' if fits else '  OVER'}")
        holds &= fits
    return holds


def make_repository(folder: Path, files: int) -> None:
    """A tenth of the files have markers. Each commit adds a hundred files."""
    git = ["git", "-C", str(folder), "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid"]
    folder.mkdir()
    subprocess.run([*git, "init", "--quiet"], check=True)
    for first in range(1, files, 100):
        (part := folder / f"part{first}").mkdir()
        for n in range(first, first + 100):
            plain = "".join(PLAIN.format(n=n + line) for line in range(60))
            (part / f"file{n}.cpp").write_text(plain + (SOURCE.format(n=n) if n % 10 == 0 else ""))
        subprocess.run([*git, "add", part.name], check=True)
        subprocess.run([*git, "-c", "gc.auto=0", "commit", "--quiet", f"--message=Add {part.name}"], check=True)
    subprocess.run([*git, "repack", "-adq"], check=True)


def scale(files: int, rounds: int) -> bool:
    holds = True
    with tempfile.TemporaryDirectory() as scratch:
        folders = {f"{count:,} files": Path(scratch, str(count)) for count in (files, 10 * files)}
        for folder in folders.values():
            make_repository(folder, int(folder.name))
        for mode, options in {"no history": ["--no-history"], "history": []}.items():
            scan = [STOPGAP, "scan", "--rev", "HEAD", "--repo", "acme/widget", "--no-cache", *options]
            results = in_turn({name: [*scan, str(folder)] for name, folder in folders.items()}, rounds)
            for name, (seconds, megabytes) in results.items():
                print(f"{mode:11} {name:>13} {seconds:6.2f} s {megabytes:5.0f} MB")
            growth = [large / small for small, large in zip(*results.values(), strict=True)]
            print(f"{mode:11} {'growth':>13} {growth[0]:6.1f} x {growth[1]:5.1f} x")
            holds &= max(growth) <= ALLOWED_GROWTH
    return holds


def main() -> None:
    parser = argparse.ArgumentParser(description="Exits 1 if a figure is over its target.")
    parser.add_argument("mode", choices=["speed", "scale"])
    parser.add_argument("clone", nargs="?", default=".")
    parser.add_argument("--rev", default="HEAD")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--files", type=int, default=6000, help="of the smaller repository that `scale` makes")
    args, options = parser.parse_known_args()
    compileall.compile_dir(Path(__file__).parent.parent / "bot", quiet=1)  # as an install does
    is_speed = args.mode == "speed"
    holds = speed(args.clone, args.rev, args.rounds, options) if is_speed else scale(args.files, args.rounds)
    sys.exit(0 if holds else 1)


if __name__ == "__main__":
    main()
