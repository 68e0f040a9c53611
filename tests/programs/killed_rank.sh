#!/usr/bin/env bash
# usage: killed_rank.sh TEST_CHECKPOINTS MPIRUN... Kills one of 4 ranks that save at every step. The job must end with a
# message within 10 s, and 3 ranks must go on from its last checkpoint.
program=$1
mpirun=(timeout 120 "${@:2}")
# shellcheck source=tests/programs/checks.sh
. "$(dirname "$0")/checks.sh"

skip_without_devices "${mpirun[@]}" -n 1 true
for victim in 2 0; do
  rm -f process-* state.npy
  "${mpirun[@]}" -n 4 "$program" run state.npy >output 2>&1 &
  job=$!
  until [[ -s process-0 && -s process-1 && -s process-2 && -s process-3 ]]; do
    kill -0 $job 2>/dev/null || fail "the job has ended by itself: $(<output)"
    sleep 0.1
  done
  kill -KILL "$(<"process-$victim")"
  SECONDS=0
  ! wait $job || fail "the job has ended with status 0"
  ((SECONDS < 10)) || fail "the job took $SECONDS s to end"
  for rank in 0 1 2 3; do
    # One that nobody has reaped yet has no command line.
    ! grep -qs state.npy "/proc/$(<"process-$rank")/cmdline" || fail "rank $rank is still running"
  done
  grep -q "rank $victim .*signal 9" output || fail "the message does not name rank $victim: $(<output)"
  expect 0 '(1001 x 517, whole at step ([3-9]|[1-9][0-9]).*){3}' "${mpirun[@]}" -n 3 "$program" check state.npy
done
