"""A project's own helpers that skip are followed to their calls."""

import pytest

GO = {
    "testutil/skip/skip.go": """\
        package skip

        // WithIssue skips, as in WithIssue(t, 5) for #5.
        func WithIssue(t testing.TB, tries int, number int) {
        \tt.Helper()
        \tt.Skipf("https://github.com/acme/widget/issues/%d", number)
        }

        // Hangs there, see #12.
        func Arm(t testing.TB) {
        \tif runtime.GOARCH == "arm" {
        \t\tt.Skip()
        \t}
        }
    """,
    "store/util_test.go": """\
        package store

        func linuxOnly(t *testing.T) {
        \tif runtime.GOOS != "linux" {
        \t\tt.Skip("needs Linux")
        \t}
        }

        func requireServer(t *testing.T) {
        \tlinuxOnly(t)
        \tstartServer(t)
        }

        func newStore(t *testing.T) {
        \tif testing.Short() {
        \t\tt.Skip()
        \t}
        \tfill(t)
        }
    """,
    "store/store_test.go": """\
        package store

        import "example.com/widget/testutil/skip"

        func TestSplit(t *testing.T) {
        \tskip.WithIssue(t, 3, 71)
        \tskip.Arm(t)
        \tskip.Arm(t) // #13
        \tlinuxOnly(t)
        \trequireServer(t)
        \tnewStore(t)
        \trobot.Arm(t)
        \tsplit()
        }
    """,
    "other/other_test.go": "package other\n\nfunc TestOther(t *testing.T) {\n\tlinuxOnly(t)\n}\n",
}
PYTHON = {
    "widget/testing.py": """\
        import pytest

        XFAIL = pytest.mark.xfail
        gpu = pytest.mark.skipif(not has_gpu(), reason="needs a GPU")

        def blocked(issue):
            return pytest.mark.skip(reason=f"see #{issue}")

        parser_bug = blocked(12)

        @pytest.fixture
        def device():
            pytest.skip("no device")
    """,
    "tests/test_a.py": """\
        from widget import testing
        from widget.testing import XFAIL, gpu, parser_bug

        @XFAIL
        @gpu
        @testing.blocked(issue=71)
        @pytest.mark.parametrize("n", [pytest.param(1, marks=parser_bug)])
        def test_a(n):
            device()
            print(gpu)
    """,
    "tests/test_b.py": "from numba import gpu\n\n@gpu\ndef test_b(): ...\n",
}
CASES = {
    "go": (
        GO,
        "store/store_test.go",
        [
            ("skip.WithIssue", "TestSplit", False, "#71"),
            ("skip.Arm", "TestSplit", False, "#12"),
            ("skip.Arm", "TestSplit", False, "#13"),
            ("linuxOnly", "TestSplit", True),
            ("requireServer", "TestSplit", True),
        ],
    ),
    "go, in another package": (GO, "other/other_test.go", []),
    "python": (
        PYTHON,
        "tests/test_a.py",
        [
            ("@XFAIL", "test_a", False),
            ("@gpu", "test_a", True),
            ("@testing.blocked", "test_a", False, "#71"),
            ("@parser_bug", "test_a", False, "#12"),
        ],
    ),
    "python, with another library's": (PYTHON, "tests/test_b.py", []),
    "c++": (
        {
            "util.h": '#define NEEDS_GPU() \\\n  if (!HasGpu()) GTEST_SKIP() << "no device"\n'
            '#define BLOCKED(n) GTEST_SKIP() << "SWDEV-" << n\n',
            "a.cc": "TEST(A, B) {\n  NEEDS_GPU();\n  BLOCKED(1234);\n  run();\n}\n",
        },
        "a.cc",
        [("NEEDS_GPU", "A.B", True), ("BLOCKED", "A.B", False, "SWDEV-1234")],
    ),
    "javascript": (
        {
            "util.js": "export const itPosix = isWindows ? it.skip : it;\n"
            "export function needsNet(t) {\n  if (offline) t.skip('needs the network')\n}\n",
            "a.test.js": "import { itPosix, needsNet } from './util.js'\n"
            "itPosix('links, #5', () => {})\ntest('gets', (t) => {\n  needsNet(t)\n})\n",
        },
        "a.test.js",
        [("itPosix", "links, #5", True), ("needsNet", "gets", True)],
    ),
    "javascript, with a choice that is called": (
        {
            "lib/util.ts": "export const ifit = (ok: boolean) => (ok ? it : wrapped(it.skip));\n",
            "a.spec.ts": "import { ifit } from './lib/util';\nifit(isMac)('docks', async () => {});\n",
        },
        "a.spec.ts",
        [("ifit", "docks", True)],
    ),
    "java": (
        {
            "a/Slow.java": 'import org.junit.*;\n@Retention(RUNTIME)\n@Disabled("#12")\npublic @interface Slow {}\n',
            "a/ATest.java": "class ATest {\n  @Slow\n  @Test\n  void reads() {}\n}\n",
        },
        "a/ATest.java",
        [("@Slow", "ATest.reads", False, "#12")],
    ),
    "rust": (
        {
            "tests/common.rs": "macro_rules! skip_unless_root {\n    () => { if !root() { return; } };\n}\n",
            "tests/a.rs": "#[test]\nfn mounts() {\n    skip_unless_root!();\n}\n",
        },
        "tests/a.rs",
        [("skip_unless_root!", "mounts", True)],
    ),
    "bats": (
        {
            "test/helpers.bash": 'function skip_if_rootless() {\n  is_root || skip "needs root"\n}\n'
            'function skip_on_arm {\n  is_arm && skip "hangs, #12"\n}\n'
            'start_server() {\n  has_port || skip "no port"\n  serve\n}\n',
            "tools/steps.bash": "skip_step() {\n  skip one\n}\n",
            "test/a.bats": '@test "mounts" {\n  skip_if_rootless\n  skip_on_arm\n  start_server\n  skip_step\n'
            '  skip_if_rootless "see #13"\n  echo skip_on_arm\n}\n',
        },
        "test/a.bats",
        [
            ("skip_if_rootless", "mounts", True),
            ("skip_on_arm", "mounts", False, "#12"),
            ("skip_if_rootless", "mounts", False, "#13"),
        ],
    ),
    "rspec's tags": (
        {
            "spec/spec_helper.rb": "RSpec.configure do |config|\n"
            '  config.before(:each, :needs_mac) do\n    skip "Not on macOS." unless OS.mac?\n  end\n'
            '  config.before(parked: true) { skip "see #12" }\n'
            '  config.before(:each, :db, :slow) { skip "needs both" }\nend\n',
            "spec/a_spec.rb": "RSpec.describe Keg, :needs_mac do\n"
            '  it "links", :db, :parked do\n    link(:needs_mac)\n    needs_mac\n  end\n'
            '  it "pours", needs_mac: true do\n    pour\n  end\n'
            '  it "lists", parked: false do\n    list\n  end\nend\n',
        },
        "spec/a_spec.rb",
        [(":needs_mac", "Keg", True), (":parked", "Keg > links", False, "#12"), (":needs_mac", "Keg > pours", True)],
    ),
    "tags in rspec's configuration": (
        {
            "spec/spec_helper.rb": "RSpec.configure do |config|\n"
            "  unless mac?\n    config.define_derived_metadata(:with_xcode) do |meta|\n"
            '      meta[:skip] = "Requires Xcode, and no workaround is known"\n    end\n  end\n'
            "  config.define_derived_metadata(:db) { |meta| meta[:clean] = true }\n"
            "  config.filter_run_excluding :live, broken: true\nend\n",
            "spec/a_spec.rb": "RSpec.describe Keg, :db do\n"
            '  it("builds", with_xcode: true) { build }\n'
            '  it("pours", :broken) { pour }\n  it("calls", :live) { call }\nend\n',
        },
        "spec/a_spec.rb",
        [(":with_xcode", "Keg > builds", True), (":broken", "Keg > pours", False), (":live", "Keg > calls", True)],
    ),
    "a go module with a major version": (
        {
            "client/pkg/testutil/a.go": "package testutil\n\n"
            'func SkipInShort(t TB) {\n\tif testing.Short() {\n\t\tt.Skip("slow")\n\t}\n}\n',
            "tests/a_test.go": 'package tests\n\nimport "example.com/m/client/pkg/v3/testutil"\n\n'
            "func TestWal(t *testing.T) {\n\ttestutil.SkipInShort(t)\n\twal()\n}\n",
        },
        "tests/a_test.go",
        [("testutil.SkipInShort", "TestWal", True)],
    ),
    "a macro that reports a success in place of a skip": (
        {
            "harness.h": "#define MY_SKIP(m) GTEST_SKIP_(m)\n"
            '#define MY_BYPASS(m) \\\n  GTEST_SUCCESS_("BYPASSED: " m)\n#define MY_DONE() SUCCEED()\n',
            "a_test.cc": 'TEST(Io, Direct) {\n  if (!direct) {\n    MY_BYPASS("not supported");\n    return;\n  }\n'
            "  MY_DONE();\n}\n",
        },
        "a_test.cc",
        [("MY_BYPASS", "Io.Direct", True)],
    ),
    "cmake": (
        {
            "off.cmake": "function(park name)\n  set_tests_properties(${name} PROPERTIES DISABLED ON)\nendfunction()\n",
            "CMakeLists.txt": "# Hangs, #12\npark(io)\n",
        },
        "CMakeLists.txt",
        [("park", "io", False, "#12")],
    ),
}


def calls(markers, path):
    return [
        (m["name"], m["sites"][0]["test"], m["gate"], *tracks(m))
        for m in markers.values()
        if m["sites"][0]["path"] == path and m["kind"] == "skip"
    ]


def tracks(marker):
    return [link["ref"].removeprefix("acme/widget") for link in marker["links"] if link["role"] == "tracks"]


@pytest.mark.parametrize("case", CASES)
def test_a_call_is_a_skip_however_many_files_there_are(scan, case):
    files, path, wanted = CASES[case]
    others = {f"src/{number}.{path.rpartition('.')[2]}": "\n" for number in range(45)}
    assert calls(scan(files | others), path) == wanted


def test_the_cache_follows_a_definition_in_another_file(scan):
    test = {"test_a.py": "from util import later\n\n@later\ndef test_a(): ...\n"}
    for definition, wanted in [
        ("pytest.mark.skip(reason='#12')", [("@later", "test_a", False, "#12")]),
        ("pytest.mark.skip(reason='#13')", [("@later", "test_a", False, "#13")]),
        ("pytest.mark.slow", []),
    ]:
        assert calls(scan(test | {"util.py": f"later = {definition}\n"}, "--rev", "HEAD"), "test_a.py") == wanted


def test_the_skip_in_a_helper_and_a_comment_at_its_call_keep_their_ids(scan):
    helper = {"util.py": "later = pytest.mark.skip\n"}
    test = "from util import later\n\n# TODO(#12): enable\n{}def test_a(): ...\n"
    before = scan(helper | {"test_a.py": test.format("")})
    after = scan(helper | {"test_a.py": test.format("@later\n")})
    assert len(before) == 2
    assert before.keys() < after.keys()


def test_a_gate_in_a_helper_is_counted_at_its_calls_alone(scan):
    markers = scan(CASES["bats"][0])
    assert calls(markers, "test/helpers.bash") == [("skip", None, False, "#12"), ("skip", None, True)]


def test_a_call_is_as_old_as_its_own_commit(scan, code):
    test = "from util import later\n\n@later\ndef test_a(): ...\n"
    first = code.commit({"util.py": "later = pytest.mark.skip\n", "test_a.py": test})
    markers = scan({"test_a.py": f"{test}\n@later\ndef test_b(): ...\n"})
    assert [m["introduced"]["commit"] == first for m in markers.values() if m["name"] == "@later"] == [True, False]


@pytest.mark.parametrize(
    ("files", "name", "gone"),
    [
        (GO, "skip.WithIssue", "-\tskip.WithIssue(t, 3, 71)\n"),
        (GO, "linuxOnly", "-\tlinuxOnly(t)\n"),
        (PYTHON, "@XFAIL", "-@XFAIL\n"),
        (PYTHON, "@parser_bug", "[pytest.param(1)]"),
        (CASES["c++"][0], "NEEDS_GPU", "-  NEEDS_GPU();\n"),
        (CASES["java"][0], "@Slow", "-  @Slow\n"),
        (CASES["javascript"][0], "needsNet", "-  needsNet(t)\n"),
    ],
)
def test_a_call_of_a_helper_that_only_skips_can_go(stopgap, code, files, name, gone):
    code.commit(files)
    assert gone in stopgap("remove", name, code.path).out


@pytest.mark.parametrize(
    ("files", "name", "why"),
    [
        (GO, "requireServer", "also does other work"),
        (CASES["rspec's tags"][0], ":parked", "it is a tag"),
        (CASES["javascript"][0], "itPosix", "also declares the test"),
    ],
)
def test_a_call_that_the_test_may_need_stays(stopgap, code, files, name, why):
    code.commit(files)
    result = stopgap("remove", name, code.path)
    assert result.code != 0
    assert why in " ".join(result.err.split())


@pytest.mark.parametrize(
    ("work", "can_go"),
    [
        ("if not HAS_GPU: pytest.skip()", True),
        ("found = os.environ.get('GPU')\n    if not found:\n        pytest.skip()", True),
        ("warm_up()\n    pytest.skip()", False),
        ("if HAS_GPU: warm_up()\n    else: pytest.skip()", False),
        ("os.environ['GPU'] = '1'\n    pytest.skip()", False),
        ("global used\n    used = True\n    pytest.skip()", False),
        ("if not start_gpu():\n        pytest.skip()", False),
        ("assert HAS_GPU\n    pytest.skip()", False),
    ],
)
def test_only_questions_may_stand_beside_the_skip(stopgap, code, work, can_go):
    code.commit({"test_a.py": f"def needs_gpu():\n    {work}\n\n\ndef test_a():\n    needs_gpu()\n    run()\n"})
    result = stopgap("remove", "needs_gpu", code.path)
    assert ("-    needs_gpu()\n" in result.out, "other work" in " ".join(result.err.split())) == (can_go, not can_go)
