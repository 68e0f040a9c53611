#!/usr/bin/env bash
# usage: has_every_kernel.sh OBJECT. The sample that nvcc has compiled holds each kernel of codelets/kernels/ that it can
# need, and their macros end with the header that includes them.
object=$1
codelets=$(cd "$(dirname "$0")/../../codelets" && pwd)
# shellcheck source=tests/programs/checks.sh
. "$(dirname "$0")/../programs/checks.sh"

nm --demangle "$object" >symbols
mapfile -t names < <(sed -n '/^enum class KernelName/,/}/s/^  \([a-z_]*\),\?$/\1/p' "$codelets/common/kernel_shape.hpp")
((${#names[@]} == $(cat "$codelets"/kernels/*.cl | grep -c '^AST_KERNEL'))) || fail "KernelName does not list each kernel"
for number in "${!names[@]}"; do
  # Only fused calls need it.
  [[ ${names[number]} != fold_tiles ]] || continue
  grep -qF "::kernel<(asterism::detail::gpu::KernelName)$number," symbols ||
    fail "no call in tests/cuda/sample.cpp needs the kernel ${names[number]}"
done

while read -r macro; do
  grep -qx "#undef $macro" "$codelets/cuda/kernels.cuh" || fail "kernels.cuh leaves the macro $macro defined"
done < <(grep -Poh '^#define \K\w+' "$codelets"/kernels/*.cl "$codelets/cuda/kernels.cuh")
