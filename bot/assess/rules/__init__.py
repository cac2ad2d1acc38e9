"""One file for each rule. `RULES` in `bot.assess` puts them in order."""
