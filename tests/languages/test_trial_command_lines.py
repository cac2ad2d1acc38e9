"""What a trial makes of the commands of Go and JavaScript."""

import json
import re
import shlex

import pytest

from bot.errors import StopgapError
from bot.flows.trial.commands import recognise
from bot.syntax.driver import Request, Wanted
from bot.syntax.options import values

GO_TESTS = [
    Wanted("go", name, path, name)
    for name, path in [
        ("TestRoot", "a_test.go"),
        ("TestAdds", "cart/a_test.go"),
        ("TestDrops", "cart/a_test.go"),
        ("TestSample", "cart/testdata/a_test.go"),
        ("TestTool", "tools/a_test.go"),
    ]
]
JS_TESTS = [
    Wanted("javascript", "", "test/cart.test.js", "cart > adds"),
    Wanted("javascript", "", "test/pool.test.js", "pool (warm)"),
]
FILES = {
    "go.mod": "module example.com/shop\n",
    "tools/go.mod": "module example.com/tools\n",
    "test/cart.test.js": "describe('cart', () => { it('adds', add); });",
    "test/pool.test.js": "describe('pool (warm)', () => { it('opens', open); });",
}


@pytest.fixture
def runs(tmp_path):
    """The words of each invocation, with paths from the project."""

    def made(line, tests=None, **scripts):
        for path, text in (FILES | {"package.json": json.dumps({"scripts": scripts})}).items():
            (tmp_path / path).parent.mkdir(exist_ok=True)
            (tmp_path / path).write_text(text)
        command, driver = recognise(shlex.split(line), tmp_path, tmp_path, {})
        tests = tests or (GO_TESTS if driver.programs == ("go",) else JS_TESTS)
        invocations = driver.invocations(Request(command, tests, tmp_path / "reports", tmp_path, 60))
        return [[word.replace(f"{tmp_path}/", "") for word in one.words] for one in invocations]

    return made


def packages(invocations):
    return [word for words in invocations for word in words if word.startswith(".")]


def pattern(words):
    return re.compile(values(words, "--testNamePattern", "--grep")[-1])


@pytest.mark.parametrize(
    ("line", "taken"),
    [
        ("go test", ["."]),
        ("go test ./...", [".", "./cart"]),
        ("go test -race all", [".", "./cart"]),
        ("go test -tags slow ./cart/", ["./cart"]),
        ("go test example.com/shop/cart/...", ["./cart"]),
        ("go test ./cart/testdata", ["./cart/testdata"]),
        ("go test ./other", []),
        ("go -C tools test ./...", ["."]),
        ("go test ./... -run Adds", ["./cart"]),
        ("gotestsum", [".", "./cart"]),
        ("gotestsum --junitfile ./out.xml ./cart", ["./cart"]),
        ("gotestsum --rerun-fails --packages ./cart -- -race", ["./cart"]),
        ("go tool gotestsum -- ./cart", ["./cart"]),
    ],
)
def test_go_runs_the_packages_that_have_a_lifted_test_and_that_the_user_named(runs, line, taken):
    assert packages(runs(line)) == taken


def test_go_keeps_the_users_flags_but_for_those_that_spoil_a_proof(runs):
    (words,) = runs("go test -count 5 -failfast -tags slow -bench=. ./cart -golden -v -args -run x")

    assert shlex.join(words) == (
        "go test -json ./cart '-run=^(TestAdds|TestDrops)$' -count=1 -failfast=false -tags slow -golden -v -args -run x"
    )


def test_gotestsum_does_not_retry(runs):
    (words,) = runs("gotestsum --rerun-fails=3 --max-fails 1 -- ./cart")

    assert words[:4] == ["gotestsum", "--jsonfile=reports/events.json", "--", "./cart"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("go test -run TestAdds/one ./...", "-run picks subtests"),
        ("go test a_test.go", "Name their folder"),
        ("go build ./...", "does not know"),
        ("gotestsum --raw-command -- ./run", "--raw-command"),
        ("npx vitest watch", "vitest watch"),
        ("npx playwright install", "does not know"),
    ],
)
def test_a_command_that_can_prove_nothing_is_refused(runs, line, cause):
    with pytest.raises(StopgapError, match=cause):
        runs(line)


@pytest.mark.parametrize("line", ["npx jest", "yarn vitest", "node node_modules/mocha/bin/mocha.js"])
def test_the_filter_takes_whole_titles(runs, line):
    titles = ["cart adds", "cart adds twice", "old cart adds", "adds", "pool (warm) opens", "pool warm opens"]

    assert list(filter(pattern(*runs(line)).search, titles)) == ["cart adds", "pool (warm) opens"]


@pytest.mark.parametrize("script", ["jest", "vitest", "mocha", "playwright test"])
def test_no_argument_has_a_backslash_which_pnpm_would_double(runs, script):
    title = "a[0] (^1.5) | {b}?"

    (words,) = runs("pnpm test", [Wanted("javascript", "", "test/cart.test.js", title)], test=script)

    assert "\\" not in "".join(words)
    assert pattern(words).search(f" cart.test.js {title}" if "playwright" in script else title)


def test_playwrights_filter_allows_for_the_project_the_file_and_tags(runs):
    chosen = pattern(*runs("npx playwright test"))

    assert chosen.search(" wide cart.test.js cart @shop adds @slow")
    assert not chosen.search(" wide cart.test.js cart adds twice")


@pytest.mark.parametrize("line", ["jest -t pool", "vitest -t=pool", "mocha -f pool", "mocha --grep /cart/ --invert"])
def test_the_users_own_filter_still_narrows_the_run(runs, line):
    titles = ["cart adds", "pool (warm) opens", "pool drains"]

    assert list(filter(pattern(*runs(line)).search, titles)) == ["pool (warm) opens"]


@pytest.mark.parametrize(
    ("line", "files"),
    [
        ("vitest", ["cart", "pool"]),
        ("vitest run --globals pool", ["pool"]),
        ("vitest --project cart ./test", ["cart", "pool"]),
        ("playwright test --project wide cart", ["cart", "pool"]),
        ("playwright test --headed 'po+l'", ["pool"]),
    ],
)
def test_the_users_own_paths_still_narrow_the_run(runs, line, files):
    (words,) = runs(line)

    assert re.findall(r"test/(\w+)\W+test", " ".join(words)) == files


def test_jest_neither_updates_snapshots_nor_starts_workers(runs):
    (words,) = runs("npx jest -u --maxWorkers 4 --config unit.js")

    assert words[:3] == ["jest", "--config", "unit.js"]
    assert {"--ci", "--runInBand"} <= set(words)


@pytest.mark.parametrize(
    ("line", "start"),
    [
        ("npm test", "npm run test -- --json"),
        ("npm t --silent -- cart", "npm run test --silent -- cart --json"),
        ("pnpm test -- cart", "pnpm run test cart --json"),
        ("yarn run test", "yarn run test --json"),
        ("npm exec jest", "jest -- --json"),
        ("pnpm exec jest", "jest --json"),
    ],
)
def test_a_package_manager_hands_the_options_on(runs, line, start):
    (words,) = runs(line, test="cross-env TZ=UTC node --no-warnings node_modules/.bin/jest --testPathPattern 'a|b'")

    assert " ".join(words).startswith(start)


@pytest.mark.parametrize(
    ("scripts", "cause"),
    [
        ({"test": "tsc && jest"}, "more than one command"),
        ({"test": "jest | tee log"}, "more than one command"),
        ({"test": "jest", "posttest": "eslint ."}, "posttest"),
        ({"test": "jest --watch"}, "--watch"),
        ({"test": "vitest run --retry=2"}, "--retry"),
        ({"test": "./in-docker.sh mocha"}, "may not hand"),
    ],
)
def test_a_script_that_would_spoil_the_proof_is_refused_with_the_command_to_give(runs, scripts, cause):
    with pytest.raises(StopgapError, match=f"{cause}.*stopgap trial -- npx "):
        runs("npm test", **scripts)


def test_many_tests_are_shared_among_command_lines(runs):
    tests = [Wanted("javascript", "", "test/cart.test.js", f"cart > holds {number} items") for number in range(1000)]
    patterns = list(map(pattern, runs("mocha", tests)))

    assert max(len(one.pattern) for one in patterns) < 30_000
    assert all(sum(bool(one.search(test.name.replace(" >", ""))) for one in patterns) == 1 for test in tests)
