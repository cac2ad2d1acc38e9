"""Text for people: comments, the dashboard and reports."""
