"""One config, saved in each way that people and editors save YAML."""

import pytest

from bot.config import ConfigError
from bot.config.parse import parse_config
from tests.support.repos import macro

TEXT = """\
# Café rules
exclude:
  - "third_party/**"
accounts: ["ci[bot]"]
versions:
  sdk:
    minimum: 6.10
policy:
  labels:
    skip: [désactivé]
"""


def load(text):
    return parse_config(text if isinstance(text, bytes) else text.encode(), "c.yml")


def check(config):
    assert (config.exclude, config.accounts) == (("third_party/**",), ("ci[bot]",))
    assert (config.versions["sdk"].minimum, config.policy.labels) == ("6.10", {"skip": ("désactivé",)})


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("bom", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_every_unicode_encoding_and_line_end_reads_the_same(encoding, bom, end):
    check(load((bom + TEXT.replace("\n", end)).encode(encoding)))
    with pytest.raises(ConfigError, match=r"c\.yml:11: `accounts` is already on line 4"):
        load((bom + f"{TEXT}accounts: []".replace("\n", end)).encode(encoding))


@pytest.mark.parametrize(
    "text",
    [
        f"---\n{TEXT}",
        f"%YAML 1.2\n---\n{TEXT}...\n",
        f"---\n# nothing\n---\n{TEXT}---\n",
        TEXT.rstrip(),
        TEXT.replace("\n", "  \n\n"),
        TEXT.replace("  ", "    "),
        TEXT.replace("  - ", "- "),
        TEXT.replace("6.10", "'6.10'"),
        TEXT.replace("6.10", "!!str 6.10"),
        TEXT.replace("Café rules", "\u201cOur\u201d\u00a0rules,\ttabbed"),
    ],
)
def test_layout_changes_nothing(text):
    check(load(text))


def test_anchors_and_merge_keys():
    config = load("""
policy:
  verdicts:
    outlived: &quiet {comment: false, add: &labels [old]}
    overdue: &loud {comment: true, remove: *labels}
    undecided:
      add: [decide]
      <<: [*quiet, *loud]
""")
    merged = config.policy.verdicts["undecided"]
    assert (merged.add, merged.remove, merged.comment) == (("decide",), ("old",), False)


def test_quoted_text_keeps_what_would_be_a_slip_without_quotes():
    assert load("exclude: ['\u201ca\u201d', '\u00a0b', '!c', l\u2019eau]").exclude == (
        "“a”",
        "\xa0b",
        "!c",
        "l\u2019eau",
    )


BOMB = "a0: &a0 {}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [{f'*a{n},' * 9}]}}\n" for n in range(12))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TEXT.encode("latin-1"), "1: the byte 0xE9 is not UTF-8. Save the file as UTF-8."),
        (b"\xef\xbb\xbf\n\n#\xe9", "3: the byte 0xE9 is not UTF-8."),
        (TEXT.encode("utf-16")[:-1], "10: the byte 0x0A is not UTF-16"),
        (TEXT + "\x1a", "11: holds the control character U+001A."),
        (TEXT.replace("  ", "\t"), "3: not valid YAML (it has a tab). Use spaces."),
        (TEXT.replace(": 6", ":\t6"), "7: not valid YAML (it has a tab)."),
        (f"```yaml\n{TEXT}```", "1: not valid YAML (it has a back-tick). Delete the code fence"),
        (f"{TEXT}---\nbranches: [a]", "12: a second document begins here."),
        (TEXT.replace('"third_party/**"', "“third_party/**”"), "3: holds the curly quote “"),
        (TEXT.replace('"ci[bot]"', "“ci[bot]”"), "4: holds the curly quote “"),
        (TEXT.replace("6.10", "\u20186.10\u2019"), "7: holds the curly quote \u2018"),
        (TEXT.replace("  ", "\xa0\xa0"), "3: holds a no-break space (U+00A0)."),
        (TEXT.replace("  sdk", "\xa0 sdk"), "6: holds a no-break space"),
        (TEXT.replace(": 6", ":\xa06"), "7: holds a no-break space"),
        ("exclude: [a,\xa0b]", "1: holds a no-break space"),
        ("exclude:\n- a\u200b", "2: holds a zero width space (U+200B)."),
        (f"{TEXT}\ufeffbranches: [a]", "11: holds a zero width no-break space"),
        (TEXT + "    skip: [b]", "11: `skip` is already on line 10. Merge the two."),
        ("projects: {CK: a/b,\n 'CK': a/c}", "2: `CK` is already on line 1."),
        ("check:\n  <<: {added: off,\n    added: warn}", "3: `added` is already on line 2."),
        ("check:\n  <<: warn", "2: `<<` merges only mappings."),
        ("skips: &a {gates: [A]}\ncheck: {<<: *a}", "1: unknown key `gates`."),
        ("check: &a {<<: *a}", " nested too deeply, or an alias refers to itself."),
        (BOMB, " more than 20000 values"),
        ("exclude: &a []\nbranches: &a []", "2: not valid YAML (an earlier anchor has this name)."),
        ("exclude:\n- *.pb.cc", "2: not valid YAML (a * begins an alias"),
        ("exclude:\n- a/**\n- !a/keep", "3: a ! begins a YAML tag. Put the text in single quotes."),
        ('markers: [{pattern: "WA\\d", kind: skip}]', "1: not valid YAML (a \\ in double quotes"),
        ('markers: [{pattern: "\\bWA", kind: skip}]', "1: \\b in double quotes is a backspace."),
    ],
)
def test_what_cannot_be_read_is_named_with_its_line(text, message):
    with pytest.raises(ConfigError) as caught:
        load(text)
    assert str(caught.value).startswith(f"c.yml:{message}")


@pytest.mark.parametrize("rev", [(), ("--rev", "HEAD")])
def test_either_name_is_read_and_with_both_a_warning_says_which(code, stopgap, rev):
    def scan():
        run = stopgap("scan", code.path, "--format", "json", *rev)
        return list(run.markers), run.err

    files = {"a.c": macro("WORKAROUND_A"), "b.c": macro("WORKAROUND_B")}
    code.commit(files | {".github/stopgap.yaml": "exclude: [a.c]\r\n".encode("utf-16")})
    assert scan() == (["WORKAROUND_B"], "")
    code.configure("exclude: [b.c]")
    warning = "warning: .github/stopgap.yaml is ignored, because .github/stopgap.yml is there too. Merge the two.\n"
    assert scan() == scan() == (["WORKAROUND_A"], warning)
