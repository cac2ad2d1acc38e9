"""The minimums in pyproject.toml, setup.cfg and setup.py."""

import pytest

from tests.support.trees import floors_of

SETUP = "from setuptools import setup\n"


def minimums(files, path="module.py"):
    return {name: f"{floor.minimum} {floor.place}" for name, floor in floors_of(files).at(path, "").items()}


def versions(name, text):
    return {name: floor.minimum for name, floor in floors_of({name: text}).at("module.py", "").items()}


def test_each_minimum_of_a_pyproject_has_its_line():
    text = """\
        [build-system]
        requires = ["numpy>=1.26"]
        [project]
        # requires-python was ">=3.6"
        requires-python = ">=3.10, <4"
        dependencies = [
            # "numpy>=1.26",
            "numpy>=1.26",
            'Typing_Extensions[all] ~= 4.6',
            "rich",
        ]
        [project.optional-dependencies]
        fast = ["numba>=0.58"]
        [dependency-groups]
        test = ["pytest>=8"]
    """
    assert minimums({"pyproject.toml": text}) == {
        "python": "3.10 pyproject.toml:5",
        "numpy": "1.26 pyproject.toml:8",
        "typing-extensions": "4.6 pyproject.toml:9",
    }


@pytest.mark.parametrize(
    ("requirements", "minimum"),
    [
        (["a==1.2.*"], "1.2"),
        (["a>1.2"], "1.2"),
        (["a>=1,!=1.5,>=1.2"], "1.2"),
        (["a>=2.0rc1"], "2.0rc1"),
        (["a>=1", "a>=2"], "2"),
        (["a>=1", "a>=2; os_name == 'nt'"], "1"),
        (["a>=1; python_version < '3.12'", "a>=2; python_version >= '3.12'"], "1"),
        (["a>=1; python_version < '3.9'", "a>=2; python_version >= '3.9'"], "2"),
        (["a>=1; python_version < '3.12'", "a>=2; python_version > '3.12'"], None),
        (["a>=1; python_version < '3.12'", "a; python_version >= '3.12'"], None),
        (["a>=1; python_version < '3.12'"], None),
        (["a>=1; sys_platform != 'win32'"], None),
        (["a<2"], None),
        (["a>=1!2"], None),
        (["a @ file:///a.whl"], None),
        (["a >>= 1"], None),
    ],
)
def test_only_what_every_install_has_is_a_minimum(requirements, minimum):
    text = f"[project]\nrequires-python = '>=3.10'\ndependencies = {requirements}"
    assert versions("pyproject.toml", text).get("a") == minimum


@pytest.mark.parametrize(
    ("constraint", "minimum"),
    [
        ("'^1.2'", "1.2"),
        ("'~1.2.3'", "1.2.3"),
        ("'1.2.*'", "1.2"),
        ("'>= 1.2 <2'", "1.2"),
        ("'^3.6 || ~2.7'", "2.7"),
        ("{version = '^1.2', extras = ['x'], optional = false}", "1.2"),
        ("{version = '^1.2', optional = true}", None),
        ("{version = '^1.2', python = '<3.11'}", None),
        ("{path = '../a'}", None),
        ("[{version = '^1', python = '<3.9'}]", None),
        ("'^3.6 || <2'", None),
        ("'*'", None),
        ("'^1.2'\n[tool.poetry.extras]\nfast = ['A']", None),
    ],
)
def test_poetrys_ranges(constraint, minimum):
    assert versions("pyproject.toml", f"[tool.poetry.dependencies]\na = {constraint}").get("a") == minimum


def test_poetrys_groups_prove_nothing():
    text = "[tool.poetry.group.dev.dependencies]\nb = '^1'\n[tool.poetry.dependencies]\npython = '^3.9'\nDjango = '^4'"
    assert minimums({"pyproject.toml": text}) == {"python": "3.9 pyproject.toml:4", "django": "4 pyproject.toml:5"}


def test_setup_cfg():
    text = """\
        [options]
        python_requires = >=3.9
        install_requires =
            attrs>=22  # for slots
            tomli>=1; python_version < "3.11"
        [options.extras_require]
        fast = numba>=0.58
    """
    assert minimums({"setup.cfg": text}) == {"python": "3.9 setup.cfg:2", "attrs": "22 setup.cfg:4"}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("setup(python_requires='>=3.9', install_requires=['a>=1', other()])", {"python": "3.9", "a": "1"}),
        ("OLDEST = '>=3.9'\nprint(OLDEST)\nsetup(python_requires=OLDEST)", {"python": "3.9"}),
        ("A = ['a>=1']\nif x:\n  A.append('b>=1')\n  A += ['c>=1']\nsetup(install_requires=A + B)", {"a": "1"}),
        ("ARGS = dict(python_requires='>=3.9')\nsetup(**ARGS)", {"python": "3.9"}),
        ("ARGS = {'python_requires': '>=3.9'}\nsetup(**ARGS)", {"python": "3.9"}),
        ("ARGS = {'python_requires': '>=3.9'}\nARGS.update(more)\nsetup(**ARGS)", {}),
        ("OLDEST = '>=3.9'\nif x:\n  OLDEST = '>=3.6'\nsetup(python_requires=OLDEST)", {}),
        ("OLDEST = '>=3.9'\ndef main(OLDEST):\n  setup(python_requires=OLDEST)", {}),
        ("A = ['a>=1']\nif x:\n  A.pop()\nsetup(install_requires=A)", {}),
        ("A = ['a>=1']\ntrim(A)\nsetup(install_requires=A)", {}),
        ("if x:\n  setup(python_requires='>=3.9')\nelse:\n  setup()", {}),
        ("setup(python_requires=read(), extras_require={'x': ['a>=1']})", {}),
    ],
)
def test_setup_py_is_followed_as_far_as_is_sure(code, expected):
    assert versions("setup.py", SETUP + code) == expected


@pytest.mark.parametrize(
    ("name", "text", "is_a_package"),
    [
        ("pyproject.toml", "[tool.ruff]\nline-length = 100", False),
        ("setup.cfg", "[flake8]\nmax-line-length = 100", False),
        ("setup.py", "def setup(app):\n    pass", False),
        ("pyproject.toml", "[project]\nname = 'inner'", True),
        ("setup.cfg", "[metadata]\nname = inner", True),
        ("setup.py", SETUP + "setup()", True),
    ],
)
def test_only_a_package_hides_the_minimums_above_it(name, text, is_a_package):
    files = {"pyproject.toml": "[project]\nrequires-python = '>=3.10'", f"inner/{name}": text}
    assert ("python" not in minimums(files, "inner/module.py")) is is_a_package


def test_a_dynamic_minimum_comes_from_the_file_beside():
    files = {
        "pyproject.toml": "[project]\ndynamic = ['requires-python']",
        "setup.py": SETUP + "setup(\n    python_requires='>=3.9',\n)",
    }
    assert minimums(files) == {"python": "3.9 setup.py:3"}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("pyproject.toml", "[project", "not valid TOML"),
        ("pyproject.toml", "[project]\nrequires-python = 'three'", "'three' is no range"),
        ("setup.cfg", "python_requires", "not a valid INI file"),
        ("setup.py", SETUP + "print 'old'", "cannot be parsed"),
    ],
)
def test_a_broken_manifest_names_its_fault(name, text, cause):
    (package,) = floors_of({name: text}).packages
    assert cause in package.fault
    assert not package.floors
