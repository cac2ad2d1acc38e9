"""Python, Cython and Starlark."""

from bot.languages.folder import LanguageFolder

LANGUAGE = LanguageFolder(
    __name__,
    extensions=("py", "pyi", "pyx", "pxd", "pxi", "bzl", "bazel"),
    skip_needles=("skip", "SkipTest", "xfail", "expectedFailure"),
    manifests=("pyproject.toml", "setup.cfg", "setup.py"),
    masking_skips=("expectedFailure",),
)
