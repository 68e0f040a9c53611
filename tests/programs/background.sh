#!/usr/bin/env bash
# usage: background.sh PROGRAM MODEST_OPENCL. A device's fused kernel is built once it would have paid, and is kept.
# shellcheck source=tests/programs/checks.sh
. "$(dirname "$0")/checks.sh"
export ASTERISM_CACHE_DIR=$scratch/cache ASTERISM_REPORT=1 ASTERISM_OPENCL_KERNELS=cpu
# An accelerator gets its kernels much sooner than a CPU does. This one has 2 MB.
accelerator=(env LD_PRELOAD="$2" MODEST_OPENCL_ACCELERATOR=1 STARPU_OPENCL_ONLY_ON_CPUS=0)
files() { stat -c '%n %i %y' cache/opencl/*; }

expect 0 'not run long enough to repay building a kernel' "$1" 64 0
expect 0 'right, apart.*ASTERISM_FUSE is 0' "${accelerator[@]}" ASTERISM_FUSE=0 "$1" 256 1
apart=$(files)
expect 0 'right, fused' "${accelerator[@]}" ASTERISM_TRACE=trace "$1" 256 100
grep -qF '"shift + count"' trace/paje.trace || fail "the trace should show the fused calls"
built=$(files)
[[ $built != "$apart" ]] || fail "the fused kernel should be cached"
[[ -z $(comm -23 <(echo "$apart") <(echo "$built")) ]] || fail "the calls' own kernels were built again"
expect 0 'right, fused' "${accelerator[@]}" "$1" 256 100
[[ -z $(comm -23 <(echo "$built") <(files)) ]] || fail "a second run built again"

expect 0 'no room for a second buffer' "${accelerator[@]}" "$1" 305 3

# These end during a build.
expect 0 'right' "${accelerator[@]}" POCL_KERNEL_CACHE=0 "$1" 255 1
expect 0 'right' "${accelerator[@]}" POCL_KERNEL_CACHE=0 "$1" 254 1 exit
