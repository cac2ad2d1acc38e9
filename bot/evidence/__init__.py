"""What a run reads besides tickets and posts: test results, pins, and the history of pinned dependencies."""
