"""From a folder with a pyproject.toml to the patch for all of its tests of versions."""

from contextlib import nullcontext
from textwrap import dedent

import pytest

from bot.flows.patching.files import write_files
from bot.flows.patching.rewriting import removal
from bot.flows.scan import run_scan
from bot.flows.targets import Options, locate, target_of
from bot.rewrite.edits import CannotRewrite
from bot.settings import Settings

STORED = "import sys\nimport pytest\n\nmodern = pytest.mark.skipif(sys.version_info < (3, 9), reason='old')\n"


def patched(root, text, **others):
    (root / "pyproject.toml").write_text("[project]\nrequires-python = '>=3.10'\n")
    for name, content in {"test_it": text, **others}.items():
        (root / f"{name}.py").write_bytes(dedent(content).encode())
    options, settings = Options(history=False, cache=False), Settings({})
    target = target_of(locate(str(root), options, settings), options)
    scan = run_scan(target, options, settings)
    write_files(root, removal(target, scan, [marker for marker in scan.markers if marker.version_test]))
    return (root / "test_it.py").read_bytes().decode()


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_nested_tests_go_in_one_patch_with_the_import_that_they_needed(tmp_path, line_end):
    before = """\
        import sys

        if sys.version_info < (3, 7):
            a = 1
        elif sys.version_info < (3, 8):
            a = 2
        else:
            if sys.version_info >= (3, 9) and fast:
                a = 3 if sys.version_info >= (3, 6) else 4
    """
    after = "if fast:\n    a = 3\n"
    assert patched(tmp_path, dedent(before).replace("\n", line_end)) == after.replace("\n", line_end)


def test_a_stored_mark_goes_with_its_uses(tmp_path):
    uses = "\n\n@modern\n@pytest.mark.parametrize('x', [pytest.param(1, marks=[modern])])\ndef test(x):\n    go(x)\n"
    after = "import pytest\n\n\n@pytest.mark.parametrize('x', [pytest.param(1)])\ndef test(x):\n    go(x)\n"
    assert patched(tmp_path, STORED + uses) == after


@pytest.mark.parametrize(
    ("use", "other"),
    [("apply(modern)\n", ""), ("", "from test_it import modern\n\n@modern\ndef test():\n    go()\n")],
)
def test_a_stored_mark_that_is_used_in_another_way_or_file_is_refused(tmp_path, use, other):
    with pytest.raises(CannotRewrite):
        patched(tmp_path, STORED + use, test_other=other)


@pytest.mark.parametrize(
    ("other", "is_its_user"),
    [
        ("import typing\ntyping.Old\n", False),
        ("from typing import Old\n", False),
        ("from widget import typing\ntyping.Old\n", True),
        ("import widget.typing\nwidget.typing.Old\n", True),
    ],
)
def test_a_module_is_told_from_its_namesake_in_the_standard_library(tmp_path, other, is_its_user):
    (tmp_path / "widget").mkdir()
    module = {"widget/typing": "import sys\nif sys.version_info < (3, 8):\n    Old = 1\nNew = 2\n"}
    with pytest.raises(CannotRewrite) if is_its_user else nullcontext():
        patched(tmp_path, other, **module)
    assert ("Old" in (tmp_path / "widget/typing.py").read_text()) is is_its_user
