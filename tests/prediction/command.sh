#!/usr/bin/env bash
# usage: command.sh ASTERISM PROGRAM. Calibrates the CPUs and PoCL, and follows the models until they are reset.
asterism=$1 program=$2
# shellcheck source=tests/programs/checks.sh
. "$(dirname "$0")/../programs/checks.sh"
export STARPU_PERF_MODEL_DIR=$scratch/models STARPU_NCUDA=0 STARPU_NCPU=1 STARPU_NOPENCL=1 STARPU_OPENCL_ON_CPUS=1
# One name has a byte that is no UTF-8.
export LC_ALL=C
predicted='^mean 50.*wave[^:]*: 8 calls, [^,]*, 1 planned by the platform model'
afresh() { "$asterism" models --reset functions >/dev/null; }

expect 0 '^mean 50.*not predicted: .* has no platform model; run .asterism calibrate' "$program"
expect 0 'CPU: not in use.*Functions with a history: 3.*Map\(below_one\)' "$asterism" models
expect 1 'no platform model to plot' "$asterism" models --plot plot.svg
expect 1 'no CUDA worker: STARPU_NCUDA is 0' "$asterism" calibrate --only cuda
expect 105 'not in range' "$asterism" calibrate --seconds 0
touch file
STARPU_PERF_MODEL_DIR=file/models expect 1 'cannot write to .*file/models' "$asterism" calibrate

expect 0 'CPU \[#+\] 100%.*CPU: [0-9]+ of [0-9]+ kernels.*OpenCL .*: [0-9]+ of' "$asterism" calibrate --seconds 25
expect 0 'Functions with a history: 3' "$asterism" models
afresh
expect 0 "$predicted.*not predicted: the length of a loop in below_one" "$program"
[[ ! $("$program") =~ 'platform model' ]] || fail "history should replace the prediction"
STARPU_CALIBRATE=2 expect 0 'not predicted: STARPU_CALIBRATE is 2' "$program"

afresh
expect 0 "$predicted" "$program"
expect 0 'Wrote' "$asterism" models --plot 'a plot.svg'
expect 0 '^true$' xmllint --xpath 'count(//*[local-name()="circle"]) > 40 and //*[.='\''<wave> & "more" é?'\'']' 'a plot.svg'
expect 1 'cannot write' "$asterism" models --plot file/plot.svg

afresh
other_hardware=(env 'HWLOC_SYNTHETIC=package:1 core:7 pu:1' HWLOC_THISSYSTEM=1 STARPU_WORKERS_NOBIND=1 STARPU_WORKERS_GETBIND=0)
expect 0 '^mean 50.*not predicted: the platform model is of other hardware' "${other_hardware[@]}" "$program"
expect 0 'Ignored, since it is of other hardware: CPU' "${other_hardware[@]}" "$asterism" models

expect 0 'platform models: 0' "${other_hardware[@]}" "$asterism" models --reset platform
expect 1 'an argument is empty' "$asterism" models --reset ''
expect 0 'platform models: 2.*functions: 3' "$asterism" models --reset
expect 0 'CPU: not in use.*Functions with a history: 0' "$asterism" models
