"""The minimum versions that a tree's manifests give, such as `pyproject.toml` and `package.json`."""

from collections import defaultdict
from collections.abc import Sequence

from bot import languages
from bot.assess.floors import Floor, Package, lowest
from bot.git import GitError
from bot.scan import Target
from bot.scan.tree import File
from bot.syntax.versions import Versions
from bot.text import decode


def read_packages(target: Target) -> list[Package]:
    try:
        files = [file for file in target.tree.files() if file.path.startswith(target.project)]
        by_name: dict[str, list[File]] = defaultdict(list)
        for file in files:
            by_name[file.path.rpartition("/")[2]].append(file)
        return [package for language in languages.LANGUAGES for package in _packages(language, by_name, target)]
    except GitError:  # the scan is incomplete then, and says so
        return []


def _packages(language: languages.Language, by_name: dict[str, list[File]], target: Target) -> list[Package]:
    files = [file for name in language.manifests for file in by_name.get(name, ())]
    if not files:
        return []
    by_folder: dict[str, list[Package]] = defaultdict(list)
    for file, data in zip(files, list(target.tree.contents(files)), strict=True):
        if package := _read(file.path, data, language.versions):
            by_folder[package.folder].append(package)
    return list(map(_merged, by_folder.values()))


def _read(path: str, data: bytes | OSError, versions: Versions) -> Package | None:
    folder, _, name = path.rpartition("/")
    try:
        if isinstance(data, OSError):
            raise ValueError(data.strerror)
        minimums = versions.minimums(name, decode(data))
    except ValueError as error:
        return Package(versions.ecosystem, folder, fault=f"{path} gives no minimum version: {error}.")
    if minimums is None:
        return None
    floors = [Floor(one.name, minimum=one.version, path=path, line=one.line) for one in minimums]
    return Package(versions.ecosystem, folder, lowest(floors))


def _merged(packages: Sequence[Package]) -> Package:
    """The manifests of one folder describe one package. One that cannot be read may allow older versions."""
    if faulty := [package for package in packages if package.fault]:
        return faulty[0]
    floors = lowest(floor for package in packages for floor in package.floors.values())
    return Package(packages[0].ecosystem, packages[0].folder, floors)
