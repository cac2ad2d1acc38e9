"""The minimum versions that a tree's manifests give, such as `pyproject.toml` and `package.json`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from bot import languages
from bot.assess.floors import Floor, Package, lowest
from bot.git import GitError
from bot.scan import Target
from bot.scan.tree import File
from bot.syntax.versions import INHERITED, Minimum, Versions
from bot.text import decode

_Manifests = Mapping[str, bytes | OSError]  # by path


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
    manifests = {file.path: data for file, data in zip(files, target.tree.contents(files), strict=True)}
    for path in manifests:
        if package := _read(path, manifests, language.versions):
            by_folder[package.folder].append(package)
    return list(map(_merged, by_folder.values()))


def _read(path: str, manifests: _Manifests, versions: Versions) -> Package | None:
    folder, _, name = path.rpartition("/")
    try:
        minimums = versions.minimums(name, _text(manifests[path]))
    except ValueError as error:
        return Package(versions.ecosystem, folder, fault=f"{path} gives no minimum version: {error}.")
    if minimums is None:
        return None
    floors = [_floor(one, path) for one in minimums if one.version != INHERITED]
    if inherited := {one.name for one in minimums if one.version == INHERITED}:
        floors += [floor for floor in _of_workspace(path, manifests, versions) if floor.name in inherited]
    return Package(versions.ecosystem, folder, lowest(floors))


def _of_workspace(path: str, manifests: _Manifests, versions: Versions) -> list[Floor]:
    """What the nearest workspace shares, which may be in the same manifest."""
    member = PurePosixPath(path)
    above = [str(folder / member.name) for folder in member.parents]
    for root in filter(manifests.__contains__, above):
        try:
            shared = versions.shared(_text(manifests[root]))
        except ValueError:  # its own package has the fault
            return []
        if shared is not None:
            return [_floor(one, root) for one in shared]
    return []


def _text(data: bytes | OSError) -> str:
    if isinstance(data, OSError):
        raise ValueError(data.strerror)
    return decode(data)


def _floor(minimum: Minimum, path: str) -> Floor:
    return Floor(minimum.name, minimum=minimum.version, path=path, line=minimum.line)


def _merged(packages: Sequence[Package]) -> Package:
    """The manifests of one folder describe one package. One that cannot be read may allow older versions."""
    if faulty := [package for package in packages if package.fault]:
        return faulty[0]
    floors = lowest(floor for package in packages for floor in package.floors.values())
    return Package(packages[0].ecosystem, packages[0].folder, floors)
