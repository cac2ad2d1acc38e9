# Names of Jira's resolutions, in lower case. They are read for private repositories only.

# Like GitHub's "not planned": no fix is coming.
declined: ["won't do", "won't fix", declined, rejected]

# Also the name of the link that leads to the original.
duplicate: [duplicate]
