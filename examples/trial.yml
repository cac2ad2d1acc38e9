# Copy this to .github/workflows/stopgap-trial.yml. In both `uses` of Stopgap, name your copy and one of its commits.
# In .github/stopgap.yml, name the matrix's platforms and ask for pull requests:
#
#   evidence: {platforms: [linux, macos]}
#   policy: {pull_requests: by_folder}
name: Stopgap trial

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions: {}

jobs:
  # It runs the project's tests, so its token can only read, and is not left in the checkout.
  trial:
    if: ${{ !github.event.repository.fork }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - {platform: linux, runner: ubuntu-latest}
          - {platform: macos, runner: macos-latest}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # Whatever your tests need.
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install -e . pytest
      - uses: OWNER/stopgap@COMMIT
        id: stopgap
        with:
          command: pytest
          platform: ${{ matrix.platform }}
          runs: 5  # so that the 20 passes of a proof take four nights
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && steps.stopgap.outputs.artifact }}
        with:
          name: ${{ steps.stopgap.outputs.artifact }}
          path: ${{ steps.stopgap.outputs.path }}

  # It adds tonight's results to the earlier ones, and opens the pull requests. It runs none of the project's code.
  sweep:
    needs: trial
    if: ${{ !cancelled() && !github.event.repository.fork }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    concurrency:
      group: stopgap-writes
      cancel-in-progress: false
    permissions:
      actions: read
      contents: write
      issues: write
      pull-requests: write
    steps:
      - uses: OWNER/stopgap@COMMIT
        id: stopgap
        with:
          trials: stopgap-trial.yml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && steps.stopgap.outputs.artifact }}
        with:
          name: ${{ steps.stopgap.outputs.artifact }}
          path: ${{ steps.stopgap.outputs.path }}
          overwrite: true  # for when the job is run again
