"""Runs a workflow's jobs and the Action's real steps as a runner would, against the GitHub stand-in.

Of the other actions it knows checkout and upload-artifact. It leaves out the steps that install, since no test may
reach a registry: a workflow's own `run` steps, and the Action's `script/setup`, which `script/test` has run.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from tests.support.hub_actions import Artifact, WorkflowRun, zipped
from tests.support.tools import program

ROOT = Path(__file__).parents[2]
TOKEN = "actions-token"


def load(name):
    return yaml.safe_load((ROOT / name).read_text())


def value_of(expression, context):
    """As much of the language as our files use."""
    if "||" in expression:
        return next(filter(None, (value_of(part, context) for part in expression.split("||"))), "")
    if "&&" in expression:
        return all(value_of(part, context) for part in expression.split("&&"))
    expression = expression.strip()
    if match := re.fullmatch(r"(\S+) (==|!=) '(.*)'", expression):
        return (value_of(match[1], context) == match[3]) == (match[2] == "==")
    if expression.startswith("!"):
        return not value_of(expression[1:], context)
    assert re.fullmatch(r"cancelled\(\)|(?:github|inputs|matrix|steps)\.[\w.-]+", expression), expression
    return context.get(expression, "")


def filled(text, context):
    return re.sub(r"\$\{\{(.*?)\}\}", lambda match: str(value_of(match[1], context)), str(text))


def applies(step, context):
    return value_of(step.get("if", "!cancelled()").removeprefix("${{").removesuffix("}}"), context)


@dataclass
class Job:
    folder: Path
    env: dict
    context: dict
    status: int = 0
    log: str = ""
    summary: str = ""
    outputs: dict = field(default_factory=dict)


class Runner:
    def __init__(self, hub, code, folder):
        self.hub, self.code, self.folder = hub, code, folder
        self.env = {}  # as a workflow's own `env`

    def start(self, **fields):
        fields = {"conclusion": None, "event": "schedule", "path": ".github/workflows/stopgap-trial.yml"} | fields
        run = WorkflowRun(next(self.hub.ids), self.code.git("rev-parse", "HEAD"), self.hub.stamp(), **fields)
        self.hub.workflow_runs[run.id] = run
        return run

    def workflow(self, workflow):
        """Its jobs in their order, by name and platform."""
        run, jobs = self.start(), {}
        for name, job in workflow["jobs"].items():
            for matrix in job.get("strategy", {}).get("matrix", {}).get("include", [{}]):
                jobs[matrix.get("platform", name)] = self.job(run, job["steps"], matrix)
        run.conclusion = "success"
        return jobs

    def job(self, run, steps, matrix=()):
        """On a new machine, with an empty data folder."""
        home = Path(tempfile.mkdtemp(dir=self.folder))
        for name in ("work", "temp"):
            (home / name).mkdir()
        (home / "event.json").write_text(json.dumps({"repository": {"default_branch": "main"}}))
        github = {
            "ACTIONS": "true",
            "ACTION_PATH": ROOT,
            "REPOSITORY": "acme/widget",
            "EVENT_NAME": run.event,
            "EVENT_PATH": home / "event.json",
            "REF": f"refs/heads/{run.branch}",
            "SHA": run.commit,
            "RUN_ID": run.id,
            "RUN_ATTEMPT": run.attempt,
        }
        matrix = dict(matrix)
        env = {name: value for name, value in os.environ.items() if name != "GITHUB_TOKEN" and name[:7] != "PYTEST_"}
        env |= {f"GITHUB_{name}": str(value) for name, value in github.items()}
        env |= {"STOPGAP_DATA_DIR": str(home / "data"), "RUNNER_TEMP": str(home / "temp")}
        env |= {"ImageOS": matrix.get("runner", ""), "PATH": f"{Path(sys.executable).parent}:{env['PATH']}"}
        context = {"github.token": TOKEN} | {f"matrix.{name}": value for name, value in matrix.items()}
        job = Job(home / "work", env | self.env, context)
        for step in steps:
            if applies(step, context):
                self._step(run, job, step)
        return job

    def _step(self, run, job, step):
        action = step.get("uses", "").partition("@")[0]
        inputs = {name: filled(value, job.context) for name, value in step.get("with", {}).items()}
        if action == "actions/checkout":
            self.code.git("clone", "--quiet", ".", str(job.folder))
            if inputs.get("persist-credentials") != "False":
                header = "http.https://github.com/.extraheader", f"AUTHORIZATION: basic {TOKEN}"
                self.code.git("-C", str(job.folder), "config", *header)
        elif action == "actions/upload-artifact":
            if inputs.get("overwrite"):
                run.artifacts = [one for one in run.artifacts if one.name != inputs["name"]]
            file = Path(inputs["path"])
            upload(self.hub, run, inputs["name"], zipped({file.name: file.read_bytes()}))
        elif action == "OWNER/stopgap":
            self._stopgap(job, inputs)
            job.context |= {f"steps.{step.get('id')}.outputs.{name}": value for name, value in job.outputs.items()}

    def _stopgap(self, job, inputs):
        action = load("action.yml")
        assert inputs.keys() <= action["inputs"].keys()
        defaults = {name: filled(about.get("default", ""), job.context) for name, about in action["inputs"].items()}
        context = {f"inputs.{name}": value for name, value in (defaults | inputs).items()}
        for step in action["runs"]["steps"]:
            if "script/setup" not in step["run"] and not job.status and applies(step, context):
                outputs = _shell(job, step, context)
                context |= {f"steps.{step.get('id')}.outputs.{name}": value for name, value in outputs.items()}
        job.outputs = {name: filled(about["value"], context) for name, about in action["outputs"].items()}


def _shell(job, step, context):
    files = {name: job.folder.parent / name for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
    for file in files.values():
        file.write_text("")
    env = job.env | files | {name: filled(value, context) for name, value in step.get("env", {}).items()}
    command = [program("bash"), "--noprofile", "--norc", "-eo", "pipefail", "-c", filled(step["run"], context)]
    done = subprocess.run(command, cwd=job.folder, env=env, capture_output=True, text=True, timeout=300)
    job.status = done.returncode
    job.log += done.stdout + done.stderr
    job.summary += files["GITHUB_STEP_SUMMARY"].read_text()
    return dict(line.split("=", 1) for line in files["GITHUB_OUTPUT"].read_text().splitlines())


def upload(hub, run, name, data):
    """With upload-artifact's rules for a name."""
    assert not re.search(r'[":<>|*?\r\n\\/]', name)
    assert name not in [one.name for one in run.artifacts]
    run.artifacts.append(Artifact(next(hub.ids), name, data, hub.stamp()))
