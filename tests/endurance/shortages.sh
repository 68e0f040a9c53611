#!/usr/bin/env bash
# usage: shortages.sh PROGRAM. Each shortage gives a clear error or a fallback, and the next run works.
program=$1
# shellcheck source=tests/programs/checks.sh
. "$(dirname "$0")/../programs/checks.sh"
export STARPU_PERF_MODEL_DIR=$scratch/models
next_run_works() { expect 0 '^right, after 0 refusals$' "$program" none; }
skip_without_devices "$program" none
next_run_works

case $ASTERISM_TEST_DEVICES in
cpu)
  expect 0 '^the host has no memory for a container of 137438953472 bytes.right' "$program" host-memory
  expect 0 '^the host has no memory for a container of 40 bytes.right' "$program" small-containers
  next_run_works
  STARPU_NCPU=0 expect 134 'there is no worker to run on: check STARPU_NCPU' "$program" none
  next_run_works
  before=$(cksum models/asterism/[0-9]*)
  expect 137 '' "$program" killed-while-saving
  [[ $(cksum models/asterism/[0-9]* | grep -v '[0-9]\.[0-9]') == "$before" ]] || fail "the kill changed a model"
  compgen -G 'models/asterism/[0-9]*.*' >/dev/null || fail "the kill should have come during a save"
  ;;
opencl)
  expect 1 'asterism: OpenCL 0.* has no memory for [0-9]+ MB.*STARPU_LIMIT_OPENCL_MEM' "$program" opencl-memory
  ;;
cuda)
  expect 0 '^right, after [1-9][0-9]* refusals$' "$program" pinning
  expect 0 '^right' "$program" cuda-memory-before
  expect 1 'asterism: CUDA 0.* has no memory for [0-9]+ MB.*STARPU_LIMIT_CUDA_MEM' "$program" cuda-memory
  ;;
esac
next_run_works
