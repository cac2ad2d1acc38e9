# Names of Jira's resolutions, in lower case. With a token, they are read for private repositories only.

# Like GitHub's "not planned": no fix is coming.
declined: ["won't do", "won't fix", wontfix, declined, rejected, cannot reproduce, "can't reproduce", not a problem, not a bug,
           not an issue, invalid, incomplete, later, abandoned, auto closed, timed out, obsolete, out of date, workaround,
           works as designed, works for me, as designed, information provided, feedback received, cancelled, canceled]

# Also the name of the link that leads to the original.
duplicate: [duplicate]
