"""Makes the patch for each macro of a C or C++ repository, and checks it with Universal Ctags.

python -m benchmarks.macro_removals REPOSITORY [--config FILE] [--keep] [--save FOLDER] [--only NAME ...]

Ctags lists what each changed file declares before and after. A name is flagged if a declaration of it has gone, and
a file still uses it while no file defines it, or, for a local, while its function no longer declares it. The check
shares no code with the removal. docs/removal.md has the figures.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from bot.flows.patching.rewriting import removal
from bot.flows.targets import Options, locate, target_of
from bot.rewrite.diff import patch_of
from bot.rewrite.edits import CannotRewrite, Rewrite
from bot.scan import Target, scan
from bot.settings import Settings

LANGUAGES = {
    "C++": (".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".h.in", ".hpp.in", ".cl", ".cu", ".hip"),
    "Asm": (".s", ".inc"),
    "CMake": (".cmake", "CMakeLists.txt"),
}
COMPILED_ALONE = (".c", ".cc", ".cpp", ".cxx", ".cl", ".cu", ".hip", ".s")
LOCAL_KINDS = ("local", "parameter", "label", "tparam")
DECLARES_NOTHING = ("header", "macroparam", "using")  # the last is `using namespace`
ONLY_DECLARES = ("prototype", "externvar")
NOT_CODE = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|#\s*include[^\n]*', re.DOTALL)


class Tag(NamedTuple):
    name: str
    kind: str
    scope: str
    line: int
    end: int
    is_static: bool


@dataclass(frozen=True)
class PatchedTree:
    target: Target
    rewrite: Rewrite

    def text(self, path: str) -> str:
        if path in self.rewrite.files:
            return self.rewrite.files[path].after.decode("latin-1")
        return (self.target.tree.read(path) or b"").decode("latin-1")

    def naming(self, name: str) -> Iterator[str]:
        """Headers come first."""
        endings = [f"*{ending}" for group in LANGUAGES.values() for ending in group]
        paths = sorted(
            self.target.tree.search([name.encode()], endings), key=lambda path: path.endswith(COMPILED_ALONE)
        )
        return (path for path in paths if lines_with(name, path, self.text(path)))


def language_of(path: str) -> str | None:
    return next((language for language, endings in LANGUAGES.items() if path.endswith(endings)), None)


@cache
def tags(path: str, text: str) -> list[Tag]:
    """Directives that branch are blanked, since Ctags would follow only some branches."""
    with tempfile.NamedTemporaryFile("w", encoding="latin-1") as file:
        file.write(
            re.sub(r"(?m)^[ \t]*#[ \t]*(?:if|el|endif)(?:.*\\\n)*.*", lambda found: "\n" * found[0].count("\n"), text)
        )
        file.flush()
        options = ["--options=NONE", f"--language-force={language_of(path)}", "--kinds-C++=*", "--fields=+neK"]
        command = ["ctags", *options, "--output-format=json", "-o", "-", file.name]
        rows = map(json.loads, subprocess.run(command, capture_output=True, check=True).stdout.splitlines())
    found = []
    for row in rows:
        if row["_type"] == "tag" and row["kind"] not in DECLARES_NOTHING and "__anon" not in row["name"]:
            scope = re.sub(r"__anon\w+(?:::)?", "", row.get("scope", "")).rstrip(":")
            is_static = row["kind"] in ("function", "variable") and row.get("file", False)
            found.append(Tag(row["name"], row["kind"], scope, row["line"], row.get("end", row["line"]), is_static))
    return found


def lines_with(name: str, path: str, text: str) -> list[int]:
    not_code = NOT_CODE
    if language_of(path) == "CMake":
        not_code = re.compile("#.*")
    code = not_code.sub(lambda found: "\n" * found[0].count("\n"), text)
    word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    return [number for number, line in enumerate(code.split("\n"), 1) if name in line and word.search(line)]


def flagged(tree: PatchedTree) -> Iterator[str]:
    for path, change in tree.rewrite.files.items():
        if not language_of(path):
            continue
        after = tags(path, tree.text(path))
        left = {tag[:3] for tag in after}
        for lost in {
            tag[:3]: tag for tag in tags(path, change.before.decode("latin-1")) if tag[:3] not in left
        }.values():
            if lost.kind in LOCAL_KINDS:
                places = uses_of_local(lost, path, tree.text(path), after)
            else:
                places = uses_elsewhere(lost, tree)
            if lost.is_static and path.endswith(COMPILED_ALONE):
                places = [place for place in places if place.startswith(f"{path}:")]
            if places:
                yield f"{lost.kind} {lost.name} of {path}:{lost.line} is named at {', '.join(places[:3])}"


def uses_of_local(lost: Tag, path: str, text: str, after: list[Tag]) -> list[str]:
    functions = [tag for tag in after if tag.kind == "function" and f"::{lost.scope}".endswith(f"::{tag.name}")]
    functions = [tag for tag in functions if lost.scope.startswith(tag.scope)]
    namesakes = [tag.line for tag in after if tag.name == lost.name]  # an overload may have its own
    functions = [tag for tag in functions if not any(tag.line <= line <= tag.end for line in namesakes)]
    without_members = re.sub(r"(?:\.|->|::)\w+", "", text)
    lines = lines_with(lost.name, path, without_members)
    return [f"{path}:{line}" for line in lines if any(tag.line <= line <= tag.end for tag in functions)]


def uses_elsewhere(lost: Tag, tree: PatchedTree) -> list[str]:
    """A definition counts if it is in the user's own file or in a header, or stands behind a prototype."""
    is_defined = is_in_a_header = False
    places = []
    for path in tree.naming(lost.name):
        own = [tag for tag in tags(path, tree.text(path)) if tag.name == lost.name]
        kinds = {tag.kind for tag in own}
        is_defined |= bool(kinds - {*ONLY_DECLARES, *LOCAL_KINDS})
        is_in_a_header |= bool(kinds - {*LOCAL_KINDS}) and not path.endswith(COMPILED_ALONE)
        if is_defined and is_in_a_header:
            return []
        if kinds <= {*ONLY_DECLARES}:
            lines = set(lines_with(lost.name, path, tree.text(path))) - {tag.line for tag in own}
            places += [f"{path}:{line}" for line in sorted(lines)]
    return places


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository")
    parser.add_argument("--config", type=Path)
    parser.add_argument("--keep", action="store_true")
    parser.add_argument("--save", type=Path, help="a folder for the patches")
    parser.add_argument("--only", nargs="+", default=[])
    args = parser.parse_args()
    options = Options(config=args.config, history=False)
    checkout = locate(args.repository, options, Settings(dict(os.environ)))
    target = target_of(checkout, options)
    found = scan(target, history=False, cache=checkout.cache, progress=None)
    macros = [marker for marker in found.markers if marker.is_macro and (not args.only or marker.name in args.only)]
    refusals = flags = 0
    for marker in macros:
        began = time.monotonic()
        try:
            rewrite = removal(target, found, [marker], keep=args.keep, cache=checkout.cache)
        except CannotRewrite as refusal:
            refusals += 1
            path, line, why = refusal.obstacles[0]
            print(f"refused  {marker.name}: {path}:{line}: {why}", flush=True)
            continue
        print(f"patch    {marker.name}: {len(rewrite.files)} files, {time.monotonic() - began:.1f} s", flush=True)
        if args.save:
            args.save.mkdir(parents=True, exist_ok=True)
            (args.save / f"{marker.name}.patch").write_bytes(patch_of(rewrite))
        problems = list(flagged(PatchedTree(target, rewrite)))
        flags += bool(problems)
        for problem in problems:
            print(f"FLAGGED  {marker.name}: {problem}", flush=True)
    print(f"{len(macros)} macros: {len(macros) - refusals} patches, {refusals} refusals, {flags} patches flagged")
    sys.exit(bool(flags))


if __name__ == "__main__":
    main()
