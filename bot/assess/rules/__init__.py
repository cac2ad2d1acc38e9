"""One file for each rule. `RULES` in `bot.assess` puts them in order.

Each file's docstring ends with the verdicts that it gives. `script/docs` makes the manual's table from those lines.
"""
