# `verbose` shows advice, which pre-commit would hide because the hook passes.
- id: stopgap
  name: stopgap check
  description: Shows the workarounds and skipped tests that a commit adds, changes or removes.
  language: python
  entry: stopgap check --no-untracked --base HEAD
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: stopgap-commit-msg
  name: stopgap check, with the commit message
  description: The same, once the message is written, so that it also finds a "Fixes" whose marker stays.
  language: python
  entry: stopgap check --no-untracked --base HEAD
  args: [--message-file]
  always_run: true
  verbose: true
  stages: [commit-msg]
  minimum_pre_commit_version: "3.2.0"
