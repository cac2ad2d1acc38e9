name: Stopgap
description: Finds workarounds and skipped tests that have outlived their tickets. Checks a pull request, or else sweeps.

inputs:
  token:
    description: A sweep needs to read contents and write issues. A check only reads.
    default: ${{ github.token }}
  apply:
    description: With false, a sweep prints its plan and writes nothing.
    default: "true"

runs:
  using: composite
  steps:
    - name: Install Stopgap
      shell: bash
      run: '"$GITHUB_ACTION_PATH/script/setup"'
    # -I: the working folder may hold a pull request's code, and nothing is imported from it.
    - name: Run Stopgap
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.venv/bin/python" -I -m bot.cli.action'
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_APPLY: ${{ inputs.apply }}
