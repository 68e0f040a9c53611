#!/usr/bin/env bash
# usage: installed.sh BUILD_DIR [MPIRUN]. Installs the library, moves it, and builds the README's program against it.
build=$1
# shellcheck source=tests/package/app.sh
. "$(dirname "$0")/app.sh"

cmake --install "$build" --prefix "$scratch/first" >/dev/null
mv first "moved prefix"
[[ ! -e $build/tools/asterism ]] || expect 0 'Workers' "moved prefix/bin/asterism" info
build_with_cmake -DCMAKE_PREFIX_PATH="$scratch/moved prefix"
(($# == 1)) || ASTERISM_REPORT=1 expect 0 '4e\+06.*Rank 1 of 2' "$2" -n 2 built/app
