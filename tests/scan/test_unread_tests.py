"""A scan says which test files it has no reader for."""

from bot import rulebook
from bot.languages import language_of

FILES = ["Tests/A.swift", "lib/a_test.exs", "src/CacheTest.php", "tests/b.php"]
OTHERS = ["src/Cache.php", "src/latest/a.php", "contest.lua", "tests/a_test.rb", "tests/data.json", "old/tests/a.php"]


def test_they_are_counted_in_the_terminal_and_named_in_the_json(code, stopgap):
    code.configure("exclude: [old/]")
    code.commit(dict.fromkeys(FILES + OTHERS, "\n"))
    found = stopgap("scan", code.path, "--format", "json").json
    assert (found["unread_tests"], found["complete"]) == (FILES, True)
    assert "Skips were not read in 4 test files: .php (2), .swift (1) and .exs (1)." in stopgap("scan", code.path).out
    assert stopgap("scan", code.path / "lib", "--format", "json").json["unread_tests"] == ["lib/a_test.exs"]


def test_nothing_is_said_where_every_test_is_read(code, stopgap):
    code.commit({"tests/a_test.go": "package a\n", "build.lua": "\n"})
    assert "not read" not in stopgap("scan", code.path).out


def test_no_language_with_a_reader_of_skips_is_said_to_have_none():
    extensions = rulebook.load("files")["no_reader"]["extensions"]
    assert [extension for extension in extensions if language_of(f"a.{extension}").skip_needles] == []
