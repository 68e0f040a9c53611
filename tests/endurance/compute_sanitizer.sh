#!/usr/bin/env bash
# usage: compute_sanitizer.sh SUITE [BOOST_OPTION...]. Runs the suite's CUDA kernels under memcheck and racecheck.
set -euo pipefail
# Each container gets an allocation of its own, so that a read past its end is seen.
export ASTERISM_TEST_DEVICES=cuda STARPU_SUBALLOCATOR=0
for tool in memcheck racecheck; do
  # StarPU tries calls that may fail.
  compute-sanitizer --tool $tool --error-exitcode 1 --report-api-errors no "$@"
done
