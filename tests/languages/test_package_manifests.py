"""The minimums in package.json, go.mod, Cargo.toml and CMakeLists.txt."""

import json

import pytest

from bot.syntax.semver import lower_bound
from tests.support.trees import floors_of


def minimums(files, path="file"):
    return {name: f"{floor.minimum} {floor.place}" for name, floor in floors_of(files).at(path, "").items()}


@pytest.mark.parametrize(
    ("text", "bound"),
    [
        ("^20.19 || >=22.12", "20.19.0"),
        (">= 22 || ^18.1.2", "18.1.2"),
        (">=14.17 <15 >=14", "14.17.0"),
        ("~1.2", "1.2.0"),
        ("18.x", "18.0.0"),
        ("v16.1.0", "16.1.0"),
        ("1.2 - 3", "1.2.0"),
        (">16", "17.0.0"),
        ("^2.0.0-beta.3", "2.0.0b3"),
        (">=2.0.0-0", "2.0.0.dev0"),
        ("^2.0.0-post.1", "2.0.0.dev0"),
        *[(text, None) for text in ("", "*", "x", "<20", ">=18 || <10", ">=18 || *", ">=18 ||", ">=0", "latest")],
        *[(text, None) for text in ("workspace:^1.2.0", "npm:other@^2", "acme/lib#v2.0.0", "file:../1.0.0", "9" * 300)],
    ],
)
def test_the_lower_bound_of_a_range(text, bound):
    assert lower_bound(text) == bound


def test_npm_gives_only_what_every_install_has():
    manifest = {
        "devDependencies": {"vite": "^5", "jest": "^29"},
        "engines": {"npm": ">=9", "node": ">=18"},
        "dependencies": {"@acme/Lib": "~2.1", "fsevents": "^2", "forced": "^3", "both": "^4", "odd": None},
        "optionalDependencies": {"fsevents": "^2"},
        "peerDependencies": {"vite": "^4 || ^5", "sass": "^1", "both": "*"},
        "peerDependenciesMeta": {"sass": {"optional": True}},
        "pnpm": {"overrides": {"forced@3": "2.0.0"}},
    }
    assert minimums({"package.json": json.dumps(manifest, indent=1)}) == {
        "node": "18.0.0 package.json:8",
        "@acme/lib": "2.1.0 package.json:11",
        "vite": "4.0.0 package.json:21",
    }


@pytest.mark.parametrize(
    ("inner", "found"),
    [
        ('{"type": "module"}', {"node": "20.0.0 package.json:1"}),
        ('{"engines": {"node": "16"}}', {"node": "16.0.0 lib/package.json:1"}),
        ('{"name": "lib", "engines": ["node >= 4"]}', {}),
        ('{"name": ', {}),
    ],
)
def test_the_nearest_npm_package_counts(inner, found):
    assert minimums({"package.json": '{"engines": {"node": ">=20"}}', "lib/package.json": inner}, "lib/a.js") == found


def test_go_gives_its_own_version_and_the_modules_that_are_not_replaced():
    text = """\
        module acme.dev/widget // go 1.30
        go 1.22.3
        toolchain go1.24.1
        require acme.dev/One v1.4.0
        require (
            acme.dev/two/v2 v2.0.1-0.20240101120000-abcdef123456 // indirect
            "acme.dev/three" v3.1.0+incompatible
            acme.dev/fork v1.9.0
        )
        exclude acme.dev/one v1.5.0
        replace (
            acme.dev/fork => ../fork
        )
        """
    assert minimums({"go.mod": text}) == {
        "go": "1.22.3 go.mod:2",
        "acme.dev/one": "1.4.0 go.mod:4",
        "acme.dev/two/v2": "2.0.1.dev0 go.mod:6",
        "acme.dev/three": "3.1.0 go.mod:7",
    }


def test_cargo_gives_what_every_build_has():
    text = """\
        [package]
        rust-version = "1.70"
        [dependencies]
        serde = "1.0.100"
        rand = { version = ">=0.7, <0.9" }
        tokio = { version = "1", optional = true }
        local = { path = "../local" }
        [dependencies.log]
        version = "=0.4.8"
        [target.'cfg(unix)'.dependencies]
        libc = "0.2"
        [dev-dependencies]
        insta = "1"
        """
    assert minimums({"Cargo.toml": text}) == {
        "rust": "1.70 Cargo.toml:2",
        "serde": "1.0.100 Cargo.toml:4",
        "rand": "0.7.0 Cargo.toml:5",
        "log": "0.4.8 Cargo.toml:8",
    }


def test_a_crate_inherits_only_what_it_asks_its_workspace_for():
    files = {
        "Cargo.toml": '[workspace.package]\nrust-version = "1.74"\n[workspace.dependencies]\nserde = "1.1"\nlog = "1"',
        "a/Cargo.toml": "[package]\nrust-version.workspace = true\n[dependencies]\nserde = { workspace = true }",
        "a/b/Cargo.toml": "[package]\nrust-version = { workspace = true }",
        "c/Cargo.toml": '[package]\nname = "c"',
        "d/Cargo.toml": '[package]\nworkspace = "../e"\nrust-version.workspace = true',
    }
    assert minimums(files, "a/lib.rs") == {"rust": "1.74 Cargo.toml:2", "serde": "1.1.0 Cargo.toml:4"}
    assert minimums(files, "a/b/lib.rs") == minimums(files, "tool.rs") == {"rust": "1.74 Cargo.toml:2"}
    assert minimums(files, "c/lib.rs") == minimums(files, "d/lib.rs") == {}
    assert minimums(files | {"Cargo.toml": "[workspace"}, "a/lib.rs") == {}


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("cmake_minimum_required(VERSION 3.15...3.28)", "3.15 lib/CMakeLists.txt:1"),
        ('if(A)\nendif()\nCMAKE_MINIMUM_REQUIRED (\n VERSION "3.5.1" FATAL_ERROR)', "3.5.1 lib/CMakeLists.txt:3"),
        ("add_library(a a.c)", "3.20 CMakeLists.txt:1"),
        ("# cmake_minimum_required(VERSION 3.30)", "3.20 CMakeLists.txt:1"),
        ("if(ALONE)\n  cmake_minimum_required(VERSION 3.30)\nendif()", None),
        ("cmake_minimum_required(VERSION 3.${MINOR})", None),
    ],
)
def test_cmake_gives_the_minimum_that_is_always_enforced(text, found):
    files = {"CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)", "lib/CMakeLists.txt": text}
    assert minimums(files, "lib/CMakeLists.txt").get("cmake") == found


@pytest.mark.parametrize(
    ("name", "text", "why"),
    [
        ("package.json", "{", "it is not valid JSON"),
        ("Cargo.toml", "[package", "it is not valid TOML"),
        ("go.mod", "module a\ngo next", "line 2 names no version of Go"),
    ],
)
def test_a_manifest_that_cannot_be_read_says_why(name, text, why):
    assert [package.fault for package in floors_of({name: text}).packages] == [
        f"{name} gives no minimum version: {why}."
    ]
