"""A repository's `.github/stopgap.yml`. Its patterns come from strangers, so they run on RE2."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from typing import Any, ClassVar, Literal, get_args

from bot.errors import StopgapError
from bot.model import Kind, is_repository

PATHS = (".github/stopgap.yml", ".github/stopgap.yaml")
RuledVerdict = Literal["tracked", "overdue", "outlived", "undecided", "removable", "narrowable"]
Grouping = Literal["never", "by_owner", "by_folder"]
Level = Literal["off", "note", "warn", "fail"]
LEVELS: tuple[Level, ...] = get_args(Level)  # the mildest first
VERSION_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_.+-]{0,39}")
MOST_EVIDENCE_DAYS = 365
VERSION_PARTS = ("major", "minor", "patch")


class ConfigError(StopgapError):
    """What is wrong with a config file. `line` is 1 for a fault of the whole file."""

    def __init__(self, name: str, line: int | None, fault: str) -> None:
        place = f"{name}:{line}" if line else name
        super().__init__(f"{place}: {fault}")
        self.line, self.fault = line or 1, fault
        self._arguments = (name, line, fault)

    def __reduce__(self) -> tuple[Any, ...]:
        return ConfigError, self._arguments  # another process may read the config


class _Strict:
    __pydantic_config__: ClassVar[dict[str, Any]] = {"extra": "forbid"}


class Invalid(ValueError):
    """A value is wrong. `keys` lead to it from the section that found the fault."""

    def __init__(self, message: str, *keys: str | int) -> None:
        super().__init__(message)
        self.keys = keys


@cache
def pattern(source: str) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(source, options)
    except re2.error as error:
        detail = error.args[0]
        if isinstance(detail, bytes):
            detail = detail.decode(errors="replace")
        raise Invalid(f"is not an RE2 pattern ({detail}); RE2 has no look-around or back-references") from None


def expand(template: str, match: Any) -> str:
    """A `ref` of the config, with each \\N replaced by that group of the match."""
    return re.sub(r"\\(\d)", lambda group: match[int(group[1])] or "", template)


def path_matcher(globs: Iterable[str]) -> Callable[[str], bool]:
    """Matches paths as a `.gitignore` with these lines would."""
    lines = list(globs)
    if not lines:
        return lambda path: False
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec.from_lines(lines, backend="re2")
    return lambda path: spec.match_file(path.encode(errors="replace").decode())


def _check_repository(name: str, *keys: str) -> None:
    if not is_repository(name):
        raise Invalid(f"must be OWNER/NAME, not {name!r}", *keys)


def _check_pattern(source: str, ref: str) -> None:
    try:
        groups = pattern(source).groups
    except Invalid as error:
        raise Invalid(str(error), "pattern") from None
    for group in re.findall(r"\\(\d)", ref):
        if int(group) > groups:
            raise Invalid(f"uses \\{group}, but the pattern has {groups} group(s); add one in parentheses", "ref")


def _check_path(path: str, key: str) -> None:
    has_an_odd_part = {"", ".", "..", ".git"} & set(path.lower().split("/"))
    if has_an_odd_part or re.search(r"[\\:]", path) or not path.isprintable():
        raise Invalid(f"must be a path in the tree, such as deps/lib, not {path!r}", key)


def _check_version_names(versions: "dict[str, Version]", *keys: str) -> None:
    names: set[str] = set()
    macros: set[str] = set()
    for name, version in versions.items():
        if not VERSION_NAME.fullmatch(name) or name.lower() in names:
            raise Invalid("needs a name of its own, in any letter case: one word, such as rocm", *keys, name)
        if shared := macros & version.macros.keys():
            raise Invalid(f"has {min(shared)}, as another entry does; a macro follows one version", *keys, name)
        names.add(name.lower())
        macros.update(version.macros)


def _check_platforms(platforms: Iterable[str], *keys: str) -> None:
    for name in platforms:
        if not 0 < len(name) <= 100 or name != name.strip() or not name.isprintable():
            raise Invalid(f"has the platform {name!r}; use 1 to 100 characters, as in gfx90a+asan", *keys)


def _check_labels(labels: Iterable[str] | None, *keys: str) -> None:
    for label in labels or ():
        if not 0 < len(label.strip()) <= 50 or label != label.strip() or label in (".", ".."):
            raise Invalid(f"has the label {label!r}; use 1 to 50 characters, with no space at either end", *keys)


@dataclass(frozen=True)
class Renumbered(_Strict):
    before: date
    repo: str

    def __post_init__(self) -> None:
        _check_repository(self.repo, "repo")


@dataclass(frozen=True)
class Reference(_Strict):
    pattern: str
    ref: str

    def __post_init__(self) -> None:
        _check_pattern(self.pattern, self.ref)


@dataclass(frozen=True)
class Pattern(_Strict):
    """A marker of the repository's own: a macro's name, a skip's name, or a word in comments."""

    pattern: str
    kind: Literal["workaround", "skip", "todo"]
    ref: str = ""

    def __post_init__(self) -> None:
        _check_pattern(self.pattern, self.ref)
        if pattern(self.pattern).search(""):
            raise Invalid("matches empty text; give it at least one fixed character", "pattern")
        if self.ref and self.kind != "workaround":
            raise Invalid("is only for kind `workaround`; `references` reads tickets in comments and reasons", "ref")


@dataclass(frozen=True)
class Version(_Strict):
    """The oldest supported version of a dependency: `minimum`, or what the groups of `pattern` find in `file`."""

    minimum: str = ""
    file: str = ""
    pattern: str = ""
    macros: dict[str, str] = field(default_factory=dict)  # each one's value at the minimum: a number or a formula
    wrappers: dict[str, str] = field(default_factory=dict)  # the expression that each of the project's macros means

    def __post_init__(self) -> None:
        from bot.config.versions import check_version

        check_version(self)


@dataclass(frozen=True)
class PlacedVersion(Version):
    """With where it is given. To move it changes no setting."""

    path: str = field(default="", compare=False)
    line: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Area(_Strict):
    """How references are read in one part of the tree, and which versions it supports."""

    projects: dict[str, str] = field(default_factory=dict)
    renumbered: tuple[Renumbered, ...] = ()
    references: tuple[Reference, ...] = ()
    versions: dict[str, Version] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _check_version_names(self.versions, "versions")
        for prefix, repository in self.projects.items():
            _check_repository(repository, "projects", prefix)


@dataclass(frozen=True)
class Pin(_Strict):
    """Where the tree says which commit or tag of a dependency it uses."""

    repo: str
    file: str = ""
    pattern: str = ""
    ref: str = r"\1"
    submodule: str = ""

    def __post_init__(self) -> None:
        _check_repository(self.repo, "repo")
        if bool(self.file) == bool(self.submodule) or bool(self.file) != bool(self.pattern):
            raise Invalid("needs either `file` and `pattern`, or `submodule`")
        if self.submodule:
            _check_path(self.submodule, "submodule")
        else:
            _check_path(self.file, "file")
            _check_pattern(self.pattern, "")
            if not pattern(self.pattern).groups:
                raise Invalid("needs parentheses around the commit or tag", "pattern")
            _check_pattern(self.pattern, self.ref)


@dataclass(frozen=True)
class Skips(_Strict):
    """Skip macros, by name, whose built-in class the repository overrules."""

    gates: tuple[str, ...] = ()
    debt: tuple[str, ...] = ()


@dataclass(frozen=True)
class Words(_Strict):
    """The project's own words for a workaround in a comment, beside those that Stopgap learns."""

    add: tuple[str, ...] = ()
    refuse: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for key, words in (("add", self.add), ("refuse", self.refuse)):
            for index, word in enumerate(words):
                if not re.fullmatch(r"\w[\w -]{0,38}\w", word):
                    raise Invalid(f"has {word!r}; give a word of 2 to 40 letters, such as TRANSITION", key, index)
                if key == "refuse" and word in self.add:
                    raise Invalid(f"has {word}, as `add` does; keep one of the two", key, index)


@dataclass(frozen=True)
class Evidence(_Strict):
    """What it takes for test results to prove that a marker can go."""

    passes: int = 20
    days: int = 30
    platforms: tuple[str, ...] = ()  # all that the project tests on. Otherwise, those that have reported.
    applies: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by a marker's id, test or name

    def __post_init__(self) -> None:
        for key, most in (("passes", 100_000), ("days", MOST_EVIDENCE_DAYS)):
            if not 1 <= getattr(self, key) <= most:
                raise Invalid(f"must be from 1 to {most}, not {getattr(self, key)}", key)
        _check_platforms(self.platforms, "platforms")
        for marker, platforms in self.applies.items():
            if not platforms:
                raise Invalid("needs at least one platform, such as [gfx90a+asan]", "applies", marker)
            _check_platforms(platforms, "applies", marker)


@dataclass(frozen=True)
class RuleChange(_Strict):
    add: tuple[str, ...] | None = None
    remove: tuple[str, ...] | None = None
    comment: bool | None = None
    reopen: bool | None = None
    follow_up: bool | None = None

    def __post_init__(self) -> None:
        _check_labels(self.add, "add")
        _check_labels(self.remove, "remove")
        if self.reopen and self.comment is False:
            raise Invalid("needs `comment: true`, because Stopgap reopens only after a notice", "reopen")


@dataclass(frozen=True)
class PolicyChange(_Strict):
    """What a repository changes in `rules/policy.yaml`."""

    reopen_after_days: int | Literal["never"] | None = None
    remind_after_days: int | None = None
    max_notifications: int | None = None
    backlog_per_week: int | None = None
    pull_requests: Grouping | None = None
    mention_owners: bool | None = None
    labels: dict[Kind, tuple[str, ...]] = field(default_factory=dict)
    verdicts: dict[RuledVerdict, RuleChange] = field(default_factory=dict)
    kinds: dict[Kind, dict[RuledVerdict, RuleChange]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        floors = {"reopen_after_days": 0, "remind_after_days": 1, "max_notifications": 0, "backlog_per_week": 0}
        for key, floor in floors.items():
            value = getattr(self, key)
            if isinstance(value, int) and not floor <= value <= 100_000:
                raise Invalid(f"must be from {floor} to 100000, not {value}", key)
        for kind, labels in self.labels.items():
            _check_labels(labels, "labels", kind)


@dataclass(frozen=True)
class CheckLevels(_Strict):
    """How much each finding of a pull request's check weighs."""

    added: Level = "note"
    changed: Level = "note"
    removed: Level = "note"
    freed: Level = "note"
    untracked: Level = "warn"
    closed_ticket: Level = "warn"
    missing_ticket: Level = "warn"
    one_architecture: Level = "warn"
    closing_keyword: Level = "warn"
    invalid_config: Level = "warn"
    newly_seen: Level = "warn"  # no finding: the most that one weighs, if its marker's edition is not the first


@dataclass(frozen=True)
class Config(Area):
    exclude: tuple[str, ...] = ()
    accounts: tuple[str, ...] = ()
    branches: tuple[str, ...] = ()
    markers: tuple[Pattern, ...] = ()
    words: Words = Words()
    skips: Skips = Skips()
    pins: tuple[Pin, ...] = ()
    evidence: Evidence = field(default_factory=Evidence)
    policy: PolicyChange = field(default_factory=PolicyChange)
    check: CheckLevels = CheckLevels()
    areas: dict[str, Area] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        for index, glob in enumerate(self.branches):
            if not re.fullmatch(r"(?![./-])(?!.*(?:\.\.|//|/\.))[\w./-]*\*?[\w./-]*", glob, re.ASCII) or not glob:
                raise Invalid(f"has {glob!r}; give a branch's name, with at most one *", "branches", index)
        for folder, area in self.areas.items():
            own = {name.lower() for name in area.versions}
            inherited = {name: version for name, version in self.versions.items() if name.lower() not in own}
            _check_version_names(inherited | area.versions, "areas", folder, "versions")
        for index, glob in enumerate(self.exclude):
            try:
                path_matcher([glob])
            except Exception:  # pathspec and RE2 each raise their own
                raise Invalid(f"has {glob!r}; write it as a line of a .gitignore", "exclude", index) from None

    @property
    def renumbers(self) -> bool:
        """Whether links depend on when markers were introduced."""
        return any(area.renumbered for area in (self, *self.areas.values()))

    @property
    def names_versions(self) -> bool:
        return any(area.versions for area in (self, *self.areas.values()))

    def area_of(self, path: str) -> str:
        """The deepest area that holds `path`, or "" for none."""
        if not self.areas:
            return ""
        return max((area for area in self.areas if path.startswith(area.strip("/") + "/")), key=len, default="")

    def settings_of(self, area: str) -> Area:
        if not area:
            return self
        own = self.areas[area]
        return Area(self.projects | own.projects, own.renumbered or self.renumbered, own.references + self.references)
