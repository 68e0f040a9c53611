#!/usr/bin/env bash
# usage: migration.sh EVERY_PATTERN. Each call takes over the file that release 0.1.0 wrote for it, and has the key
# that keys.txt pins. The files in version_1/ are that release's own, from builds by g++ and by nvcc: never remake them.
program=$1
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/programs/checks.sh
. "$here/../programs/checks.sh"
export STARPU_PERF_MODEL_DIR=$scratch STARPU_NCPU=1 STARPU_NCUDA=0 STARPU_NOPENCL=0
models() { grep -ls "^asterism-model $1 " asterism/*; }

for compiler in gcc nvcc; do
  mkdir -p asterism
  cp "$here/version_1/$compiler"/* asterism
  # The second run must keep what the first took over.
  expect 0 '^$' "$program"
  expect 0 '^$' "$program"
  for old in "$here/version_1/$compiler"/*; do
    name=$(grep '^name ' "$old")
    new=$(grep -ls "^replaces \"${old##*/}\"" asterism/*) || fail "no call found $old, with $name"
    [[ $(grep '^name ' "$new") == "$name" ]] || fail "another call found $old, with $name"
    # These runs may have added to the CPU's curve, and to nothing else.
    lost=$(grep -E '^(kernel|check|curve "OpenCL)' "$old" | grep -vxFf "$new" || true)
    [[ -z $lost ]] || fail "$new lacks: $lost"
    cmp -s "$old" "asterism/${old##*/}" || fail "$old should stay as it is, for programs of that release"
  done
  models 2 | xargs awk 'FNR == 2' >keys
  changed=$(grep -vxFf keys "$here/keys.txt" || true)
  [[ -z $changed ]] || fail "users' files have these keys, which no call has now: $changed"
  { models 1 && models 2; } | xargs rm
done
