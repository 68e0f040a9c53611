#!/usr/bin/env bash
# usage: amd_fence.sh CLANG CODELETS. On an AMD GPU a release must reach the whole device, not only its work-group.
clang=$1 codelets=$2
# shellcheck source=tests/programs/checks.sh
. "$(dirname "$0")/../programs/checks.sh"

cat "$codelets"/opencl/{prelude,atomics}.cl - >publish.cl <<'EOF'
__kernel void publish(__global uint* words) {
  words[1] = 1;
  u_store_release(words, 2U);
}
EOF
expect 0 'store i32 1,.*fence syncscope\("agent"\).*atomic_xchg' \
  "$clang" -cl-std=CL1.2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -S -emit-llvm -o - publish.cl
