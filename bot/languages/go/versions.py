"""The versions of Go and of its modules."""

from bot.languages.go.constraints import settled, tests
from bot.languages.go.manifest import minimums
from bot.syntax.versions import Versions

VERSIONS = Versions(ecosystem="go", minimums=minimums, tests=tests, settled=settled)
