# Copy this to .github/workflows/stopgap.yml. In both `uses`, name your copy of Stopgap and one of its commits.
name: Stopgap

on:
  push:
    branches: [main]  # the default branch
  schedule:
    - cron: "23 5 * * *"
  issues:
    types: [opened, closed, reopened, deleted, transferred, unlocked]
  issue_comment:
    types: [created]
  pull_request:
    types: [opened, synchronize, reopened, edited]
  workflow_dispatch:

permissions: {}

jobs:
  sweep:
    if: >-
      github.event_name != 'pull_request' && !github.event.repository.fork &&
      (github.event_name != 'issue_comment' ||
      (contains(github.event.comment.body, '/stopgap') && github.event.comment.user.type != 'Bot'))
    runs-on: ubuntu-latest
    timeout-minutes: 30
    # Every write is made here. A newer run replaces one that waits, which loses nothing: any sweep answers all the
    # commands that wait. The group is the job's, not the workflow's, so a run that does not sweep replaces none.
    concurrency:
      group: stopgap-writes
      cancel-in-progress: false
    permissions:
      contents: read  # write, for /stopgap probe and /stopgap remove
      issues: write
      pull-requests: write
    steps:
      - uses: OWNER/stopgap@COMMIT

  # It only reads, so it works for forks, and must stay out of the group.
  check:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      issues: read
      pull-requests: read
    steps:
      - uses: OWNER/stopgap@COMMIT
