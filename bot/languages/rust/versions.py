"""The versions of Rust and of its crates."""

from bot.languages.rust.manifest import minimums, shared
from bot.languages.rust.version_attributes import settled, tests
from bot.syntax.versions import Versions

VERSIONS = Versions(ecosystem="cargo", minimums=minimums, shared=shared, tests=tests, settled=settled)
