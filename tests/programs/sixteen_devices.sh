#!/usr/bin/env bash
# usage: sixteen_devices.sh PROBE. As many devices as StarPU is built for all get work, and the result is right.
probe=$1
# shellcheck source=tests/programs/checks.sh
. "$(dirname "$0")/checks.sh"
devices=$(printf 'pthread %.0s' {1..16})
export STARPU_NOPENCL=16 POCL_DEVICES=${devices% } STARPU_PROFILING=1 STARPU_WORKER_STATS=1 ASTERISM_SPLIT=opencl=1

"$probe" >output 2>&1 || fail "the run failed: $(<output)"
expect 0 'about 15.491' cat output
expect 0 '^16$' grep -cE '^[[:space:]]*[1-9][0-9]* task' output
