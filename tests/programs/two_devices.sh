#!/usr/bin/env bash
# usage: two_devices.sh PROBE. Two devices share calls as if they were one.
probe=$1
# shellcheck source=tests/programs/checks.sh
. "$(dirname "$0")/checks.sh"
export STARPU_PROFILING=1 STARPU_WORKER_STATS=1
both='OpenCL 0 [^:]*[[:space:]][1-9][0-9]* task.*OpenCL 1 [^:]*[[:space:]][1-9][0-9]* task'

for policy in asterism dmda; do
  for split in '' opencl=1; do
    expect 0 "about 15.491.*$both|$both.*about 15.491" \
      env STARPU_SCHED=$policy ASTERISM_SPLIT=$split STARPU_CALIBRATE=2 "$probe"
  done
done
