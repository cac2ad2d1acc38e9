"""Runs the real runners as a trial does, on the projects beside this file, and saves what they left. See README.md."""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import replace
from pathlib import Path

from bot.flows.trial.attempts import Bench
from bot.flows.trial.commands import recognise
from bot.syntax.driver import Reported, Wanted

HERE = Path(__file__).parent
STOPGAP = Path(sys.executable).with_name("stopgap")


def record(name, root, scratch):
    project = tomllib.loads((HERE / f"{name}.toml").read_text())
    for path, text in project["files"].items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    scan = json.loads(subprocess.check_output([STOPGAP, "scan", "--format", "json"], cwd=root))
    sites = {site["test"].rpartition(" > ")[2]: site for marker in scan["markers"] for site in marker["sites"]}
    subprocess.run([STOPGAP, "probe", "--write", "--offline"], cwd=root, check=True)
    command, driver = recognise(shlex.split(project["command"]), root, root, os.environ)
    left = []
    noting = replace(driver, read=lambda ended: left.append(ended) or Reported())
    for titles in project["runs"]:
        tests = [Wanted(driver.programs[0], title, sites[title]["path"], sites[title]["test"]) for title in titles]
        Bench(command, noting, scratch, timeout=30).attempt(tests, lambda: None)
    runs = [
        {
            "tests": ended.request.tests,
            "status": ended.status,
            "timed_out": ended.timed_out,
            "output": ended.output,
            "files": {path: shortened(data.decode()) for path, data in ended.files.items() if path != "filter.cjs"},
        }
        for ended in left
    ]
    text = json.dumps(runs, indent=1).replace(str(root), "/project").replace(str(scratch), "/scratch")
    text = re.sub(r"/(?:tmp|usr|home|root|opt)/(?:[\w.@+-]+/)*", "/tools/", text)
    (HERE / f"{name}.json").write_text(re.sub(r'hostname=\\"[^\\]*', r'hostname=\\"ci', text) + "\n")


def shortened(report):
    report = re.sub(r'\\n +at [^"\\]*(?:node_modules|node:|<anonymous>\))[^"\\]*', "", report)
    return json.dumps(json.loads(report)) if report.startswith("{") else report


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as project_folder, tempfile.TemporaryDirectory() as scratch_folder:
            record(argument, Path(project_folder).resolve(), Path(scratch_folder))
