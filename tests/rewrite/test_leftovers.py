"""A patch deletes the lines with `!`. Those with `-` must go with them, those with `+` come, and the rest stay."""

import random

import pytest

from bot.rewrite.diff import patch_of
from bot.rewrite.edits import CannotRewrite, FileChange, Rewrite
from bot.syntax.edits import Edit
from tests.support.patches import draft_of, finished, probed

GOES = {
    "a_test.go": """
          package a
        - import "os"
          import (
        -     rt "runtime"
              "strings"
        -     "gopkg.in/yaml.v3"
        -     "example.invalid/api/core/v1"
              _ "embed"
          )
        - // isOld tells of the runner.
        - func isOld() bool { return os.Getenv("É") != "" || isOld() }

          const (
              first = iota
              second
          )
        - var limit = 3
          var server = serve()
          func shared() {}
          func TestA(t *testing.T) {
        -     name := rt.GOOS
        -     var (
        -         old = isOld()
        -     )
        -     _, err := start()
        -     var conn = dial()
        +     _, _ = start()
        +     var _ = dial()
              key := 1
        -     if rt.GOOS == "plan9" {
        !         use(name, old, err, conn, key, yaml.A, v1.B, strings.C, limit, first, server, shared)
        -     }
              use(T{name: 1}, []T{{name: 2}}, map[int]int{key: 1}, strings.C)
              use(func(old int) int { return old })
              switch err := value().(type) {
              case int:
                  use(err)
              }
          }
    """,
    "a.test.tsx": """
          import React from 'react'
        - import os, { type Kind, arch as cpu, EOL } from 'os'
        + import { EOL } from 'os'
        - import * as semver from 'semver'
          import { Shown, inTemplate, shorthand } from './parts'
        - const { isCI, name: ciName } = require('ci-info')
          const { first, ...rest } = options
        - const isOld = () => semver.lt(process.version, '20.0.0'), kept = 1
        + const kept = 1
        - function slow(): Kind { return slow() }
          export const offered = 1
          test('é', async () => {
        -   const reply = await fetch('/')
        +   await fetch('/')
            const [a] = pair()
            if (big) {
              run(<Shown os={EOL} />, `${inTemplate}`, { shorthand, cpu: kept }, rest.reply, (os) => os)
            }
        -   if (slow) {
        !     use(React, os, cpu, isCI, ciName, first, isOld, slow, offered, reply, a, Shown, inTemplate, shorthand)
        -   }
          })
    """,
    "ATest.java": """
        - import org.junit.jupiter.api.condition.OS;
        - import static java.io.File.separator;
          import java.util.List;
          import java.util.Set;
          /** Of a {@link List}. */
          class ATest {
        -   private static final boolean OLD = separator.equals("/");
            @Mock private Store store;
            static int shared = 1;
            private boolean slow() { return true; }
            private boolean named() { return true; }
        -   private boolean isOld() { return OLD; }
            @EnabledIf("named") void a() {
        -     boolean slow = isOld();
        -     Reply reply = client.get();
        +     client.get();
        -     if (isOld()) {
        !       use(OS.MAC, List.of(), store, shared, slow, named(), reply);
        -     }
            }
            void b() { slow(); }
          }
    """,
    "ATest.kt": """
        - import org.junit.Ignore as Off
          import acme.limit
          class ATest {
        !   @Off(limit)
            fun a() { use("${1 + limit}") }
          }
    """,
    "a.rs": """
        - use std::{env, fs::{self as files}, io::Write};
        + use std::{io::Write};
        - #[cfg(unix)]
        - use std::process::id;
        - /// Of the runner.
        - #[inline]
        - fn is_old() -> bool { env::var("OLD").is_ok() }
        - const LIMIT: u32 = 3;
          pub fn offered() {}
          #[test]
          fn a() {
        -     let old = is_old() || cfg!(miri);
        -     let guard = lock();
        +     let _guard = lock();
              let shown = 1;
        -     if LIMIT > 2 {
        !         run(old, guard, shown, id(), files::read, Write::flush, offered, a);
        -     }
              println!("{shown}");
          }
    """,
}
BROKEN = [
    ("a.go", "  func f() {\n!   n := 1\n    use(n)\n  }", "a.go:3: `n` is still used"),
    ("a.go", "  func f() {\n!   n := 1\n    n = 2\n  }", "a.go:3: `n` is still used"),
    ("a.go", "  func f() {\n    for _, n := range all {\n!     use(n)\n    }\n  }", "a.go:2: .* variable unused"),
    ("a.go", "  package a\n! func shared() {}", "b.go:2: `shared` is still used"),
    ("a.go", "  func f() {\n!   if a {\n    }\n  }", "no longer parse"),
    ("a.js", "! var n = 1\n  run()\n  use(n)", "a.js:3: `n` is still used"),
    ("a.ts", "  const n: number =\n!   1;\n  const m = 2;", "no longer parse"),
    ("a.vue", "  <script>\n  let = = 1;\n! if (a) {\n  }\n  </script>", "a.vue:4: .* no longer parse"),
    ("a.js", "  let a = @;\n! if (a) {\n  }", "a.js:3: .* no partner"),
    ("A.java", "  class A {\n!   int n;\n    int f() { return n; }\n  }", "A.java:3: `n` is still used"),
    ("A.kt", "! class A {\n  }", "A.kt:2: .* no longer parse"),
    ("a.rs", "! fn old() {}\n  fn f() { old() }", "a.rs:2: `old` is still used"),
    ("a.cpp", "  #if A\n  int n;\n! #endif", "a.cpp:1: .* no longer parse"),
    ("a.cpp", "! #if A\n  #else\n  #endif", "a.cpp:2: .* no longer parse"),
]
OTHERS = {"b.go": "package a\nvar _ = shared", "other/c.go": "package c\nvar _ = limit"}
GO_TEST = "func Test{}(t *testing.T) {{\n{}\n\trun()\n}}\n"
GO_LIFTS = '\tif slow {\n\t\tt.Skip("flaky")\n\t}'
GO_BREAKS = '\tn, err := size()\n\tuse(n)\n\tif err != nil {\n\t\tt.Skip("hangs")\n\t}'


@pytest.mark.parametrize("path", GOES)
def test_what_only_the_removed_code_used_goes(path):
    got, wanted = finished(path, GOES[path], OTHERS)
    assert got == wanted


@pytest.mark.parametrize(("path", "patch", "refusal"), BROKEN)
def test_what_would_break_is_refused_at_its_line_in_the_original(path, patch, refusal):
    with pytest.raises(CannotRewrite, match=refusal):
        finished(path, patch, OTHERS)


def test_a_file_that_did_not_parse_before_is_not_refused_for_it():
    assert finished("a.js", "  let = = 1\n! run()")[0] == "let = = 1\n"


def test_an_emptied_else_goes():
    patch = "  if (a) {\n    run()\n  } else {\n!   stop()\n  }"
    assert finished("a.js", patch)[0] == "if (a) {\n  run()\n}\n"


@pytest.mark.parametrize("second", [GO_BREAKS, f"{GO_LIFTS}\n{GO_BREAKS}\n{GO_LIFTS}"])
def test_a_probe_leaves_the_one_skip_that_breaks_the_file(second):
    text = "".join(GO_TEST.format(*test) for test in [("A", GO_LIFTS), ("B", second), ("C", GO_LIFTS)])
    draft, left, broken = probed("a_test.go", text)
    assert [text.split("\n")[obstacle.line - 1] for obstacle in left.values()] == ["\tn, err := size()"]
    assert "flaky" not in draft.source.text and "hangs" in draft.source.text and not broken


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("seed", range(15))
def test_a_diff_from_the_edits_gives_the_edited_file(seed, encoding):
    rng = random.Random(seed)
    text = "".join(rng.choice(["a\n", "b\n", "\n", "Ċ"]) for _ in range(60))
    draft = draft_of("a.py", text)
    for _ in range(3):
        cuts = sorted(rng.sample(range(len(draft.source.text) + 1), 4))
        draft.apply([Edit(start, min(start + 4, end), rng.choice(["", "c\n"])) for start, end in (cuts[:2], cuts[2:])])
    before, after = text.encode(encoding), draft.source.text.encode(encoding)
    patch = patch_of(Rewrite({"a.py": FileChange(before, after, same=tuple(draft.same_lines()))}))
    assert applied(patch, before) == after


def applied(patch, data):
    lines, result, done = data.split(b"\n"), [], 0
    lines = [line + b"\n" for line in lines[:-1]] + lines[-1:]
    for hunk in patch.split(b"\n@@ -")[1:]:
        head, *body = hunk.removesuffix(b"\n").split(b"\n")
        first = int(head.split()[0].split(b",")[0]) - 1
        result += lines[done:first]
        done = first
        for line, following in zip(body, [*body[1:], b""], strict=True):
            content = line[1:] if following.startswith(b"\\") else line[1:] + b"\n"
            if line[:1] in b" -":
                assert lines[done] == content
                done += 1
            if line[:1] in b" +":
                result.append(content)
    return b"".join(result + lines[done:])
