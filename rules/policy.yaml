# The default policy. A repository changes any of it under `policy:` in .github/stopgap.yml.

reopen_after_days: 7 # counted from the notice; 0 is at once; `never`
remind_after_days: 180
max_notifications: 10 # issues that get a new comment, are opened or are reopened, in any 24 hours
backlog_per_week: 3
pull_requests: never # or by_owner, by_folder: open draft pull requests for what is proven
mention_owners: false # true: a notice mentions its markers' code owners, which notifies them

# Put on an issue for as long as it has a marker of this kind.
labels:
  workaround: [workaround]
  skip: [skipped-test]
  version: []

# add, remove: labels. comment: post a notice, or for `tracked` keep a status comment. reopen: reopen a closed
# issue after its notice. follow_up: open an issue for a marker that has none in this repository.
verdicts:
  tracked: {comment: true}
  overdue: {add: ["stopgap:overdue"], comment: true}
  undecided: {add: ["stopgap:undecided"], comment: true, follow_up: true}
  outlived: {add: ["stopgap:outlived"], comment: true, reopen: true, follow_up: true}
  removable: {add: ["stopgap:removable"], comment: true, reopen: true, follow_up: true}
  narrowable: {add: ["stopgap:narrowable"], comment: true, reopen: true, follow_up: true}

# The same keys for one kind of marker only, such as `skip: {outlived: {reopen: false}}`.
kinds: {}
