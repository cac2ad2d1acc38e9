"""The GitHub App: webhooks and the timer fill an inbox, and one job for each repository works it off."""
