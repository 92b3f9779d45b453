name: tooljury
description: Measure whether an AI agent can pick and call your tools correctly
branding: { icon: check-square, color: blue }

inputs:
  source:
    description: Files or URLs, one a line. Give this, a command, or both.
  command:
    description: A stdio MCP server to start, such as `node build/server.js`. Quotes work; nothing is expanded.
  judges:
    description: A judges.toml. Without one, the result is a check by the declared rules.
  jury:
    description: Which jury of that file to ask.
  max-cost:
    description: The most that language models may cost, in US dollars.
  baseline:
    description: An earlier report. Its tasks are reused, and a real drop fails the step. Between two checks, a new warning or error does.
  max-drop:
    description: With a baseline, fail when the score on the common tasks falls by more than this many points. Empty turns it off.
    default: "10"
  suite:
    description: Your own cases, as YAML, JSON, JSONL or CSV. One that must pass and does not fails the step.
  fail-under:
    description: Fail when the score is below this.
  fail-on:
    description: Fail on a defect of this severity or higher without a waiver (error, warning or note).
  args:
    description: Further arguments for `tooljury scan`.
  out-dir:
    description: Where the report and its renderings go.
    default: tooljury-report
  upload-sarif:
    description: Send the findings to code scanning. The job needs `security-events` set to `write`.
    default: "false"
  cache:
    description: Keep the binary, the embedded models and the judges' replies between runs.
    default: "true"

outputs:
  score:
    description: From 0 to 100, or empty when there is none.
    value: ${{ steps.scan.outputs.score }}
  grade:
    description: A to F. That of a screening is for scripts, and is not to be shown.
    value: ${{ steps.scan.outputs.grade }}
  screening:
    description: Whether no language model was asked, so that the score is no grade.
    value: ${{ steps.scan.outputs.screening }}
  provisional:
    description: Whether the grade is provisional.
    value: ${{ steps.scan.outputs.provisional }}
  report:
    description: The report's path.
    value: ${{ steps.scan.outputs.report }}

runs:
  using: composite
  steps:
    - id: identify
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/identify.sh"'
    - if: inputs.cache == 'true'
      id: binary
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/tooljury/bin
        key: tooljury-bin-${{ runner.os }}-${{ runner.arch }}-${{ steps.identify.outputs.source }}
    - if: steps.binary.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --force --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/tooljury"
    - if: inputs.cache == 'true' && steps.binary.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/tooljury/bin
        key: ${{ steps.binary.outputs.cache-primary-key }}
    - if: inputs.cache == 'true'
      id: models
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/tooljury/models
        key: tooljury-models-${{ steps.identify.outputs.models }}
    - if: inputs.cache == 'true'
      id: replies
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/tooljury/replies
        key: tooljury-replies-${{ github.job }}-${{ github.run_id }}-${{ github.run_attempt }}-${{ strategy.job-index }}
        restore-keys: tooljury-replies-${{ github.job }}-
    - id: scan
      shell: bash
      run: PATH="$RUNNER_TEMP/tooljury/bin:$PATH" "$GITHUB_ACTION_PATH/action/scan.sh"
      env:
        HF_HUB_CACHE: ${{ runner.temp }}/tooljury/models
        TOOLJURY_CACHE_DIR: ${{ runner.temp }}/tooljury/replies
        INPUT_SOURCE: ${{ inputs.source }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_JUDGES: ${{ inputs.judges }}
        INPUT_JURY: ${{ inputs.jury }}
        INPUT_MAX_COST: ${{ inputs.max-cost }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_MAX_DROP: ${{ inputs.max-drop }}
        INPUT_SUITE: ${{ inputs.suite }}
        INPUT_FAIL_UNDER: ${{ inputs.fail-under }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_OUT_DIR: ${{ inputs.out-dir }}
    # A failed gate must not lose the replies that were paid for, or the findings.
    - if: ${{ !cancelled() && inputs.cache == 'true' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/tooljury/replies
        key: ${{ steps.replies.outputs.cache-primary-key }}
    - if: ${{ !cancelled() && inputs.cache == 'true' && steps.models.outputs.cache-hit != 'true' && steps.scan.outputs.has-models == 'true' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/tooljury/models
        key: ${{ steps.models.outputs.cache-primary-key }}
    - if: ${{ !cancelled() && inputs.upload-sarif == 'true' && steps.scan.outputs.report != '' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ inputs.out-dir }}/code-scanning.sarif
        category: tooljury
