"""Each language is one folder and one entry in the list, and no other code knows it by name."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import bot
from bot.languages import LANGUAGES, language_of
from bot.languages.folder import LanguageFolder
from bot.syntax.names import Names
from bot.syntax.reader import Reader
from bot.syntax.rewriter import Rewriter
from bot.syntax.runner import Runner

BOT = Path(bot.__file__).parent
FOLDERS = {path.parent.name for path in BOT.glob("languages/*/__init__.py")}
SUFFIXES = {f".{extension}" for language in LANGUAGES for extension in language.extensions}
DIRECTIVES = {name for language in LANGUAGES for name in language.directives}
TELLING = FOLDERS | SUFFIXES | DIRECTIVES


def operands(node):
    """What a node compares, if it compares anything."""
    if isinstance(node, ast.Compare):
        return [node.left, *node.comparators]
    if isinstance(node, ast.MatchValue):
        return [node.value]
    if isinstance(node, ast.Dict):
        return [key for key in node.keys if key]
    if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("endswith", "startswith"):
        return node.args
    return []


def is_a_language(node):
    if isinstance(node, ast.Call):
        return ast.unparse(node.func).rpartition(".")[2] in ("language_of", "language_of_skip")
    return ast.unparse(node).rpartition(".")[2] in ("language", "FALLBACK", "package")


def imported(node):
    if isinstance(node, ast.ImportFrom):
        return [f"{node.module}.{alias.name}" for alias in node.names]
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    return []


def lines_that_tell_languages_apart(code):
    nodes = list(ast.walk(ast.parse(code)))
    assigned = {ast.unparse(node.targets[0]): node.value for node in nodes if isinstance(node, ast.Assign)}
    found = set()
    for node in nodes:
        for operand in operands(node):
            value = assigned.get(getattr(operand, "id", None), operand)
            texts = {getattr(item, "value", None) for item in getattr(value, "elts", [value])}
            if texts & TELLING or is_a_language(operand):
                found.add(node.lineno)
        for module in imported(node):
            if module.startswith("bot.languages.") and module.split(".")[2] in FOLDERS:
                found.add(node.lineno)
    return sorted(found)


def test_no_code_outside_the_folders_asks_which_language_it_has():
    """`results` is apart: it tells which program wrote a report, and sees no source."""
    outside = [path for path in BOT.rglob("*.py") if path.relative_to(BOT).parts[0] not in ("languages", "results")]
    assert len(outside) > 100
    found = [f"{path}:{line}" for path in outside for line in lines_that_tell_languages_apart(path.read_text("utf-8"))]
    assert found == []


@pytest.mark.parametrize(
    "code",
    [
        'name == "go"',
        'kind not in ("c", "cmake")',
        "source.language is other",
        "languages.language_of(path) == wanted",
        'path.endswith((".cc", ".hip"))',
        'ALONE = (".cc",); path.endswith(ALONE)',
        'marker.name == "XFAIL"',
        'UNITS = {".go": "go.mod"}',
        'match name:\n case "rust": pass',
        "from bot.languages import python",
        "from bot.languages.cmake.reader import command_at",
    ],
)
def test_each_way_to_ask_is_noticed(code):
    assert lines_that_tell_languages_apart(code)


def test_every_folder_is_in_the_list_and_has_its_parts():
    assert sorted(language.package.rpartition(".")[2] for language in LANGUAGES) == sorted(FOLDERS)
    for language in LANGUAGES:
        parts = [language.reader, language.rewriter, language.names, language.runner]
        assert [type(part) for part in parts] == [Reader, Rewriter, Names, Runner]


def test_no_extension_and_no_test_program_belongs_to_two_languages():
    for language in LANGUAGES:
        assert all(language_of(f"a.{extension}") is language for extension in language.extensions)
    programs = [program.name for language in LANGUAGES for program in language.runner.programs]
    assert len(programs) == len(set(programs))


def test_a_folder_with_only_a_reader_gets_the_other_parts_by_default():
    assert LanguageFolder("bot.languages.script").names == Names()
    assert LanguageFolder("bot.languages.go").names != Names()


def test_a_part_is_loaded_only_when_it_is_needed():
    code = """if True:
        import sys
        from bot.scan import files
        def loaded():
            print(*sorted(name for name in sys.modules if name.startswith("bot.languages.") and name.count(".") > 2))
        loaded()
        files.find_occurrences("a_test.go", b"func TestA(t *testing.T) { t.Skip() }", files.Vocabulary())
        loaded()
    """
    ran = subprocess.run([sys.executable, "-c", code], cwd=BOT.parent, capture_output=True, text=True, check=True)
    assert ran.stdout.splitlines() == ["", "bot.languages.go.ginkgo bot.languages.go.helpers bot.languages.go.reader"]
