name: helmvet
description: Check Helm values and overrides, and annotate the lines at fault.
branding:
  icon: anchor
  color: blue

inputs:
  args:
    description: Arguments for `helmvet lint`, one on each line, without shell quoting. With none, every release is checked.
    default: ""
  since:
    description: A Git ref. Only what is new since then is reported. Check out with `fetch-depth` 0.
    default: ""
  working-directory:
    description: The folder to run in.
    default: .
  format:
    description: The output format.
    default: github
  output:
    description: A file to write the report to, in place of the log.
    default: ""

# Inputs reach the scripts through the environment. Pasted into a script's text,
# they would run as code.
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - id: build
      shell: bash
      run: go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/helmvet/" ./cmd/helmvet

    - id: lint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_FORMAT: ${{ inputs.format }}
        INPUT_OUTPUT: ${{ inputs.output }}
      run: |
        arguments=(lint --format "$INPUT_FORMAT")
        if [[ -n $INPUT_SINCE ]]; then arguments+=(--since "$INPUT_SINCE"); fi
        while IFS= read -r argument; do
          if [[ -n $argument ]]; then arguments+=("$argument"); fi
        done <<<"$INPUT_ARGS"
        if [[ -n $INPUT_OUTPUT ]]; then exec >"$INPUT_OUTPUT"; fi
        "$RUNNER_TEMP/helmvet/helmvet" "${arguments[@]}"
