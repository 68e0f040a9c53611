# shellcheck shell=bash
# Finds a StarPU 1.4 that has what is asked for, or builds one into the cache.

: "${source_dir:?}" "${cache_dir:?}" # from common.sh

# Change this with the patches or options below, so that cached builds are made again.
starpu_recipe=4

# "mutex" asks for a StarPU that has mutexes in place of its spin locks.
starpu_locks=spin

# takes_the_gpus CUDA|OPENCL MACROS
takes_the_gpus() {
  local gpus
  gpus=$(compgen -G '/dev/nvidia[0-9]*' | wc -l) || true
  grep -qw "STARPU_USE_$1" <<<"$2" && (($(awk -v name="STARPU_MAX$1DEVS" '$2 == name { print $3 }' <<<"$2") >= gpus))
}

system_starpu_will_do() {
  pkg-config --exists starpu-1.4 || return 1
  ! wants MPI || pkg-config --exists starpumpi-1.4 || return 1
  local macros
  # shellcheck disable=SC2046 # the flags are separate words
  macros=$(cpp -dM $(pkg-config --cflags starpu-1.4) -include starpu_config.h /dev/null) || return 1
  (($(awk '$2 == "STARPU_MAXCPUS" { print $3 }' <<<"$macros") >= $(nproc --all))) || return 1
  ! wants OPENCL || takes_the_gpus OPENCL "$macros" || return 1
  [[ -z $(cuda_root) ]] || takes_the_gpus CUDA "$macros"
}

# Unpacks the distribution's source package of StarPU 1.4 into $1, leaving the system's apt sources as they are.
fetch_starpu_source_package() {
  local work=$1 origin keyring suites suite mirror
  # shellcheck source=/dev/null
  case $(. /etc/os-release && echo "$ID ${ID_LIKE:-}") in
  *ubuntu*) origin=Ubuntu keyring=ubuntu suites=(resolute noble) ;;
  *debian*) origin=Debian keyring=debian suites=(forky trixie) ;;
  *) fail "set ASTERISM_STARPU_TARBALL to a release tarball of StarPU 1.4" ;;
  esac
  need_packages dpkg-dev "$([[ $origin == Debian ]] && echo debian-archive-keyring || echo ubuntu-keyring)"
  # shellcheck disable=SC2016 # apt expands this field
  local list_mirrors=(apt-get indextargets --format '$(REPO_URI)' "Label: $origin" 'Component: main')
  [[ -n $("${list_mirrors[@]}") ]] || as_root apt-get update -qq
  mirror=$("${list_mirrors[@]}" | sed -n 1p)
  [[ -n $mirror ]] || fail "apt has no $origin mirror; set ASTERISM_STARPU_TARBALL to a release tarball of StarPU 1.4"
  mkdir -p "$work/lists/partial"
  local apt=(apt-get -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$work/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=)
  for suite in "${suites[@]}"; do
    echo "deb-src [signed-by=/usr/share/keyrings/$keyring-archive-keyring.gpg] $mirror $suite" \
      "$([[ $origin == Debian ]] && echo main || echo universe)" >"$work/sources.list"
    if (cd "$work" && "${apt[@]}" update && "${apt[@]}" source starpu) >>"$work/log" 2>&1; then
      mv "$work"/starpu-1.4*/ "$work/source" 2>/dev/null && return
    fi
  done
  fail "could not get the source of StarPU 1.4 (see $work/log); set ASTERISM_STARPU_TARBALL to a release tarball"
}

# Each patch says what it is for.
patch_starpu() {
  local patches=$source_dir/scripts/lib/starpu-patches file
  for file in "$patches"/*.patch; do
    patch --directory="$1" --strip=1 --forward --batch --silent <"$file" >&2 ||
      fail "${file##*/} does not apply to this StarPU. The patches are written for version 1.4.10"
  done
  cat "$patches/cuda_number.c" >>"$1/src/drivers/opencl/driver_opencl.c"
  cat "$patches/mpi_nap.c" >>"$1/mpi/src/mpi/starpu_mpi_mpi.c"
}

# build_starpu PREFIX [CONFIGURE_OPTION...]
build_starpu() {
  local prefix=$1 work=$1.work cuda
  cuda=$(cuda_root)
  need_packages make patch autoconf automake libtool libtool-bin
  ! wants FXT || need_packages libfxt-dev
  say "About to build StarPU 1.4 ${cuda:+with CUDA }into $prefix (a few minutes, once)"
  rm -rf "$work" "$prefix"
  mkdir -p "$work"
  if [[ -n ${ASTERISM_STARPU_TARBALL:-} ]]; then
    mkdir "$work/source"
    tar -xf "$ASTERISM_STARPU_TARBALL" -C "$work/source" --strip-components=1
  else
    fetch_starpu_source_package "$work"
  fi
  patch_starpu "$work/source"
  local options=(--enable-maxcpus=256 --enable-maxbuffers=16 --enable-blas-lib=none
    --enable-max{cudadev,opencldev}"=16" --enable-maxnodes=18 # each node makes every handle larger
    --disable-{build-doc,build-examples,build-tests,fortran,starpupy,socl,starpufft,hip,static,starpurm}
    --disable-{gdb,dependency-tracking}) # which only slow the build
  # Every program would load these libraries, and libgomp would then bind it to one core under OMP_PROC_BIND.
  options+=(--disable-parallel-worker ac_cv_{header_cublasLt_h,lib_cusparse_cusparseCreate,lib_cusolver_cusolverDnCreate}"=no")
  if wants FXT; then options+=(--with-fxt); else options+=(--without-fxt); fi
  if wants OPENCL; then options+=(--enable-opencl); else options+=(--disable-opencl); fi
  if wants MPI; then options+=(--enable-mpi); else options+=(--disable-mpi); fi
  if [[ -n $cuda ]]; then options+=("--with-cuda-dir=$cuda"); else options+=(--disable-cuda); fi
  (
    cd "$work/source" || exit
    logged "$work/log" autoreconf -fi
    # The stubs stand in for the driver on a machine without a GPU.
    logged "$work/log" ./configure --prefix="$prefix" "${options[@]}" \
      LDFLAGS="${cuda:+-L$cuda/lib64/stubs -Wl,-rpath,$cuda/lib64 }-Wl,--as-needed" "${@:2}"
    logged "$work/log" make -j"$(nproc)" install
  ) || exit
  touch "$prefix/complete"
  rm -rf "$work"
}

# Makes pkg-config find a suitable StarPU. Sets starpu_prefix when that is our own build.
provide_starpu() {
  starpu_prefix=
  [[ $starpu_locks == spin ]] && system_starpu_will_do && return
  local toolkit=no-cuda part options=()
  [[ -z $(cuda_root) ]] || toolkit=cuda-$(cuda_version "$(cuda_root)")
  starpu_prefix=$cache_dir/starpu-$starpu_recipe-$toolkit
  for part in MPI OPENCL FXT; do wants $part || starpu_prefix+=-no-${part,,}; done
  [[ $starpu_locks == spin ]] || starpu_prefix+=-mutexes options+=(--enable-spinlock-check)
  [[ -e $starpu_prefix/complete ]] || build_starpu "$starpu_prefix" "${options[@]}"
  export PKG_CONFIG_PATH=$starpu_prefix/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
}
