#!/usr/bin/env bash
# usage: cores.sh CORES. The workers get all that the process was given, whatever OpenMP and NUMA settings there are.
cores=$1
# shellcheck source=tests/programs/checks.sh
. "$(dirname "$0")/checks.sh"

plain=$("$cores")
[[ $plain == *"binding kept"*"totals right" ]] || fail "a plain run gave: $plain"
for setting in OMP_PROC_BIND=true OMP_PLACES=cores; do
  expect 0 "^$plain$" env $setting "$cores"
  expect 0 '^1 workers' env $setting taskset -c "$(taskset -cp $$ | grep -oP ': \K[0-9]+')" "$cores"
done
expect 0 'totals right' env STARPU_HOME="$scratch" STARPU_USE_NUMA=1 HWLOC_SYNTHETIC="node:2 core:1 pu:1" "$cores"
