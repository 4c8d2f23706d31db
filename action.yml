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
  archive:
    description: The URL or the path of a release archive for the runner's system. With none, helmvet is built, and kept in the cache.
    default: ""
  sha256:
    description: The SHA-256 sum of that archive, from the release's checksums.txt.
    default: ""
  comment:
    description: With `true`, what has changed since `since` goes into one comment on the pull request. That takes the permission `pull-requests` `write`.
    default: "false"

# Inputs reach the scripts through the environment. Pasted into a script's text,
# they would run as code.
runs:
  using: composite
  steps:
    - id: unpack
      if: inputs.archive != ''
      shell: bash
      env:
        INPUT_ARCHIVE: ${{ inputs.archive }}
        INPUT_SHA256: ${{ inputs.sha256 }}
      run: |
        archive=$RUNNER_TEMP/helmvet.archive
        case $INPUT_ARCHIVE in
          *://*) curl --fail --silent --show-error --location --retry 3 --output "$archive" --url "$INPUT_ARCHIVE" ;;
          *) cp -- "$INPUT_ARCHIVE" "$archive" ;;
        esac
        sum=$(openssl dgst -sha256 -r <"$archive")
        if [[ ${sum%% *} != "$INPUT_SHA256" ]]; then
          echo "::error::The archive does not have the sum in the input sha256. Copy that from the release's checksums.txt."
          exit 1
        fi
        cd "$RUNNER_TEMP"
        if [[ $RUNNER_OS == Windows ]]; then unzip -qo helmvet.archive; else tar -xzf helmvet.archive; fi

    # hashFiles sees only the workspace, and a ref such as main names different sources over time.
    - id: source
      if: inputs.archive == ''
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        sum=$(find go.mod go.sum cmd lint rules -type f -exec openssl dgst -sha256 -r {} + | LC_ALL=C sort | openssl dgst -sha256 -r)
        echo "key=helmvet-$RUNNER_OS-$RUNNER_ARCH-${sum%% *}" >>"$GITHUB_OUTPUT"

    - id: cache
      if: inputs.archive == ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/helmvet
        key: ${{ steps.source.outputs.key }}

    - if: inputs.archive == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - id: build
      if: inputs.archive == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: CGO_ENABLED=0 go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -ldflags='-s -w' -o "$RUNNER_TEMP/helmvet/" ./cmd/helmvet

    # The build is saved before the check, since a job that fails saves nothing at its end.
    - if: steps.build.outcome == 'success'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/helmvet
        key: ${{ steps.source.outputs.key }}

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

    - id: changes
      if: ${{ !cancelled() && steps.lint.outcome != 'skipped' && inputs.comment == 'true' && inputs.since != '' }}
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SINCE: ${{ inputs.since }}
      run: |
        arguments=(changes --format markdown --since "$INPUT_SINCE")
        while IFS= read -r argument; do
          case $argument in
            --rule) read -r _ ;; # These flags are lint's alone.
            '' | --rule=* | --strict | --statistics | --fix | --unsafe-fixes | --diff) ;;
            *) arguments+=("$argument") ;;
          esac
        done <<<"$INPUT_ARGS"
        # The exit code 1 is for a release that could not be compared, which the text says.
        "$RUNNER_TEMP/helmvet/helmvet" "${arguments[@]}" >"$RUNNER_TEMP/helmvet-changes.md" || [[ $? == 1 ]]
        cat "$RUNNER_TEMP/helmvet-changes.md" >>"$GITHUB_STEP_SUMMARY"

    # Only this step has the token. That of a pull request from a fork cannot write.
    - id: comment
      if: ${{ !cancelled() && steps.changes.outcome == 'success' && github.event.pull_request.head.repo.full_name == github.repository }}
      shell: bash
      env:
        TOKEN: ${{ github.token }}
        NUMBER: ${{ github.event.pull_request.number }}
        MARK: "<!-- helmvet ${{ github.job }} ${{ inputs.working-directory }} -->"
      run: |
        api() {
          curl --silent --show-error --fail-with-body --header @<(echo "Authorization: Bearer $TOKEN") \
            --header 'Accept: application/vnd.github+json' "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues/$1" "${@:2}"
        }
        text=$RUNNER_TEMP/helmvet-changes.md
        send() {
          jq --raw-input --slurp '{body: (env.MARK + "\n" + .)}' "$text" |
            api "$2" --request "$1" --header 'Content-Type: application/json' --data-binary @- >/dev/null
        }
        for ((page = 1; ; page++)); do
          comments=$(api "$NUMBER/comments?per_page=100&page=$page")
          own=$(jq 'first(.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARK))).id)' <<<"$comments")
          if [[ -n $own || $(jq length <<<"$comments") -lt 100 ]]; then break; fi
        done
        if [[ -n $own ]]; then
          send PATCH "comments/$own"
        elif grep -qv '^\*\*No release has changed' "$text"; then
          send POST "$NUMBER/comments"
        fi
