"""What the standard library and well-known packages say of versions."""

import re
from collections.abc import Sequence

from bot.formulas import Not
from bot.languages.python.versions.values import (
    PYTHON_2,
    External,
    HexVersion,
    Literal,
    Number,
    Numbers,
    Parsed,
    Pieces,
    Text,
    Truth,
    Value,
    item,
)

# Any other module is taken to come from the distribution of its own name.
_DISTRIBUTIONS = {
    "attr": "attrs",
    "bs4": "beautifulsoup4",
    "dateutil": "python-dateutil",
    "git": "gitpython",
    "google.protobuf": "protobuf",
    "grpc": "grpcio",
    "jwt": "pyjwt",
    "OpenSSL": "pyopenssl",
    "PIL": "pillow",
    "rest_framework": "djangorestframework",
    "serial": "pyserial",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "yaml": "pyyaml",
    "zmq": "pyzmq",
}
# Others' tuples are not read: some hold strings, or the version of a library that they wrap.
_KNOWN: dict[str, Value] = {
    "sys.version_info": Numbers("python", 5, is_full=True),
    "sys.hexversion": HexVersion(),
    "six.PY2": Truth(PYTHON_2),
    "six.PY3": Truth(Not(PYTHON_2)),
    "celery.VERSION": Numbers("celery", 5, is_full=True),
    "django.VERSION": Numbers("django", 5, is_full=True),
    "IPython.version_info": Numbers("ipython", 4, is_full=True),
    "kombu.VERSION": Numbers("kombu", 5, is_full=True),
    "matplotlib.__version_info__": Numbers("matplotlib", 5, is_full=True),
    "pydantic.VERSION": Text("pydantic"),
    "pymongo.version_tuple": Numbers("pymongo"),
    "pytest.version_tuple": Numbers("pytest"),
    "sphinx.version_info": Numbers("sphinx", 5, is_full=True),
    "tornado.version_info": Numbers("tornado", 4, is_full=True),
}
_PEP_440 = ("packaging.version.Version", "packaging.version.parse", "pkg_resources.parse_version")
_OLDER_PARSERS = (
    "distutils.version.LooseVersion",
    "distutils.version.StrictVersion",
    "looseversion.LooseVersion",
    "numpy.lib.NumpyVersion",
)
LOOK_UP = External("importlib.metadata.version")
_SKIPS = ("pytest.mark.skipif", "pytest.mark.xfail", "unittest.skipIf", "unittest.skipUnless")
_FIELDS = ("major", "minor", "micro")
# What these names mean in a file that does not bind them.
UNBOUND = ("bool", "tuple", "pytest", "sys", "unittest")


def attribute(value: Value, name: str) -> Value:
    match value:
        case External(outer):
            return _external(outer, name)
        case Numbers() if name in _FIELDS:
            return item(value, _FIELDS.index(name))
        case Parsed(Text(distribution), True) if name == "release":
            return Numbers(distribution)
        case Parsed(Text(distribution), True) if name in _FIELDS:
            return Number(distribution, _FIELDS.index(name))
    return None


def _external(outer: str, name: str) -> Value:
    if known := _KNOWN.get(f"{outer}.{name}"):
        return known
    if name == "__version__" and outer in _DISTRIBUTIONS:
        return Text(_DISTRIBUTIONS[outer])
    if name == "__version__" and "." not in outer:
        return Text(_normalized(outer))
    return External(f"{outer}.{name}")


def numbers_of(pieces: Value) -> Value:
    """With `int` applied to each."""
    if isinstance(pieces, Pieces):
        return Numbers(pieces.name, pieces.length)
    return None


def result(function: str, arguments: Sequence[Value]) -> Value:
    """Of a call."""
    match function, arguments:
        case name, [Text() | Literal(str()) as version] if name in (*_PEP_440, *_OLDER_PARSERS):
            return Parsed(version, is_pep_440=name in _PEP_440)
        case name, [Literal(str() as distribution)] if name == LOOK_UP.name:
            return Text(_normalized(distribution))
        case "platform.python_version", []:
            return Text("python")
        case ("tuple", [Numbers()]) | ("bool", [Truth()]):
            return arguments[0]
    return None


def _normalized(name: str) -> str:
    """As `packaging` does it, which a scan does not load."""
    return re.sub(r"[-_.]+", "-", name).lower()


def is_a_skip(value: Value) -> bool:
    """One whose first argument says when it applies."""
    return isinstance(value, External) and value.name in _SKIPS
