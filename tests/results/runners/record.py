"""Runs the real runners on the projects beside this file, and saves their reports. See README.md.

python tests/results/runners/record.py NAME...
"""

import re
import shutil
import socket
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

HERE = Path(__file__).parent
STOPGAP = Path(sys.executable).with_name("stopgap")


def record(name):
    project = tomllib.loads((HERE / f"{name}.toml").read_text())
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        for path, text in project["files"].items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text)
        subprocess.run([STOPGAP, "probe", "--write", "--offline"], cwd=root, check=True)
        (root / "out").mkdir()
        subprocess.run(["bash", "-c", project["run"]], cwd=root, check=False)  # some of the tests fail
        shutil.rmtree(HERE / name, ignore_errors=True)
        (HERE / name).mkdir()
        for report in (root / "out").iterdir():
            (HERE / name / report.name).write_text(without_this_machine(report.read_text(), folder))


def without_this_machine(text, folder):
    text = text.replace(folder, "PROJECT").replace(f'hostname="{socket.gethostname()}"', 'hostname="ci"')
    text = re.sub(rf'(computerName="|@){socket.gethostname()}\b', r"\1ci", text)
    text = re.sub(r"/(?:tmp|usr|home|root|opt)/(?:[\w.@+-]+/)*", "TOOLS/", text)
    text = re.sub(r'(?m)^ *<property name="(?!go\.version|random-seed|filters).*/>\n', "", text)  # the JVM's own
    return re.sub(r"(?m)^\s+at [^<\]\n]*\n(?=\s+at )", "", text)  # all but the last frame of a stack


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        record(argument)
