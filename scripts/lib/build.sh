# shellcheck shell=bash
# Sets the machine up, then configures and builds.

# shellcheck source=scripts/lib/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"
# shellcheck source=scripts/lib/packages.sh
. "$source_dir/scripts/lib/packages.sh"
# shellcheck source=scripts/lib/python.sh
. "$source_dir/scripts/lib/python.sh"
# shellcheck source=scripts/lib/starpu.sh
. "$source_dir/scripts/lib/starpu.sh"

library_packages=(g++ make cmake ninja-build pkg-config libhwloc-dev zlib1g-dev)
# shellcheck disable=SC2034 # for the scripts that include this
demo_packages=(libpng-dev libturbojpeg0-dev libexif-dev)
# shellcheck disable=SC2034
command_packages=(libeigen3-dev libcli11-dev)
translator_packages=()
! wants TRANSLATOR || translator_packages=(clang-19 llvm-19-dev binutils)
# shellcheck disable=SC2034
benchmark_packages=(libtbb-dev libeigen3-dev libboost-dev libabsl-dev libopenblas-pthread-dev)

# set_up [PACKAGE...]: provides what the library needs, and those packages.
set_up() {
  local packages=("${library_packages[@]}")
  ! wants OPENCL || packages+=(ocl-icd-opencl-dev)
  ! wants MPI || packages+=(libopenmpi-dev openmpi-bin)
  need_packages "${packages[@]}" "$@"
  [[ -n $(cuda_root) ]] || say "Going on without CUDA, which needs a toolkit of version $least_cuda or later"
  provide_starpu
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
  local folder=$1 starpu options=()
  shift
  # CMake would go on using the StarPU that it found first.
  starpu=$(pkg-config --variable=libdir starpu-1.4)
  grep -qsxF "STARPU_LIBDIR:INTERNAL=$starpu" "$folder/CMakeCache.txt" || options+=(--fresh -G Ninja)
  [[ -z $(cuda_root) ]] || options+=("-DCUDAToolkit_ROOT=$(cuda_root)")
  if command -v ccache >/dev/null; then
    export CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_CUDA_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$source_dir
  fi
  mkdir -p "$folder"
  : >"$folder/configure.log"
  logged "$folder/configure.log" cmake -S "$source_dir" -B "$folder" --no-warn-unused-cli "${options[@]}" \
    "-DASTERISM_BUNDLE_STARPU=$([[ -n $starpu_prefix ]] && echo ON || echo OFF)" \
    "-DASTERISM_WITH_CUDA=$([[ -n $(cuda_root) ]] && echo ON || echo OFF)" \
    "-DASTERISM_WITH_OPENCL=$(wants OPENCL && echo ON || echo OFF)" \
    "-DASTERISM_WITH_TRANSLATOR=$(wants TRANSLATOR && echo ON || echo OFF)" \
    "-DASTERISM_WITH_MPI=$(wants MPI && echo ON || echo OFF)" "$@"
}

# build FOLDER [TARGET...]
build() {
  say "Building in $1"
  cmake --build "$1" --parallel "$(nproc)" --target "${2:-all}" "${@:3}" >&2
}

has_gpu() { [[ -e /dev/nvidiactl && -n $(cuda_root) ]]; }

test_folder=$source_dir/build/test

# configure_tests [CMAKE_OPTION...]
configure_tests() {
  set_up "${demo_packages[@]}" "${command_packages[@]}" "${benchmark_packages[@]}" "${translator_packages[@]}" \
    libboost-{test,context}-dev pocl-opencl-icd libclblast1 netpbm libxml2-utils pajeng ccache git clang-19 dpkg-dev file \
    iproute2
  configure "$test_folder" -DASTERISM_WERROR=ON -DASTERISM_BUILD_BENCHMARKS=ON "-DASTERISM_TEST_KERNEL_CACHE=$cache_dir/test-kernels" \
    -DASTERISM_QUICK=ON "-DASTERISM_USE_NVCC=$(has_gpu && echo ON || echo SAMPLE)" -DASTERISM_TEST_FILES= "$@"
}
