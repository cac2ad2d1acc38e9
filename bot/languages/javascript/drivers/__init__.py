"""The test programs that a trial knows. Each reports with what it has built in."""
