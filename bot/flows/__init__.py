"""Short scripts that join the stages. The command line, webhooks and the schedule all come in here."""
