import pytest

from bot.config import Config
from bot.config.parse import parse_config
from bot.errors import StopgapError


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("accounts: []\nexlude: [a]", "c.yml:2: unknown key `exlude`. Did you mean `exclude`?"),
        ("exlude:", "c.yml:1: unknown key `exlude`. Did you mean `exclude`?"),
        ("policy:\n  reopen_after: 1", "c.yml:2: unknown key `reopen_after`. Did you mean `reopen_after_days`?"),
        ("policy:\n verdicts:\n  outlive: {}", "c.yml:3: unknown key `outlive`. Did you mean `outlived`?"),
        ("renumbered:\n- {befor: 2020-01-01, repo: a/b}", "c.yml:2: unknown key `befor`. Did you mean `before`?"),
        ("renumbered:\n- {repo: a/b}", "c.yml:2: `renumbered.before` is missing; add it."),
        (
            "renumbered: [{before: 1/2/2020, repo: a/b}]",
            "c.yml:1: `renumbered.before` must be a date, such as 2020-04-27.",
        ),
        ("policy: {reopen_after_days: soon}", "c.yml:1: `policy.reopen_after_days` must be a whole number or `never`."),
        ("policy:\n  max_notifications: -1", "c.yml:2: `policy.max_notifications` must be from 0 to 100000, not -1."),
        ("exclude: build", "c.yml:1: `exclude` must be a list, such as [a, b]."),
        ("projects:\n  CK: https://x/a/b", "c.yml:2: `projects.CK` must be OWNER/NAME, not 'https://x/a/b'."),
        ("projects: {CK: a/..}", "c.yml:1: `projects.CK` must be OWNER/NAME, not 'a/..'."),
        ("exclude: []\nexclude: []", "c.yml:2: `exclude` is already on line 1. Merge the two."),
        ("references: [{pattern: '(?=a)', ref: b}]", "c.yml:1: `references.pattern` is not an RE2 pattern"),
        ("references: [{pattern: a, ref: '\\1'}]", "c.yml:1: `references.ref` uses \\1, but the pattern has 0"),
        (
            "policy: {verdicts: {outlived: {comment: false, reopen: true}}}",
            "c.yml:1: `policy.verdicts.outlived.reopen`",
        ),
        ('accounts: ["\\UFFFFFFFF"]', "c.yml: a \\U escape names no character."),
        ("- a", "c.yml:1: the file must be a mapping of keys to values."),
        ("exclude:\n\t- a", "c.yml:2: not valid YAML"),
        ("exclude: &a [*a]", "c.yml: nested too deeply, or an alias refers to itself."),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9)), "c.yml: more than"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(StopgapError) as caught:
        parse_config(text.encode(), "c.yml")
    assert str(caught.value).startswith(message)


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "exclude:\n#  - a\npolicy:\n"])
def test_an_empty_config_is_the_default(text):
    assert parse_config(text.encode(), "c.yml") == Config()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_values_keep_their_spelling(encoding):
    config = parse_config("versions: {sdk: {minimum: 6.10}}\r\naccounts: [no]\r\n".encode(encoding), "c.yml")
    assert (config.versions["sdk"].minimum, config.accounts) == ("6.10", ("no",))
