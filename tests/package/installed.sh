#!/usr/bin/env bash
# usage: installed.sh BUILD_DIR [MPIRUN]. Installs the library, moves it, and builds the README's program against it.
build=$1
# shellcheck source=tests/package/app.sh
. "$(dirname "$0")/app.sh"

cmake --install "$build" --prefix "$scratch/first" >/dev/null
mv first "moved prefix"
[[ ! -e $build/tools/asterism ]] || expect 0 'Workers' "moved prefix/bin/asterism" info
build_with_cmake -DCMAKE_PREFIX_PATH="$scratch/moved prefix"
[[ ! -e $build/tests/asterism-translator-tests ]] || expect_a_device built/app
tools=$(find "$scratch/moved prefix" -path '*/asterism/bin')
if [[ -n $tools ]]; then
  expect 0 'CPU' "$tools/starpu_machine_display"
  symbol=$("$tools/starpu_perfmodel_display" -l | grep -oP 'asterism_Map_(lambda|callable)_\d+' | head -n 1)
  expect 0 'performance model for .*cpu.*size.*mean' "$tools/starpu_perfmodel_display" -s "$symbol"
  "$tools/starpu_perfmodel_plot" -s "$symbol" 2>/dev/null
  [[ -s starpu_$symbol.gp ]] || fail "starpu_perfmodel_plot made no plot"
fi
(($# == 1)) || ASTERISM_REPORT=1 expect 0 '4e\+06.*Rank 1 of 2' "$2" -n 2 built/app
