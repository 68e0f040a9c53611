# shellcheck shell=bash
# For the shell tests: a scratch folder to work in, and assertions.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# expect STATUS PATTERN COMMAND...: the command ends with that status, and its output matches the pattern.
expect() {
  local wanted=$1 pattern=$2 status=0 output
  shift 2
  output=$("$@" 2>&1) || status=$?
  [[ $status == "$wanted" && $output =~ $pattern ]] || fail "'$*' should give $wanted and /$pattern/, but gave $status and: $output"
}

# skip_without_devices COMMAND...: passes a test program's wish to be skipped on.
skip_without_devices() {
  local status=0
  "$@" >/dev/null || status=$?
  ((status != 77)) || exit 77
}
