"""The files that deploy Stopgap agree with the product and with each other. The image is not built here."""

import json
import re
import subprocess
import sys
import threading
import tomllib
from pathlib import Path

import pytest
import yaml
from flask import Flask
from pathspec import GitIgnoreSpec
from werkzeug.serving import make_server

from bot.server.events import read_event
from tests.support.server import Server

ROOT = Path(__file__).parent.parent
DOCKERFILE = (ROOT / "Dockerfile").read_text().replace("\\\n", "")


def load(name):
    return yaml.safe_load((ROOT / name).read_text())


def instructions(name):
    return re.findall(rf"(?m)^{name} (.*)", DOCKERFILE)


def test_the_image_gets_what_the_wheel_needs_and_no_secret():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    needed = {*project["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"], project["project"]["readme"]}
    copied = {source for line in instructions("COPY") for source in line.split()[:-1]}
    assert needed < copied
    assert all((ROOT / source).exists() for source in copied)
    for name in (".dockerignore", ".gcloudignore"):
        ignored = GitIgnoreSpec.from_lines((ROOT / name).read_text().splitlines()).match_file
        assert not any(map(ignored, copied))
        assert all(map(ignored, ("stopgap.env", "app.pem", "bot/key.pem", ".git/config")))
    kept_from_git = GitIgnoreSpec.from_lines((ROOT / ".gitignore").read_text().splitlines()).match_file
    assert all(map(kept_from_git, ("stopgap.env", "app.secret.yaml")))


def test_the_image_is_not_root_and_its_data_is_a_volume():
    assert int(instructions("USER")[-1].partition(":")[0]) > 0
    assert f"STOPGAP_DATA_DIR={instructions('VOLUME')[0]} " in instructions("ENV")[0]


@pytest.mark.parametrize("status", [200, 503])
@pytest.mark.server
def test_the_health_check_follows_the_route(monkeypatch, status):
    command = json.loads(instructions("HEALTHCHECK")[0].partition("CMD")[2])
    app = Flask("server")
    app.get("/healthz")(lambda: ("", status))
    with make_server("127.0.0.1", 0, app) as server:
        monkeypatch.setenv("PORT", str(server.port))
        threading.Thread(target=server.handle_request, daemon=True).start()
        assert subprocess.run([sys.executable, *command[1:]]).returncode == (status != 200)


def test_app_engine_checks_routes_that_exist(hub, tmp_path):
    app, client = load("app.yaml"), Server(hub, tmp_path / "inbox.db").client
    assert [client.get(app[check]["path"]).status_code for check in ("liveness_check", "readiness_check")] == [200, 200]
    assert (app["runtime"], app["env"], list(app)[-1]) == ("custom", "flex", "env_variables")


def test_no_expression_reaches_a_shell():
    jobs = load("examples/workflow.yml")["jobs"].values()
    steps = [step for runs in (load("action.yml")["runs"], *jobs) for step in runs["steps"] if "run" in step]
    assert steps
    assert not any("${{" in step["run"] for step in steps)


def test_the_jobs_that_write_share_a_group_that_no_other_run_enters():
    workflow = load("examples/workflow.yml")
    assert (workflow["permissions"], "concurrency" in workflow) == ({}, False)
    for job in workflow["jobs"].values():
        group = {"group": "stopgap-writes", "cancel-in-progress": False}
        assert job.get("concurrency") == (group if "write" in job["permissions"].values() else None)


def test_the_workflow_starts_for_what_the_app_acts_on():
    triggers = load("examples/workflow.yml")[True]  # YAML 1.1 reads `on` so
    payload = {"repository": {"full_name": "acme/widget"}, "pull_request": {"number": 1}}
    for event in ("issues", "pull_request"):
        assert all(read_event(event, payload | {"action": action}) for action in triggers[event]["types"])
