#!/usr/bin/env bash
# usage: oclgrind.sh SUITE [BOOST_OPTION...]. Runs the kernels that are shaped for GPUs under Oclgrind's checks of bounds and races.
# shellcheck source=tests/programs/checks.sh
. "$(dirname "$0")/../programs/checks.sh"
export ASTERISM_TEST_DEVICES=opencl ASTERISM_OPENCL_KERNELS=gpu ASTERISM_CACHE_DIR=$scratch STARPU_HOME=$scratch
# Its only device is of every type.
export STARPU_OPENCL_ONLY_ON_CPUS=0 STARPU_OPENCL_ON_CPUS=1
# Its exit status tells nothing: Oclgrind may crash once main() has returned, as docs/running.md explains.
{ oclgrind --data-races --max-errors 5 --log findings "$@" 2>&1 || true; } | tee output
grep -q 'No errors detected' output || fail "a test has failed"
[[ ! -s findings ]] || fail "$(<findings)"
