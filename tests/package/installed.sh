#!/usr/bin/env bash
# usage: installed.sh BUILD_DIR [MPIRUN]. Installs the library, moves it, and builds the README's program against it.
build=$1
# shellcheck source=tests/package/app.sh
. "$(dirname "$0")/app.sh"

cmake --install "$build" --prefix "$scratch/first" >/dev/null
mv first "moved prefix"
[[ ! -e $build/tools/asterism ]] || expect 0 'Workers' "moved prefix/bin/asterism" info
build_with_cmake -DCMAKE_PREFIX_PATH="$scratch/moved prefix"
if [[ -e $build/tests/asterism-translator-tests ]]; then
  expect_a_device built/app
  # Only a change to a header builds the file again, and the device then runs the changed function.
  [[ $(cmake --build built) != *Building* ]] || fail "nothing has changed, but a file was compiled"
  sed -i 's/a \* xi + yi/a * xi + yi + extra/; 1i #include "extra.hpp"' app/app.cpp
  for extra in 1 0; do
    echo "constexpr float extra = $extra;" >app/extra.hpp
    cmake --build built >/dev/null
    STARPU_NCPU=0 STARPU_NCUDA=0 STARPU_OPENCL_ON_CPUS=1 expect 0 "^$((4 + extra))e" built/app
  done
fi
tools=$(find "$scratch/moved prefix" -path '*/asterism/bin')
if [[ -n $tools ]]; then
  expect 0 'CPU' "$tools/starpu_machine_display"
  symbol=$("$tools/starpu_perfmodel_display" -l | grep -oP 'asterism_Map_(lambda|callable)_\d+' | head -n 1)
  expect 0 'performance model for .*cpu.*size.*mean' "$tools/starpu_perfmodel_display" -s "$symbol"
  "$tools/starpu_perfmodel_plot" -s "$symbol" 2>/dev/null
  [[ -s starpu_$symbol.gp ]] || fail "starpu_perfmodel_plot made no plot"
fi
(($# == 1)) || ASTERISM_REPORT=1 expect 0 '4e\+06.*Rank 1 of 2' "$2" -n 2 built/app
