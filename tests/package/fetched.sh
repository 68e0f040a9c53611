#!/usr/bin/env bash
# usage: fetched.sh STARPU_PREFIX. FetchContent from a repository that is then deleted, with Clang and no optional part.
# shellcheck source=tests/package/app.sh
. "$(dirname "$0")/app.sh"

mkdir checkout
cp -r "$here"/../../{CMakeLists.txt,cmake,codelets,include,perfmodels,schedulers,src} checkout
git -C checkout init --quiet --initial-branch=main
git -C checkout add .
git -C checkout -c user.name=test -c user.email= commit --quiet --message "A copy"

awk '/^```$/ { inside = 0 } /^include\(FetchContent/ { inside = 1 } inside' "$here/../../docs/building.md" |
  sed "s|URL_OR_PATH|file://$scratch/checkout|" >fetch.cmake
sed -i "s|^find_package.*|include($scratch/fetch.cmake)|" app/CMakeLists.txt
! command -v ccache >/dev/null || export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$scratch
options=(-DCMAKE_PREFIX_PATH="$1" -DCMAKE_CXX_COMPILER=clang++-19 -DASTERISM_WERROR=ON -DASTERISM_WITH_{CUDA,OPENCL,MPI,TRANSLATOR}"=OFF")
cmake -S app -B built "${options[@]}" >/dev/null
rm -rf checkout
build_with_cmake -DFETCHCONTENT_FULLY_DISCONNECTED=ON
STARPU_OPENCL_ON_CPUS=1 STARPU_NOPENCL=1 ASTERISM_REPORT=1 expect 0 'left out: the library was built without OpenCL' built/app
