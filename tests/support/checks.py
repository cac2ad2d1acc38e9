"""Measures of what Stopgap did to a repository of the stand-in."""

from datetime import timedelta


def busiest_day(repo):
    """The most issues that Stopgap opened, reopened or commented on in any 24 hours."""
    notes = [
        (item.at, issue.number)
        for issue in repo.issues.values()
        for item in (
            *(post for post in (issue, *issue.comments) if post.author == "widget-bot"),
            *(event for event in issue.events if event.name == "reopened" and event.actor == "widget-bot"),
        )
    ]
    day = timedelta(hours=23, minutes=55)  # the stand-in's clock moves on while a sweep writes
    return max(len({number for at, number in notes if start <= at < start + day}) for start, _ in notes)
