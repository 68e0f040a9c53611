#!/usr/bin/env bash
# usage: gpu_choice.sh PROGRAM WITH_BODY. On a machine with one NVIDIA GPU, which worker it gets in a program that nvcc
# has no part in. The second program has an OpenCL body.
program=$1 with_body=$2
# shellcheck source=tests/programs/checks.sh
. "$(dirname "$0")/checks.sh"
[[ -e /dev/nvidiactl || -n ${ASTERISM_TEST_SIMULATED:-} ]] || exit 77
export STARPU_NCPU=0 STARPU_OPENCL_ON_CPUS=0

expect 0 '^16 with 1 CUDA workers.*CUDA +[0-9]+ tasks +3000 elements' "$program"
expect 2 'OpenCL: STARPU_NOPENCL is 0' env STARPU_NOPENCL=0 "$program"

export STARPU_OPENCL_ON_CPUS=1
on_opencl='^16 with 0 CUDA workers.*CUDA +left out:'
expect 0 "$on_opencl STARPU_NCUDA is 0" env STARPU_NCUDA=0 "$program"
expect 0 "$on_opencl STARPU_NOPENCL gives" env STARPU_NOPENCL=1 "$program"
expect 0 "$on_opencl the program has an OpenCL body" "$with_body"
[[ -z ${ASTERISM_TEST_SIMULATED:-} ]] ||
  expect 0 "$on_opencl the toolkit's NVRTC does not build for" env SIMULATED_LATER_NVRTC=1 "$program"
