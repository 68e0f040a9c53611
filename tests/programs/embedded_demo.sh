#!/usr/bin/env bash
# usage: embedded_demo.sh DEMO SHIM. The demo gives the CPUs' result on an accelerator that is smaller than the image.
demo=$1 shim=$2
# shellcheck source=tests/programs/checks.sh
. "$(dirname "$0")/checks.sh"

pgmnoise -randomseed 1 1200 900 | pnmtopng >noise.png
results() { "$@" "$demo" noise.png -p 450,600 -p 899,0 | tee output | grep -oE '(mean|column [0-9]+:) [0-9]+\.[0-9]{2}'; }
on_cpus=$(results env STARPU_NCUDA=0 STARPU_NOPENCL=0)
on_accelerator=$(results env LD_PRELOAD="$shim" MODEST_OPENCL_ACCELERATOR=1 STARPU_NCUDA=0 STARPU_NCPU=0)
[[ $on_accelerator == "$on_cpus" ]] || fail "the accelerator gives $on_accelerator, but CPUs give $on_cpus"
expect 0 'OpenCL +[0-9]+ tasks' cat output
