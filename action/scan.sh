#!/usr/bin/env bash
# The action's scan. It renders the report even when a gate fails, and exits as the scan did.
set -euo pipefail

folder="${INPUT_OUT_DIR:-tooljury-report}"
report="$folder/report.json"
arguments=()

option() { if [ -n "$2" ]; then arguments+=("$1=$2"); fi; }
# xargs reads quotes as a shell would, and expands nothing.
words() {
  if [ -z "${1//[[:space:]]/}" ]; then return; fi
  xargs printf '%s\0' <<<"$1" >/dev/null || exit 2
  while IFS= read -r -d '' word; do arguments+=("$word"); done < <(xargs printf '%s\0' <<<"$1")
}

while read -r source; do
  if [ -n "$source" ]; then arguments+=("$source"); fi
done <<<"${INPUT_SOURCE:-}"
option --judges "${INPUT_JUDGES:-}"
option --jury "${INPUT_JURY:-}"
option --max-cost "${INPUT_MAX_COST:-}"
option --fail-under "${INPUT_FAIL_UNDER:-}"
option --fail-on "${INPUT_FAIL_ON:-}"
if [ -n "${INPUT_BASELINE:-}" ]; then arguments+=("--baseline=$INPUT_BASELINE" --fail-on-regression); fi
if [ -n "${INPUT_BASELINE:-}" ]; then option --max-drop "${INPUT_MAX_DROP-10}"; fi
option --suite "${INPUT_SUITE:-}"
words "${INPUT_ARGS:-}"
# Under a name of its own, since the baseline may be the last run's report.
fresh="$folder/fresh.json"
arguments+=("--out=$fresh")
if [ -n "${INPUT_COMMAND:-}" ]; then
  arguments+=(--)
  words "$INPUT_COMMAND"
fi

# The log quotes the surface, which must not pass for workflow commands.
pause="$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')"
echo "::stop-commands::$pause"
trap 'echo "::$pause::"' EXIT
status=0
rm -f "$fresh"
tooljury scan "${arguments[@]}" || status=$?
if [ ! -f "$fresh" ]; then exit "$status"; fi

tooljury render "$fresh" --format markdown >>"$GITHUB_STEP_SUMMARY"
if [ -n "${INPUT_BASELINE:-}" ]; then
  { echo && tooljury compare "$INPUT_BASELINE" "$fresh" --format markdown; } >>"$GITHUB_STEP_SUMMARY"
fi
mv "$fresh" "$report"
for extension in html md sarif xml svg; do
  tooljury render "$report" --out "$folder/report.$extension"
done
# GitHub ignores suppressions, and would open an alert for each waived finding.
jq 'del(.runs[].results[] | select(.suppressions))' "$folder/report.sarif" >"$folder/code-scanning.sarif"
{
  echo "report=$report"
  jq -r '"score=\(.score.value // "")", "grade=\(.score.grade // "")", "provisional=\(.score.provisional)",
    "screening=\(.score.screening or any(.jury.judges[]; .weights_hash))", "has-models=\(any(.jury.judges[]; .weights_hash))"' "$report"
} >>"$GITHUB_OUTPUT"
exit "$status"
