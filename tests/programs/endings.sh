#!/usr/bin/env bash
# usage: endings.sh PROGRAM LIBRARY. A program ends cleanly whatever its other threads and its libraries have left to do.
program=$1 library=$2
# shellcheck source=tests/programs/checks.sh
. "$(dirname "$0")/checks.sh"

one_core=(taskset -c "$(grep -oP 'Cpus_allowed_list:\s*\K\d+' /proc/self/status)")
for _ in {1..10}; do
  for ending in detached "$library"; do
    expect 0 '^main returns$' timeout 60 "$program" "$ending"
    STARPU_NCPU=1 expect 0 '^main returns$' timeout 60 "${one_core[@]}" "$program" "$ending"
  done
done
expect 0 '^main returns$' timeout 60 "$program" joined
expect 1 'the end of a wrapped container would wait for .* a view that this thread has open' timeout 60 "$program" wrapper
expect 1 'would wait for .* a view that this thread has open' timeout 60 "$program" job
