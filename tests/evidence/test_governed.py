"""The tests that a skip governs, in its own file and in others."""

import pytest

from tests.support.skips import Skip

SKIP = "@pytest.mark.skip"
BASE = f"class TestA:\n    {SKIP}\n    def test_x(self): pass\n    def test_y(self): pass\n"
MIXIN = BASE.replace("TestA", "Mixin")
FUNCTION = f"{SKIP}\ndef test_x(): pass\ndef test_y(): pass\n"
FIXTURE = "@pytest.fixture\ndef db(): pytest.skip()\n"
AUTOUSE = FIXTURE.replace("fixture", "fixture(autouse=True)")
TWO = "def test_x(db): pass\ndef test_y(): pass\n"


def project(files):
    """A name with no dot is a module's."""
    return Skip({name if "." in name else f"{name}.py": text for name, text in files.items()})


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"test_a": BASE + "class TestB(TestA): pass"}, "a::TestA::x a::TestB::x"),
        ({"test_a": BASE + "class TestB(TestA):\n    def test_x(self): pass"}, "a::TestA::x"),
        ({"test_a": BASE + "class TestB(TestA):\n    test_x = None"}, "a::TestA::x"),
        ({"test_a": BASE + "class TestB(TestA):\n    __test__ = False"}, "a::TestA::x"),
        ({"test_a": BASE + "class TestB(TestA):\n    def __init__(self): pass"}, "a::TestA::x"),
        ({"test_a": BASE, "test_b": "import test_a\nclass TestB(test_a.TestA): pass"}, "a::TestA::x b::TestB::x"),
        ({"test_a": BASE, "test_b": "from test_a import TestA as TestC"}, "a::TestA::x b::TestC::x"),
        ({"test_a": BASE, "test_b": "from test_a import TestA\nclass TestA(TestA): pass"}, "a::TestA::x b::TestA::x"),
        ({"test_a": BASE, "test_b": "from test_a import TestA\ndel TestA"}, "a::TestA::x"),
        ({"test_a": BASE, "test_b": "import test_a\nclass TestA:\n    def test_x(self): pass"}, "a::TestA::x"),
        ({"test_a": MIXIN + "class Checks(Mixin, unittest.TestCase): pass"}, "a::Checks::x"),
        ({"test_a": MIXIN + "class TestO:\n    class TestI(Mixin[int]): pass"}, "a::TestO::TestI::x"),
        ({"test_a": BASE.replace("TestA", "test_A")}, "a::test_A::x"),
        (
            {
                "p/base": MIXIN,
                "p/__init__": "from .base import Mixin as Base",
                "q/middle": "from p import Base\nAlias = Base\nclass Middle(Alias): pass",
                "q/test_b": "from .middle import *\nclass TestB(Middle): pass",
            },
            "q/b::TestB::x",
        ),
        (
            {
                "test_a": "from abc import ABC\n"
                + BASE.replace("TestA", "TestA(ABC)")
                + "    @abstractmethod\n    def db(self): pass\nclass TestB(TestA):\n    def db(self): pass"
            },
            "a::TestB::x",
        ),
        ({"test_a": FUNCTION, "test_b": "from test_a import *"}, "a::x b::x"),
        ({"test_a": FUNCTION + "__all__ = ['test_y']", "test_b": "from test_a import *"}, "a::x"),
        ({"test_a": FUNCTION + "test_z = test_x\nfrom test_b import *", "test_b": "from test_a import test_y"}, None),
        ({"test_a": f"{SKIP}\nclass TestA:\n    def test_x(self): pass\n"}, "a::TestA::x"),
        (
            {"test_a": f"class Base:\n    pytestmark = {SKIP[1:]}\nclass TestB(Base):\n    def test_y(self): pass"},
            "a::TestB::y",
        ),
        ({"test_a": f"pytestmark = [{SKIP[1:]}]\n{TWO}", "test_b": "import test_a\ndef test_z(): pass"}, "a::x a::y"),
        ({"marks": f"pytestmark = {SKIP[1:]}", "test_b": f"from marks import pytestmark\n{TWO}"}, "b::x b::y"),
        ({"gpu": "pytest.skip(allow_module_level=True)", "test_b": f"import gpu\n{TWO}", "test_c": TWO}, "b::x b::y"),
        ({"marks": f"slow = {SKIP[1:]}", "test_b": f"from marks import slow as s\n@s\n{TWO}"}, "b::x"),
        (
            {"test_a": f"A = []\nA.append(pytest.param(marks={SKIP[1:]}))\n@pytest.mark.parametrize('db', A)\n{TWO}"},
            "a::x",
        ),
        ({"test_a": FIXTURE + TWO}, "a::x"),
        ({"test_a": FIXTURE + "@pytest.mark.usefixtures('db')\nclass TestA:\n    def test_x(s): pass"}, "a::TestA::x"),
        ({"test_a": FIXTURE + "def test_x(request): request.getfixturevalue('db')\ndef test_y(): f('db')"}, "a::x"),
        (
            {"test_a": f"@pytest.fixture(name='db', params=[pytest.param(marks={SKIP[1:]})])\ndef f(): pass\n{TWO}"},
            "a::x",
        ),
        ({"test_a": AUTOUSE + TWO, "test_b": "import test_a\ndef test_z(): pass"}, "a::x a::y"),
        ({"p/conftest": FIXTURE, "p/q/test_a": TWO, "test_b": TWO}, "p/q/a::x"),
        (
            {"p/conftest": AUTOUSE, "p/test_a": TWO, "q/test_a": TWO, "q/test_b": f"from . import test_a\n{TWO}"},
            "p/a::x p/a::y",
        ),
        ({"p/conftest": AUTOUSE, "p/test_a": TWO, "test_b": TWO}, "p/a::x p/a::y"),
        ({"conftest": FIXTURE + "@pytest.fixture\ndef app(db): pass", "test_a": "def test_x(app): pass"}, "a::x"),
        ({"conftest": FIXTURE, "test_a": TWO, "test_b": f"@pytest.fixture\ndef db(): pass\n{TWO}"}, "a::x"),
        ({"conftest": FIXTURE, "test_b": f"@pytest.fixture\ndef db(db): pass\n{TWO}"}, "b::x"),
        ({"test_a": FIXTURE + "def test_x(app): pass", "conftest": "@pytest.fixture\ndef app(db): pass"}, "a::x"),
        ({"plugin": FIXTURE, "conftest": "pytest_plugins = ['plugin']", "test_a": TWO}, "a::x"),
        (
            {"test_a": "class TestA:\n @pytest.fixture\n def db(s): pytest.skip()\n def test_x(s, db): pass\n" + TWO},
            "a::TestA::x",
        ),
        ({"test_a": f"def setup_module(): pytest.skip()\n{TWO}"}, "a::x a::y"),
        (
            {
                "base": "class Base(TestCase):\n    def setUp(self): self.skipTest('x')",
                "test_b": "from base import Base\nclass B(Base):\n    def test_x(self): pass",
            },
            "b::B::x",
        ),
        (
            {
                "util": "def inner(): pytest.skip()\ndef outer(): inner()",
                "test_a": "import util\ndef test_x(): util.outer()\ndef outer(): pass\ndef test_y(): outer()",
            },
            "a::x",
        ),
        (
            {"test_a": "class TestA:\n def f(s): pytest.skip()\n def test_x(s): s.f()\n def test_y(s): pass"},
            "a::TestA::x",
        ),
        ({"test_a": "def test_x():\n    pytest.skip()\ndef test_y(): test_x()"}, "a::x a::y"),
        ({"test_a": f"{SKIP}\ndef test_x(): pass\ndef test_y(): test_x()"}, "a::x"),
    ],
)
def test_every_test_that_a_skip_of_python_governs(files, expected):
    skip = project(files)
    if expected is None:  # a test that an assignment makes may be anything
        assert "cannot be told which tests get it" in skip.doubt()
        return
    short = [name.replace(".py", "").replace("::test_A", "::@A").replace("test_", "") for name in skip.required]
    assert (" ".join(short).replace("@", "test_"), skip.doubt()) == (expected, "")


CHECK = f"{SKIP}\ndef check_x(): pass\n"


@pytest.mark.parametrize(
    ("config", "is_collected"),
    [
        ({}, False),
        ({"pytest.ini": "[pytest]\npython_functions = test_* check_*"}, True),
        ({"setup.cfg": "[tool:pytest]\npython_functions =\n    check"}, True),
        ({"pyproject.toml": "[tool.pytest.ini_options]\npython_functions = ['check_?']"}, True),
        ({"pyproject.toml": "[tool.pytest]\npython_functions = ['check']", "t/pytest.ini": "\n"}, False),
        ({"pyproject.toml": "[tool.x]", "tox.ini": "[pytest]\npython_functions = check"}, True),
        ({"pyproject.toml": "[tool", "tox.ini": "[tox]"}, False),
    ],
)
def test_the_config_says_which_functions_are_tests(config, is_collected):
    skip = project({"t/test_a": CHECK} | config)
    assert (skip.required == ["t/test_a.py::check_x"], "would not collect" not in skip.doubt()) == (is_collected,) * 2


def test_the_config_says_which_files_and_classes_must_report():
    heirs = "from test_a import TestA\nclass DiskSuite(TestA): pass\n"
    config = "[pytest]\npython_files = test_*.py it/*.py\npython_classes = *Suite"
    skip = project({"test_a": BASE, "it/disk": heirs, "other": heirs, "pytest.ini": config})
    assert skip.required == ["it/disk.py::DiskSuite::test_x"]


@pytest.mark.parametrize(
    ("rows", "variants", "marked"),
    [
        ("'a', [1, pytest.param(2, marks=M)]", 2, "[2]"),
        ("'a, b', [*MORE, pytest.param('x', None, marks=M)]", 1, "[x-None]"),
        ("'a', MORE + [pytest.param(f(), marks=M, id='odd')]", 1, "[odd]"),
        ("'a', [pytest.param(f(), marks=M)]", 1, ""),
        ("'a', [1, 2, pytest.param(3, marks=M)], ids=str", 3, ""),
    ],
)
def test_the_variants_that_the_code_spells_out_must_all_report(rows, variants, marked):
    stacked = "@pytest.mark.parametrize('c', argvalues=TWO)\ndef test_x(a, b, c): pass"
    text = f"TWO = (1, 2)\n@pytest.mark.parametrize({rows.replace('=M', f'={SKIP[1:]}')})\n{stacked}"
    required = [selector for selector in project({"test_a": text}).selectors() if selector.required]
    assert (required[0].variants, required[-1].name) == (2 * variants, f"test_a.py::test_x{marked}")


GO_TEST = '(t *testing.T) { t.Skip("x") }'
JAVA = "abstract class Base {\n @Test @Disabled\n void a() {}\n}"
SETUP = "class Fix : public testing::Test {\n void SetUp() override { GTEST_SKIP(); }\n};\nTEST_F(Fix, A) {}\n"


@pytest.mark.parametrize(
    ("files", "doubt"),
    [
        ({"test_a": f"def make():\n    {SKIP}\n    def test_x(): pass"}, "would not collect"),
        ({"test_a": FUNCTION + "def test_x(): pass"}, "would not collect test_x"),
        ({"test_a": f"{SKIP}\n@pytest.fixture\ndef test_db(): pass"}, "would not collect test_db"),
        ({"conftest": FIXTURE}, "no test that it collects uses it"),
        ({"conftest": "def pytest_runtest_setup(item): pytest.skip()", "test_a": TWO}, "pytest_runtest_setup runs"),
        ({"test_a": BASE + "TestB = type('TestB', (TestA,), {})"}, "made at run time inherits it, at test_a.py:5"),
        ({"test_a": MIXIN + "class TestA(Mixin): pass\ndef make():\n    class T(Mixin): pass"}, "made at run time"),
        ({"test_a": BASE, "test_b": "import test_a\nprint 'old'"}, "test_b.py may use it, and cannot be parsed"),
        ({"test_a": FUNCTION + "print 'old'"}, "test_a.py cannot be parsed"),
        ({"test_a": FUNCTION, "test_b": None}, "test_b.py cannot be read"),
        ({"a_test.go": f"func TestA{GO_TEST}"}, ""),
        ({"a_test.go": f"func testA{GO_TEST}"}, "would not collect testA"),
        ({"a.go": f"func TestA{GO_TEST}"}, "would not collect TestA"),
        ({"a_test.go": f"func (s *S) TestA{GO_TEST}"}, "would not collect TestA"),
        ({"Base.java": JAVA, "Other.java": "class Other { Base base; }"}, ""),
        ({"Base.java": JAVA, "Disk.java": "class Disk<T> extends p.Base {}"}, "Disk in Disk.java inherits from Base"),
        ({"Base.java": JAVA, "Disk.kt": "class Disk(val a: Int) : Base() {}"}, "Disk in Disk.kt inherits"),
        ({"f.h": SETUP, "b.cc": "TEST_F(Fix, B) {}"}, "b.cc uses the fixture Fix too"),
        ({"f.h": SETUP, "b.cc": "struct Child : Fix {};"}, "b.cc uses the fixture Fix too"),
        ({"a.cc": SETUP, "b.cc": '#include "a.cc"\nTEST_F(Fix, B) {}'}, "b.cc uses the fixture Fix too"),
        ({"a.cc": SETUP, "b.cc": SETUP}, ""),
    ],
)
def test_where_the_tests_cannot_be_told_a_doubt_stands_until_a_person_names_them(files, doubt):
    skip = project(files)
    assert doubt in skip.doubt()
    assert ("--tests FILTER" in skip.doubt()) == bool(doubt)
    assert skip.doubt("some_test") == ""
