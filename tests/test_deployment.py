"""The files that deploy Stopgap agree with the product and with each other. The image is not built here."""

import json
import re
import shutil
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
from tests.support.tools import program

ROOT = Path(__file__).parent.parent
WORKFLOWS = ("examples/workflow.yml", "examples/trial.yml")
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


@pytest.mark.tool
def test_the_set_up_finds_a_python_in_the_runners_tool_cache(tmp_path):
    """As on ubuntu-22.04, whose own is 3.10. Each stand-in says if it is new enough, and makes no environment."""
    for name in ("script/setup", "pyproject.toml", "constraints.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    wanted = tmp_path / "tool cache/Python/3.12.8/x64/bin/python3"
    for python in (tmp_path / "bin/python3", tmp_path / "tool cache/Python/3.10.16/x64/bin/python3", wanted):
        python.parent.mkdir(parents=True)
        python.write_text('#!/bin/sh\n[ "$1" = -c ]' if python == wanted else "#!/bin/sh\nexit 1")
        python.chmod(0o755)
    for name in ("cat", "cksum", "dirname"):
        (tmp_path / "bin" / name).symlink_to(program(name))

    def set_up(**env):
        command = [program("bash"), tmp_path / "script/setup"]
        return subprocess.run(
            command, env={"PATH": str(tmp_path / "bin"), **env}, capture_output=True, text=True
        ).stderr

    assert "needs Python 3.11" in set_up()
    assert f"error: {wanted} cannot make" in set_up(RUNNER_TOOL_CACHE=str(tmp_path / "tool cache"))


def test_the_manual_warns_of_what_stops_a_recipe_on_github():
    pages = {page.name: page.read_text() for page in (ROOT / "docs").glob("*.md")}
    uploading = [text for text in pages.values() if re.search("upload-artifact@v4|examples/trial.yml", text)]
    assert uploading
    assert all(re.search(r"Enterprise Server[^.]*upload-artifact@v3", text) for text in uploading)
    assert re.search(r"(?s)after 60 days.*gh workflow enable stopgap\.yml", pages["install.md"])


def test_no_expression_reaches_a_shell():
    jobs = [job for name in WORKFLOWS for job in load(name)["jobs"].values()]
    steps = [step for runs in (load("action.yml")["runs"], *jobs) for step in runs["steps"] if "run" in step]
    assert steps
    assert not any("${{" in step["run"] for step in steps)


def test_the_job_that_runs_the_projects_code_can_only_read():
    jobs = load("examples/trial.yml")["jobs"]
    assert jobs["trial"]["permissions"] == {"contents": "read"}
    assert not any("run" in step or "checkout" in step["uses"] for step in jobs["sweep"]["steps"])


@pytest.mark.tool
def test_actionlint_accepts_the_examples_with_the_actions_inputs_and_outputs(code):
    if not shutil.which("actionlint"):
        pytest.skip("actionlint is not installed")  # Debian has none; conda-forge does
    files = {f".github/workflows/{Path(name).name}": (ROOT / name).read_text() for name in WORKFLOWS}
    code.write({name: text.replace("OWNER/stopgap@COMMIT", "./") for name, text in files.items()})
    shutil.copy(ROOT / "action.yml", code.path)
    done = subprocess.run(["actionlint"], cwd=code.path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize("name", WORKFLOWS)
def test_the_jobs_that_write_share_a_group_that_no_other_run_enters(name):
    workflow = load(name)
    assert (workflow["permissions"], "concurrency" in workflow) == ({}, False)
    for job in workflow["jobs"].values():
        group = {"group": "stopgap-writes", "cancel-in-progress": False}
        assert job.get("concurrency") == (group if "write" in job["permissions"].values() else None)


def test_the_workflow_starts_for_what_the_app_acts_on():
    triggers = load("examples/workflow.yml")[True]  # YAML 1.1 reads `on` so
    payload = {"repository": {"full_name": "acme/widget"}, "pull_request": {"number": 1}}
    for event in ("issues", "pull_request"):
        assert all(read_event(event, payload | {"action": action}) for action in triggers[event]["types"])
