"""A repository with tickets of every kind, for counting a sweep's requests."""

from tests.support.repos import macro

CONFIG = "policy: {max_notifications: 100000, reopen_after_days: never}"


def allowed(tickets):
    """For a sweep with nothing to write, and no database."""
    return max(20, tickets // 10)


def unserved(repo):
    """The open issues of `populate` that lack their label, or have not exactly one status comment."""
    return [
        number
        for number, issue in repo.issues.items()
        if number % 10 in (0, 2, 7, 8, 9)
        and "stopgap" not in issue.labels
        and ("workaround" not in issue.labels or sum(":v1 status" in one.body for one in issue.comments) != 1)
    ]


def populate(repo, code, tickets):
    """Of each ten tickets, four are open issues here. The others are a closed one, a duplicate, a pull request,
    another repository's, a missing one and a twin, which only its issue links to the macro."""
    hub, files = repo.hub, {".github/stopgap.yml": CONFIG}
    outside = hub.repo("up/lib")
    for number in range(1, tickets + 1):
        name, comment = f"WORKAROUND_ISSUE_{number}", ""
        match number % 10:
            case 1:
                repo.issue(number).close()
            case 3:
                repo.issue(number, duplicate_of=(repo.name, number - 1)).close("duplicate")
            case 4:
                repo.issue(number, pull="unmerged")
            case 5:
                outside.issue(number)
                name, comment = f"WORKAROUND_UPSTREAM_{_letters(number)}", f"https://github.com/up/lib/issues/{number}"
            case 6:
                pass
            case 7:
                name = f"WORKAROUND_SLOW_{_letters(number)}"
                repo.issue(number, body=f"This is why we have {name}.")
            case _:
                repo.issue(number).say("Still so.")
        file = f"src/{number // 50}.c"
        files[file] = files.get(file, "") + macro(name, comment=comment) + "\n"
    code.commit(files)


def _letters(number):
    return "".join(chr(ord("A") + int(digit)) for digit in str(number))
