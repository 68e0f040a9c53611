# shellcheck shell=bash
# What every script shares: folders, messages and the search for CUDA.

source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache_dir=${ASTERISM_BUILD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/asterism-build}
export source_dir cache_dir

say() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# Runs a noisy command with its output in a log, and shows the end of the log if it fails.
logged() {
  local log=$1
  shift
  "$@" >>"$log" 2>&1 || {
    tail -n 30 "$log" >&2
    fail "'$*' failed; the whole log is $log"
  }
}

# wants CUDA|OPENCL|MPI|FXT|TRANSLATOR
wants() {
  local variable=ASTERISM_WITH_$1
  [[ ${!variable:-1} == 1 ]]
}

for variable in ASTERISM_WITH_{CUDA,OPENCL,MPI,FXT,TRANSLATOR}; do
  [[ ${!variable:-1} == [01] ]] || fail "$variable is \"${!variable}\", but must be 0 or 1"
done

least_cuda=12.8

cuda_version() { "$1/bin/nvcc" --version | sed -n 's/.*release \([0-9.]*\).*/\1/p'; }

# Prints the CUDA toolkit's folder, or nothing when there is none that is new enough or ASTERISM_WITH_CUDA=0.
cuda_root() {
  wants CUDA || return 0
  local root
  for root in "${CUDA_HOME:-}" "$(dirname "$(dirname "$(command -v nvcc || true)")")" /usr/local/cuda; do
    if [[ $root == /* && -x $root/bin/nvcc ]] && printf '%s\n' "$least_cuda" "$(cuda_version "$root")" | sort -CV; then
      echo "$root"
      return
    fi
  done
}
