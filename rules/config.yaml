# What editors and the manual say of each config key, by its class in bot/config. A mapping adds keywords of JSON Schema.
# After a change here or in those classes: script/docs

Area:
  projects:
    description: The repository that each prefix stands for, so that WORKAROUND_CK_ISSUE_12 means CK's issue 12.
    additionalProperties: &repository {type: string, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*/(?!\.\.?$)[A-Za-z0-9_.-]+$'}
  renumbered: Where the issues used to live. A bare number in an older marker means that repository.
  references: More spellings of a ticket.
  versions: The oldest supported version of each dependency, by a name of your choice. See docs/expiry.md#supported-versions.

Config:
  exclude: Paths whose markers are not reported, written as in .gitignore.
  accounts: Other accounts that Stopgap has run as, whose posts it trusts. See docs/policy.md#changing-accounts.
  branches: Branches to watch besides the default one, each with at most one *. See docs/policy.md#watched-branches.
  markers: Macros, skips and comment words of your own.
  words: Your own words for a workaround in a comment.
  skips: Skips, by name, that are always gates or always debt.
  pins: Where the repository pins the commit or tag of a dependency. See docs/expiry.md#upstream-pins.
  evidence: What it takes for test results to prove that a marker can go. See docs/evidence.md#config.
  policy: What Stopgap writes on GitHub, and how often.
  check: Whether each finding in a pull request is a note, a warning or a failure. See docs/pull-requests.md#findings.
  areas: A monorepo's settings, by folder from the repository's root. A macro is one marker in each area.

Renumbered:
  before: {description: 'The day of the move, such as 2020-04-27.', pattern: '^\d{4}-\d\d-\d\d'}
  repo: {<<: *repository, description: 'The earlier repository, as OWNER/NAME.'}

Reference:
  pattern: An RE2 pattern, best in single quotes.
  ref: The ticket that a match stands for, such as 'acme/widget#\1'.

Pattern:
  pattern: An RE2 pattern that begins with fixed text. The identifier in which it matches is the marker's name.
  kind: Whether the name is a workaround's macro, a skip, or a word like TODO.
  ref: For a workaround, the ticket that its name stands for, such as '#\1'.

Version:
  minimum: The oldest supported version. An unquoted 6.10 stays 6.10.
  file: In place of `minimum`, the file to read it from.
  pattern: An RE2 pattern for `file`. Its groups, joined by dots, are the version.
  macros: Each macro's value at the minimum, as a number or a formula such as `major * 100 + minor`.
  wrappers: What each of your own macros means in an `#if`, such as `GCC_BELOW(x)`. Parameters are in lower case.

Pin:
  repo: {<<: *repository, description: 'The dependency, as OWNER/NAME.'}
  file: The file that names its commit or tag.
  pattern: An RE2 pattern for `file`, with parentheses around the commit or tag.
  ref: The commit or tag, made from the pattern's groups.
  submodule: In place of `file` and `pattern`, the path of its submodule.

Words:
  add: A comment with one of these, in this letter case, is a workaround, with a ticket or without.
  refuse: These are never learnt as a word for a workaround. It may also list hack, kludge or WAR.

Skips:
  gates: These skip because a machine lacks something. They are counted, and never posted about.
  debt: These skip because of a bug.

Evidence:
  passes: {description: The passes that each test needs on each platform., minimum: 1, maximum: 100000}
  days: {description: How many days a result counts for., minimum: 1, maximum: 365}
  platforms: All the platforms that the project tests on. The default is those that have reported.
  applies: The platforms on which a marker applies, by its id, test or name.

PolicyChange:
  reopen_after_days:
    description: Days from a notice to the reopening of its issue. 0 is at once; or `never`.
    <<: &count {minimum: 0, maximum: 100000}
  remind_after_days: {<<: *count, minimum: 1, description: Days of silence after which an open ticket is overdue.}
  max_notifications: {<<: *count, description: 'The most issues that are commented on, opened or reopened in 24 hours.'}
  backlog_per_week: {<<: *count, description: How many issues of the backlog are taken up in a week.}
  pull_requests: Open draft pull requests for what is proven, one for each code owner or each folder.
  mention_owners: Mention the code owners in a notice, a reminder or a follow-up issue, which notifies them.
  labels: The labels of an issue that has a live marker, by the marker's kind.
  verdicts: What happens for each verdict.
  kinds: What happens for each verdict, for one kind of marker.

RuleChange:
  add: Labels to add, in place of the default ones. They come off when the verdict changes.
  remove: Labels to take off.
  comment: Post the notice or the reminder. For `tracked`, keep a status comment.
  reopen: Reopen a closed issue, after a notice.
  follow_up: Open an issue for a marker that has none here.

CheckLevels:
  added: The change adds a marker.
  changed: The change alters a marker.
  removed: The change removes a marker.
  freed: The change lets a marker go, as by raising a minimum version.
  untracked: A new marker cites no ticket.
  closed_ticket: A new marker cites a closed ticket.
  missing_ticket: A new marker cites a ticket that does not exist.
  one_architecture: A new skip is for one architecture, and gives neither a ticket nor a missing capability.
  newly_seen: The highest level of a finding about a form of marker that release 0.1.0 did not see.
  closing_keyword: The change would close an issue that a marker still waits on.
  invalid_config: The change leaves this file invalid.
