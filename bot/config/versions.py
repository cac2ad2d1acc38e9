"""Checks an entry of `versions`. A wrong value there would become a false proof."""

import re
from contextlib import suppress

from packaging.version import InvalidVersion
from packaging.version import Version as Release

from bot.config import VERSION_PARTS, Invalid, Version, pattern

_NUMBER = r"(?:0[xX][0-9a-fA-F]{1,15}|[1-9][0-9]{0,17}|0)[uUlL]{0,3}"
# Sums, products and shifts of the parts: what is made of these rises with each part.
_FORMULA = re.compile(rf"(?:(?:{_NUMBER}|{'|'.join(VERSION_PARTS)})\b|<<|[+*|() ]){{1,200}}")
_FORM = re.compile(
    r"(?!defined(?!\w|\([A-Za-z_]\w*\)))[A-Za-z_]\w{0,99}(?:\((?:\w+, ?){0,9}(?:\w+|\.\.\.)?\))?", re.ASCII
)
_MEANING = re.compile(r"[-+*/%<>=!&|^~?:(),\w\s]{1,1000}", re.ASCII)
_EXAMPLE = "such as `major * 10000 + minor * 100 + patch`"


def check_version(version: Version) -> None:
    if bool(version.minimum) == bool(version.file) or bool(version.file) != bool(version.pattern):
        raise Invalid("needs either `minimum`, or `file` and `pattern`")
    if version.minimum:
        _check_minimum(version.minimum)
    else:
        _check_file(version)
    for macro, value in version.macros.items():
        if not re.fullmatch(r"[A-Za-z_]\w*", macro, re.ASCII):
            raise Invalid("is not a macro's name", "macros", macro)
        if re.fullmatch(_NUMBER, value):
            if version.file:
                raise Invalid(f"would stay behind when the file changes; give a formula, {_EXAMPLE}", "macros", macro)
        elif value not in VERSION_PARTS and not _is_a_formula(value):
            raise Invalid(f"must be a number, `minor`, `patch`, or a formula with `major`, {_EXAMPLE}", "macros", macro)
    for form, meaning in version.wrappers.items():
        _check_wrapper(form, meaning)


def _check_wrapper(form: str, meaning: str) -> None:
    if not _FORM.fullmatch(form):
        raise Invalid("must be a macro as an `#if` uses it, such as GCC_VERSION or GCC_BELOW(x, y)", "wrappers", form)
    if not _MEANING.fullmatch(meaning) or meaning.count("(") != meaning.count(")"):
        raise Invalid(
            "must be an expression as in an `#if`, such as `defined(__GNUC__) && __GNUC__ < x`", "wrappers", form
        )


def _is_a_formula(value: str) -> bool:
    if "major" not in value or not _FORMULA.fullmatch(value):
        return False
    shape, before = re.sub(r"\w+", "n", value).replace(" ", ""), ""
    while shape != before:
        shape, before = re.sub(r"\(n\)|n(?:[+*|]|<<)n", "n", shape), shape
    return shape == "n"


def _check_minimum(minimum: str) -> None:
    if len(minimum) <= 40:
        with suppress(InvalidVersion):
            Release(minimum)
            return
    raise Invalid("must be a version, such as 6.2 or 6.2.1", "minimum")


def _check_file(version: Version) -> None:
    if {"", ".", ".."} & set(version.file.split("/")):
        raise Invalid("must be a path from the repository's root, such as cmake/versions.cmake", "file")
    try:
        groups = pattern(version.pattern).groups
    except Invalid as error:
        raise Invalid(str(error), "pattern") from None
    if not groups:
        raise Invalid("needs parentheses around the version", "pattern")
