name: Stopgap
description: >-
  Finds workarounds and skipped tests that have outlived their tickets. With a command it runs a trial; otherwise it
  checks a pull request, or else sweeps.

inputs:
  token:
    description: A sweep needs to read contents and write issues. A check only reads. A trial does not get it.
    default: ${{ github.token }}
  apply:
    description: With false, a sweep prints its plan and writes nothing.
    default: "true"
  trials:
    description: For a sweep, the files of the workflows whose trials it adds up, such as stopgap-trial.yml.
  command:
    description: Runs a trial in the checkout, with this command for the tests, such as pytest.
  platform:
    description: Where the trial runs, as in gfx90a+asan. The default is the runner's system and processor.
  runs:
    description: How often the trial runs each test. The default is what proof needs.
  build:
    description: A script that the trial runs once, after it has lifted the skips.
  timeout:
    description: The seconds after which a run of the tests counts as hung.
    default: "300"
  markers:
    description: The ids, names or places to try. The default is every skip that is debt.
  tests:
    description: The filter of the tests that reproduce a workaround's bug.
  working-directory:
    description: The folder in which the command runs, and whose skips are tried.

outputs:
  artifact:
    description: The name under which to upload the results. It is empty if there are none to keep.
    value: ${{ steps.trial.outputs.artifact || steps.sweep.outputs.artifact }}
  path:
    description: The file to upload.
    value: ${{ steps.trial.outputs.path || steps.sweep.outputs.path }}

# It has no step that uploads: a runner fetches every nested action, even where Enterprise Server lacks it or a policy
# forbids it.
runs:
  using: composite
  steps:
    - name: Install Stopgap
      shell: bash
      run: '"$GITHUB_ACTION_PATH/script/setup"'
    # -I: the working folder may hold a pull request's code, and nothing is imported from it.
    - name: Run Stopgap
      id: sweep
      if: inputs.command == ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.venv/bin/python" -I -m bot.cli.action'
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_APPLY: ${{ inputs.apply }}
        INPUT_TRIALS: ${{ inputs.trials }}
        INPUT_COMMAND: ""
        INPUT_PLATFORM: ${{ inputs.platform }}
    # exec: when the job is cancelled, the signal must reach the trial, which puts the files back.
    - name: Run a trial
      id: trial
      if: inputs.command != ''
      shell: bash
      run: 'exec "$GITHUB_ACTION_PATH/.venv/bin/python" -I -m bot.cli.action'
      env:
        GITHUB_TOKEN: ""
        GH_TOKEN: ""
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_PLATFORM: ${{ inputs.platform }}
        INPUT_RUNS: ${{ inputs.runs }}
        INPUT_BUILD: ${{ inputs.build }}
        INPUT_TIMEOUT: ${{ inputs.timeout }}
        INPUT_MARKERS: ${{ inputs.markers }}
        INPUT_TESTS: ${{ inputs.tests }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
