"""The versions of CMake, and of the compilers that it finds."""

from bot.languages.cmake.manifest import minimums
from bot.languages.cmake.version_tests import settled, tests
from bot.syntax.versions import Versions

VERSIONS = Versions(ecosystem="cmake", minimums=minimums, tests=tests, settled=settled)
