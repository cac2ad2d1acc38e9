"""The manual's examples work, its links lead somewhere, and it names what the product has.

An example is run or loaded here, or the paragraph before it is `*Needs a real service: WHICH.*`. Any other fails.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import threading
from configparser import ConfigParser
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from typing import get_args

import pytest
import yaml
from alembic.script import ScriptDirectory
from werkzeug.serving import make_server

from bot import rulebook
from bot.cli.root import stopgap as CLI
from bot.commands.catalogue import COMMANDS
from bot.config import Config
from bot.config.parse import parse_config
from bot.model import Verdict
from bot.results.manifest import PATH as MANIFEST
from bot.settings import Settings
from bot.trackers.catalogue import TRACKERS
from tests.support import jira as tracker
from tests.support.hub_http import Quiet
from tests.support.manual import EXAMPLES, PAGES, ROOT, Example, read_page, shows, steps
from tests.support.reports import gtest
from tests.support.server import Server
from tests.support.tools import program
from tests.support.webhooks import SECRET

# Too slow to run twice. Each file must have that line, and `.ci/run` must be that file or run it.
RUN_ELSEWHERE = {
    "script/run sweep examples/widget --offline": (".ci/run", "script/run sweep examples/widget --offline"),
    "script/test": (".ci/run", "script/test"),
    "script/test --quick": ("script/coverage", 'script/test --quick --cov --cov-report=json:.coverage.json "$@"'),
    "script/setup dev": ("script/lint", "script/setup dev"),
    "script/demo": (".ci/run", "script/demo"),
    "pip install -c constraints.txt .": (
        "script/check-install",
        'quietly env/bin/python -m pip install -c "$root/constraints.txt" "$source"',
    ),
}
# Options that the manual names, and that are not Stopgap's.
OF_OTHER_PROGRAMS = {
    "markers.md": "--deselect --filter --gtest_filter --ignore --skip",
    "install.md": "--env-file --no-healthcheck --build-arg",
    "evidence.md": "--gtest_output --gtest_repeat --output-junit --junitxml --xunit-xml-output --junitfile --reporter "
    "--out --repeat --retry --retries --reruns --max-retries-per-test --tb --logger --rerun "
    "--junit-report --report-formatter",
    "probe.md": "--gtest_filter --filter --testNamePattern --grep --test-name-pattern --data-binary "
    "--junitfile --rerun --rerun-tasks --retries --focus --example-matches --name",
    "pull-requests.md": "--hook-type",
    "trial.md": "--filter --grep --gtest_ --gtest_filter --junit --packages --test-dir --watch",
    "removal.md": "--check",
    "find-passing-tests.md": "--test-dir",
}
FOR_DEVELOPERS = ("architecture.md", "benchmarks.md", "development.md")  # their options are those of scripts
UNITS = """\
import pytest


# https://github.com/acme/widget/issues/3
@pytest.mark.skip(reason="broken")
def test_metres():
    assert 100 / 100 == 1


@pytest.mark.skip(reason="broken")
def test_feet():
    assert 3 == 3.28
"""
OPTION = re.compile(r"(?<![\w-])--[a-zA-Z][\w-]*")


def page(name):
    return PAGES[ROOT / "docs" / name]


def commands(command=CLI, words=()):
    yield words, command
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(child, (*words, name))


def options(command):
    shown = (param for param in command.params if not getattr(param, "hidden", False))
    return {"--help"} | {name for param in shown for name in param.opts if name.startswith("--")}


def check_calls(text):
    """Each `stopgap ...` in it names a command, and only options of that command."""
    for call in re.findall(r"(?m)(?:^\s*|run: |[|&;] |bin/)stopgap ([^|\n#]*)", text.replace("\\\n", "")):
        call = call.partition(" -- ")[0]  # a trial's command is another program's
        command, words = CLI, call.split()
        while words and words[0][0] != "-" and hasattr(command, "commands"):
            assert words[0] in command.commands, f"`stopgap {call}` is no command."
            command = command.commands[words.pop(0)]
        assert set(OPTION.findall(call)) <= options(command), f"`stopgap {call}` has an unknown option."


def without_commits(text):
    return re.sub(r"\b(?:[0-9a-f]{40}|[0-9a-f]{9})\b", "<sha>", text)


class Reader:
    """Someone in a clone of acme/widget, which holds examples/widget. Every host is a stand-in on loopback."""

    def __init__(self, request, stack):
        self.fixture, self.stack = request.getfixturevalue, stack
        self.patch, self.code, self.repo = map(self.fixture, ("monkeypatch", "code", "repo"))
        self.stopgap, self.folder = self.fixture("stopgap"), self.fixture("tmp_path")
        shutil.copytree(ROOT / "examples/widget", self.code.path, dirs_exist_ok=True)
        self.code.git("update-ref", "refs/remotes/origin/main", self.code.commit({}))
        self.code.git("remote", "add", "origin", f"{self.repo.hub.url}/acme/widget.git")
        self.repo.hub.now = datetime.now(UTC).replace(microsecond=0)  # a shell's `stopgap` has the real clock
        for number in (3, 7, 12, 21):
            self.repo.issue(number)
        launcher = self.folder / "bin/stopgap"
        launcher.parent.mkdir()
        launcher.write_text(f"#!/bin/sh\nexec {sys.executable} -c 'import bot.cli; bot.cli.main()' \"$@\"\n")
        launcher.chmod(0o755)
        self.patch.setenv("PATH", str(launcher.parent), prepend=os.pathsep)
        self.patch.setenv("PYTHONPATH", str(ROOT))
        self.patch.setenv("STOPGAP_GIT_URL", self.code.path.as_uri())
        self.patch.setenv("STOPGAP_WEBHOOK_SECRET", SECRET)
        self.patch.chdir(self.code.path)

    def run(self, line):
        """It must succeed. Gives what it printed, standard error first."""
        line = self.prepare(line)
        assert not re.search(r"://(?!127\.0\.0\.1:)", line), f"`{line}` names a host that has no stand-in."
        name, *args = shlex.split(line)
        if name == "export":
            for variable, _, value in (arg.partition("=") for arg in args):
                self.patch.setenv(variable, value)
        elif line == ". .venv/bin/activate":  # `script/setup` makes it; the launcher stands in
            assert "-m venv --clear .venv" in (ROOT / "script/setup").read_text()
        elif line == "cd path/to/clone":
            self.patch.chdir(self.code.path)
        elif name == "stopgap" and not re.search(r"[|<>*$;&]", re.sub("'[^']*'", "", line)):
            done = self.stopgap(*args)
            assert done.code == 0, done.err
            return done.err + done.out
        else:
            assert name in ("stopgap", "curl"), f"No test knows how to run `{line}`."
            done = subprocess.run(["bash", "-o", "pipefail", "-c", line], capture_output=True, text=True, input="")
            assert done.returncode == 0, done.stderr + done.stdout
            return done.stderr + done.stdout
        return ""

    def prepare(self, line):
        """Makes what the command takes for granted, and fills its blanks."""
        self.code.git("checkout", "--quiet", ".")  # the patches of one example are alternatives
        if line.startswith("stopgap check"):
            self.code.git("switch", "--quiet", "--create", "topic")
            self.code.commit({}, message="Fixes #7")
        if line.startswith(("stopgap evidence add", "curl")):
            report = gtest({"Conv.LargeTensor": "pass"})
            self.code.write({"run-1.xml": report, "results.xml": report})
            self.stopgap("probe", "SKIP_IF_ASAN", "--manifest", MANIFEST)
        if line == "stopgap trial -- pytest":  # the manual's own example makes all the runs
            line = "stopgap trial --runs 1 -- pytest"
        if line.startswith("stopgap trial"):
            self.code.commit({"tests/test_units.py": UNITS})
            self.patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
            self.patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
            self.patch.setattr("bot.cli.progress._LOG", (3600, 3600))  # its lines depend on the machine's speed
        if "widget/zones.py" in line or ("--minimum python=" in line and not Path("pyproject.toml").exists()):
            self.add_python(next(example for example in page("versions.md").examples if example.language == "python"))
        if line.startswith("curl"):
            program("curl")
            line = line.replace("https://YOUR-HOST", self.serve())
        if "https://acme.atlassian.net" in line:
            self.jira = self.stack.enter_context(tracker.serve(tracker.Jira(cloud=True)))
            self.jira.issue("SWDEV-4711")
            line = line.replace("https://acme.atlassian.net", self.jira.url)
        for blank, value in (
            ("GITHUB_TOKEN=...", "GITHUB_TOKEN=bot-token"),
            ("JIRA_TOKEN=...", f"JIRA_TOKEN={tracker.TOKEN}"),
            ("bot@example.com", tracker.EMAIL),
        ):
            line = line.replace(blank, value)
        return line

    def add_python(self, example):
        manifest = '[project]\nrequires-python = ">=3.10"\n'
        self.code.commit({"pyproject.toml": manifest, "widget/zones.py": f"import sys\n\n{example.text}"})

    def serve(self):
        app = Server(self.repo.hub, self.folder / "server.db").client.application
        server = make_server("127.0.0.1", 0, app, request_handler=Quiet)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        self.stack.callback(server.server_close)
        self.stack.callback(server.shutdown)
        self.patch.setenv("UPLOAD_TOKEN", Settings(os.environ).upload_token("acme/widget"))
        for name, value in (("NODE_NAME", "ci-7"), ("GIT_COMMIT", "489dbe60c"), ("BUILD_TAG", "nightly-1")):
            self.patch.setenv(name, value)
        return f"http://127.0.0.1:{server.port}"


@pytest.fixture
def new_reader(request):
    """Made on demand, since most examples need no repository."""
    with ExitStack() as stack:
        yield lambda: Reader(request, stack)


def run_shell(example, new_reader):
    reader = None
    for line, shown in steps(example):
        if line in RUN_ELSEWHERE:
            continue
        if found := re.match(r"\.venv/bin/python (?:-m )?benchmarks[./](\w+)(?:\.py)?(.*)", line):
            load_benchmark(*found.groups())
            continue
        reader = reader or new_reader()
        printed = reader.run(line)
        if shown is None:
            assert "warning:" not in printed or "--offline" in line
        else:
            assert shows(without_commits(shown), without_commits(printed)), f"{printed}\nis not\n\n{shown}"
    if "JIRA" in example.text:
        assert reader.jira.asked == ["SWDEV-4711"]
    if "--apply" in example.text:
        assert reader.repo.issues[7].labels == ["workaround"]


def load_benchmark(name, arguments):
    """A benchmark takes minutes and an idle machine, so it is imported and not run."""
    source = Path(__import__(f"benchmarks.{name}", fromlist=["main"]).main.__code__.co_filename).read_text()
    passed_on = options(CLI.commands["scan"]) if "parse_known_args" in source else set()
    assert [
        option for option in OPTION.findall(arguments) if f'"{option}"' not in source and option not in passed_on
    ] == []


def load_yaml(example, new_reader):
    data = yaml.safe_load(example.text)
    if example.text.startswith("# yaml-language-server"):
        reader, first = new_reader(), example.text.splitlines()[0]
        reader.code.commit({".github/stopgap.yml": None})
        reader.run("stopgap init")
        assert Path(".github/stopgap.yml").read_text().splitlines()[0] == first
        assert Path(".github", first.rpartition("=")[2]).exists()
    if "repos" in data:  # tests/cli/test_check.py runs the hooks
        hooks = {hook["id"] for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())}
        assert {hook["id"] for repo in data["repos"] for hook in repo["hooks"]} <= hooks
    else:
        assert parse_config(example.text.encode(), example.place) != Config()


def compare_json(example, new_reader):
    shown, reader = json.loads(example.text), new_reader()
    if "stopgap_probe" in shown:
        reader.run(f"stopgap probe SKIP_IF_ASAN --manifest {MANIFEST}")
        assert json.loads(Path(MANIFEST).read_text()) == shown
    else:
        real = json.loads(without_commits(reader.run("stopgap scan --format json")))
        assert real | {"markers": [marker for marker in real["markers"] if marker in shown["markers"]]} == shown


def post_comment(example, new_reader):
    reader = new_reader()
    reader.repo.issues[7].say(example.text)
    reader.run("stopgap sweep --apply")
    marker = reader.stopgap("sweep", "--format", "json").markers["WORKAROUND_ISSUE_7"]
    assert (marker["verdict"], marker["note"]["text"] in example.text) == ("snoozed", True)


def prove_dead(example, new_reader):
    reader = new_reader()
    reader.add_python(example)
    swept = reader.stopgap("sweep", "--offline", "--kind", "version", "--format", "json")
    assert list(swept.verdicts.values()) == ["removable"]


def follow_helper(example, new_reader):
    reader = new_reader()
    reader.code.commit({"sync_test.go": f'package sync\n\nimport "testing"\n\n{example.text}'})
    markers = reader.stopgap("scan", "--format", "json").markers.values()
    (call,) = (marker for marker in markers if marker["sites"][0].get("test") == "TestSync")
    assert [link["ref"] for link in call["links"]] == ["acme/widget#71"]


def remove_variable(example, new_reader):
    reader, (declaration, use) = new_reader(), example.text.replace("_7", "_70").splitlines()
    reader.code.commit({"env.cpp": f"{declaration}\nvoid run() {{\n{use}\n}}\n"})
    reader.run("stopgap remove MIOPEN_WORKAROUND_ISSUE_70 --write")
    assert re.sub(r"//.*|\s", "", Path("env.cpp").read_text()) == "voidrun(){fast();}"


def narrow(example, new_reader):
    def without(sign):
        lines = (line[1:] for line in example.text.splitlines() if not line.startswith(sign))
        return "\n".join([*lines, "def test_a():", "    run()", ""])

    reader = new_reader()
    reader.code.commit({"test_a.py": without("+"), ".github/stopgap.yml": "evidence: {passes: 1}"})
    for platform, inside in (("linux", ""), ("windows", "<failure/>")):
        reader.code.write(
            {"run.xml": f'<testsuite><testcase classname="test_a" name="test_a">{inside}</testcase></testsuite>'}
        )
        reader.run(f"stopgap evidence add run.xml --platform {platform}")
    reader.run("stopgap remove test_a.py:3 --write")
    assert Path("test_a.py").read_text() == without("-")


def only_shown(example, new_reader):
    """A diagram or a message, which must not be a way to slip in a command or a config."""
    assert not re.search(r"(?m)^\s*(?:\$ |/?stopgap |script/|python|pip |git |curl |docker )", example.text)
    assert not re.search(rf"(?m)^(?:{'|'.join(Config.__dataclass_fields__)}):", example.text)


RUNNERS = {
    "sh": run_shell,
    "console": run_shell,
    "yaml": load_yaml,
    "json": compare_json,
    "markdown": post_comment,
    "python": prove_dead,
    "go": follow_helper,
    "cpp": remove_variable,
    "diff": narrow,
    "text": only_shown,
    "mermaid": only_shown,
    "": only_shown,
}


def try_example(example, new_reader):
    assert example.language in RUNNERS, f"No test knows how to run {example.language}."
    RUNNERS[example.language](example, new_reader)


def examples(needs_service):
    chosen = (each for each in EXAMPLES if each.needs_service == needs_service)
    chosen = (each for each in chosen if not each.place.startswith("tutorial.md"))  # test_tutorial.py runs it whole
    return [pytest.param(each, id=each.place, marks=marks_of(each)) for each in chosen]


def marks_of(example):
    if "stopgap trial" in example.text and not example.needs_service:
        return [pytest.mark.tool]
    return []


@pytest.mark.parametrize("example", examples(needs_service=False))
def test_an_example_works(example, new_reader):
    try_example(example, new_reader)


@pytest.mark.parametrize("example", examples(needs_service=True))
def test_an_example_that_needs_a_service_is_well_formed(example):
    check_calls(example.text)
    if example.language == "sh":
        assert subprocess.run(["bash", "-n"], input=example.text, text=True).returncode == 0
    elif example.language == "yaml":
        assert yaml.safe_load(example.text)
    elif example.language == "ini":
        ConfigParser().read_string(example.text)


@pytest.mark.parametrize(
    ("language", "text", "fault"),
    [
        ("sh", "make install", "No test knows"),
        ("sh", "stopgap scan --quick", "No such option"),
        ("sh", "stopgap scan https://stopgap.invalid", "no stand-in"),
        ("console", "$ stopgap --version\nstopgap 0\n", "stopgap 0"),
        ("toml", "a = 1", "No test knows"),
        ("yaml", "exclud: [a]", "exclud"),
        ("", "stopgap scan", "stopgap"),
        ("text", "exclude: [a]", "exclude"),
    ],
)
def test_a_wrong_or_unknown_example_fails(new_reader, language, text, fault):
    with pytest.raises(Exception, match=fault):
        try_example(Example("new.md:1", language, text, needs_service=False), new_reader)


def test_only_a_mark_that_the_reader_sees_excuses_an_example(tmp_path):
    mark, fence = "*Needs a real service: GitHub.*", "\n\n```sh\nx\n```\n\n"
    (tmp_path / "new.md").write_text(f"{mark}{fence}{fence}<!-- {mark} -->{fence}{mark}\n\nOther words.{fence}")
    assert [example.needs_service for example in read_page(tmp_path / "new.md").examples] == [True, False, False, False]


@pytest.mark.parametrize("command", RUN_ELSEWHERE)
def test_what_is_left_to_ci_is_run_there(command):
    file, line = RUN_ELSEWHERE[command]
    assert line in map(str.strip, (ROOT / file).read_text().splitlines())
    assert file == ".ci/run" or file in (ROOT / ".ci/run").read_text().splitlines()
    assert any(command in dict(steps(example)) for example in EXAMPLES if example.language == "sh")


def leads_nowhere(link, folder, own=None):
    file, _, anchor = link.partition("#")
    target = (folder / file).resolve() if file else own
    return not target.exists() or (anchor and (target not in PAGES or anchor not in PAGES[target].anchors))


def test_links_lead_somewhere():
    inner = [(path, link) for path, each in PAGES.items() for link in each.links if "://" not in link]
    assert [(path.name, link) for path, link in inner if leads_nowhere(link, path.parent, path)] == []


def test_pages_that_the_source_names_exist():
    files = [
        *ROOT.glob("*.*"),
        *(f for top in ("bot", "rules", "script", "examples", "benchmarks") for f in (ROOT / top).rglob("*")),
    ]
    texts = (file.read_text(errors="replace") for file in files if file.is_file() and file.suffix != ".pyc")
    named = {link for text in texts for link in re.findall(r"docs/[\w/-]+\.md(?:#[\w-]+)?", text)}
    assert "docs/compatibility.md" in named
    assert [link for link in named if leads_nowhere(link, ROOT)] == []


def test_files_that_the_manual_names_exist():
    spans = {span for each in PAGES.values() for span in each.spans}
    named = [span for span in spans if re.fullmatch(r"(?:bot|rules|tests|script|benchmarks|examples)/[\w./-]*", span)]
    assert named
    missing = {name for name in named if "NAME" not in name and not (ROOT / name).exists()}  # NAME is a blank to fill
    assert missing <= {"bot/rules/"}  # that is in the wheel


def test_the_readme_lists_every_page():
    listed = re.findall(r"(?m)^\| \[.*?\]\((docs/.*?)\)", PAGES[ROOT / "README.md"].text)
    assert sorted(ROOT / name for name in listed) == sorted(ROOT.glob("docs/**/*.md"))


def test_the_manual_names_each_command_and_option_and_no_other():
    named = set()
    for path, each in PAGES.items():
        check_calls("\n".join(each.spans))
        if path.name not in FOR_DEVELOPERS:
            named |= set(OPTION.findall(" ".join(each.spans))) - set(OF_OTHER_PROGRAMS.get(path.name, "").split())
    assert named == {option for _, command in commands() for option in options(command)}
    spans = [span for each in PAGES.values() for span in each.spans]
    calls = [" ".join(("stopgap", *words)) for words, _ in commands()]
    assert [call for call in calls if not any(span.startswith(call) for span in spans)] == []


def test_the_manual_names_each_variable_and_no_other():
    """The product's are those that `Settings` asks for."""
    asked = set()

    class Watched(dict):
        def get(self, name, default=None):
            asked.add(name)
            return super().get(name, default)

    env = Watched()
    for entry in TRACKERS:  # their names are put together
        entry.check_settings(Settings(env))
    source = "".join(file.read_text() for file in (ROOT / "bot").rglob("*.py"))
    real = asked | set(re.findall(r"\bSTOPGAP_\w*[A-Z]\b", source))
    assert {name for each in PAGES.values() for name in re.findall(r"\bSTOPGAP_\w+", each.text)} == real
    others = set(re.findall(r'_get\("(\w+)"\)', (ROOT / "bot/settings.py").read_text())) - {"GITHUB_ACTIONS"}
    described = (names.split(", ") for group in rulebook.load("environment").values() for names in group)
    assert {name for names in described for name in names} == real | others


def first_column(name, heading):
    """The code spans in the first column of the first table after that heading."""
    table = re.search(r"(?m)(?:^\|.*\n)+", page(name).text.split(f"# {heading}\n")[1])[0]
    return {span for row in table.splitlines() for span in re.findall(r"`([^`]+)`", row.split("|")[1])}


def test_the_tables_list_the_slash_commands_and_inputs():
    assert first_column("commands.md", "Slash commands") == {command.usage for command in COMMANDS}
    inputs = yaml.safe_load((ROOT / "action.yml").read_text())["inputs"]
    assert all(name in page(each).spans for name in inputs for each in ("install.md", "compatibility.md"))


def test_the_tables_list_the_verdicts_and_the_last_migration():
    assert first_column("policy.md", "Verdicts") == set(get_args(Verdict))
    last = ScriptDirectory(str(ROOT / "bot/store/migrations")).get_current_head()
    assert f"Alembic revision {last}," in page("compatibility.md").text


def test_the_tables_list_the_routes_and_metrics(hub, tmp_path):
    client = Server(hub, tmp_path / "server.db").client
    rules = [rule for rule in client.application.url_map.iter_rules() if rule.endpoint != "static"]
    routes = {
        f"{method} {re.sub('<(.*?)>', lambda part: part[1].upper(), rule.rule)}"
        for rule in rules
        for method in rule.methods - {"HEAD", "OPTIONS"}
    }
    assert first_column("server.md", "Routes") == routes <= set(page("compatibility.md").spans)
    metrics = set(re.findall(r"# TYPE (\w+)", client.get("/metrics").text))
    named = {span.partition("{")[0] for span in first_column("server.md", "Logs and metrics")}
    assert named == {name for name in metrics if not name.endswith("_created")}
