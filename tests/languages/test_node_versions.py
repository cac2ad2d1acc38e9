"""Tests of Node's version, in JavaScript and TypeScript."""

import json
import random
import subprocess

import pytest

from bot.syntax.macros.switch import Unresolved
from tests.support import tools
from tests.support.trees import outcome, rewritten, settled_at, version_tests_in

NODE = "18.17.0"
PARTS = "const [major, minor] = process.versions.node.split('.').map(Number);\n"
SEMVER = "const semver = require('semver');\n"


def found_in(text, path="a.js", others=None):
    return version_tests_in({path: text, **(others or {})}, path)


@pytest.mark.parametrize(
    ("above", "condition", "result"),
    [
        (PARTS, "major < 18", False),
        (PARTS, "major <= 18", []),
        (PARTS, "17 < major", True),
        (PARTS, "major === 16 || major == 14", False),
        (PARTS, "!(major !== 16)", False),
        (PARTS, "major < 18 || (major === 18 && minor < 17)", False),
        (PARTS, "major < 18 || (major === 18 && minor < 18)", ["major < 18"]),
        (PARTS, "major > 18 || (major === 18 && minor >= 17)", True),
        (PARTS, "major > 18 || (major === 18 && minor > 17)", []),
        (PARTS, "major >= 18 && minor >= 3", ["major >= 18"]),
        (f"{PARTS}const isOld = major < 16, skip = isOld && isCi;\n", "skip", False),
        ("const LOWEST = 18;\n", "parseInt(process.versions.node, 10) >= LOWEST", True),
        ("", "+process.version.slice(1).split('.')[0] < 18", False),
        ("", "process.versions.node.split('.', 1)[0] < 18", False),
        ("", "Number.parseInt(process.version.replace(/^v/, '')) < 18", False),
        ("", r"Number(process.version.match(/^v(\d+)/)[1]) < 18", False),
        ("var [a] = process.versions.node.split('.').map((n) => parseInt(n, 10));\n", "a < 18", False),
        ("const {versions: {node}} = process;\n", "parseInt(node) < 18", False),
        ("import {versions as v} from 'node:process';\n", "parseInt(v.node) < 18", False),
        (SEMVER, "semver.lt(process.version, '18.17.0')", False),
        (SEMVER, "semver.gt(process.version, '18.17.0')", []),
        (SEMVER, "semver.lte('16.0.0', process.versions.node)", True),
        (SEMVER, "semver.major(process.version) < 18", False),
        (SEMVER, "semver.satisfies(process.version, '^14.18 || >=16')", True),
        (SEMVER, "semver.satisfies(process.version, '^18.17 || >=20')", []),
        ("import satisfies from 'semver/functions/satisfies.js';\n", "satisfies(process.version, '<=16')", False),
    ],
)
def test_what_a_condition_comes_to(above, condition, result):
    (found,) = found_in(f"{above}if ({condition}) go();\n")
    assert outcome(found, node=NODE) == result


@pytest.mark.parametrize(
    "text",
    [
        "if (process.version < 'v9') go();",
        "if (process.versions.node.split('.')[0] < '9') go();",
        "if (process.versions.node.split('.')[0] !== 18) go();",
        "if (parseInt(process.version) >= 16) go();",
        "if (process.version.split('.')[0] >= 16) go();",
        "if (parseFloat(process.versions.node) < 18.2) go();",
        "if (parseInt(process.versions.node, 16) < 18) go();",
        "if (parseInt(process.versions.v8) < 9) go();",
        "if (parseInt(process.versions?.node) >= 16) go();",
        "if (semver.lt(process.version, '16.0.0')) go();",
        "const [a, b] = process.versions.node.split('.').map(parseInt); if (a === 18 && b < 2) go();",
        "const parts = process.versions.node.split('.'); parts.shift(); if (parts[0] < 16) go();",
        "let major = parseInt(process.versions.node); function fake() { major = 8; } if (major < 16) go();",
        "if (a) { var major = parseInt(process.versions.node); } if (major >= 16) go();",
        "if (major >= 16) go(); var major = parseInt(process.versions.node);",
        "function f(major = parseInt(process.versions.node)) { if (major < 16) go(); }",
        "function f(process) { if (parseInt(process.versions.node) < 16) go(); }",
        "Object.defineProperty(process, 'versions', fake); if (parseInt(process.versions.node) < 16) go();",
        f"{PARTS}if (minor < 3) go();",
        f"{PARTS}list.forEach(({{major}}) => {{ if (major < 16) go(); }});",
        f"{PARTS}for (const major of list) if (major < 16) go();",
        f"{PARTS}query({{skip: major < 16}});",
    ],
)
def test_what_is_not_known_to_compare_the_version(text):
    assert not found_in(text)


@pytest.mark.parametrize(
    ("module", "use", "is_found"),
    [
        ("export const isOld: boolean = major < 16", "import {isOld as old} from './lib/env.js'", True),
        ("const a = major < 16; export {a as old}", "import {old} from './lib'", True),
        ("module.exports = {old: major < 16}", "const {old} = require('./lib/env')", True),
        ("exports.major = major", "const old = require('./lib/env').major < 16", True),
        ("export {major}", "import * as env from './lib/env'; const old = env.major < 16", True),
        ("export let old = major < 16; old = true", "import {old} from './lib/env'", False),
        ("exports.old = major < 16; if (a) exports.old = true", "const {old} = require('./lib/env')", False),
        ("export const old = major < 16", "import {old} from 'env'; import './b'", False),
    ],
)
def test_a_constant_is_followed_into_other_modules(module, use, is_found):
    others = {"lib/env.ts": PARTS + module, "lib/index.ts": "export * from './env'"}
    found = found_in(f"{use}\nif (old) go()\n", "a.ts", others)
    assert [outcome(one, node=NODE) for one in found] == [False] * is_found


@pytest.mark.parametrize(
    ("code", "skip_line", "skips_if"),
    [
        ("test.skipIf(\n  major < 16)('a', () => {});", 2, None),
        ("test('a',\n  {skip: major < 16 && 'Too old'}, () => {});", 3, None),
        ("test('a', {skip: major >= 16 ? false : 'Too old'}, () => {});", 2, False),
        ("test('a', () => {\n  test.skip(major < 16, 'Too old');\n});", 3, None),
        ("(major < 16 ? it.skip : it)('a', () => {});", 2, True),
        ("test.runIf(major >= 16)('a', () => {});", None, False),
        ("test('a', (t) => {\n  if (major < 16) return t.skip();\n});", None, None),
    ],
)
def test_the_condition_of_a_skip_belongs_to_it(code, skip_line, skips_if):
    (found,) = found_in(PARTS + code)
    assert (found.skip_line, found.test.skips_if, found.test.stays) == (skip_line, skips_if, "")


@pytest.mark.parametrize(
    ("code", "stays"),
    [
        ("if (major < 18) throw new Error(message);", True),
        ("if (major < 18) { say(); process.exit(1); }", True),
        ("if (major >= 18) { go(); } else { console.warn('Upgrade Node'); }", True),
        ("function f() { if (major >= 18) return; throw tooOld(); }", True),
        ("if (major < 18) { if (!a) throw new Error('No file'); shim(); }", False),
        ("if (major >= 18) { console.log(process.version); }", False),
    ],
)
def test_a_check_that_tells_the_user_to_upgrade_stays(code, stays):
    (found,) = found_in(PARTS + code)
    assert bool(found.test.stays) == stays


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("\n// A shim.\nif (major < 18) {\n  shim();\n}\n\ngo();\n", "\ngo();\n"),
        ("if (major < 18) {\n  a();\n} else {\n  // Why.\n  const c = `\n  x`;\n}\n", "// Why.\nconst c = `\n  x`;\n"),
        ("if (major >= 18) { a(); }\n", "a();\n"),
        ("if (major >= 18) {\n  const c = 1;\n}\nuse(c);\n", "{\n  const c = 1;\n}\nuse(c);\n"),
        ("if (major < 18) a();\nelse if (b) c();\n", "if (b) c();\n"),
        ("if (b) {\n  c();\n} else if (major < 18) {\n  a();\n}\n", "if (b) {\n  c();\n}\n"),
        ("if (b) c();\nelse if (major >= 18) a();\nelse d();\n", "if (b) c();\nelse a();\n"),
        ("while (b()) if (major < 18) a();\n", "while (b()) {}\n"),
        (
            "function f() {\n  if (major >= 18) {\n    return a();\n  }\n\n  return b();\n}\n",
            "function f() {\n  return a();\n}\n",
        ),
        ("const f = major < 18\n  ? old\n  : {\n    a,\n  };\n", "const f = {\n  a,\n};\n"),
        ("const f = () => major < 18 ? old : {a};\n", "const f = () => ({a});\n"),
        ("test.runIf(major >= 18)('a', f);\n", "test('a', f);\n"),
        ("if (major < 18 && shim()) a();\ngo();\n", "go();\n"),
        ("if ((major >= 18 && a) || b || major < 16) go();\n", "if (a || b) go();\n"),
        ("test.skipIf(isWindows || major < 18)('a', f);\n", "test.skipIf(isWindows)('a', f);\n"),
    ],
)
def test_the_live_side_stays(before, after):
    (found,) = found_in(PARTS + before)
    assert rewritten(found, node=NODE) == PARTS + after


@pytest.mark.parametrize(
    ("code", "why"),
    [
        ("if (connect() && major < 18) a();", "effect"),
        ("if (a || /* Why. */ major < 18) a();", "comment"),
        ("a()\nif (major < 18) {\n  b()\n}\n[1].map(c)\n", "semicolon"),
        ("function f() {\n  if (major >= 18) return g();\n  function g() {}\n}", "declares"),
    ],
)
def test_what_is_left_to_a_person(code, why):
    (found,) = found_in(PARTS + code)
    with pytest.raises(Unresolved, match=why):
        rewritten(found, node=NODE)


def test_remove_lifts_a_dead_skip_and_says_which_test_never_runs(code, stopgap):
    text = f"""\
        {SEMVER}
        test.skipIf(semver.lt(process.version, '18.0.0'))('a', () => {{ go(); }});
        test.runIf(semver.lt(process.version, '16.0.0'))('b', () => {{ go(); }});
        """
    code.commit({"package.json": '{"engines": {"node": ">=20"}}', "a.test.js": text.replace("        ", "")})
    markers = stopgap("sweep", code.path, "--offline", "--no-history", "--format", "json").json["markers"]
    lifted, run_if, never = sorted(markers, key=lambda marker: (marker["sites"][0]["line"], marker["kind"]))
    assert (run_if["gate"], never["kind"]) == (True, "version")
    assert lifted["verdict"] == "removable" != never["verdict"]
    assert "never runs" in never["reason"]
    assert "\n+test('a', " in stopgap("remove", lifted["id"], code.path).out


def random_condition(chance, depth=0):
    if depth < 2 and chance.random() < 0.6:
        operands = [random_condition(chance, depth + 1) for _ in range(chance.randint(2, 3))]
        return f"{chance.choice(['', '!'])}({chance.choice([' && ', ' || ']).join(operands)})"
    sign = chance.choice(["<", "<=", "===", "!=", ">=", ">"])
    minor = f"minor {sign} {chance.randint(16, 18)}"
    major = f"major {sign} {chance.randint(16, 19)}"
    return chance.choice(["flag", major, major, minor, f"(major === 18 && {minor})", "major > 18", "major === 18"])


@pytest.mark.tool
def test_the_real_node_takes_the_same_branches_after_a_patch():
    chance = random.Random(7)
    bodies = {"before": "", "after": ""}
    for number in range(300):
        text = f"if ({random_condition(chance)}) {{\n  taken.push({number});\n}} else {{\n  taken.push(-1);\n}}\n"
        for found in found_in(PARTS + text):
            if settled_at(found, node=NODE).parts:
                bodies["before"] += text
                bodies["after"] += rewritten(found, node=NODE).removeprefix(PARTS)
    assert bodies["before"].count("else") > 100
    taken = {}
    for name, body in bodies.items():
        script = f"""const taken = [];
            for (const node of ['18.17.0', '18.18.1', '18.19.0', '19.0.0', '19.17.0', '20.16.0', '20.18.0'])
              for (const flag of [false, true]) {{ const process = {{versions: {{node}}}}; {PARTS} {body} }}
            console.log(JSON.stringify(taken));"""
        done = subprocess.run([tools.program("node")], input=script, capture_output=True, text=True, check=True)
        taken[name] = json.loads(done.stdout)
    assert taken["after"] == taken["before"] != []
