"""Which of the project's files an import means."""

import sys
from collections.abc import Iterator

from bot.languages.python.versions.values import External, Module
from bot.syntax.source import Source
from bot.syntax.versions import Files

_SOURCE_FOLDERS = ("", "src/", "lib/", "python/")


class Modules:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._paths = set(files.paths)

    def path_of(self, module: Module) -> str | None:
        """None for a package with no `__init__.py`."""
        paths = (_joined(module.stem, "__init__.py"), f"{module.stem}.py")
        return next((path for path in paths if path in self._paths), None)

    def source_of(self, module: Module) -> Source | None:
        path = self.path_of(module)
        return self._files.get(path) if path else None

    def inside(self, package: Module, name: str) -> Module:
        return Module(_joined(package.stem, name))

    def is_package(self, folder: str) -> bool:
        return _joined(folder, "__init__.py") in self._paths

    def find(self, name: str, importer: str) -> Module | External | None:
        """None if it may be either of two."""
        if name == "importlib_metadata":  # files import this backport or the original under one name
            return External("importlib.metadata")
        relative = name.lstrip(".")
        if dots := len(name) - len(relative):
            folders = importer.split("/")
            if dots > len(folders):
                return None
            return Module("/".join(filter(None, [*folders[:-dots], *relative.split(".")])))
        if name.partition(".")[0] in sys.stdlib_module_names:
            return External(name)
        candidates = {Module(root + name.replace(".", "/")) for root in self._roots(importer)}
        found = [module for module in candidates if self.path_of(module)]
        if len(found) > 1:
            return None
        return found[0] if found else External(name)

    def _roots(self, importer: str) -> Iterator[str]:
        """The folders that may be on the search path when the file runs."""
        folder = importer
        while folder:
            folder = folder.rpartition("/")[0]
            if not folder or not self.is_package(folder):
                yield from (_joined(folder, inner) for inner in _SOURCE_FOLDERS)


def _joined(folder: str, name: str) -> str:
    return f"{folder}/{name}".removeprefix("/")
