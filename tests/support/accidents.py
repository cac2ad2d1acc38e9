"""What people do to a post's hidden block when they edit it by hand."""

import re


def _in_block(pattern, replacement):
    def edit(body):
        text, opening, block = body.rpartition("<!-- stopgap:v1")
        return text + re.sub(pattern, replacement, opening + block, count=1)

    return edit


EDITS = {
    "text follows the block": lambda body: f"{body} Thanks!",
    "the line is broken": _in_block('","', '",\n"'),
    "the last brace is gone": _in_block("} -->", " -->"),
    "the end is gone": _in_block(" -->", ""),
    "half is gone": _in_block(r'(?s)"by".*', ""),
    "a quote is gone": _in_block('"action"', 'action"'),
    "a value is changed": _in_block('"action":"', '"action":"x'),
    "a field is misspelt": _in_block('"decisions"', '"decisons"'),
    "a number is changed": _in_block(r'("decided":\[|"issue":)', r"\g<1>9"),
    "the block is cut off": _in_block("(?s).*", ""),
    "all is replaced": lambda body: "Nothing to see.",
}
