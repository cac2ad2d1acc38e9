"""Each fault is found, with what to do about it."""

from pathlib import Path

import pytest

from tests.support import jira as stand_in


def said(result, status):
    return "\n".join(line[6:] for line in result.out.splitlines() if line.startswith(status))


@pytest.fixture
def app(site, set_up, monkeypatch):
    set_up("--org", "acme")
    for line in Path("stopgap.env").read_text().splitlines():
        monkeypatch.setenv(*line.split("=", 1))
    site.install("acme")
    site.deliveries += [401, 202]
    return site


def test_what_setup_made_is_sound(app, stopgap):
    result = stopgap("doctor")
    assert (result.code, result.out.splitlines()[-1]) == (0, "0 faults, 0 warnings.")
    assert app.secret not in result.out


@pytest.mark.parametrize(
    ("harm", "status", "text"),
    [
        (lambda app: app.manifest["default_permissions"].update(checks="read"), "FAIL", "lacks Checks (write). Grant"),
        (lambda app: app.manifest["default_permissions"].pop("contents"), "FAIL", "lacks Contents (read)"),
        (lambda app: app.manifest["default_permissions"].update(contents="read"), "ok", "only `/stopgap probe`"),
        (lambda app: app.manifest["default_permissions"].update(secrets="read"), "warn", "not need Secrets (read)"),
        (lambda app: app.manifest["default_events"].remove("push"), "FAIL", "/organizations/acme/settings/apps/"),
        (lambda app: app.manifest["default_events"].remove("repository"), "warn", "notices a rename late"),
        (lambda app: app.installations.clear(), "FAIL", "/installations/new"),
        (lambda app: app.install("lab")["permissions"].pop("actions"), "FAIL", "lab has not accepted Actions (read)"),
        (lambda app: app.install("lab")["events"].remove("push"), "FAIL", "lab has not accepted the event Push"),
        (lambda app: app.install("lab").update(suspended_at="2030-01-01T00:00:00Z"), "warn", "lab: it is suspended"),
        (lambda app: app.hook.update(url="https://s.example/"), "FAIL", "does not end in /webhook"),
        (lambda app: app.hook.update(content_type="form"), "FAIL", "not JSON"),
        (lambda app: app.hook.update(insecure_ssl="1"), "warn", "without verified TLS"),
        (lambda app: setattr(app, "secret", None), "FAIL", "has no secret"),
        (lambda app: setattr(app, "hook", None), "warn", "no webhook"),
        (lambda app: app.deliveries.append(401), "FAIL", "STOPGAP_WEBHOOK_SECRET"),
        (lambda app: app.deliveries.append(0), "warn", "had no answer"),
    ],
)
def test_a_fault_on_github(app, stopgap, harm, status, text):
    harm(app)
    result = stopgap("doctor")
    assert text in said(result, status)
    assert (result.code, len(said(result, "FAIL").splitlines())) == ((1, 1) if status == "FAIL" else (0, 0))


@pytest.mark.parametrize(
    ("name", "value", "text"),
    [
        ("STOPGAP_APP_ID", "778", "rejected the App's credentials"),
        ("STOPGAP_PRIVATE_KEY", "bm90IGEga2V5", "not an RSA private key"),
        ("STOPGAP_PRIVATE_KEY", "", "has no key"),
        ("STOPGAP_WEBHOOK_SECRET", "", "STOPGAP_WEBHOOK_SECRET is not set"),
        ("STOPGAP_SWEEP_INTERVAL", "often", "such as 3600"),
        ("STOPGAP_DATA_DIR", "stopgap.env/data", "Set STOPGAP_DATA_DIR"),
        ("STOPGAP_DATABASE_URL", "sqlite:///stopgap.env", "cannot be opened"),
        ("STOPGAP_DATABASE_URL", "mysql://db", "must be sqlite"),
        ("STOPGAP_JIRA_TOKEN", "alone", "not STOPGAP_JIRA_URL"),
        ("GITHUB_API_URL", "http://127.0.0.1:0", "unreachable. Check GITHUB_API_URL"),
        ("GITHUB_API_URL", "git.example", "not a plain URL"),
        ("PATH", "/nowhere", "git is not installed"),
    ],
)
def test_a_fault_here_is_said_once(app, stopgap, monkeypatch, name, value, text):
    monkeypatch.setenv(name, value)
    result = stopgap("doctor")
    (fault,) = said(result, "FAIL").splitlines()
    assert (result.code, text in fault) == (1, True)


def test_an_old_git(app, stopgap, monkeypatch):
    monkeypatch.setattr("bot.flows.doctor.host.version", lambda: (2, 9, 5))
    assert "Install git 2.31" in said(stopgap("doctor"), "FAIL")


@pytest.mark.parametrize("cloud", [True, False])
def test_jira_is_asked(app, stopgap, monkeypatch, cloud):
    with stand_in.serve(stand_in.Jira(cloud)) as jira:
        given = {"URL": jira.url, "EMAIL": stand_in.EMAIL * cloud, "TOKEN": stand_in.TOKEN, "REPOSITORIES": "acme/*"}
        for name, value in given.items():
            monkeypatch.setenv(f"STOPGAP_JIRA_{name}", value)
        assert "answers, for acme/*" in said(stopgap("doctor"), "ok")
        monkeypatch.setenv("STOPGAP_JIRA_TOKEN", "expired")
        assert "rejected the credentials" in said(stopgap("doctor"), "FAIL")


def test_a_token_and_a_repository(hub, repo, code, stopgap, tmp_path):
    repo.git_dir = str(code.path)
    code.commit({".github/stopgap.yml": "exclude: [vendor]\n"})
    result = stopgap("doctor", "acme/widget")
    assert (result.code, ".github/stopgap.yml is valid" in result.out, "widget-bot" in result.out) == (0, True, True)
    assert (hub.writes, (tmp_path / "data/stopgap.db").exists()) == ([], False)

    assert "Check its name" in said(stopgap("doctor", "acme/gadget"), "FAIL")
    hub.fail("GET /repos/acme/widget/issues", 403)
    assert "cannot read the issues" in said(stopgap("doctor", "acme/widget"), "FAIL")
    code.commit({".github/stopgap.yml": "exclud: [vendor]\n"})
    for where in ("acme/widget", code.path):
        assert "exclude" in said(stopgap("doctor", where), "FAIL")
    repo.archived = True
    assert "it is archived" in said(stopgap("doctor", "acme/widget"), "FAIL")


def test_with_no_credentials_a_config_is_still_checked(code, stopgap):
    code.commit({".github/stopgap.yml": "exclude: [vendor]\n"})
    result = stopgap("doctor", code.path)
    assert (result.code, "Set GITHUB_TOKEN" in said(result, "FAIL"), "is valid" in result.out) == (1, True, True)
