"""Test reports in the shapes that the runners write."""

from xml.sax.saxutils import quoteattr

_GTEST = {
    "pass": 'status="run" result="completed">',
    "fail": 'status="run" result="completed"><failure message="no" type="">no</failure>',
    "skip": 'status="run" result="skipped"><skipped message="why"/>',
    "disabled": 'status="notrun" result="suppressed">',
}


def case(suite, name, inside="", attributes=""):
    return f"<testcase classname={quoteattr(suite)} name={quoteattr(name)} {attributes}>{inside}</testcase>"


def junit(*cases, stamp=""):
    return f'<testsuites><testsuite name="all" {stamp}>{"".join(cases)}</testsuite></testsuites>'


def gtest(outcomes, stamp=""):
    """`outcomes` is by `Suite.Test`."""
    cases = (
        '<testcase classname="{}" name="{}" {}</testcase>'.format(*name.split("."), _GTEST[outcome])
        for name, outcome in outcomes.items()
    )
    return junit(*cases, stamp=stamp)


def ctest(*cases):
    return f'<testsuite name="(empty)" hostname="">{"".join(cases)}</testsuite>'
