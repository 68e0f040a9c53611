#!/usr/bin/env bash
# usage: info.sh ASTERISM. PoCL stands for a device that may be unused.
asterism=$1
# shellcheck source=tests/programs/checks.sh
. "$(dirname "$0")/../programs/checks.sh"
export STARPU_PERF_MODEL_DIR=$scratch/models STARPU_NCUDA=0 STARPU_NCPU=1

expect 0 'on StarPU 1\.4.*OpenCL yes, MPI .*FxT .*Policy: asterism.*dmda.*folder: [^ ]*/models/asterism.*Core:[1-9].*1 x CPU' "$asterism" info
expect 0 'Not in use:.*CUDA.*OpenCL .*: it is the CPU.*set STARPU_OPENCL_ON_CPUS=1' "$asterism" info
mkdir no-drivers
OCL_ICD_VENDORS=no-drivers expect 0 'OpenCL: no driver offers a device; install' "$asterism" info
STARPU_NCPU=0 STARPU_NOPENCL=0 expect 1 'Not in use:.*CPU: STARPU_NCPU is 0; unset it.*there is no worker' "$asterism" info
export STARPU_OPENCL_ON_CPUS=1
STARPU_NOPENCL=0 expect 0 'OpenCL .*: STARPU_NOPENCL is 0; unset it' "$asterism" info
STARPU_SCHED=lws expect 0 'Policy: lws.*1 x OpenCL 0.*run .asterism calibrate' "$asterism" info
ASTERISM_SPLIT=gpu expect 1 'ASTERISM_SPLIT is "gpu"' "$asterism" info
ASTERISM_RANK_SHARE=abc expect 1 'ASTERISM_RANK_SHARE is "abc"' "$asterism" info
touch file
ASTERISM_CACHE_DIR=file/below expect 0 'ASTERISM_CACHE_DIR is "file/below", where nothing can be kept' "$asterism" info
