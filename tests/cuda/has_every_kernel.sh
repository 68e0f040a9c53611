#!/usr/bin/env bash
# usage: has_every_kernel.sh OBJECT. The sample that nvcc has compiled holds each kernel of codelets/cuda/.
object=$1
kernels=$(cd "$(dirname "$0")/../../codelets/cuda" && pwd)
# shellcheck source=tests/programs/checks.sh
. "$(dirname "$0")/../programs/checks.sh"

nm --demangle "$object" >symbols
names=$(grep -Pzoh '__global__ void (__launch_bounds__\(.*\)\s+)?\K\w+' "$kernels"/*.cuh | tr '\0' ' ')
for name in $names; do
  grep -q "::${name}[<(]" symbols || fail "no call in tests/cuda/sample.cpp needs the kernel $name"
done
