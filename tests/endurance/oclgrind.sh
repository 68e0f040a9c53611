#!/usr/bin/env bash
# usage: oclgrind.sh TRANSLATOR_TESTS. Runs the kernels that are shaped for GPUs under Oclgrind's checks of bounds and races.
suite=$1
# shellcheck source=tests/programs/checks.sh
. "$(dirname "$0")/../programs/checks.sh"
export ASTERISM_TEST_DEVICES=opencl ASTERISM_OPENCL_KERNELS=gpu ASTERISM_CACHE_DIR=$scratch STARPU_HOME=$scratch
# Its only device is of every type.
export STARPU_OPENCL_ONLY_ON_CPUS=0 STARPU_OPENCL_ON_CPUS=1
# Boost.Test would go on in a worker's thread after its crash, and hang.
export BOOST_TEST_CATCH_SYSTEM_ERRORS=no

# simulate ARGUMENT... The exit status tells nothing: Oclgrind may crash after main(), as docs/running.md explains.
simulate() {
  # A fused kernel's restrict would leave it an intrinsic of LLVM's that it lacks.
  { oclgrind --build-options -Drestrict= --max-errors 5 --log findings "$@" 2>&1 || true; } | tee output
  grep -q 'No errors detected' output || fail "a test has failed"
  [[ ! -s findings ]] || fail "$(<findings)"
}

# It cannot run what its own optimiser makes of these. The last keeps that intrinsic for its large result.
cannot_run=('--run_test=!language/the_standard_librarys*' '--run_test=!language/bits*' '--run_test=!language/*32_outputs')
# Folds by key and Pregel use locks, which it takes for races.
with_locks=(any_plain_type_is_an_element emitters sparse_rows_and_vertex_programs)
simulate --data-races "$suite" "${cannot_run[@]}" "${with_locks[@]/#/--run_test=!skeletons/}"
simulate "$suite" "${with_locks[@]/#/--run_test=skeletons/}"
