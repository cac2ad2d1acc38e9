"""The versions of Node and of npm's packages."""

from bot.languages.javascript.manifest import minimums
from bot.syntax.versions import Versions

VERSIONS = Versions(ecosystem="npm", minimums=minimums)
