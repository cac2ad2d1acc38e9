"""Whether a CMake file runs only under its project's `cmake_minimum_required`."""

import re
from functools import cached_property
from pathlib import PurePosixPath

from bot.languages.cmake.manifest import enforcing_command, minimums, states_a_minimum
from bot.languages.cmake.reader import Command, all_commands, command_at
from bot.syntax.source import Source, offsets_of
from bot.syntax.versions import Files

_FOR_OTHERS = "other projects may run its file, with their own versions"
_PACKAGE_FILE = re.compile(r"(?:Config|-config)(?:Version|-version)?\.cmake$|\.in$")
_LOADS = ("include", "find_package")
_ONLY_MENTIONS = ("message", "cmake_path", "if", "elseif")
_DEEPEST = 5  # modules that include each other


class Reach:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._of_modules: dict[str, str] = {}

    def why_outside(self, source: Source, offset: int, depth: int = 0) -> str:
        """A clause, or nothing if the code at the offset runs under the minimum."""
        name = PurePosixPath(source.path).name
        if name == "CMakeLists.txt":
            enforcing = enforcing_command(source)
            if enforcing and offset < enforcing.opening:
                return "it runs before `cmake_minimum_required`"
            return ""
        if _PACKAGE_FILE.search(name):
            return _FOR_OTHERS
        if states_a_minimum(source):
            return "its file has a `cmake_minimum_required` of its own"
        if depth > _DEEPEST:
            return "it is not known which files include its own"
        if source.path not in self._of_modules:
            self._of_modules[source.path] = ""  # for modules that include each other
            self._of_modules[source.path] = self._why_module_is_outside(source.path, depth)
        return self._of_modules[source.path]

    def _why_module_is_outside(self, path: str, depth: int) -> str:
        module = PurePosixPath(path)
        if any(self._is_in(module, source, word) for source, word in self._whole_folders):
            return _FOR_OTHERS
        loaded_as = module.stem.removeprefix("Find") or module.stem
        for source in self._sources:
            for at in offsets_of([loaded_as], source.text):
                command = command_at(source, at)
                if not command.name or source.in_comment(at) or command.name in _ONLY_MENTIONS:
                    continue
                names = {PurePosixPath(word).name for word in _words(source, command)}
                if command.name in _LOADS and names & {module.name, module.stem, loaded_as}:
                    if self.why_outside(source, at, depth + 1):
                        return "its file may be included where the minimum does not hold"
                    if self._minimum(source.path) < self._minimum(path):
                        return "a project with a lower minimum includes its file"
                elif module.name in names or (module.stem in names and command.name in ("set", "list", "foreach")):
                    return _FOR_OTHERS  # it is installed, copied, or run as a script
        return ""

    @cached_property
    def _sources(self) -> list[Source]:
        return self._files.having(["("])

    @cached_property
    def _whole_folders(self) -> list[tuple[Source, str]]:
        """The folders and the globs that commands install, copy or list."""
        found = []
        for source in self._sources:
            if not re.search(r"DIRECTORY\s|GLOB|COPY|copy_directory", source.text):
                continue
            for command in source.once(all_commands):
                words = _words(source, command)
                if {"GLOB", "GLOB_RECURSE"} & set(words):
                    found += [(source, word.rpartition("/")[0]) for word in words if re.search(r"\*(\.cmake)?$", word)]
                elif "install" in command.name or {"COPY", "INSTALL", "copy_directory"} & set(words):
                    found += [(source, word) for word in words[: [*words, "DESTINATION"].index("DESTINATION")]]
        return found

    @staticmethod
    def _is_in(module: PurePosixPath, source: Source, folder: str) -> bool:
        """By the folder's last name, since variables make up the rest."""
        last = PurePosixPath(folder).name
        if last in ("", "${CMAKE_CURRENT_SOURCE_DIR}", "${CMAKE_CURRENT_LIST_DIR}"):
            return module.is_relative_to(PurePosixPath(source.path).parent)
        return last in module.parent.parts

    def _minimum(self, path: str) -> list[int]:
        for folder in PurePosixPath(path).parents:
            manifest = self._files.get(str(folder / "CMakeLists.txt"))
            if manifest and (found := manifest.once(_own_minimum)) is not None:
                return found
        return []


def _own_minimum(source: Source) -> list[int] | None:
    found = minimums(source.path, source.text)
    if found is None:
        return None
    return [int(number) for one in found for number in one.version.split(".")]


def _words(source: Source, command: Command) -> list[str]:
    return source.without_comments(command.opening, command.closing).replace('"', " ").split()
